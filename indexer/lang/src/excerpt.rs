//! Cuts names, code and prose to the length at which they are stored.

/// Enough for a summary and a sentence or two; the rest is in the source.
const MAX_DOC_BYTES: usize = 400;
const MAX_SIGNATURE_BYTES: usize = 300;

/// The start of a text, with each line trimmed.
pub fn doc_text<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let mut text = String::new();
    for line in lines.map(str::trim).skip_while(|line| line.is_empty()) {
        text.push_str(cut(line, MAX_DOC_BYTES + 1));
        text.push('\n');
        if text.len() > MAX_DOC_BYTES {
            break;
        }
    }
    shortened(text.trim_end(), MAX_DOC_BYTES)
}

/// Code on one line, cut to the length of a signature.
pub fn one_line(code: &str) -> String {
    let mut line = String::new();
    let is_comment = |part: &&str| {
        *part == "*" || ["//", "# ", "/*", "* ", "*/"].iter().any(|start| part.starts_with(start))
    };
    for part in code.lines().map(str::trim).filter(|part| !is_comment(part)) {
        if part.starts_with([')', ']', '>']) && line.ends_with(',') {
            line.pop();
        } else if !line.is_empty()
            && !line.ends_with(['(', '[', '<'])
            && !part.starts_with([')', ']', '>'])
        {
            line.push(' ');
        }
        for (position, word) in cut(part, 2 * MAX_SIGNATURE_BYTES).split_whitespace().enumerate() {
            line.push_str(if position == 0 { "" } else { " " });
            line.push_str(word);
        }
        if line.len() > MAX_SIGNATURE_BYTES {
            break;
        }
    }
    shortened(line.trim_end(), MAX_SIGNATURE_BYTES)
}

fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        text.to_owned()
    } else {
        format!("{}…", cut(text, bytes).trim_end())
    }
}

pub fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// A quoted word as `"word`, whichever its quotes; `None` for any longer string, which no signature
/// names.
pub fn short_literal(quoted: &str) -> Option<String> {
    const MAX_BYTES: usize = 24;
    let is_word =
        |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    let word = quoted.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (word.len() <= MAX_BYTES && is_word(word)).then(|| format!("\"{word}"))
}
