//! An impact as text, by file.

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed};
use almanac_engine::place::{Site, by_file};
use almanac_engine::walk::{Direction, Via};

use super::{Affected, Impact, TestFile};
use crate::answer::{Answer, Outcome};
use crate::memory::write_notes;

const MAX_ROUTES: usize = 10;
const MAX_PLACES: usize = 5;
/// Of the further lines of one user or test file.
const MAX_LINES: usize = 40;

impl Answer for Impact {
    fn render(&self, page: &mut Page) {
        let Some(symbol) = &self.symbol else { return };
        let is_callers = self.direction == Some(Direction::Callers);
        symbol.write(page).line(format_args!(": {}", self.summary(is_callers)));
        write_notes(page, &self.memories);
        // Tests have a list of their own.
        let shown: Vec<_> =
            self.affected.iter().filter(|affected| !affected.test || !is_callers).collect();
        let (title, total) =
            if is_callers { ("Affected", self.product_total) } else { ("Called", self.total) };
        if page.list(title, shown.len(), total) {
            affected(page, symbol, shown, is_callers);
        }
        if !self.routes.is_empty() {
            let shown = &self.routes[..self.routes.len().min(MAX_ROUTES)];
            page.gap().strong("Routes").text(format_args!(
                " ({}): {}",
                self.routes.len(),
                shown.join(", ")
            ));
            page.line(if shown.len() < self.routes.len() { ", …" } else { "" });
        }
        if page.list("Possible, by a guess", self.possible.len(), self.possible_total) {
            affected(page, symbol, self.possible.iter().collect(), is_callers);
        }
        let title = if is_callers { "Unresolved uses of this name" } else { "Unresolved calls" };
        if page.list(title, self.unresolved.len(), self.unresolved_total) {
            self.unresolved
                .iter()
                .for_each(|call| call.site.write(page).text(": ").line(&call.code));
        }
        if page.list("Test files that reach it", self.test_files.len(), self.test_files_total) {
            self.test_files.iter().for_each(|file| test_file(page, file));
        }
        page.gap();
        if is_callers && !self.dynamic.is_empty() {
            page.line(format_args!("Also reached dynamically: {}", self.dynamic));
        }
        if !self.namings.is_empty() {
            let places = listed(&self.namings, MAX_PLACES);
            page.line(format_args!("May be used by name at {places}; refs shows them."));
        }
        if !self.implements.is_empty() {
            let declarations =
                self.implements.iter().map(|it| format!("{}:{} {}", it.path, it.line, it.name()));
            page.line(format_args!("Must still fit: {}", listed(declarations, MAX_PLACES)));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.total + self.possible_total == 0 { Outcome::Empty } else { Outcome::Answered }
    }
}

impl Impact {
    fn summary(&self, is_callers: bool) -> String {
        let noun = match is_callers {
            true if self.has_other_ways || self.total == 0 => "user",
            true => "caller",
            false => "callee",
        };
        if self.total == 0 {
            return format!("no resolved {noun}s in the index");
        }
        let in_tests = match self.total - self.product_total {
            0 => String::new(),
            count => format!(" ({count} in tests)"),
        };
        let beyond = match self.beyond {
            0 if self.is_cut || self.may_go_on => "perhaps more".to_owned(),
            0 => "none beyond".to_owned(),
            count => format!("{count} more beyond (raise depth)"),
        };
        format!(
            "{} within {}{in_tests}, {beyond}",
            counted(self.total, noun),
            counted(self.depth as usize, "hop")
        )
    }
}

fn affected(page: &mut Page, origin: &Site, all: Vec<&Affected>, is_callers: bool) {
    for (path, in_file) in by_file(all, |affected| &affected.site.path) {
        page.path(path).end();
        for affected in in_file {
            page.text("  ").line_number(affected.site.line).text(" ").strong(affected.site.name());
            page.dim(affected.via.mark());
            let through =
                affected.through.split_once("::").map_or(&*affected.through, |(_, name)| name);
            let relation = match affected.via {
                _ if !is_callers => "from",
                Via::Reference => "uses",
                _ => "calls",
            };
            also(page, affected.lines.iter().filter(|&&line| line != affected.site.line));
            match (affected.depth, &affected.code) {
                (1, Some(code)) => page.text(": ").line(code),
                (1, None) if affected.through == origin.id => page.end(),
                (depth, _) => page.dim(format_args!(" (hop {depth}, {relation} {through})")).end(),
            }
        }
    }
}

fn test_file(page: &mut Page, file: &TestFile) {
    page.path(&file.path).dim(format_args!(" (hop {})", file.depth)).text(" ");
    page.names(file.nearest.iter().map(|test| (test.name(), test.line)));
    if file.count > file.nearest.len() {
        page.text(format_args!(" and {} more", file.count - file.nearest.len()));
    }
    also(page, file.further_lines.iter());
    page.end();
}

fn also<'l>(page: &mut Page, lines: impl Iterator<Item = &'l u32>) {
    let lines = listed(lines, MAX_LINES);
    if !lines.is_empty() {
        page.dim(format_args!(" (also {lines})"));
    }
}
