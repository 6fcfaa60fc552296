//! Turns a file's bytes into the text that is indexed. The server does the same to tell whether a
//! file is stale.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file decides whether it is binary; git looks at as much.
const SNIFF_BYTES: usize = 8000;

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

/// The text as UTF-8 with `\n` line ends and no byte order mark, or `None` for a binary file.
///
/// Bytes that are neither UTF-8 nor UTF-16 are read as Windows-1252, of which Latin-1 is a part.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let encoding =
        Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(&bytes));
    let text = match encoding {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None if has_nul(&bytes) => return None,
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        }),
    };
    (!has_nul(text.as_bytes())).then(|| unix_line_ends(text))
}

fn has_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(SNIFF_BYTES)]).is_some()
}

/// Source code in UTF-16 is mostly ASCII, so nearly every other byte is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if !bytes.len().is_multiple_of(2) || !has_nul(bytes) {
        return None;
    }
    let units = bytes[..bytes.len().min(SNIFF_BYTES)].chunks_exact(2);
    let mostly_ascii = |low: usize| {
        let is_ascii = |unit: &&[u8]| {
            unit[1 - low] == 0 && (unit[low].is_ascii_graphic() || unit[low].is_ascii_whitespace())
        };
        units.clone().filter(is_ascii).count() * 4 >= units.len() * 3
    };
    [(0, UTF_16LE), (1, UTF_16BE)]
        .into_iter()
        .find(|&(low, _)| mostly_ascii(low))
        .map(|(_, encoding)| encoding)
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
    use super::decode;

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
            utf16(u16::to_le_bytes, CLEAN),
            utf16(u16::to_be_bytes, CLEAN),
            CLEAN.chars().map(|letter| letter as u8).collect(),
        ] {
            assert_eq!(decode(bytes.clone()).as_deref(), Some(CLEAN), "{bytes:?}");
        }
    }

    #[test]
    fn binary_files_have_no_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\0\0\0\0".to_vec()), None);
    }
}
