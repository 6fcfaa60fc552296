//! `setup`, `doctor`, `completions` and the aliases.

mod aliases;
mod doctor;
mod files;
mod hooks;
mod installed;
mod setup;

use std::process::Command;

use almanac_tests::{Output, Repo, assert_contains, parse, program};
use serde_json::Value;

const APP: &str = "
    --- app.py
    def greet(name):
        return format_name(name)

    def format_name(name):
        return name.title()

    def main():
        greet('you')
    --- README.md
    # Greeting
    How to greet.
    ";

/// `almanac` with only git and, if it is to be `installed`, itself on PATH, so that no client of
/// the developer's is found.
fn command(repo: &Repo, installed: bool) -> Command {
    let bin = repo.outside("bin");
    if std::fs::create_dir(&bin).is_ok() {
        let path = std::env::var_os("PATH").unwrap();
        let git =
            std::env::split_paths(&path).map(|folder| folder.join("git")).find(|git| git.is_file());
        std::os::unix::fs::symlink(git.unwrap(), bin.join("git")).unwrap();
    }
    let own = installed.then(|| program("almanac").parent().unwrap().to_owned());
    let mut command = repo.command("almanac");
    command
        .env("PATH", std::env::join_paths(own.into_iter().chain([bin])).unwrap())
        .env("ALMANAC_MODEL", "none");
    command
}

fn almanac(repo: &Repo, arguments: &str) -> Output {
    Output::of(command(repo, true).args(arguments.split(' ')))
}

fn read_json(repo: &Repo, file: &str) -> Value {
    parse(&repo.read(file))
}

#[test]
fn completions_know_commands_flags_and_clients() {
    let repo = Repo::without_git("");
    for shell in ["bash", "zsh", "fish"] {
        let script = repo.text(&["completions", shell]);
        ["lookup", "max-tokens", "claude-desktop"]
            .iter()
            .for_each(|word| assert_contains(&script, word));
    }
    let ask = "COMP_WORDS=(almanac doctor --f); COMP_CWORD=2; _almanac almanac --f doctor; echo \
               ${COMPREPLY[@]}";
    let script = repo.outside("complete.bash");
    std::fs::write(&script, repo.text(&["completions", "bash"]) + ask).unwrap();
    assert_eq!(Output::of(repo.isolated("bash").arg(script)).text(), "--fix\n");
    assert_contains(&repo.almanac(&["completions", "dos"]).error(2), "powershell");
}
