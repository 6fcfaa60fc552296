//! The text of a definition, in the indexed file and in one that has been edited since, where there
//! is no parser.

use std::ops::Range;

use almanac_format::terms;

/// How decorators and attributes start. They are part of a definition; the comment above it is not.
const DECORATORS: &[&str] = &["@", "#["];
/// What may follow a definition's first line at the same depth and still belong to it.
const CLOSERS: &[char] = &['}', ')', ']', '{'];

/// A definition's lines, from that of its name.
pub(super) struct Definition<'a> {
    file: Vec<&'a str>,
    lines: Range<usize>,
}

impl<'a> Definition<'a> {
    /// Lines start at 1, and both are included.
    pub(super) fn new(text: &'a str, line: u32, end_line: u32) -> Option<Self> {
        let file: Vec<_> = text.lines().take(end_line as usize).collect();
        let lines = (line as usize).checked_sub(1)?..file.len();
        (!lines.is_empty()).then_some(Self { file, lines })
    }

    /// As [`Self::new`], for many definitions of one file. `start_line` is that of its decorators.
    pub(super) fn among(
        file: &[&'a str],
        start_line: u32,
        line: u32,
        end_line: u32,
    ) -> Option<Self> {
        let skipped = (start_line.min(line) as usize).checked_sub(1)?;
        let file = file.get(skipped..file.len().min(end_line as usize))?.to_vec();
        let lines = line as usize - 1 - skipped..file.len();
        (!lines.is_empty()).then_some(Self { file, lines })
    }

    /// Without blank lines and its own indentation, so that moving it changes nothing.
    pub(super) fn text(&self) -> String {
        let is_decorator =
            |line: &&&str| DECORATORS.iter().any(|start| line.trim_start().starts_with(start));
        let decorators =
            self.file[..self.lines.start].iter().rev().take_while(is_decorator).count();
        let depth = indentation(self.file[self.lines.start]);
        let lines = self.file[self.lines.start - decorators..self.lines.end]
            .iter()
            .map(|line| line.trim_end());
        let lines =
            lines.filter(|line| !line.is_empty()).map(|line| &line[indentation(line).min(depth)..]);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The same definition in another version of its file. If it has changed, indentation shows
    /// where it ends.
    pub(super) fn find_in<'e>(&self, edited: &'e str, name: &str) -> Option<Definition<'e>> {
        let file: Vec<_> = edited.lines().collect();
        let own: Vec<_> = self.file[self.lines.clone()].iter().map(|line| line.trim()).collect();
        let up_to_name = through_name(own[0], name);
        let is_start = |at: &usize| {
            let rest = file[*at].trim_start().strip_prefix(up_to_name);
            rest.is_some_and(|rest| !rest.starts_with(terms::is_identifier_char))
        };
        let starts = (0..file.len()).filter(is_start);
        let is_intact = |at: &usize| {
            file[*at..].iter().map(|line| line.trim()).take(own.len()).eq(own.iter().copied())
        };
        let (start, known) = match starts.clone().find(is_intact) {
            Some(start) => (start, own.len()),
            None => (starts.min_by_key(|at| at.abs_diff(self.lines.start))?, 1),
        };
        let depth = indentation(file[start]);
        let goes_on = |line: &&&str| {
            let closes =
                known == 1 && indentation(line) == depth && line.trim_start().starts_with(CLOSERS);
            line.trim().is_empty() || indentation(line) > depth || closes
        };
        let end = start + known + file[start + known..].iter().take_while(goes_on).count();
        Some(Definition { file, lines: start..end })
    }
}

/// A declaration up to the end of its name, which an edit to its parameters leaves alone.
fn through_name<'l>(line: &'l str, name: &str) -> &'l str {
    let mut splits = line.match_indices(name).map(|(at, _)| (&line[..at], at + name.len()));
    let is_word = |&(before, end): &(&str, usize)| {
        !before.ends_with(terms::is_identifier_char)
            && !line[end..].starts_with(terms::is_identifier_char)
    };
    splits.find(is_word).map_or(line, |(_, end)| &line[..end])
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::Definition;

    /// `indexed` ends with the definition of `f`, whose name is on the line with the first `f(`.
    #[track_caller]
    fn check(indexed: &str, edited: &str, expected: Option<&str>) {
        let line = indexed.lines().position(|line| line.contains("f(")).unwrap() + 1;
        let definition =
            Definition::new(indexed, line as u32, indexed.lines().count() as u32).unwrap();
        assert_eq!(definition.find_in(edited, "f").map(|found| found.text()).as_deref(), expected);
    }

    #[test]
    fn edits_around_a_definition_leave_it_alone() {
        let text = "@cached\ndef f():\n    return 1";
        check(
            text,
            "x = 1\n# Why.\n@cached\ndef f():\n    return 1\n\ndef g():\n    pass\n",
            Some(text),
        );
        check(text, "class A:\n    @cached\n    def f():\n        return 1\n", Some(text));
    }

    #[test]
    fn edits_within_it_are_seen() {
        check(
            "def f():\n    a()",
            "def f():\n    a()\n\n    b()\nc()",
            Some("def f():\n    a()\n    b()"),
        );
        check(
            "func f() {\n\ta()\n}",
            "func f(x int) {\n\tb()\n}\n\nfunc g() {}",
            Some("func f(x int) {\n\tb()\n}"),
        );
        check("def f():\n    a()", "def first():\n    a()", None);
    }
}
