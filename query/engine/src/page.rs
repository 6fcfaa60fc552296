//! The text of an answer. Whatever is written here loses its terminal escapes, since a repository
//! is untrusted input.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use almanac_host::terminal::without_escapes;
use anstyle::{AnsiColor, Style};

use crate::phrase::clip;

/// A longer source line is generated or data, and its start says enough.
const MAX_SOURCE_LINE: usize = 400;

/// Each method appends to the current line; [`Page::end`], [`Page::line`] and [`Page::heading`] end
/// it.
pub struct Page {
    text: String,
    colour: bool,
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour }
    }

    /// What `write` writes, without colour.
    pub fn plain(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self::new(false);
        write(&mut page);
        page.finish()
    }

    pub fn text(&mut self, text: impl Display) -> &mut Self {
        self.styled(Style::new(), text)
    }

    pub fn strong(&mut self, text: impl Display) -> &mut Self {
        self.styled(Style::new().bold(), text)
    }

    pub fn dim(&mut self, text: impl Display) -> &mut Self {
        self.styled(Style::new().dimmed(), text)
    }

    pub fn caution(&mut self, text: impl Display) -> &mut Self {
        self.styled(AnsiColor::Yellow.on_default(), text)
    }

    pub fn path(&mut self, path: impl Display) -> &mut Self {
        self.styled(AnsiColor::Magenta.on_default(), path)
    }

    pub fn line_number(&mut self, line: impl Display) -> &mut Self {
        self.styled(AnsiColor::Green.on_default(), line)
    }

    /// `[alias] `, before what belongs to one of several repositories.
    pub fn repo(&mut self, alias: Option<&str>) -> &mut Self {
        let Some(alias) = alias else { return self };
        self.styled(AnsiColor::Cyan.on_default(), format_args!("[{alias}]")).text(" ")
    }

    /// `path:line`
    pub fn location(&mut self, path: &str, line: u32) -> &mut Self {
        self.path(path).text(":").line_number(line)
    }

    pub fn end(&mut self) {
        self.text.push('\n');
    }

    pub fn line(&mut self, text: impl Display) {
        self.text(text).end();
    }

    /// An empty line, unless the page starts here or has one already.
    pub fn gap(&mut self) -> &mut Self {
        while !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
        self
    }

    pub fn heading(&mut self, text: impl Display) {
        self.gap().strong(text).end();
    }

    /// The heading of a list that `limit` may have cut. An empty list gets none, and `false`.
    pub fn list(&mut self, title: impl Display, shown: usize, total: usize) -> bool {
        if shown < total {
            self.gap()
                .strong(title)
                .line(format_args!(" ({shown} of {total}; raise limit for more)"));
        } else if total > 0 {
            self.gap().strong(title).line(format_args!(" ({total})"));
        }
        shown > 0
    }

    /// `name:line, name:line`
    pub fn names<'n>(&mut self, names: impl IntoIterator<Item = (&'n str, u32)>) -> &mut Self {
        for (index, (name, line)) in names.into_iter().enumerate() {
            self.text(if index > 0 { ", " } else { "" }).text(name).text(":").line_number(line);
        }
        self
    }

    /// Numbered source lines.
    pub fn source(&mut self, first_line: u32, text: &str) {
        for (line, number) in text.lines().zip(first_line..) {
            self.line_number(number).text("\t").line(clip(line.trim_end(), MAX_SOURCE_LINE));
        }
    }

    /// Keeps the whole lines that fit. If any were dropped, returns how many are left and how many
    /// there were.
    pub fn cut(&mut self, max_bytes: usize, max_lines: usize) -> Option<(usize, usize)> {
        let ends = self.text.match_indices('\n').map(|(at, _)| at + 1);
        let total = ends.clone().count();
        if self.text.len() <= max_bytes && total <= max_lines {
            return None;
        }
        let (kept, length) =
            (1..=max_lines).zip(ends).take_while(|&(_, end)| end <= max_bytes).last().unzip();
        self.text.truncate(length.unwrap_or_else(|| self.text.floor_char_boundary(max_bytes)));
        Some((kept.unwrap_or(1), total))
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn styled(&mut self, style: Style, text: impl Display) -> &mut Self {
        let start = self.text.len();
        let _ = write!(self.text, "{text}");
        if let Cow::Owned(clean) = without_escapes(&self.text[start..]) {
            self.text.replace_range(start.., &clean);
        }
        if self.colour && !style.is_plain() {
            self.text.insert_str(start, &style.render().to_string());
            let _ = write!(self.text, "{style:#}");
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::Page;

    #[test]
    fn only_the_page_itself_can_colour() {
        for (colour, expected) in [(false, "red]0;title\n"), (true, "\x1b[1mred]0;title\x1b[0m\n")]
        {
            let mut page = Page::new(colour);
            page.heading("\x1b[1;31mred\x1b]0;title\x07\u{9b}\r");
            assert_eq!(page.finish(), expected);
        }
    }

    #[test]
    fn a_cut_keeps_whole_lines() {
        for (max_bytes, max_lines, cut, expected) in [
            (9, 3, None, "aa\nbb\ncc\n"),
            (8, 3, Some((2, 3)), "aa\nbb\n"),
            (9, 1, Some((1, 3)), "aa\n"),
            (1, 3, Some((1, 3)), "a"),
        ] {
            let mut page = Page::new(false);
            page.line("aa\nbb\ncc");
            assert_eq!((page.cut(max_bytes, max_lines), page.finish().as_str()), (cut, expected));
        }
    }
}
