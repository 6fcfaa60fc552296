//! AES-256-GCM, with a random nonce for each line.

use std::fs::File;
use std::io::Read;

use aes_gcm::aead::{Aead, Generate, KeyInit};
use aes_gcm::{Aes256Gcm, Nonce};
use almanac_format::decode::decode;
use almanac_host::settings::MemorySettings;
use anyhow::{Context as _, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};

const KEY_BYTES: usize = 32;
const NONCE_BYTES: usize = 12;
/// A key in any of its forms is shorter.
const MAX_KEY_FILE_BYTES: u64 = 1024;
const KEY_FORM: &str =
    "must hold 32 bytes as hexadecimal or base64; make a key with `openssl rand -hex 32`";

pub(crate) struct Cipher(Aes256Gcm);

impl Cipher {
    /// `None` if no key is set.
    pub(crate) fn of(settings: &MemorySettings) -> Result<Option<Self>> {
        let key = settings.key.as_ref().filter(|key| !is_placeholder(key));
        let key_file =
            settings.key_file.as_ref().filter(|path| !is_placeholder(&path.to_string_lossy()));
        let key = match (key, key_file) {
            (Some(text), _) => parse_key(text)
                .with_context(|| format!("ALMANAC_MEMORY_KEY or memory.key {KEY_FORM}"))?,
            (None, Some(path)) => {
                let mut bytes = Vec::new();
                File::open(path)
                    .and_then(|file| file.take(MAX_KEY_FILE_BYTES).read_to_end(&mut bytes))
                    .with_context(|| {
                        format!("cannot read the memory key file {}", path.display())
                    })?;
                let key = decode(bytes).and_then(|text| parse_key(&text));
                key.with_context(|| format!("the memory key file {} {KEY_FORM}", path.display()))?
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Self(Aes256Gcm::new(&key.into()))))
    }

    /// The nonce, the ciphertext and the tag, in base64.
    pub(crate) fn seal(&self, plain: &[u8]) -> Result<String> {
        let nonce = Nonce::generate();
        let sealed = self
            .0
            .encrypt(&nonce, plain)
            .map_err(|_| anyhow!("the record is too long to encrypt"))?;
        Ok(BASE64_STANDARD.encode([nonce.as_slice(), &sealed].concat()))
    }

    /// `None` if it was sealed with another key.
    pub(crate) fn open(&self, data: &[u8]) -> Option<Vec<u8>> {
        let bytes = BASE64_STANDARD.decode(data).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&(*nonce).into(), sealed).ok()
    }
}

/// What some clients pass on for a variable that their entry names and the user has not set.
fn is_placeholder(value: &str) -> bool {
    value.starts_with('$') && value.contains("ALMANAC_MEMORY_KEY")
}

fn parse_key(text: &str) -> Option<[u8; KEY_BYTES]> {
    let text = text.trim();
    // A BLAKE3 hash has a key's length, and its type can read hexadecimal.
    blake3::Hash::from_hex(text)
        .ok()
        .map(Into::into)
        .or_else(|| BASE64_STANDARD.decode(text).ok()?.try_into().ok())
}
