//! Splits documents into sections by their headings.

use almanac_format::graph::{Language, SymbolKind};
use almanac_format::markdown::fence;
use almanac_resolve::facts::Builder;
use pulldown_cmark::{Event, Parser, Tag};

use super::excerpt::{cut, doc_text};

/// A longer title is a paragraph that happens to have a rule below it.
const MAX_TITLE_BYTES: usize = 200;

struct Heading<'t> {
    level: usize,
    title: &'t str,
    /// Indexes of the heading's first line, its title, and the first line after it.
    start: usize,
    line: usize,
    body: usize,
}

pub fn extract(out: &mut Builder, language: Language, text: &str) {
    let lines: Vec<_> = text.lines().collect();
    let headings = match language {
        Language::Markdown => markdown(text, &lines),
        Language::AsciiDoc => asciidoc(&lines),
        _ => restructured_text(&lines),
    };
    let mut open: Vec<usize> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        while open.pop_if(|level| *level >= heading.level).is_some() {
            close(out, &lines[..heading.start]);
        }
        open.push(heading.level);
        let until = headings.get(position + 1).map_or(lines.len(), |next| next.start);
        let summary = first_paragraph(lines.get(heading.body..until).unwrap_or_default());
        if position == 0 {
            out.set_doc(if summary.is_empty() { heading.title } else { &summary });
        }
        let title = single_spaced(heading.title);
        out.open(SymbolKind::Section, &title, "", heading.line as u32 + 1);
        out.enclosing().start_line = heading.start as u32 + 1;
        out.enclosing().signature_end_line = heading.body as u32;
        out.enclosing().signature = out
            .name(&single_spaced(lines[heading.line].trim_start().trim_start_matches(['#', '='])));
        out.set_doc(&summary);
    }
    open.iter().for_each(|_| close(out, &lines));
}

fn single_spaced(title: &str) -> String {
    cut(title.trim_start(), MAX_TITLE_BYTES).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Ends the open section at the last of `lines` that is not blank.
fn close(out: &mut Builder, lines: &[&str]) {
    let last =
        lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |index| index as u32 + 1);
    let symbol = out.enclosing();
    symbol.end_line = last.max(symbol.signature_end_line);
    out.close();
}

/// The first run of lines that reads as sentences, not as badges, directives, tables or code.
fn first_paragraph(lines: &[&str]) -> String {
    let is_text =
        |line: &&str| line.trim_start_matches(['*', '_', '>']).starts_with(char::is_alphanumeric);
    let before_code = lines.iter().copied().take_while(|line| fence(line).is_none());
    doc_text(
        before_code.skip_while(|line| !is_text(line)).take_while(|line| !line.trim().is_empty()),
    )
}

/// The character that a line repeats, if it holds nothing else.
fn rule(line: &str) -> Option<char> {
    let line = line.trim_end();
    line.chars().next().filter(|&mark| {
        mark.is_ascii_punctuation() && line.len() >= 2 && line.chars().all(|c| c == mark)
    })
}

/// A title after one to six marks and a space.
fn marked<'t>(line: &'t str, mark: char, index: usize) -> Option<Heading<'t>> {
    let rest = line.trim_start_matches(mark);
    let level = line.len() - rest.len();
    let unclosed = rest.trim_end().trim_end_matches(mark);
    let title = if unclosed.ends_with(' ') { unclosed.trim() } else { rest.trim() };
    let is_heading = (1..=6).contains(&level) && rest.starts_with([' ', '\t']) && !title.is_empty();
    is_heading.then_some(Heading { level, title, start: index, line: index, body: index + 1 })
}

/// A title is kept as it is written, with its markup.
fn markdown<'t>(text: &str, lines: &[&'t str]) -> Vec<Heading<'t>> {
    let front_matter = match lines {
        [first @ ("---" | "+++"), rest @ ..] => {
            rest.iter().position(|line| line == first).map_or(0, |end| end + 2)
        }
        _ => 0,
    };
    let skipped: usize = text.split_inclusive('\n').take(front_matter).map(str::len).sum();
    let text = &text[skipped..];
    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |at: usize| front_matter + line_ends.partition_point(|&end| end < at);
    let headings = Parser::new(text).into_offset_iter().filter_map(|(event, bytes)| {
        let Event::Start(Tag::Heading { level, .. }) = event else { return None };
        let start = line_at(bytes.start);
        let title = lines.get(start)?.trim();
        // One that is quoted or an item of a list starts no section, nor does a whole paragraph.
        match line_at(bytes.end - 1) - start {
            0 => marked(title, '#', start),
            1 if text[bytes.start..].trim_start().starts_with(title) => {
                Some(Heading { level: level as usize, title, start, line: start, body: start + 2 })
            }
            _ => None,
        }
    });
    headings.collect()
}

fn asciidoc<'t>(lines: &[&'t str]) -> Vec<Heading<'t>> {
    let mut headings = Vec::new();
    let mut block = None;
    for (index, line) in lines.iter().map(|line| line.trim_end()).enumerate() {
        let delimiter = fence(line).or(Some(line).filter(|line| {
            line.len() >= 4 && rule(line).is_some_and(|mark| "-./+".contains(mark))
        }));
        match block {
            Some(_) if delimiter == block => block = None,
            Some(_) => {}
            None if delimiter.is_some() => block = delimiter,
            None => headings.extend(marked(line, '=', index)),
        }
    }
    headings
}

/// Levels follow the order in which styles of adornment first appear.
fn restructured_text<'t>(lines: &[&'t str]) -> Vec<Heading<'t>> {
    let mut styles = Vec::new();
    let mut headings: Vec<Heading> = Vec::new();
    for (index, pair) in lines.windows(2).enumerate() {
        let (title, Some(mark)) = (pair[0].trim(), rule(pair[1])) else { continue };
        let free_from = headings.last().map_or(0, |last| last.body);
        let overlined = index > free_from && rule(lines[index - 1]) == Some(mark);
        let stands_alone =
            (index == free_from || lines[index - 1].trim().is_empty()) && !pair[0].starts_with(' ');
        let long_enough = pair[1].trim_end().len() >= title.chars().count().min(4);
        if title.is_empty() || rule(title).is_some() || !long_enough || !(overlined || stands_alone)
        {
            continue;
        }
        let level =
            styles.iter().position(|style| *style == (mark, overlined)).unwrap_or_else(|| {
                styles.push((mark, overlined));
                styles.len() - 1
            });
        headings.push(Heading {
            level,
            title,
            start: index - usize::from(overlined),
            line: index,
            body: index + 2,
        });
    }
    headings
}
