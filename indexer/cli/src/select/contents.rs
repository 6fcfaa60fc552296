//! What a file's bytes decide: whether it is text worth indexing.

use almanac_format::decode::Decoded;
use almanac_format::graph::{Language, Role};
use almanac_lang as lang;

use super::{Candidate, Skip, role};

/// People write hardly any larger file, and one takes about a second to parse.
const MAX_TEXT_BYTES: usize = 2 << 20;
/// Fixtures and dumps are full of words that occur once, so they cost the text index far more than
/// code does.
const MAX_DATA_BYTES: usize = 256 << 10;
/// For a file that a pattern asks for. Its syntax tree takes about thirty times as much memory.
const MAX_REQUESTED_BYTES: usize = 16 << 20;
/// The limits apply to decoded text, so that UTF-16 and CRLF do not change what is indexed.
const MAX_ENCODING_GROWTH: usize = 3;

/// Written code averages 30 to 40 bytes a line.
const MINIFIED_LINE_BYTES: usize = 400;
/// A short file costs nothing, whatever its shape.
const MIN_MINIFIED_BYTES: usize = 2048;
/// Tells dense code from a written file with one long literal in it.
const MINIFIED_BYTES_PER_MARK: usize = 100;
const MINIFIABLE_ENDINGS: &[&str] = &[".css", ".html", ".json", ".mailmap", ".svg"];

/// A file with one of these names is meant to be text, as is one in a known language.
const TEXT_ENDINGS: &[&str] = &[
    ".cfg", ".css", ".html", ".ini", ".json", ".ps1", ".sh", ".sql", ".toml", ".txt", ".xml",
    ".yaml", ".yml", "go.mod",
];
pub(crate) const ENCODING_PROBLEM: &str = "some of it is in an unknown encoding; save it as UTF-8";

const LFS_POINTER_START: &str = "version https://git-lfs.github.com/spec/";

/// A file that will be indexed.
#[derive(PartialEq)]
pub(crate) struct Source {
    /// Decoded, and not yet redacted.
    pub text: String,
    pub language: Language,
    pub role: Role,
    pub lines: u32,
    /// Empty if all of it could be decoded.
    pub problem: &'static str,
}

impl Candidate {
    /// A file with more bytes than this is oversized, so there is no need to read it.
    pub(super) fn read_limit(&self) -> usize {
        MAX_ENCODING_GROWTH * if self.requested { MAX_REQUESTED_BYTES } else { MAX_TEXT_BYTES }
    }

    pub(super) fn interpret(&self, bytes: Vec<u8>) -> Result<Source, Skip> {
        let Some(Decoded { text, is_lossy }) = Decoded::of(&bytes) else {
            return Err(if is_named_as_text(&self.path) { Skip::Encoding } else { Skip::Binary });
        };
        // A PDF or an archive may start with pages of text.
        if text.contains('\0')
            && !is_named_as_text(&self.path)
            && (is_lossy || text.contains("\0\0"))
        {
            return Err(Skip::Binary);
        }
        if text.starts_with(LFS_POINTER_START) {
            return Err(Skip::LargeFileStorage);
        }
        let language = lang::detect(&self.path, &text);
        let role = role::judge(&self.path, language, &text);
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count()
            + usize::from(!text.is_empty() && !text.ends_with('\n'));
        let limit = match role {
            _ if self.requested => MAX_REQUESTED_BYTES,
            Role::Data => MAX_DATA_BYTES,
            _ => MAX_TEXT_BYTES,
        };
        if !self.requested && is_minified(&self.path, language, &text, lines) {
            Err(Skip::Minified)
        } else if text.len() > limit {
            Err(Skip::Oversized)
        } else {
            let problem = if is_lossy { ENCODING_PROBLEM } else { "" };
            Ok(Source { text, language, role, lines: lines as u32, problem })
        }
    }
}

fn is_named_as_text(path: &str) -> bool {
    lang::detect(path, "") != Language::Text
        || TEXT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn is_minified(path: &str, language: Language, text: &str, lines: usize) -> bool {
    let marks = || text.bytes().filter(|byte| b";,({<".contains(byte)).count();
    text.len() > MIN_MINIFIED_BYTES.max(lines * MINIFIED_LINE_BYTES)
        && (language == Language::JavaScript
            || MINIFIABLE_ENDINGS.iter().any(|ending| path.ends_with(ending)))
        && marks() * MINIFIED_BYTES_PER_MARK > text.len()
}
