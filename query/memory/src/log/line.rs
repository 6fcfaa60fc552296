//! One line: `{"sum":"<16 hex digits>","v":1,...}`, where the sum covers all that follows its
//! comma.
//!
//! An encrypted line is such a line around the ciphertext of another, so a record from a newer
//! version can be sealed and unsealed without being understood.

use std::borrow::Cow;
use std::ops::Range;

use almanac_format::decode::Decoded;
use almanac_format::json::mend_surrogates;
use anyhow::{Context as _, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Cipher;
use crate::record::{Memory, MemoryId, Record};

/// Raised only for a record that this version would misread. New types and fields need no new
/// version.
const VERSION: u32 = 1;
pub(crate) const START: &[u8] = br#"{"sum":""#;
const SUM_DIGITS: usize = 16;
const AFTER_SUM: &[u8] = br#"","#;
const SEALED_START: &str = r#""v":1,"type":"sealed","data":""#;
const SEALED_END: &str = r#""}"#;

/// How much of a line [`is_sealed`] needs.
pub(crate) const SEALED_MARK_BYTES: u64 =
    (START.len() + SUM_DIGITS + AFTER_SUM.len() + SEALED_START.len()) as u64;

const NO_KEY: &str = "it is encrypted; set ALMANAC_MEMORY_KEY or memory.key_file to its key";
const WRONG_KEY: &str =
    "it was encrypted with another key; set ALMANAC_MEMORY_KEY or memory.key_file to that one";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    #[serde(default, skip_serializing, rename = "sum")]
    _sum: IgnoredAny,
    v: u32,
    #[serde(flatten)]
    record: T,
}

/// A line of a file, without its line end.
pub(crate) struct Line<'a> {
    pub span: Range<usize>,
    pub was_sealed: bool,
    /// The line as it would be without encryption; `None` if it is damaged.
    pub plain: Option<Cow<'a, [u8]>>,
}

/// What a sound line says.
pub(crate) enum Entry {
    Known(Record),
    /// From a newer version. It is kept as it is, until the memory with its id is forgotten.
    Foreign(Option<MemoryId>),
}

impl Entry {
    pub(crate) fn parse(plain: &[u8]) -> Self {
        let id = || serde_json::from_slice::<Value>(plain).ok()?.get("id")?.as_str()?.parse().ok();
        decode(plain).map_or_else(|| Self::Foreign(id()), Self::Known)
    }

    pub(crate) fn into_memory(self) -> Option<Box<Memory>> {
        match self {
            Self::Known(Record::Memory(memory)) => Some(memory),
            _ => None,
        }
    }

    /// The memory that it is the hard forget of.
    pub(crate) fn forgotten(&self) -> Option<MemoryId> {
        self.id().filter(|_| matches!(self, Self::Known(Record::Tombstone(it)) if !it.evicted))
    }

    /// The memory that it belongs to.
    pub(crate) fn id(&self) -> Option<MemoryId> {
        match self {
            Self::Known(Record::Memory(memory)) => Some(memory.id),
            Self::Known(Record::Use(used)) => Some(used.id),
            Self::Known(Record::Tombstone(tombstone)) => Some(tombstone.id),
            Self::Known(Record::Finding(_)) => None,
            Self::Foreign(id) => *id,
        }
    }
}

pub(crate) fn encode(record: &impl Serialize) -> Result<Vec<u8>> {
    Ok(with_sum(&serde_json::to_vec(&Versioned { _sum: IgnoredAny, v: VERSION, record })?[1..]))
}

pub(crate) fn decode<T: DeserializeOwned>(plain: &[u8]) -> Option<T> {
    serde_json::from_slice::<Versioned<T>>(&mend_surrogates(plain))
        .ok()
        .filter(|it| it.v == VERSION)
        .map(|it| it.record)
}

/// Why a sound line cannot be decoded; `None` if it is of another type than `memory`.
pub(crate) fn fault_of_memory(plain: &[u8]) -> Option<String> {
    let fields =
        serde_json::from_slice::<Value>(plain).ok().filter(|fields| fields["type"] == "memory")?;
    if fields["v"] != VERSION {
        return Some(format!("`v` is {}, not {VERSION}", fields["v"]));
    }
    Memory::deserialize(fields).err().map(|error| error.to_string())
}

pub(crate) fn is_sealed(start_of_line: &[u8]) -> bool {
    start_of_line.ends_with(SEALED_START.as_bytes())
}

/// Plain lines as a file holds them.
pub(crate) fn join(
    lines: impl IntoIterator<Item = impl AsRef<[u8]>>,
    cipher: Option<&Cipher>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for line in lines {
        match cipher {
            Some(cipher) => {
                bytes.extend(with_sum(
                    [SEALED_START, &cipher.seal(line.as_ref())?, SEALED_END].concat().as_bytes(),
                ));
            }
            None => bytes.extend(line.as_ref()),
        }
        bytes.push(b'\n');
    }
    Ok(bytes)
}

/// The lines of a file. Only a missing or wrong key is an error.
pub(crate) fn split<'a>(bytes: &'a [u8], cipher: Option<&Cipher>) -> Result<Vec<Line<'a>>> {
    let mut lines = Vec::new();
    for span in spans(bytes) {
        let line = open(bytes, span.clone(), cipher)?;
        // Damage can take a line end with it, which should not cost the next record too.
        let next = line
            .plain
            .is_none()
            .then(|| memchr::memmem::rfind(&bytes[span.clone()], START))
            .flatten();
        let next = next
            .filter(|&at| at > 0)
            .map(|at| open(bytes, span.start + at..span.end, cipher))
            .transpose()?;
        lines.push(line);
        lines.extend(next.filter(|next| next.plain.is_some()));
    }
    Ok(lines)
}

/// The text of a log that an editor may have saved as UTF-16. A damaged byte costs one record.
pub fn edited_text(bytes: &[u8]) -> String {
    Decoded::lossy(bytes).text
}

/// As [`split`], for an [`edited_text`], whose records may lack a sum.
pub(crate) fn split_leniently<'a>(text: &'a str, cipher: Option<&Cipher>) -> Result<Vec<Line<'a>>> {
    let bytes = text.as_bytes();
    let mut lines = split(bytes, cipher)?;
    for line in lines.iter_mut().filter(|line| line.plain.is_none()) {
        line.plain = summed(&bytes[line.span.clone()]).map(Cow::Owned);
    }
    Ok(lines)
}

fn summed(line: &[u8]) -> Option<Vec<u8>> {
    let mut fields: Map<String, Value> =
        serde_json::from_slice(&mend_surrogates(line)).ok().filter(|_| !line.starts_with(START))?;
    fields.remove("sum");
    let is_record =
        fields.contains_key("v") && fields.get("type").is_some_and(|name| name != "sealed");
    Some(with_sum(&serde_json::to_vec(&fields).ok().filter(|_| is_record)?[1..]))
}

fn spans(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
    let spans = ends.map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        start..start + bytes[start..end].trim_ascii_end().len()
    });
    spans.filter(|span| !span.is_empty())
}

fn open<'a>(bytes: &'a [u8], span: Range<usize>, cipher: Option<&Cipher>) -> Result<Line<'a>> {
    let line = &bytes[span.clone()];
    let body = checked_body(line);
    let sealed = body.and_then(|body| {
        body.strip_prefix(SEALED_START.as_bytes())?.strip_suffix(SEALED_END.as_bytes())
    });
    let plain = match sealed {
        Some(data) => Some(cipher.context(NO_KEY)?.open(data).context(WRONG_KEY)?.into()),
        None => body.map(|_| line.into()),
    };
    Ok(Line { span, was_sealed: sealed.is_some(), plain })
}

fn checked_body(line: &[u8]) -> Option<&[u8]> {
    let (sum, rest) = line.strip_prefix(START)?.split_at_checked(SUM_DIGITS)?;
    rest.strip_prefix(AFTER_SUM)
        .filter(|body| blake3::hash(body).to_hex().as_bytes().starts_with(sum))
}

/// `body` is a JSON object without its opening brace.
fn with_sum(body: &[u8]) -> Vec<u8> {
    [START, &blake3::hash(body).to_hex().as_bytes()[..SUM_DIGITS], AFTER_SUM, body].concat()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn one_changed_byte_costs_one_record() {
        let lines: Vec<_> = (0..3)
            .map(|number| encode(&json!({"type": "test", "number": number})).unwrap())
            .collect();
        let sound = join(&lines, None).unwrap();
        for at in 0..sound.len() {
            let mut bytes = sound.clone();
            bytes[at] ^= 0x40;
            let read = split(&bytes, None).unwrap();
            let kept: Vec<_> = read.iter().filter_map(|line| line.plain.as_deref()).collect();
            assert_eq!((kept.len(), read.len()), (2, 3), "byte {at}");
            assert!(
                kept.iter().all(|line| lines.iter().any(|written| written == line)),
                "byte {at}"
            );
        }
    }
}
