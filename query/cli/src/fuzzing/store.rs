//! What a store may hold: pointers, signatures, compressed blobs, and a bucket's listings.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{LazyLock, Mutex};

use almanac_format::{Artifact, frames};
use almanac_host::settings::StoreSettings;
use almanac_host::store::{Pointer, PublicKey, Store};

use super::forgery::forge;
use super::sample::{GOLDEN_ARTIFACT, SAMPLE};
use super::scratch::ARTIFACT;
use super::{Choices, Scratch};

/// The golden artifact's.
const COMMIT: &str = "c43b6e537ee4191ea7e79ba4c4dec1d337b12f28";
const SIGNED_POINTER: &str = include_str!("signed_pointer.txt");
const PUBLIC_KEY: &str = "RWQuwzEe4dylPRg/oscr6HKJyZpc09db8YLRl7EEVgq7W+rcjBQC/nF/";
const INDEX_FOLDER: &str = "v1/default/";
const S3_NAMESPACE: &str = "http://s3.amazonaws.com/doc/2006-03-01/";

pub(super) fn exercise(choices: &mut Choices, scratch: &Scratch) {
    choices.pick(&[pull, check_signature, prune])(choices, scratch);
}

fn open(address: &str, scratch: &Scratch, s3_endpoint: Option<String>) -> Store {
    Store::open(
        address,
        &scratch.path(""),
        "",
        &StoreSettings { s3_endpoint, ..StoreSettings::default() },
    )
    .unwrap()
}

fn signed_pointer() -> Pointer {
    serde_json::from_str(SIGNED_POINTER.lines().next().unwrap()).unwrap()
}

/// The old artifact stays, unless a whole one of the right commit takes its place.
fn pull(choices: &mut Choices, scratch: &Scratch) {
    let mut artifact = fs::read(GOLDEN_ARTIFACT).unwrap();
    match choices.below(4) {
        1 => artifact = forge(&artifact, choices),
        2 => choices.garble(&mut artifact),
        _ => {}
    }
    let mut blob = frames::compress(&artifact).unwrap();
    if choices.one_in(3) {
        choices.garble(&mut blob);
    }
    let blob_bytes = blob.len() as u64;
    let artifact_bytes = artifact.len() as u64;
    let pointer = Pointer {
        blob: blake3::hash(&blob).to_string(),
        blob_bytes,
        artifact_bytes,
        ..signed_pointer()
    };
    scratch.write(&format!("store/{INDEX_FOLDER}blobs/{}.alm.zst", pointer.blob), blob);
    scratch
        .write(&format!("store/{INDEX_FOLDER}commits/{COMMIT}"), forge_pointer(&pointer, choices));

    scratch.write(ARTIFACT, "old");
    let store = open("store", scratch, None);
    let destination = scratch.path(ARTIFACT);
    let found = store.find(&[COMMIT], None, None).ok().flatten();
    if found.is_some_and(|(_, pointer)| store.pull(&pointer, "", &destination, &drop).is_ok()) {
        let pulled = Artifact::open(&destination).unwrap();
        pulled.container().verify().unwrap();
        assert_eq!(pulled.manifest().commit.as_deref(), Some(COMMIT));
    } else {
        assert_eq!(fs::read(destination).unwrap(), b"old");
    }
    assert_eq!(
        fs::read_dir(scratch.path("")).unwrap().count(),
        2,
        "a partial file was left behind"
    );
}

fn forge_pointer(pointer: &Pointer, choices: &mut Choices) -> Vec<u8> {
    let mut fields = serde_json::to_value(pointer).unwrap();
    if choices.one_in(3) {
        choices.reshape(&mut fields, &SAMPLE.words);
    }
    let mut bytes = fields.to_string().into_bytes();
    if choices.one_in(6) {
        choices.garble(&mut bytes);
    }
    bytes
}

/// Only what the key has signed is believed.
fn check_signature(choices: &mut Choices, scratch: &Scratch) {
    let mut key = PUBLIC_KEY.as_bytes().to_vec();
    let mut text = SIGNED_POINTER.as_bytes().to_vec();
    match choices.below(8) {
        0 => {}
        1 => choices.garble(&mut key),
        _ => choices.garble(&mut text),
    }
    scratch.write(&format!("store/{INDEX_FOLDER}commits/{COMMIT}"), &text);
    let Ok(signer) = PublicKey::parse(&String::from_utf8_lossy(&key)) else { return };
    match open("store", scratch, None).find(&[COMMIT], None, Some(&signer)) {
        Ok(found) => assert_eq!(found, Some((0, signed_pointer()))),
        Err(error) => {
            assert!(key != PUBLIC_KEY.as_bytes() || text != SIGNED_POINTER.as_bytes(), "{error}")
        }
    }
}

/// Pruning ends, and removes nothing but its own index's objects.
fn prune(choices: &mut Choices, scratch: &Scratch) {
    let is_plain = choices.are_used_up();
    let pointer = forge_pointer(&signed_pointer(), choices);
    let mut listing = String::new();
    choices.repeat(4, |choices| {
        let folder =
            choices.pick(&["v1/default/blobs/", "v1/default/commits/", "v1/other/blobs/", ""]);
        let name = if choices.one_in(2) { choices.text(&SAMPLE.words) } else { COMMIT.to_owned() };
        let time = if choices.one_in(4) {
            choices.text(&SAMPLE.words)
        } else {
            "2020-01-01T00:00:00Z".to_owned()
        };
        listing +=
            &format!("<Contents><Key>{folder}{name}</Key><LastModified>{time}</LastModified>");
        listing += "<ETag>1</ETag><Size>1</Size></Contents>";
    });
    if choices.one_in(4) {
        listing += "<NextContinuationToken>again</NextContinuationToken>";
    }
    let mut listing =
        format!("<ListBucketResult xmlns=\"{S3_NAMESPACE}\">{listing}</ListBucketResult>")
            .into_bytes();
    if choices.one_in(3) {
        choices.garble(&mut listing);
    }
    *BUCKET.lock().unwrap() = Bucket { listing, pointer, deleted: Vec::new() };
    let own = Pointer { commit: "0".repeat(40), ..signed_pointer() };
    let _ =
        open("s3://bucket", scratch, Some(ENDPOINT.clone()))
            .prune(choices.below(2), &own, || [COMMIT.to_owned()].into());
    let deleted = std::mem::take(&mut BUCKET.lock().unwrap().deleted);
    assert!(
        deleted.iter().all(|path| path.starts_with(&format!("/bucket/{INDEX_FOLDER}"))),
        "{deleted:?}"
    );
    assert!(
        !is_plain || deleted.len() == 1,
        "the plainest listing, of one abandoned blob, was not understood"
    );
}

/// Gives one listing for every folder and page, and one pointer for every key.
#[derive(Default)]
struct Bucket {
    listing: Vec<u8>,
    pointer: Vec<u8>,
    deleted: Vec<String>,
}

static BUCKET: LazyLock<Mutex<Bucket>> = LazyLock::new(Mutex::default);

static ENDPOINT: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|connection| drop(respond(&connection)))
    });
    endpoint
});

fn respond(mut connection: &TcpStream) -> std::io::Result<()> {
    let head = BufReader::new(connection)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let head = head.collect::<Vec<_>>().join(" ");
    let mut bucket = BUCKET.lock().unwrap();
    let body = match head.split(' ').collect::<Vec<_>>()[..] {
        ["DELETE", path, ..] => {
            bucket.deleted.push(path.to_owned());
            &[][..]
        }
        [_, path, ..] if path.contains("list-type=2") => &bucket.listing,
        _ => &bucket.pointer,
    };
    let head =
        format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    connection.write_all(&[head.as_bytes(), body].concat())
}
