//! Publishing and pulling through a real S3 server on loopback, which checks every request's
//! signature.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use almanac_tests::{Output, Process, Repo, assert_contains, eventually};

use crate::PROJECT;

const KEY_ID: &str = "test-id";
const SECRET: &str = "test-secret";
const STORE: &str = "s3://bucket/team/project";

struct S3Server {
    _process: Process,
    endpoint: String,
}

impl S3Server {
    fn start(folder: &std::path::Path) -> Self {
        let program = std::env::var_os("ALMANAC_TEST_S3S_FS")
            .expect("ALMANAC_TEST_S3S_FS names the s3s-fs program");
        std::fs::create_dir_all(folder.join("bucket")).unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(program);
        command.args(["--host", "127.0.0.1", "--port", &address.port().to_string()]);
        command
            .args(["--access-key", KEY_ID, "--secret-key", SECRET])
            .arg(folder)
            .stdout(Stdio::null());
        let mut process = Process::spawn(&mut command);
        eventually(|| {
            assert_eq!(process.try_wait().unwrap(), None, "s3s-fs did not start");
            TcpStream::connect(address).is_ok()
        });
        Self { _process: process, endpoint: format!("http://{address}") }
    }

    fn run(&self, repo: &Repo, secret: &str, program: &str, arguments: &[&str]) -> Output {
        let variables = [
            ("AWS_ENDPOINT_URL", &*self.endpoint),
            ("AWS_ACCESS_KEY_ID", KEY_ID),
            ("AWS_SECRET_ACCESS_KEY", secret),
        ];
        Output::of(repo.command(program).envs(variables).args(arguments))
    }
}

#[test]
#[ignore = "needs s3s-fs; ci/test provides it"]
fn one_clone_publishes_and_another_pulls() {
    let repo = Repo::new(PROJECT);
    let server = S3Server::start(&repo.outside("s3"));
    for message in ["Second", "Third", "Fourth"] {
        repo.commit(message);
        repo.build();
        server
            .run(&repo, SECRET, "almanac-index", &["publish", "--to", STORE, "--keep", "2"])
            .text();
    }
    for folder in ["commits", "blobs"] {
        assert_eq!(
            repo.outside("s3/bucket/team/project/v1/default")
                .join(folder)
                .read_dir()
                .unwrap()
                .count(),
            2
        );
    }

    let clone = repo.cloned();
    clone.commit("Local");
    let refusal = server.run(&clone, "wrong", "almanac", &["pull", "--from", STORE]).error(1);
    assert_contains(&refusal, "SignatureDoesNotMatch");
    assert!(!refusal.contains(KEY_ID));
    assert_eq!(
        server.run(&clone, SECRET, "almanac", &["--json", "pull", "--from", STORE]).json()["behind"],
        1
    );
    assert_eq!(clone.json(&["lookup", "greet"])["status"], "resolved");
}
