//! Cuts a rule file into its rules, and a decision record down to its decision. Each part comes with
//! the number of its first line.

use almanac_engine::phrase::clip;

/// A longer part blurs its vector, and its source has the rest.
const MAX_CHARS: usize = 1_200;
/// Around what `almanac setup` writes, which is no rule of the project's.
const OWN_BLOCK: [&str; 2] = ["<!-- almanac:start -->", "<!-- almanac:end -->"];
/// A record with one of these in its status no longer holds.
const RETIRED: [&str; 4] = ["superseded", "deprecated", "rejected", "withdrawn"];

struct Block {
    line: usize,
    heading: String,
    text: String,
}

/// Each paragraph and each outermost item of a list, after its heading.
pub(super) fn rules(text: &str) -> Vec<(usize, String)> {
    let rule = |Block { line, heading, text }: Block| {
        let text = if heading.is_empty() { text } else { format!("{heading}: {text}") };
        (line, clip(&text, MAX_CHARS).into_owned())
    };
    blocks(text).into_iter().map(rule).collect()
}

/// Its title, what was decided, and as much of the rest as fits; nothing if it is retired.
pub(super) fn record(text: &str) -> Vec<(usize, String)> {
    let lowered = text.to_lowercase();
    let mut lines = lowered.lines().filter(|line| line.contains(char::is_alphabetic));
    let label = lines.find_map(|line| {
        line.trim_start_matches(|it: char| !it.is_alphabetic()).strip_prefix("status")
    });
    let status = label.filter(|rest| rest.contains(char::is_alphabetic)).or_else(|| lines.next());
    let status = status.unwrap_or_default().trim_start_matches(|it: char| !it.is_alphabetic());
    let mut blocks = blocks(text);
    blocks.retain(|block| !block.heading.eq_ignore_ascii_case("status"));
    if blocks.is_empty() || RETIRED.iter().any(|word| status.starts_with(*word)) {
        return Vec::new();
    }
    blocks.sort_by_cached_key(|block| {
        !["decision", "decision outcome"].contains(&block.heading.to_lowercase().as_str())
    });
    let mut parts: Vec<&str> = text.lines().find_map(heading).into_iter().collect();
    parts.extend(blocks.iter().map(|block| block.text.as_str()));
    vec![(1, clip(&parts.join("\n"), MAX_CHARS).into_owned())]
}

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut title = "";
    let mut is_open = false;
    let mut is_fenced = false;
    // What ends the front matter, the comment or the block that is being passed over.
    let mut awaited: Option<&str> = None;
    for (at, line) in text.lines().enumerate() {
        let trimmed = line.trim();
        let is_fence = almanac_format::markdown::fence(line).is_some();
        if let Some(end) = awaited {
            awaited = (!trimmed.contains(end)).then_some(end);
            continue;
        }
        if !is_fenced {
            if let Some(end) = aside(at, trimmed) {
                awaited = (trimmed == end || !trimmed.contains(end)).then_some(end);
                continue;
            }
            if let Some(text) = heading(line) {
                title = text;
                is_open = false;
                continue;
            }
            let is_import = trimmed.starts_with('@') && !trimmed.contains(' ');
            if !is_fence && (is_import || !trimmed.contains(char::is_alphanumeric)) {
                is_open = false;
                continue;
            }
        }
        // Code and indented lines belong to what leads up to them.
        let is_attached = is_fenced || is_fence || line.starts_with([' ', '\t']);
        let item = item(line).filter(|_| !is_attached);
        let goes_on = is_attached || (is_open && item.is_none());
        if let Some(block) = blocks.last_mut().filter(|block| goes_on && block.heading == title) {
            block.text.push('\n');
            block.text.push_str(line.trim_end());
        } else {
            let text = item.unwrap_or(trimmed).trim().to_owned();
            blocks.push(Block { line: at + 1, heading: title.to_owned(), text });
        }
        is_open = true;
        is_fenced ^= is_fence;
    }
    blocks
}

/// If a line starts something that holds no rule, what ends that.
fn aside(at: usize, line: &str) -> Option<&'static str> {
    match line {
        "---" if at == 0 => Some("---"),
        _ if line == OWN_BLOCK[0] => Some(OWN_BLOCK[1]),
        _ => line.starts_with("<!--").then_some("-->"),
    }
}

fn heading(line: &str) -> Option<&str> {
    Some(line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.trim())
}

/// The text of a list's item.
fn item(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let sign = marker.trim_start_matches(|it: char| it.is_ascii_digit());
    ["-", "*", "+", ".", ")"].contains(&sign).then_some(text)
}
