//! With a public key in the settings, only what that key signed for this commit is pulled.

use std::fs;

use almanac_tests::{Repo, assert_contains};
use minisign::KeyPair;

use crate::{Publisher, assert_refused};

struct Key {
    secret_file: String,
    public: String,
}

impl Key {
    fn new(publisher: &Publisher, name: &str) -> Self {
        let KeyPair { pk, sk } = KeyPair::generate_unencrypted_keypair().unwrap();
        let secret_file = publisher.repo.outside(name).to_str().unwrap().to_owned();
        fs::write(&secret_file, sk.to_box(None).unwrap().into_string()).unwrap();
        Self { secret_file, public: pk.to_base64() }
    }

    fn name_in(&self, repo: &Repo) {
        repo.write("almanac.toml", format!("store.public_key = '{}'", self.public));
    }
}

#[test]
fn what_the_key_did_not_sign_for_this_commit_is_refused() {
    let publisher = Publisher::new();
    let ours = Key::new(&publisher, "ours");
    let theirs = Key::new(&publisher, "theirs");
    let earlier = publisher.publish(&["--sign", &ours.secret_file]);
    let head = publisher.repo.commit("Second");
    let pointer = |commit: &str| publisher.folder("commits").join(commit);
    let clone = publisher.repo.cloned();
    ours.name_in(&clone);
    let pull = || clone.almanac(&["--json", "pull", "--from", &publisher.store]);

    publisher.publish(&[]);
    assert_refused(&clone, pull, "unsigned");
    publisher.publish(&["--sign", &theirs.secret_file]);
    assert_refused(&clone, pull, "signature is not valid");
    fs::copy(pointer(&earlier), pointer(&head)).unwrap();
    assert_refused(&clone, pull, "another commit");
    fs::write(
        pointer(&head),
        fs::read_to_string(pointer(&earlier)).unwrap().replace(&earlier, &head),
    )
    .unwrap();
    assert_refused(&clone, pull, "signature is not valid");

    publisher.publish(&["--sign", &ours.secret_file]);
    let whole = fs::read_to_string(pointer(&head)).unwrap();
    fs::write(pointer(&head), &whole[..whole.len() - "AAAAAA==\n".len()]).unwrap();
    assert_refused(&clone, pull, "signature is not valid");

    publisher.publish(&["--sign", &ours.secret_file]);
    assert_eq!(pull().json()["signed"], true);
}

#[test]
fn a_changed_or_removed_key_needs_consent() {
    let publisher = Publisher::new();
    let clone = publisher.repo.cloned();
    let pull =
        |flags: &[&str]| clone.almanac(&[&["pull", "--from", &publisher.store], flags].concat());
    let sign_with_new_key = |name| {
        let key = Key::new(&publisher, name);
        publisher.publish(&["--sign", &key.secret_file]);
        key.name_in(&clone);
    };
    sign_with_new_key("first");
    pull(&[]).text();

    sign_with_new_key("second");
    assert_refused(&clone, || pull(&[]), "--trust-new-key");
    pull(&["--trust-new-key"]).text();
    pull(&[]).text();
    clone.remove("almanac.toml");
    assert_refused(&clone, || pull(&[]), "now name none");
}

#[test]
fn another_store_with_another_key_needs_consent_too() {
    let mut publisher = Publisher::new();
    let clone = publisher.repo.cloned();
    let mut move_to = |name: &str| {
        publisher.store = publisher.repo.outside(name).to_str().unwrap().to_owned();
        let key = Key::new(&publisher, &format!("{name}.key"));
        publisher.publish(&["--sign", &key.secret_file]);
        let address = format!("store.url = '{}'\n", publisher.store);
        clone.write("almanac.toml", format!("{address}store.public_key = '{}'", key.public));
        address
    };
    move_to("first");
    clone.text(&["pull"]);

    let address = move_to("second");
    assert_refused(&clone, || clone.almanac(&["pull"]), "key of this repository has changed");
    clone.write("almanac.toml", address);
    assert_refused(&clone, || clone.almanac(&["pull"]), "now name none");
    move_to("third");
    clone.text(&["pull", "--trust-new-key"]);
    clone.text(&["pull"]);
}

#[test]
fn a_file_that_is_no_secret_key_publishes_nothing() {
    let Publisher { repo, store } = Publisher::new();
    repo.build();
    assert_contains(
        &repo.indexer(&["publish", "--to", &store, "--sign", "app.py"]).error(1),
        "minisign -G",
    );
    assert!(!repo.outside("store").exists());
}
