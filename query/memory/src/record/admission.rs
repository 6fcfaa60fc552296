//! What may be stored.

use almanac_format::secrets;
use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::Memory;

/// About 4,000 tokens. Whatever is longer is a document, and belongs in the repository.
const MAX_CONTENT_BYTES: usize = 16 * 1024;
const MAX_SOURCE_BYTES: usize = 200;

pub(crate) fn check_memory(memory: &Memory) -> Result<()> {
    let length = memory.content.len();
    ensure!(!memory.content.trim().is_empty(), "the memory is empty; say what is to be remembered");
    ensure!(
        length <= MAX_CONTENT_BYTES,
        "the memory has {length} bytes; shorten it to at most {MAX_CONTENT_BYTES}"
    );
    let source = memory.source.as_deref().unwrap_or_default();
    ensure!(
        source.len() <= MAX_SOURCE_BYTES,
        "`source` is too long; shorten it to at most {MAX_SOURCE_BYTES} bytes"
    );

    let occurrences = memory.occurrences.iter();
    let occurred =
        occurrences.flat_map(|it| [&it.message].into_iter().chain(&it.file).chain(&it.context));
    let anchored = memory.about.iter().flat_map(|anchor| [&anchor.path, &anchor.symbol]);
    [&memory.content]
        .into_iter()
        .chain(&memory.source)
        .chain(occurred)
        .chain(anchored)
        .try_for_each(|it| check_text(it))?;
    memory.metadata.iter().try_for_each(|(name, value)| check_field(name, value))
}

/// The error does not repeat the credential, since errors are logged.
pub(crate) fn check_text(text: &str) -> Result<()> {
    match secrets::find(text).first() {
        Some(secret) => bail!(
            "nothing was stored, because the text holds what looks like a credential ({}); \
             leave it out, or say only where it is kept",
            secret.kind
        ),
        None => Ok(()),
    }
}

/// A field's name can be what shows that its value is a credential.
fn check_field(name: &str, value: &Value) -> Result<()> {
    match value {
        Value::String(text) => {
            check_text(text).and_then(|()| check_text(&format!("{name} = {value}")))
        }
        Value::Array(items) => items.iter().try_for_each(|item| check_field(name, item)),
        Value::Object(fields) => {
            fields.iter().try_for_each(|(name, value)| check_field(name, value))
        }
        _ => check_text(name),
    }
}
