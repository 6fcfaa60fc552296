//! A lookup as text.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted};
use almanac_engine::place::{Definition, Site};
use almanac_engine::walk::Via;
use almanac_format::graph::SymbolKind;

use super::{Details, Lookup, Use};
use crate::answer::Answer;
use crate::memory::write_notes;

const MAX_SIGNATURE: usize = 600;
/// Of the further lines on which one caller calls.
const MAX_FURTHER_LINES: usize = 4;
/// Above this many members, signatures would crowd out the rest of the answer.
const MAX_MEMBERS_WITH_SIGNATURES: usize = 20;

impl Answer for Lookup {
    fn render(&self, page: &mut Page) {
        let Some(symbol) = &self.symbol else { return };
        let definition = &symbol.definition;
        let totals = &self.totals;
        symbol.render(page);
        write_notes(page, &self.memories);
        sites(page, "Declared at", &self.declarations, self.declarations.len());
        sites(page, "Defined at", &self.definitions, self.definitions.len());
        let is_type = definition.kind.is_type();
        sites(
            page,
            if is_type { "Extends or implements" } else { "Overrides" },
            &self.implements,
            self.implements.len(),
        );
        let subtypes = if is_type { "Extended or implemented by" } else { "Overridden by" };
        sites(page, subtypes, &self.implemented_by, totals.implemented_by);
        // A body shows the members that lie in it.
        let is_shown = |it: &Definition| {
            it.path == definition.path && (definition.line..=definition.end_line).contains(&it.line)
        };
        if symbol.body.is_none() || !self.members.iter().all(is_shown) {
            members(page, definition, &self.members, totals.members);
        }
        if symbol.body.is_none() && page.list("Fields", self.fields.len(), totals.fields) {
            page.names(self.fields.iter().map(|field| (field.name.as_str(), field.line))).end();
        }
        uses(page, "Callers", &self.callers, totals.callers);
        if totals.callers == 0 && definition.kind.is_callable() {
            page.gap().line(if totals.references == 0 {
                "No resolved callers."
            } else {
                "No resolved calls, but other uses."
            });
        }
        if totals.unresolved > 0 {
            page.line(format_args!(
                "There may be more: impact lists {} of this name.",
                counted(totals.unresolved, "unresolved call")
            ));
        }
        uses(page, "Possible callers, guessed", &self.possible_callers, totals.possible_callers);
        let references =
            if definition.kind == SymbolKind::File { "Imported by" } else { "Other uses" };
        uses(page, references, &self.references, totals.references);
        if page.list("Callees", self.callees.len(), totals.callees) {
            for callee in &self.callees {
                callee.site.write(page).dim(callee.via.mark()).end();
            }
        }
    }
}

impl Details {
    fn render(&self, page: &mut Page) {
        let Definition { id, kind, path, line, end_line, signature, .. } = &self.definition;
        page.location(path, *line);
        if end_line > line {
            page.text("-").line_number(end_line);
        }
        page.text(format_args!(" {kind} "))
            .strong(id.get(path.len() + "::".len()..).unwrap_or_default())
            .end();
        if let Some(body) = &self.body {
            page.source(self.start_line, body);
        } else {
            self.decorators.iter().for_each(|decorator| page.line(clip(decorator, MAX_SIGNATURE)));
            if !signature.is_empty() {
                page.line(clip(signature, MAX_SIGNATURE));
            }
            let unseen: Vec<_> = self
                .bases
                .iter()
                .map(String::as_str)
                .filter(|base| !signature.contains(base))
                .collect();
            if !unseen.is_empty() {
                page.line(format_args!("Bases: {}", unseen.join(", ")));
            }
            self.doc
                .lines()
                .filter(|line| !line.trim().is_empty())
                .for_each(|line| page.text("  ").dim(line).end());
        }
        if let Some(how) = &self.dynamic {
            page.line(format_args!("Reached dynamically: {how}"));
        }
    }
}

fn sites(page: &mut Page, title: &str, sites: &[Site], total: usize) {
    if page.list(title, sites.len(), total) {
        sites.iter().for_each(|site| site.write(page).end());
    }
}

fn members(page: &mut Page, owner: &Definition, members: &[Definition], total: usize) {
    if !page.list(if owner.kind.is_type() { "Members" } else { "Defines" }, members.len(), total) {
        return;
    }
    for file in members.chunk_by(|left, right| left.path == right.path) {
        if file[0].path != owner.path || file.len() < members.len() {
            page.path(&file[0].path).end();
        }
        if members.len() > MAX_MEMBERS_WITH_SIGNATURES {
            page.names(file.iter().map(|member| (member.name.as_str(), member.line))).end();
        } else {
            file.iter().for_each(|member| {
                page.line_number(member.line).text("\t").line(member.declaration())
            });
        }
    }
}

fn uses(page: &mut Page, title: &str, uses: &[Use], total: usize) {
    if !page.list(title, uses.len(), total) {
        return;
    }
    for used in uses {
        used.site.write(page).dim(used.via.map_or("", Via::mark));
        page.dim(if used.possible && used.via.is_none() { " [guess]" } else { "" });
        let further = used.lines.get(1..).unwrap_or_default();
        match further.len() {
            0 => &mut *page,
            1..=MAX_FURTHER_LINES => {
                let lines: Vec<_> = further.iter().map(u32::to_string).collect();
                page.dim(format_args!(" (also {})", lines.join(", ")))
            }
            count => page.dim(format_args!(" (and {count} more lines)")),
        };
        page.text(": ").line(&used.code);
    }
}
