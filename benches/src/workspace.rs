//! Times one server over many artifacts, beside one artifact alone and beside `git grep` over the
//! same repositories.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use almanac_tests::McpClient;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use crate::process::{finish, git, median, program};

/// How many commit subjects of each checkout are asked as questions.
const QUESTIONS_EACH: usize = 5;
const STARTS: usize = 9;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Git checkouts, whose artifacts are copied in turn until there are enough. The first is the
    /// current repository
    #[arg(required = true)]
    checkouts: Vec<PathBuf>,
    /// How many repositories the workspace has
    #[arg(long, default_value_t = 100)]
    members: usize,
    /// A definition of the first checkout, to look up, search for and take the blast radius of
    #[arg(long)]
    symbol: String,
}

/// A config folder with one workspace, and the members' artifacts.
struct Scratch(tempfile::TempDir);

pub(crate) fn run(options: &Options) -> Result<()> {
    let scratch = Scratch::of(options)?;
    let mut questions = Vec::new();
    for checkout in &options.checkouts {
        let subjects =
            git(checkout, &["log", "--no-merges", "--format=%s", &format!("-{QUESTIONS_EACH}")])?;
        questions.extend(subjects.lines().map(str::to_owned));
    }
    let symbol = &options.symbol;
    let one = |tool, parameter: &str| (tool, vec![json!({parameter: symbol}); STARTS]);
    let each = |tool| (tool, questions.iter().map(|question| json!({"query": question})).collect());
    println!(
        "\n| Median (slowest) | {} repositories | The first alone |\n|---|---|---|",
        options.members
    );
    let cases = [
        ("first answer: a lookup in one", true, "m0", one("lookup_symbol", "symbol")),
        ("first answer: a search of all", true, "all", each("search")),
        ("search of all, by a question", false, "all", each("search")),
        ("search of all, by a name", false, "all", one("search", "query")),
        ("pack of all", false, "all", each("context_pack")),
        ("blast radius", false, "m0", one("get_blast_radius", "targets")),
    ];
    for (label, is_first, repo, (tool, calls)) in cases {
        let [many, alone] =
            [Some(repo), None].map(|repo| scratch.time(options, tool, &calls, repo, is_first));
        println!("| {label} | {} | {} |", summary(many?), summary(alone?));
    }
    let greps = |count| (0..3).map(|_| grep(options, count)).collect::<Result<_>>().map(summary);
    println!("| `git grep` for the name | {} | {} |", greps(options.members)?, greps(1)?);
    Ok(())
}

impl Scratch {
    fn of(options: &Options) -> Result<Self> {
        let scratch = Self(tempfile::tempdir()?);
        let mut bytes = 0;
        for (number, checkout) in options.checkouts.iter().cycle().take(options.members).enumerate()
        {
            let artifact = scratch.artifact(number);
            let original = scratch.artifact(number % options.checkouts.len());
            if artifact == original {
                finish(
                    program("almanac-index")?
                        .arg("build")
                        .arg(checkout)
                        .arg("--out")
                        .arg(&artifact),
                )?;
                ensure!(
                    almanac_format::Artifact::open(&artifact)?.manifest().vectors.present,
                    "there are no vectors"
                );
            } else {
                std::fs::copy(original, &artifact)?;
            }
            bytes += artifact.metadata()?.len();
            let mut add = scratch.almanac(
                &artifact,
                checkout.canonicalize()?.as_os_str(),
                &["workspace", "add"],
            )?;
            finish(add.args(["--alias", &format!("m{number}")]))?;
        }
        println!("{} artifacts, {:.0} MB", options.members, bytes as f64 / 1e6);
        Ok(scratch)
    }

    fn artifact(&self, number: usize) -> PathBuf {
        self.0.path().join(format!("{number}.alm"))
    }

    fn command(&self) -> Result<Command> {
        let mut command = program("almanac")?;
        command
            .current_dir(self.0.path())
            .env("ALMANAC_CONFIG_DIR", self.0.path())
            .args(["--memory", ":memory:"]);
        Ok(command)
    }

    /// A command about one artifact, whose last argument is its checkout.
    fn almanac(&self, artifact: &Path, checkout: &OsStr, arguments: &[&str]) -> Result<Command> {
        let mut command = self.command()?;
        command.arg("--index").arg(artifact).args(arguments).arg(checkout);
        Ok(command)
    }

    /// The seconds of each call: from the server's start if `is_first`, else after a pass that
    /// warms it. Without `repo` the server has the first artifact alone.
    fn time(
        &self,
        options: &Options,
        tool: &str,
        calls: &[Value],
        repo: Option<&str>,
        is_first: bool,
    ) -> Result<Vec<f64>> {
        let start = || -> Result<McpClient> {
            let serve = ["serve", "--tools", "all"];
            let root = options.checkouts[0].canonicalize()?;
            let mut command = self.command()?;
            match repo {
                Some(_) => _ = command.args(serve),
                None => {
                    command = self.almanac(
                        &self.artifact(0),
                        root.as_os_str(),
                        &[&serve[..], &["--root"]].concat(),
                    )?
                }
            }
            let mut client = McpClient::spawn(&mut command);
            client.initialize();
            Ok(client)
        };
        let ask = |client: &mut McpClient, arguments: &Value| {
            let mut arguments = arguments.clone();
            arguments["repo"] = repo.into();
            let text = client.call(tool, arguments).map_err(|error| anyhow!(error))?;
            ensure!(!text.contains("Left out m"), "a member did not answer:\n{text}");
            Ok(())
        };
        let mut warm = start()?;
        calls.iter().try_for_each(|arguments| ask(&mut warm, arguments))?;
        let time = |arguments| {
            let started = Instant::now();
            let mut fresh = is_first.then(start).transpose()?;
            ask(fresh.as_mut().unwrap_or(&mut warm), arguments)?;
            Ok(started.elapsed().as_secs_f64())
        };
        calls.iter().map(time).collect()
    }
}

/// The seconds that it takes to grep the checkouts of this many members, one after another.
fn grep(options: &Options, members: usize) -> Result<f64> {
    let started = Instant::now();
    for checkout in options.checkouts.iter().cycle().take(members) {
        let mut grep = Command::new("git");
        grep.current_dir(checkout)
            .args(["grep", "-nwF", "-e", &options.symbol, "--", ":!vendor"])
            .stdout(Stdio::null());
        // 1 says that nothing matched.
        ensure!(
            matches!(grep.status().context("cannot run git")?.code(), Some(0 | 1)),
            "{grep:?} failed"
        );
    }
    Ok(started.elapsed().as_secs_f64())
}

fn summary(seconds: Vec<f64>) -> String {
    let slowest = seconds.iter().copied().fold(0.0, f64::max);
    format!("{:.1} ms ({:.1})", median(seconds) * 1e3, slowest * 1e3)
}
