//! Keys and signatures in minisign's formats.

use std::fmt;
use std::io::{Cursor, IsTerminal};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Result, StoreError};

const ED25519_SIGNATURE_BYTES: usize = 64;

pub struct SigningKey {
    secret: minisign::SecretKey,
    public: minisign::PublicKey,
}

pub struct PublicKey(minisign::PublicKey);

impl SigningKey {
    /// The variable from which the caller takes the password.
    pub const PASSWORD_VARIABLE: &str = "ALMANAC_SIGN_PASSWORD";

    /// Reads the text of a secret key file. A key that needs a password and is given none asks the
    /// terminal for it.
    pub fn parse(text: &str, password: Option<String>) -> Result<Self> {
        let unusable = |error: minisign::PError| {
            StoreError::new(format!("the signing key cannot be used: {error}"))
        };
        // Not `from_unencrypted_box`, which wants a checksum that `minisign -G -W` leaves blank.
        let bytes = STANDARD.decode(key_line(text)).ok();
        let mut secret =
            bytes.and_then(|bytes| minisign::SecretKey::from_bytes(&bytes).ok()).ok_or_else(
                || StoreError::new("that is no minisign secret key; make one with `minisign -G`"),
            )?;
        if secret.is_encrypted() {
            if password.is_none() && !std::io::stdin().is_terminal() {
                return Err(StoreError::new(format!(
                    "the signing key has a password; set {}",
                    Self::PASSWORD_VARIABLE
                )));
            }
            secret =
                minisign::SecretKey::from_box(format!("\n{}", key_line(text)).into(), password)
                    .map_err(unusable)?;
        }
        Ok(Self {
            public: minisign::PublicKey::from_secret_key(&secret).map_err(unusable)?,
            secret,
        })
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.public.clone())
    }

    /// The four lines of a `.minisig` file.
    pub(super) fn sign(&self, message: &str) -> Result<String> {
        let signature =
            minisign::sign(Some(&self.public), &self.secret, message.as_bytes(), None, None);
        Ok(signature
            .map_err(|error| StoreError::new(format!("the signing key is damaged: {error}")))?
            .into_string())
    }
}

impl PublicKey {
    /// Reads the key's one line, or the whole of a `minisign.pub`.
    pub fn parse(text: &str) -> Result<Self> {
        let key = minisign::PublicKey::from_base64(key_line(text));
        key.map(Self).map_err(|_| {
            StoreError::new(
                "`store.public_key` is no minisign public key; copy the last line of minisign.pub",
            )
        })
    }

    pub(super) fn has_signed(&self, message: &str, signature: &str) -> bool {
        let verify = |signature| {
            minisign::verify(&self.0, &signature, Cursor::new(message), true, false, false)
        };
        // minisign panics if the second signature, which covers the comment, is too short.
        let second = signature.lines().nth(3).and_then(|line| STANDARD.decode(line.trim()).ok());
        second.is_some_and(|bytes| bytes.len() == ED25519_SIGNATURE_BYTES)
            && minisign::SignatureBox::from_string(signature).and_then(verify).is_ok()
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_base64())
    }
}

/// What follows the comment, which a CI system's secret may have lost.
fn key_line(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or_default()
}
