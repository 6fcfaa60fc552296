//! What an editor shows of a symbol under the cursor. It runs no git, so history is the file's.

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_engine::target::Target;
use almanac_format::graph::SymbolId;
use almanac_insight::{Evidence, risk};
use anyhow::Result;

use super::phrases;
use crate::memory::write_notes;

pub fn write_card(page: &mut Page, context: &Context, symbol: SymbolId) -> Result<()> {
    let evidence = Evidence::open_quietly(context)?;
    let row = evidence.graph.symbols.row(symbol);
    // An editor's window is small, and the owners and notes come after this.
    row.doc.trim().lines().take_while(|line| !line.is_empty()).for_each(|line| page.line(line));
    let file = risk::of_file(&evidence, row.file)?;
    page.gap().line(&file.path);
    phrases::owners(page, &file.ownership);
    page.line(format_args!(
        "Risk {:.2}, above {}% of product files: {}",
        file.score,
        file.percentile,
        file.reasons.join(", ")
    ));
    if let Some(last) = &file.last_change {
        phrases::commit(page.text("Last: "), last);
    }
    write_notes(page, &evidence.memories(&Target::Symbol(symbol)));
    Ok(())
}
