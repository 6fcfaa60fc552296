//! Indexed source with numbered lines, in which a name leads to its definition.

use almanac_engine::source_line::lines;
use almanac_format::graph::{Confidence, Graph, SymbolId, SymbolKind};
use almanac_tools::html::Links;
use anyhow::Result;
use maud::{Markup, Render, html};
use rustc_hash::FxHashMap;

use super::syntax::{Token, tokens};
use crate::ui::visit::Visit;

/// By line and name. `None` where one line uses a name for several things, since edges have no
/// column.
type Targets<'a> = FxHashMap<(u32, &'a str), Option<SymbolId>>;

/// The lines of a symbol, or of a file if this is the file's own symbol.
pub(in crate::ui) fn source(visit: &Visit, symbol: SymbolId) -> Result<Markup> {
    let context = &visit.context;
    let graph = context.graph()?;
    let row = graph.symbols.row(symbol);
    let whole = context.source(row.file)?;
    let targets = targets(&graph, symbol);
    let (first, text) = match row.kind {
        SymbolKind::File => (1, whole.strip_suffix('\n').unwrap_or(&whole)),
        _ => (row.start_line, lines(&whole, 1, row.end_line)),
    };
    let is_code = graph.files.language.get(row.file).is_code();
    // An artifact without references does not say which words are only in a comment.
    let has_colours = is_code && context.artifact()?.manifest().references;
    let mut rendered = Vec::new();
    let mut current = Markup::default();
    let mut line = 1;
    for (token, piece) in tokens(text, graph.asides(row.file)) {
        for (position, piece) in piece.split('\n').enumerate() {
            if position > 0 {
                rendered.extend((line >= first).then(|| std::mem::take(&mut current)));
                line += 1;
            }
            let is_word = is_code && matches!(token, Token::Name | Token::Keyword);
            match is_word.then(|| targets.get(&(line, piece)).copied()).flatten().flatten() {
                _ if line < first => {}
                Some(target) => {
                    link(visit.links(), &graph, target, piece).render_to(&mut current.0)
                }
                None if has_colours => coloured(token, piece).render_to(&mut current.0),
                None => piece.render_to(&mut current.0),
            }
        }
    }
    rendered.push(current);
    Ok(html! {
        div.source {
            @for (line, content) in (u64::from(first)..).zip(rendered) {
                div id={ "L" (line) } { a.line href={ "#L" (line) } tabindex="-1" { (line) } code { (content) } }
            }
        }
    })
}

fn targets<'a>(graph: &Graph<'a>, symbol: SymbolId) -> Targets<'a> {
    let symbols = &graph.symbols;
    let edges = &graph.edges;
    let mut targets = Targets::default();
    for edge in graph.descendants(symbol).chain([symbol]).flat_map(|inner| graph.outgoing(inner)) {
        let target =
            edges.to.get(edge).filter(|_| edges.confidence.get(edge) == Confidence::Resolved);
        let known = targets.entry((edges.line.get(edge), edges.name.get(edge))).or_insert(target);
        *known = known.filter(|_| *known == target);
    }
    targets.extend(
        graph
            .descendants(symbol)
            .map(|it| ((symbols.line.get(it), symbols.name.get(it)), Some(it))),
    );
    targets
}

/// Not a tab stop: the graph and the outline lead to the same places.
fn link(links: Links, graph: &Graph, target: SymbolId, name: &str) -> Markup {
    html! { a href=[links.to_code(&graph.public_id(target))] tabindex="-1" { (name) } }
}

fn coloured(token: Token, piece: &str) -> Markup {
    html! {
        @match token {
            Token::Plain | Token::Name => (piece),
            Token::Keyword => span.keyword { (piece) },
            Token::Number | Token::String => span.literal { (piece) },
            Token::Comment => span.comment { (piece) },
        }
    }
}
