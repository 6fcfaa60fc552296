//! What a change broke, as text.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, listed};
use almanac_engine::place::by_file;
use almanac_host::breakage::{Broken, Change};

/// These leave room for the rest of a review; the JSON has all.
const DEFINITIONS_SHOWN: usize = 10;
const FILES_SHOWN: usize = 8;
const LINES_SHOWN: usize = 12;
const MAX_SIGNATURE: usize = 160;

pub fn write_broken(page: &mut Page, broken: &[Broken]) {
    for Broken { id, change, now, uses } in broken.iter().take(DEFINITIONS_SHOWN) {
        let now = now.as_deref().map(|now| clip(now, MAX_SIGNATURE));
        let fate = match (change, now.as_deref()) {
            (Change::Signature, Some(signature)) => format!("is now `{signature}`"),
            (Change::Renamed, Some(new)) => {
                format!("was renamed to {}", new.rsplit("::").next().unwrap_or(new))
            }
            (_, Some(new)) => format!("was moved to {new}"),
            (_, None) => "was removed".to_owned(),
        };
        let left = match change {
            Change::Signature => format!("which {} no longer fit", counted(uses.len(), "call")),
            Change::Removed | Change::Renamed => {
                format!("with {} left", counted(uses.len(), "use"))
            }
        };
        let left = if uses.len() == 1 { left.replace("longer fit", "longer fits") } else { left };
        page.strong("Broken").text(": ").path(id).line(format_args!(" {fate}, {left}"));
        let files = Vec::from_iter(by_file(uses, |it| &it.path));
        for (path, in_file) in files.iter().take(FILES_SHOWN) {
            let lines = listed(in_file.iter().map(|it| it.line), LINES_SHOWN);
            page.text("  ").path(path).text(":").line_number(lines).end();
        }
        more(page, "  and", files.len().saturating_sub(FILES_SHOWN), "more file");
    }
    more(page, "And", broken.len().saturating_sub(DEFINITIONS_SHOWN), "more broken definition");
}

fn more(page: &mut Page, start: &str, count: usize, noun: &str) {
    if count > 0 {
        let what = counted(count, noun);
        page.line(format_args!("{start} {what}; `almanac --json change-risk` has all"));
    }
}
