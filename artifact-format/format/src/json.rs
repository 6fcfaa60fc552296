//! JSON as other programs write it.

use std::borrow::Cow;

const REPLACEMENT: &[u8] = br"\ufffd";

/// The same JSON with U+FFFD for each escape of half a surrogate pair. JavaScript and Python write
/// one for text that was cut inside an emoji, and `serde_json` refuses the whole document for it.
pub fn mend_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        let next = at + REPLACEMENT.len();
        at = match (escaped_unit(json, at), escaped_unit(json, next)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next + REPLACEMENT.len(),
            (Some(0xd800..0xe000), _) => {
                mended.to_mut()[at..next].copy_from_slice(REPLACEMENT);
                next
            }
            // What is escaped may be a backslash, which starts nothing.
            _ => at + 2,
        };
    }
    mended
}

fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + REPLACEMENT.len())?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::mend_surrogates;

    #[test]
    fn only_lone_halves_are_replaced() {
        for (json, text) in [
            (r#""cut \ud83d""#, "cut \u{fffd}"),
            (r#""\uDE00 cut""#, "\u{fffd} cut"),
            (r#""\ud83d\ud83d\ude00\ud83d\n""#, "\u{fffd}😀\u{fffd}\n"),
            (r#""\\ud83d \\\ud83d \u00e9""#, "\\ud83d \\\u{fffd} é"),
        ] {
            let read: String = serde_json::from_slice(&mend_surrogates(json.as_bytes())).unwrap();
            assert_eq!(read, text);
        }
        assert_eq!(*mend_surrogates(br"\ud8\"), *br"\ud8\");
    }
}
