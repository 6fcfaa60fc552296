//! The packages that a project declares for the sake of another, and so never names.

use almanac_format::paths::{ancestors, folder_of, join};
use rustc_hash::FxHashSet;

use super::conventions::lists;
use super::texts;
use crate::Evidence;
use crate::manifests::{Ecosystem, Manifest};

const LOCK_FILES: [&str; 5] =
    ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
/// For what no lock file tells: packages, and those that they load if they are there. A `*` stands
/// for any text.
const LOADED: [(&str, &str); 13] = [
    ("*", "@types/* @iconify-json/* @babel/runtime core-js tslib tzdata setproctitle uvloop"),
    ("@angular/core", "@angular/* rxjs zone.js"),
    ("@docusaurus/core", "@docusaurus/* @mdx-js/react react react-dom"),
    ("@mui/material", "@emotion/react @emotion/styled"),
    ("@nestjs/core", "@nestjs/platform-* class-transformer class-validator reflect-metadata rxjs"),
    ("astro", "sharp"),
    ("celery", "flower hiredis redis"),
    (
        "django sqlalchemy alembic",
        "aiosqlite asyncpg greenlet gunicorn mysqlclient psycopg* pymysql",
    ),
    ("expo react-native", "react react-dom react-native-*"),
    (
        "fastapi starlette",
        "aiofiles email-validator gunicorn itsdangerous python-multipart uvicorn",
    ),
    ("next gatsby", "react react-dom sharp"),
    ("nuxt", "vue vue-router"),
    ("pandas", "openpyxl pyarrow xlrd"),
];

pub(super) struct Companions {
    loaded: Vec<&'static str>,
    peers: FxHashSet<String>,
}

impl Companions {
    pub(super) fn of(evidence: &Evidence, manifest: &Manifest) -> Self {
        let names = || manifest.declared.dependencies.iter().map(|it| it.name.to_lowercase());
        let rows = LOADED.iter().filter(|(hosts, _)| names().any(|name| lists(hosts, &name)));
        let folders = ancestors(folder_of(evidence.path(manifest.file)));
        let mut paths = (folders.filter(|_| manifest.ecosystem == Ecosystem::Node))
            .flat_map(|folder| LOCK_FILES.iter().filter_map(move |name| join(folder, name)));
        let lock = paths.find(|path| evidence.graph.file(path).is_some());
        let lock = lock.and_then(|path| texts::on_disk(evidence.context, &path));
        Self {
            loaded: rows.map(|&(_, loaded)| loaded).collect(),
            peers: lock.as_deref().map(peers).unwrap_or_default(),
        }
    }

    pub(super) fn has(&self, package: &str) -> bool {
        let name = package.to_lowercase();
        self.peers.contains(package) || self.loaded.iter().any(|loaded| lists(loaded, &name))
    }
}

/// The keys of every `peerDependencies` in a lock file, which is JSON or YAML.
fn peers(lock: &str) -> FxHashSet<String> {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut names = FxHashSet::default();
    for (at, key) in lock.match_indices("peerDependencies") {
        let after = &lock[at + key.len()..];
        let entries: Vec<_> = if let Some(table) = after.strip_prefix("\":") {
            table.split('}').next().unwrap_or_default().split([',', '{']).collect()
        } else if after.starts_with(':') {
            let own = lock[..at].bytes().rev().take_while(|&byte| byte == b' ').count();
            after.lines().skip(1).take_while(|line| indentation(line) > own).collect()
        } else {
            continue;
        };
        let keys = entries.into_iter().filter_map(|entry| entry.split_once(':'));
        names.extend(keys.map(|(name, _)| name.trim().trim_matches(['"', '\'']).to_owned()));
    }
    names
}
