//! Many interfaces that ask for one method, and many types that have it.

use almanac_tests::{Repo, column};

const PACKAGES: usize = 40;

/// Each package's `Runner` fits every `Job`, and its `Maker` only its own.
fn packages() -> Repo {
    let repo = Repo::without_git("--- go.mod\nmodule x\n");
    for number in 0..PACKAGES {
        let source = format!(
            "package p{number}\n\
             type Runner interface {{ Run() error }}\n\
             type Maker interface {{ Make() *Job }}\n\
             type Job struct{{}}\n\
             func (Job) Run() error {{ return nil }}\n\
             func (Job) Make() *Job {{ return nil }}\n\
             func Start(runner Runner) {{ runner.Run() }}\n"
        );
        repo.write(&format!("p{number}/a.go"), source);
    }
    repo.write("other/a.go", "package other\ntype Odd struct{}\nfunc (Odd) Run(times int) {}\n");
    repo.build();
    repo
}

#[test]
fn every_pair_is_answered_though_few_are_stored() {
    let repo = packages();
    let related = |id: &str, field: &str| {
        let mut ids = column(&repo.json(&["lookup", id, "--limit", "100"])[field], "id");
        ids.sort();
        ids
    };
    let each = |name: &str| {
        let mut ids = Vec::from_iter((0..PACKAGES).map(|it| format!("p{it}/a.go::{name}")));
        ids.sort();
        ids
    };
    for package in ["p0", "p7"] {
        let id = |name| format!("{package}/a.go::{name}");
        assert_eq!(related(&id("Runner"), "implemented_by"), each("Job"));
        assert_eq!(related(&id("Runner.Run"), "implemented_by"), each("Job.Run"));
        assert_eq!(related(&id("Runner"), "implements"), [""; 0]);
        assert_eq!(related(&id("Maker"), "implemented_by"), [id("Job")]);
        assert_eq!(related(&id("Job.Run"), "implements"), each("Runner.Run"));
        assert_eq!(related(&id("Job.Run"), "callers"), each("Start"));
    }
    let artifact = almanac_format::Artifact::open(&repo.index_path()).unwrap();
    let stored = artifact.graph().unwrap().edges.len();
    assert!(stored < 20 * PACKAGES, "{stored} edges");
}
