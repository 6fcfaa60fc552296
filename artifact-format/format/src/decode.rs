//! Turns a file's bytes into the text that is indexed. The server does the same to tell whether a
//! file is stale.

use encoding_rs::UTF_8;

/// How much of a file decides whether it is binary; git looks at as much.
const SNIFF_BYTES: usize = 8000;
/// Code may have a NUL in a string. UTF-16 has one in every other byte, and half of what is
/// compressed does not decode.
const MIN_BINARY_PERCENT: usize = 25;

/// Identifies a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash([u8; 16]);

impl ContentHash {
    pub fn of(text: &str) -> Self {
        let mut hash = [0; 16];
        blake3::Hasher::new().update(text.as_bytes()).finalize_xof().fill(&mut hash);
        Self(hash)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// In hexadecimal digits.
impl std::fmt::Display for ContentHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// A file's text, with `\n` line ends and no byte order mark.
pub struct Decoded {
    pub text: String,
    /// Whether U+FFFD stands for bytes that could not be read.
    pub is_lossy: bool,
}

/// Says where a text could not be read, and what to do.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {0} is in an unknown encoding; save the file as UTF-8")]
pub struct UnknownEncoding(usize);

impl Decoded {
    /// Reads UTF-8, or the UTF-16 that a byte order mark announces. `None` for a binary file.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        (!is_binary(&bytes[..bytes.len().min(SNIFF_BYTES)])).then(|| Self::lossy(bytes))
    }

    /// The same for bytes that are meant to be text, however damaged.
    pub fn lossy(bytes: &[u8]) -> Self {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        Self { text: unix_line_ends(text.into_owned()), is_lossy }
    }
}

/// As much of the text as can be read, or `None` for a binary file.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    Decoded::of(&bytes).map(|decoded| decoded.text)
}

/// The text of a file in which one wrong letter would do harm, such as a pattern or a note.
pub fn decode_whole(bytes: &[u8]) -> Result<String, UnknownEncoding> {
    let Decoded { text, is_lossy } = Decoded::of(bytes).ok_or(UnknownEncoding(1))?;
    match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| is_lossy) {
        Some((before, _)) => Err(UnknownEncoding(1 + before.matches('\n').count())),
        None => Ok(text),
    }
}

fn is_binary(start: &[u8]) -> bool {
    let is_noise = |letter: &char| {
        *letter == char::REPLACEMENT_CHARACTER || (letter.is_control() && !letter.is_whitespace())
    };
    memchr::memchr(0, start).is_some() && {
        let (text, ..) = UTF_8.decode(start);
        text.chars().filter(is_noise).count() * 100 > text.chars().count() * MIN_BINARY_PERCENT
    }
}

fn unix_line_ends(text: String) -> String {
    match (text.contains('\r'), text.contains('\n')) {
        (false, _) => text,
        (true, true) => text.replace("\r\n", "\n"),
        // A stray CR among LFs is no line end to git or a compiler, but a file with CR alone has no
        // other.
        (true, false) => text.replace('\r', "\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::{UnknownEncoding, decode, decode_whole};

    const CLEAN: &str = "def café():\n    return 1\n";

    fn utf16(to_bytes: fn(u16) -> [u8; 2], text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn ordinary_ways_to_save_a_file_give_the_same_text() {
        let marked = format!("\u{feff}{CLEAN}");
        for bytes in [
            CLEAN.replace('\n', "\r\n").into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
            marked.clone().into_bytes(),
            utf16(u16::to_le_bytes, &marked),
            utf16(u16::to_be_bytes, &marked),
        ] {
            assert_eq!(decode(bytes.clone()).as_deref(), Some(CLEAN), "{bytes:?}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_marked_or_refused() {
        assert_eq!(decode(b"a\n\xa9 b".to_vec()).as_deref(), Some("a\n\u{fffd} b"));
        assert_eq!(decode_whole(b"a\n\xa9 b"), Err(UnknownEncoding(2)));
        assert_eq!(decode_whole(&utf16(u16::to_le_bytes, CLEAN)), Err(UnknownEncoding(1)));
        assert_eq!(
            decode_whole("a = '\u{fffd}' + '\0'".as_bytes()).as_deref(),
            Ok("a = '\u{fffd}' + '\0'")
        );
    }

    #[test]
    fn binary_files_have_no_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\0\0\0\0".to_vec()), None);
    }
}
