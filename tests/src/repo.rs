//! A temporary repository with a home folder of its own, so that nothing of the developer's reaches
//! a test.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicI64, Ordering};

use serde_json::Value;
use tempfile::TempDir;

use crate::{McpClient, Output, assert_contains, fixture};

/// 2024-01-01, so that commit ids are the same in every run.
const FIRST_COMMIT_TIME: i64 = 1_704_067_200;
const DAY: i64 = 24 * 60 * 60;
const AUTHOR: &str = "Author One <one@example.com>";
/// Variables that would change what the programs or git do.
const FOREIGN_PREFIXES: &[&str] = &["ALMANAC_", "GIT_", "XDG_", "AWS_"];

/// `almanac` or `almanac-index`, from the target folder that holds the running test.
pub fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path =
        test.ancestors().nth(2).unwrap().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        path.is_file(),
        "{} is missing; run `cargo build --release --workspace` first",
        path.display()
    );
    path
}

pub struct Repo {
    folder: TempDir,
    root: PathBuf,
    next_day: AtomicI64,
}

impl Repo {
    /// The fixture's files, committed and indexed.
    pub fn indexed(fixture: &str) -> Self {
        let repo = Self::new(fixture);
        repo.build();
        repo
    }

    /// The fixture's files, in a first commit on `main`.
    pub fn new(fixture: &str) -> Self {
        let repo = Self::without_git(fixture);
        repo.git(&["init", "--quiet", "--initial-branch=main"]);
        repo.commit("Start");
        repo
    }

    /// The fixture's files, uncommitted, in a repository of each format that git has beside its
    /// default.
    pub fn in_other_formats(fixture: &str) -> impl Iterator<Item = Self> {
        ["--object-format=sha256", "--ref-format=reftable"].into_iter().filter_map(move |format| {
            let repo = Self::without_git(fixture);
            let is_known =
                Output::of(repo.isolated("git").args(["init", "--quiet", format])).code == Some(0);
            // Git has reftables from version 2.45.
            assert!(is_known || format.ends_with("reftable"), "git does not know {format}");
            is_known.then_some(repo)
        })
    }

    pub fn without_git(fixture: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("repo");
        let repo = Self { folder, root, next_day: AtomicI64::new(0) };
        fs::create_dir(&repo.root).unwrap();
        fs::create_dir(repo.home()).unwrap();
        repo.add(fixture);
        repo
    }

    /// A clone, with its own home folder and no index.
    pub fn cloned(&self) -> Self {
        self.clone_by(&[self.root.to_str().unwrap()])
    }

    /// A clone through git's protocol, which options such as `--depth` and `--filter` need.
    pub fn cloned_with(&self, options: &[&str]) -> Self {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        self.clone_by(&[options, &[&format!("file://{}", self.root.display())]].concat())
    }

    fn clone_by(&self, source: &[&str]) -> Self {
        let clone = Self::without_git("");
        clone.git(&[&["clone", "--quiet"], source, &["."]].concat());
        clone.next_day.store(self.next_day.load(Ordering::Relaxed), Ordering::Relaxed);
        clone
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// A path beside the root, for stores, keys and other artifacts. It is removed with the
    /// repository.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.outside("home")
    }

    pub fn index_path(&self) -> PathBuf {
        almanac_host::layout::index(&self.root)
    }

    /// Writes a fixture's files over those that are there.
    pub fn add(&self, fixture: &str) -> &Self {
        fixture::files(fixture).iter().fold(self, |repo, (path, text)| repo.write(path, text))
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces each `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert_contains(&text, old);
        self.write(path, text.replace(old, new))
    }

    /// A file with this text, to be a program's stdin.
    pub fn input(&self, text: &str) -> fs::File {
        fs::write(self.outside("stdin"), text).unwrap();
        fs::File::open(self.outside("stdin")).unwrap()
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    /// Writes the user's own settings file.
    pub fn user_settings(&self, toml: &str) -> &Self {
        self.write(
            self.home().join("config").join(almanac_host::layout::SETTINGS_FILE).to_str().unwrap(),
            toml,
        )
    }

    /// Commits everything, a day after the commit before, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.commit_as(AUTHOR, self.next_day.load(Ordering::Relaxed), message)
    }

    /// As [`Self::commit`], by `Name <address>`, `day` days after 2024-01-01.
    pub fn commit_as(&self, author: &str, day: i64, message: &str) -> String {
        self.next_day.store(day, Ordering::Relaxed);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--author", author, "--message", message]);
        self.next_day.store(day + 1, Ordering::Relaxed);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        Output::of(self.isolated("git").args(arguments)).text().trim_end().to_owned()
    }

    /// Indexes the working tree without vectors, and returns the summary's JSON.
    #[track_caller]
    pub fn build(&self) -> Value {
        self.build_with(&[])
    }

    /// As [`Self::build`], with further arguments, which may name another `--model`.
    #[track_caller]
    pub fn build_with(&self, arguments: &[&str]) -> Value {
        let model: &[&str] =
            if arguments.contains(&"--model") { &[] } else { &["--model", "none"] };
        self.indexer(&[&["build", "--json"], model, arguments].concat()).json()
    }

    /// Whether an artifact has the bytes that a clean build of the working tree gives.
    #[track_caller]
    pub fn builds_cleanly_to(&self, artifact: &Path) -> bool {
        let clean = self.outside("clean.alm");
        self.build_with(&["--clean", "--out", clean.to_str().unwrap()]);
        fs::read(clean).unwrap() == fs::read(artifact).unwrap()
    }

    /// Runs `almanac-index` with exactly these arguments.
    pub fn indexer(&self, arguments: &[&str]) -> Output {
        Output::of(self.command("almanac-index").args(arguments))
    }

    pub fn almanac(&self, arguments: &[&str]) -> Output {
        Output::of(self.command("almanac").args(arguments))
    }

    /// The text of an answer.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        self.almanac(arguments).text()
    }

    /// The JSON of an answer.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.almanac(&[&["--json"], arguments].concat()).json()
    }

    /// The JSON of a tool's answer.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.json(&["call", tool, &arguments.to_string()])
    }

    /// Starts `almanac serve` with these further arguments, and initialises it.
    pub fn serve(&self, arguments: &[&str]) -> McpClient {
        let mut client = McpClient::spawn(self.command("almanac").arg("serve").args(arguments));
        client.initialize();
        client
    }

    /// One of the two programs, set to run in the root.
    pub fn command(&self, name: &str) -> Command {
        self.isolated(program(name))
    }

    /// As [`Self::command`], where a write fails once a file has this many blocks of 512 bytes, as
    /// on a full disk.
    pub fn command_with_room(&self, name: &str, blocks: u32) -> Command {
        let mut shell = self.isolated("sh");
        shell
            .args(["-c", &format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" "$@""#)])
            .arg(program(name));
        shell
    }

    /// Any program, set to run in the root with the repository's own home folder, git identity and
    /// date.
    pub fn isolated(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if FOREIGN_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        let date =
            format!("{} +0000", FIRST_COMMIT_TIME + self.next_day.load(Ordering::Relaxed) * DAY);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Author One")
                .env(format!("GIT_{role}_EMAIL"), "one@example.com");
            command.env(format!("GIT_{role}_DATE"), &date);
        }
        command.env("HOME", self.home()).env("GIT_CONFIG_NOSYSTEM", "1");
        command
            .env("ALMANAC_CONFIG_DIR", self.home().join("config"))
            .env("ALMANAC_CACHE_DIR", self.home().join("cache"));
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }
}
