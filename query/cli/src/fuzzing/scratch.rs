//! The only folder that an input can reach: a checkout, its artifact and memory log, and the user's
//! own folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use almanac_engine::session::{Options, Session};
use almanac_tools::answer::Format;
use almanac_tools::registry::Tool;
use serde_json::{Map, Value};

use super::sample::{ARTIFACT_VARIABLE, SAMPLE};

pub(super) const ARTIFACT: &str = "index.alm";
pub(super) const LOG: &str = "memory.log";
pub(super) const CHECKOUT: &str = "checkout";
pub(super) const CONFIG: &str = "config";
const KEPT_VARIABLES: [&str; 3] = ["TMPDIR", "RUST_BACKTRACE", ARTIFACT_VARIABLE];

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Leaves no setting, proxy or credential of the user's, and no program to run.
///
/// # Safety
/// No other thread may be running.
pub(super) unsafe fn replace_environment() {
    let folder = FOLDER.get_or_init(|| tempfile::tempdir().unwrap().path().to_owned());
    let variables: [(&str, PathBuf); 6] = [
        ("PATH", folder.join("nothing")),
        ("ALMANAC_CONFIG_DIR", folder.join(CONFIG)),
        ("ALMANAC_CACHE_DIR", folder.join("cache")),
        ("ALMANAC_NOW", "2030-01-02T00:00:00Z".into()),
        ("AWS_ACCESS_KEY_ID", "key".into()),
        ("AWS_SECRET_ACCESS_KEY", "secret".into()),
    ];
    let others =
        std::env::vars_os().filter(|(name, _)| KEPT_VARIABLES.iter().all(|kept| name != kept));
    // SAFETY: the caller has promised that nothing reads the environment meanwhile.
    unsafe {
        others.for_each(|(name, _)| std::env::remove_var(name));
        variables.iter().for_each(|(name, value)| std::env::set_var(name, value));
    }
}

/// Empty at first, and removed when dropped.
pub(super) struct Scratch(&'static Path);

impl Scratch {
    pub(super) fn new() -> Self {
        let folder = FOLDER.get().expect("call `isolate` first");
        fs::create_dir(folder).unwrap();
        Self(folder)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes the sample's files, the last of them edited since it was indexed.
    pub(super) fn check_out(&self) {
        for (number, (path, text)) in SAMPLE.files.iter().rev().enumerate() {
            self.write(
                &format!("{CHECKOUT}/{path}"),
                [if number == 0 { "\n" } else { "" }, text].concat(),
            );
        }
    }

    /// As a new process would see the folder.
    pub(super) fn session(&self) -> Arc<Session> {
        self.session_with_log(self.path(LOG))
    }

    pub(super) fn session_with_log(&self, log: PathBuf) -> Arc<Session> {
        Session::new(self.options(log)).unwrap()
    }

    pub(super) fn options(&self, log: PathBuf) -> Options {
        let root = Some(self.path(CHECKOUT));
        let index = Some(self.path(ARTIFACT));
        Options { root, index, memory: Some(log), ..Options::default() }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.0);
    }
}

/// Calls a tool as a client would. Whatever it read, it must not blame itself or send escapes to a
/// terminal.
pub(super) fn call(
    session: &Arc<Session>,
    tool: &Tool,
    arguments: Map<String, Value>,
    format: Format,
) -> Option<String> {
    let reply =
        almanac_tools::call(session, tool, arguments.clone(), format).map(|reply| reply.text);
    let said = reply.as_ref().map_or_else(
        |error| almanac_host::terminal::without_escapes(&format!("{error:#}")).into(),
        String::clone,
    );
    let described = || {
        format!(
            "{} {}",
            tool.name,
            almanac_engine::phrase::clip(&Value::from(arguments.clone()).to_string(), 500)
        )
    };
    assert!(
        !said.contains("internal error") && !said.contains('\x1b'),
        "{}: {said:?}",
        described()
    );
    reply.ok()
}
