//! A definition with its owners, risk and notes.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_tools::{markdown, write_card};
use anyhow::Result;
use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position};

use super::view::{Here, Target, View};

/// More of the things that a name may stand for would not fit a window.
const MAX_SHOWN: usize = 3;

pub(super) fn hover(view: &View, here: Here, position: Position) -> Result<Option<Hover>> {
    let (range, targets) = view.at(here, position)?;
    // In Markdown all is fenced, so that nobody's comment or note becomes a link or an image.
    let block = |language: &str, text: &str| match view.editor.reads_markdown {
        true => markdown::fenced(language, text),
        false => format!("{}\n", text.trim_end()),
    };
    let mut blocks = Vec::new();
    for &Target { node, is_guess } in targets.iter().take(MAX_SHOWN) {
        let context = view.context(node.repo);
        let graph = view.graph(node.repo);
        let symbol = graph.symbols.row(node.symbol);
        if !symbol.signature.is_empty() {
            let signature = Page::plain(|page| page.line(symbol.signature));
            blocks.push(block(graph.files.language.get(symbol.file).name(), &signature));
        }
        let mut page = Page::new(false);
        if is_guess {
            page.line("Possibly this; the index does not prove it.");
        }
        write_card(&mut page, context, node.symbol)?;
        blocks.push(block("text", &page.finish()));
    }
    if targets.len() > MAX_SHOWN {
        blocks.push(format!("And {}.\n", counted(targets.len() - MAX_SHOWN, "other definition")));
    }
    let kind =
        if view.editor.reads_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = Contents::MarkupContent(MarkupContent { kind, value: blocks.join("\n") });
    Ok((!blocks.is_empty()).then_some(Hover { contents, range: Some(range) }))
}
