//! References as text, in fewer words than grep's: a path is written once, and a long list keeps
//! only its line numbers.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::place::by_file;
use almanac_engine::references::{Certainty, Kind};

use super::{References, Row};
use crate::answer::{Answer, Outcome};
use crate::memory::write_notes;

/// Each group with its title, and the most lines for which it shows their code. A proven use needs
/// no reading, but a few tell how the symbol is used. A possible one has to be judged by its code.
const GROUPS: [(Certainty, &str, usize); 4] = [
    (Certainty::Resolved, "", 12),
    (Certainty::Possible, "Possible", 30),
    (Certainty::Mention, "Mentions", 6),
    (Certainty::Other, "Definitions and others of that name", 8),
];

impl Answer for References {
    fn render(&self, page: &mut Page) {
        if self.name.is_empty() {
            return;
        }
        match &self.symbol {
            Some(symbol) => symbol.write(page).text(": "),
            None => page.gap().text(format_args!("`{}`: ", self.name)),
        };
        page.line(self.summary());
        if !self.memories.is_empty() {
            write_notes(page, &self.memories);
            page.gap();
        }
        for (certainty, title, most_quoted) in GROUPS {
            let rows: Vec<_> =
                self.references.iter().filter(|it| it.confidence == certainty).collect();
            if !rows.is_empty() && !title.is_empty() {
                page.heading(title);
            }
            // Their kind says all that matters.
            let is_plain = |row: &Row| match row.kind {
                Kind::Import => certainty == Certainty::Resolved,
                kind => matches!(kind, Kind::Comment | Kind::Doc),
            };
            let is_quoted = rows.iter().filter(|row| !is_plain(row)).count() <= most_quoted;
            for (path, in_file) in by_file(rows, |row| &row.site.path) {
                let (quoted, numbered): (Vec<_>, Vec<_>) =
                    in_file.into_iter().partition(|row| is_quoted && !is_plain(row));
                numbers(page.path(path), numbered);
                for row in quoted {
                    page.text("  ").line_number(row.site.line).text(" ").dim(row.kind);
                    page.text(": ").line(&row.code);
                }
            }
        }
    }

    fn outcome(&self) -> Outcome {
        if self.total == 0 { Outcome::Empty } else { Outcome::Answered }
    }
}

impl References {
    fn summary(&self) -> String {
        let totals = &self.totals;
        let counts = [
            (self.symbol.is_some() || totals.resolved > 0).then(|| counted(totals.resolved, "use")),
            (totals.possible > 0).then(|| format!("{} possible", totals.possible)),
            (totals.mention > 0).then(|| counted(totals.mention, "mention")),
        ];
        let counts = Vec::from_iter(counts.into_iter().flatten()).join(", ");
        let counts = if counts.is_empty() { "no line" } else { &counts };
        let verdict = match (self.complete, totals.other) {
            (false, _) => String::new(),
            (true, 0 | 1) => " Complete.".to_owned(),
            (true, other) => {
                format!(" Complete; {other} more lines define it or mean something else.")
            }
        };
        format!("{counts}{}.{verdict}", self.narrowing)
    }
}

/// ` call 4, 9; read 7`
fn numbers(page: &mut Page, mut rows: Vec<&Row>) {
    rows.sort_by_key(|row| row.kind);
    for (index, rows) in rows.chunk_by(|left, right| left.kind == right.kind).enumerate() {
        page.text(if index > 0 { "; " } else { " " }).dim(rows[0].kind);
        for (index, row) in rows.iter().enumerate() {
            page.text(if index > 0 { "," } else { " " }).line_number(row.site.line);
        }
    }
    page.end();
}
