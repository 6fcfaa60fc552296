//! Tells how to start Almanac again when `npx`, `uvx` or `pipx run` started it. Those keep it in a
//! cache that may be emptied, and put it on PATH for one run.

use std::path::Path;

use almanac_host::{layout, platform};
use serde_json::Value;

/// Almanac's name on PyPI, as `ci/packaging` gives it.
const PACKAGE: &str = "almanac-cli";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) struct Runner {
    /// It ends where the name of a program goes.
    pub words: Vec<String>,
    /// Whether the package came from a file of this machine.
    pub is_local: bool,
}

impl Runner {
    /// The package's source is the one that the runner recorded, so no registry is asked for a name
    /// that the user did not give it.
    pub(super) fn of(program: &Path) -> Option<Self> {
        Self::of_npm(program).or_else(|| Self::of_python(program.parent()?.parent()?))
    }

    fn of_npm(program: &Path) -> Option<Self> {
        let home =
            program.ancestors().find(|it| it.parent().is_some_and(|it| it.ends_with("_npx")))?;
        let manifest = read_json(&home.join("package.json"))?;
        let mut runner = Self::new(&[platform::SCRIPT_HOST, &["npx", "--yes"]].concat());
        for (name, source) in manifest["dependencies"].as_object()? {
            let source = source.as_str()?;
            let package = match source.strip_prefix("file:") {
                Some(file) => {
                    runner.is_local = true;
                    let file = home.join(file).canonicalize().ok()?;
                    // npm does not know the form that Windows gives.
                    file.to_str()?.trim_start_matches(r"\\?\").to_owned()
                }
                None => format!("{name}@{}", source.trim_start_matches('^')),
            };
            runner.words.push(format!("--package={package}"));
        }
        // Or npm asks its registry for the other systems' packages.
        runner.words.extend(runner.is_local.then(|| "--offline".to_owned()));
        Some(runner)
    }

    fn of_python(environment: &Path) -> Option<Self> {
        let cache = environment.parent()?;
        let mut runner = if cache.file_name()?.to_str()?.starts_with("archive-v") {
            Self::new(&["uvx", "--from"])
        } else if environment.join("pipx_metadata.json").exists()
            && cache.join("CACHEDIR.TAG").exists()
        {
            Self::new(&["pipx", "run", "--spec"])
        } else {
            return None;
        };
        // An installer writes this file unless the package came from an index.
        let record = format!("{}-{VERSION}.dist-info/direct_url.json", PACKAGE.replace('-', "_"));
        let record = layout::python_packages().iter().find_map(|it| read_json(&it.join(&record)));
        let address = record.as_ref().and_then(|record| record["url"].as_str());
        runner.is_local = address.is_some_and(|address| address.starts_with("file:"));
        runner.words.push(match address {
            Some(address) => format!("{PACKAGE} @ {address}"),
            None => format!("{PACKAGE}=={VERSION}"),
        });
        Some(runner)
    }

    fn new(words: &[&str]) -> Self {
        Self { words: words.iter().map(|&word| word.to_owned()).collect(), is_local: false }
    }
}

/// Whether a folder is on PATH only within a Python environment or a script of npm's, where a
/// client is not started.
pub(super) fn is_passing(folder: &Path) -> bool {
    folder.ends_with("node_modules/.bin") || folder.with_file_name("pyvenv.cfg").exists()
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}
