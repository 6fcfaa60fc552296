//! The sections of a page. Each is empty if it has nothing to say.

use almanac_engine::phrase::{clip, counted, listed, percent};
use almanac_format::graph::{Graph, SymbolId};
use almanac_format::paths::prefix_of;
use almanac_insight::first_sentence;
use almanac_insight::why::Decision;
use almanac_insight::wiki::{Article, Entry, Neighbour};

use super::links::Links;
use crate::graph::diagram::{Arrow, mermaid};
use crate::markdown::{code, fenced, table, text};

/// In a table's cell.
const MAX_SENTENCE: usize = 200;
/// Beyond these, a list is skimmed and not read.
const MAX_FOLDERS: usize = 60;
const MAX_FILES: usize = 15;
const MAX_NAMED: usize = 8;
const MAX_ROUTES: usize = 200;
const MAX_PATHS: usize = 4;

pub(super) struct Sections<'a> {
    pub graph: &'a Graph<'a>,
    pub links: &'a Links<'a>,
    pub article: &'a Article<'a>,
}

impl Sections<'_> {
    /// A path without the module's folder.
    fn short<'p>(&self, path: &'p str) -> &'p str {
        let own = self.article.entry.part.path;
        let folder = if own.ends_with('/') { own } else { prefix_of(own) };
        path.strip_prefix(folder).filter(|rest| !rest.is_empty()).unwrap_or(path)
    }

    pub(super) fn modules(&self) -> String {
        self.entries("Module", MAX_FOLDERS, |it| {
            it.article.is_some() || it.part.path.ends_with('/')
        })
    }

    pub(super) fn files(&self) -> String {
        self.entries("File", MAX_FILES, |it| it.article.is_none() && !it.part.path.ends_with('/'))
    }

    /// The largest first.
    fn entries(&self, noun: &str, max: usize, is_wanted: impl Fn(&Entry) -> bool) -> String {
        let mut entries: Vec<_> = self.article.entries.iter().filter(|it| is_wanted(it)).collect();
        entries.retain(|entry| entry.lines > 0);
        entries.sort_by_key(|entry| (entry.article.is_none(), std::cmp::Reverse(entry.lines)));
        let rows = entries.iter().take(max).map(|entry| {
            let label = self.short(entry.part.path);
            let name = match entry.article {
                Some(article) => self.links.article(&code(label), article),
                None => self.links.source(label, entry.part.path, None),
            };
            [name, entry.lines.to_string(), self.gist(entry)]
        });
        table([noun, "Lines", "About"], rows) + &more(entries.len(), max, "smaller one")
    }

    /// Its purpose, or else its main definitions and its folders.
    fn gist(&self, entry: &Entry) -> String {
        let name = |&symbol: &SymbolId| code(self.graph.symbols.name.get(symbol));
        let spoken = |speaker: Option<&SymbolId>, words: &str| {
            let unnamed =
                speaker.filter(|&&it| !words.starts_with(self.graph.symbols.name.get(it)));
            unnamed.map(|it| format!("{}: ", name(it))).unwrap_or_default() + &sentence(words)
        };
        if let Some(purpose) = &entry.purpose {
            return spoken(entry.spokesman.as_ref(), &purpose.text);
        }
        let names = |skipped| listed(entry.names.iter().skip(skipped).map(name), usize::MAX);
        let definitions = match entry.first_summary.as_str() {
            "" => labelled("Defines", names(0)),
            words => sentences([spoken(entry.names.first(), words), labelled("Also", names(1))]),
        };
        let folders = entry.folders.iter().map(|it| code(&it[entry.part.path.len()..]));
        sentences([definitions, labelled("Holds", listed(folders, MAX_NAMED))])
    }

    pub(super) fn key_symbols(&self) -> String {
        let rows = self.article.key_symbols.iter().map(|key| {
            let row = self.graph.symbols.row(key.symbol);
            let path = self.graph.path_of(key.symbol);
            let place = format!("{}:{}", self.short(path), row.line);
            let members = key.members.iter().map(|&it| code(self.graph.symbols.name.get(it)));
            let about = [sentence(&key.summary), labelled("Methods", listed(members, usize::MAX))];
            let name = row.qualified.split('#').next().unwrap_or(row.name);
            [
                format!("{} {}", row.kind, code(name)),
                self.links.source(&place, path, Some(row.line)),
                if key.users == 0 { String::new() } else { counted(key.users as usize, "file") },
                sentences(about),
            ]
        });
        table(["Symbol", "Where", "Used by", "About"], rows)
    }

    pub(super) fn dependencies(&self) -> Vec<String> {
        let Article { diagram, uses, used_by, stack, .. } = self.article;
        let mut blocks = Vec::new();
        if !diagram.arrows.is_empty() {
            let labels = diagram.boxes.iter().map(|&path| match diagram.is_inside {
                true => self.short(path),
                false => path,
            });
            let arrows = diagram.arrows.iter().map(|&(from, kind, to)| Arrow { from, kind, to });
            let drawing = mermaid("uses", &Vec::from_iter(labels), &Vec::from_iter(arrows));
            let cut = if diagram.is_cut { " Only the strongest ties are drawn." } else { "" };
            blocks.push(fenced("mermaid", &drawing));
            blocks.push(format!("An arrow points at what is used, with the number of uses.{cut}"));
        }
        let neighbours = |all: &[(Neighbour, usize)]| {
            listed(
                all.iter().map(|(it, _)| match it.article {
                    Some(article) => self.links.article(&code(it.path), article),
                    None => self.links.file(it.path),
                }),
                MAX_NAMED,
            )
        };
        let libraries = stack.iter().flat_map(|stack| &stack.dependencies).map(|name| code(name));
        blocks.push(bullets([
            labelled("Uses", neighbours(uses)),
            labelled("Used by", neighbours(used_by)),
            labelled("Libraries", listed(libraries, MAX_NAMED)),
        ]));
        blocks
    }

    pub(super) fn entry_points(&self) -> String {
        let is_root = self.article.parent.is_none();
        let mut points: Vec<_> = self.article.entry_points.iter().collect();
        points.retain(|point| is_root || point.name != "library");
        let shown = points.iter().take(MAX_PATHS);
        bullets(
            shown.map(|it| format!("{} ({})", self.links.line(&it.path, it.line), text(&it.name))),
        ) + &more(points.len(), MAX_PATHS, "other")
    }

    pub(super) fn routes(&self) -> String {
        let routes = &self.article.routes;
        let rows = routes.iter().take(MAX_ROUTES).map(|route| {
            let handler = route.handler.map(|it| code(self.graph.symbols.qualified.get(it)));
            let registration =
                || self.links.line(self.graph.path_of(route.registered_in), route.line);
            [
                code(&format!("{} {}", route.method, route.path)),
                handler.unwrap_or_default(),
                route.handler.map_or_else(registration, |it| self.links.symbol(self.graph, it)),
            ]
        });
        table(["Route", "Handler", "Where"], rows) + &more(routes.len(), MAX_ROUTES, "other")
    }

    pub(super) fn owners(&self) -> Vec<String> {
        let Article { ownership, hotspots, entry, .. } = self.article;
        let rows =
            ownership.owners.iter().map(|it| [text(&it.name), percent(it.share), it.last.clone()]);
        let busy = hotspots.iter().filter(|it| it.recent_commits > 1 && entry.part.files.len() > 1);
        let busy = busy.take(MAX_PATHS).map(|it| {
            let file = self.links.source(self.short(&it.path), &it.path, None);
            format!("{file} ({} in a year)", counted(it.recent_commits as usize, "commit"))
        });
        let active = ownership.most_active.as_deref().map(text).unwrap_or_default();
        vec![
            table(["Who", "Share of commits", "Last commit"], rows),
            bullets([
                labelled("Most active in the last year", active),
                labelled("Riskiest to change", listed(busy, MAX_PATHS)),
            ]),
        ]
    }

    pub(super) fn decisions(&self) -> String {
        let decisions = &self.article.decisions;
        bullets(decisions.iter().take(MAX_PATHS).map(|it| decision(self.links, it)))
            + &more(decisions.len(), MAX_PATHS, "other")
    }

    pub(super) fn documents(&self) -> String {
        let documents = &self.article.documents;
        let shown = documents.iter().take(MAX_FILES);
        bullets(shown.map(|it| format!("{} {}", self.links.file(it.path), text(&it.title))))
            + &more(documents.len(), MAX_FILES, "other")
    }

    pub(super) fn tests(&self) -> String {
        let tests = &self.article.tests;
        let files =
            tests.iter().take(MAX_PATHS).map(|&it| self.links.file(self.graph.files.path.get(it)));
        bullets(files) + &more(tests.len(), MAX_PATHS, "other file")
    }
}

pub(super) fn decision(links: &Links, decision: &Decision) -> String {
    let notes =
        decision.status.iter().chain(&decision.date).map(|note| format!(", {}", text(note)));
    let staleness = decision.staleness.iter().map(|it| format!(" (Moved on: {}.)", text(it)));
    format!(
        "**{}** ({}{}): {}{}",
        text(&decision.title),
        links.line(&decision.path, decision.line),
        String::from_iter(notes),
        paragraph(&decision.excerpt),
        String::from_iter(staleness),
    )
}

fn sentences(parts: [String; 2]) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(". ")
}

/// Without the sentence in which it was cut off, if there are others.
pub(super) fn paragraph(words: &str) -> String {
    let end = words.strip_suffix('…').and_then(|cut| cut.rfind(". "));
    text(end.map_or(words, |end| &words[..=end]))
}

fn sentence(paragraph: &str) -> String {
    text(&clip(&first_sentence(paragraph), MAX_SENTENCE))
}

pub(super) fn labelled(label: &str, words: String) -> String {
    if words.is_empty() { words } else { format!("{label}: {words}") }
}

pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().filter(|item| !item.is_empty());
    items.map(|item| format!("- {}\n", item.trim_end())).collect()
}

fn more(total: usize, shown: usize, noun: &str) -> String {
    if total > shown { format!("\nAnd {}.\n", counted(total - shown, noun)) } else { String::new() }
}
