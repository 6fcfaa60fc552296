//! Finds symbols by id, by `file:name`, by `file:line`, and by bare or qualified name.

use std::cmp::Reverse;

use almanac_format::graph::{self, EdgeKind, FileId, Graph, Language, SymbolId};
use almanac_format::paths::split_extension;
use rustc_hash::FxHashSet;

use super::{Miss, Place, Targets, near};
use crate::walk;

/// No id has more separators than this before its name; the bound keeps a pasted paragraph cheap.
const MAX_SPLITS: usize = 8;
/// Bounds the walk up base classes, which may be cyclic.
const MAX_ANCESTORS: usize = 64;

impl Targets<'_> {
    /// The one symbol that `text` names, in the file or folder `within` if that is given. A file
    /// names its own symbol.
    pub fn symbol(&self, text: &str, within: Option<&str>) -> Result<SymbolId, Miss> {
        let scope = within.map(|path| self.scope(path)).transpose()?;
        let in_scope = |symbol: &SymbolId| {
            let file = self.graph.symbols.file.get(*symbol);
            scope.as_ref().is_none_or(|places| places.iter().any(|place| place.contains(file)))
        };
        let (mut matches, mut elsewhere): (Vec<_>, Vec<_>) =
            self.matches(text.trim()).into_iter().partition(in_scope);
        // A title that quotes a definition's name is no rival to it.
        if matches.iter().any(|&symbol| !self.graph.symbols.kind.get(symbol).is_titled()) {
            matches.retain(|&symbol| !self.graph.symbols.kind.get(symbol).is_titled());
        }
        self.drop_echoes(&mut matches);
        if let Some(declaration) = self.shared_declaration(&matches) {
            return Ok(declaration);
        }
        match matches[..] {
            [symbol] => Ok(symbol),
            [] if elsewhere.is_empty() => Err(self.not_found(text, within)),
            [] => Err(Miss::no_symbol(
                &self.graph,
                text,
                within,
                by_prominence(&self.graph, &mut elsewhere),
            )),
            _ => Err(Miss::several_symbols(
                &self.graph,
                text,
                by_prominence(&self.graph, &mut matches),
            )),
        }
    }

    /// Nor is a prototype a rival to its definition, or a constructor to the type that it is named
    /// after.
    fn drop_echoes(&self, matches: &mut Vec<SymbolId>) {
        let files = &self.graph.files;
        let symbols = &self.graph.symbols;
        let language = |symbol| files.language.get(symbols.file.get(symbol));
        let is_declaration =
            |symbol| graph::is_declaration(language(symbol), symbols.signature.get(symbol));
        let name = |symbol| without_suffix(symbols.qualified.get(symbol));
        let has_echoes = |&it: &SymbolId| {
            !matches!(
                language(it).family(),
                Language::Python | Language::Go | Language::JavaScript | Language::Rust
            )
        };
        let defined = matches.iter().copied().filter(has_echoes).filter(|&it| !is_declaration(it));
        let defined: FxHashSet<_> = defined.map(name).collect();
        matches.retain(|&symbol| {
            let owner = name(symbol)
                .rsplit_once('.')
                .filter(|&(owner, own)| owner.rsplit('.').next() == Some(own));
            let constructs = owner.is_some_and(|(owner, _)| defined.contains(owner));
            !(constructs || is_declaration(symbol) && defined.contains(name(symbol)))
        });
    }

    /// What stands for the definitions that several systems have of one function.
    fn shared_declaration(&self, definitions: &[SymbolId]) -> Option<SymbolId> {
        let [first, _, ..] = *definitions else { return None };
        let declares_all = |&declaration: &SymbolId| {
            let defined = walk::definitions(&self.graph, declaration);
            definitions.iter().all(|it| defined.contains(it))
        };
        walk::declarations(&self.graph, first).into_iter().find(declares_all)
    }

    fn scope(&self, path: &str) -> Result<Vec<Place>, Miss> {
        let mut places = self.places(path);
        if places.is_empty() {
            places = self.places_matching(path);
        }
        if places.is_empty() { self.place(path).map(|place| vec![place]) } else { Ok(places) }
    }

    fn not_found(&self, text: &str, within: Option<&str>) -> Miss {
        let file = text.split(':').next().unwrap_or_default();
        match self.exact_place(file) {
            Some(Place::File(file)) if self.graph.file_symbol(file).is_none() => {
                Miss::skipped(&self.graph, text, file)
            }
            Some(folder @ Place::Folder { .. }) if file == text && !text.trim().is_empty() => {
                Miss::folder(&self.graph, text, &folder)
            }
            _ if file == text && text.contains('/') => {
                Miss::no_path(&self.graph, text, &near::files(&self.graph, text))
            }
            _ => {
                // A qualifier may be a package's name, which no path shows.
                let parts = parts(text);
                let mut shorter = (parts.len().saturating_sub(MAX_SPLITS).max(1)
                    ..parts.len().saturating_sub(1))
                    .map(|from| self.by_name(&parts[from..]));
                let near = shorter.find(|found| !found.is_empty());
                let near = near.unwrap_or_else(|| {
                    near::symbols(&self.graph, parts.last().copied().unwrap_or_default())
                });
                Miss::no_symbol(&self.graph, text, within, &near)
            }
        }
    }

    pub fn matches(&self, text: &str) -> Vec<SymbolId> {
        let ways: [fn(&Self, &str) -> Vec<SymbolId>; 8] = [
            Self::by_exact_path,
            Self::by_id,
            Self::by_punctuated_name,
            |targets, text| targets.by_name(&parts(text)),
            Self::by_whole_name,
            Self::by_file_and_name,
            |targets, text| targets.inherited(&parts(text)),
            |targets, text| {
                targets.files(text).filter_map(|file| targets.graph.file_symbol(file)).collect()
            },
        ];
        let text = text.trim_matches('`');
        ways.iter().map(|way| way(self, text)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// A script `build` and a function `build` are both meant by that word.
    fn by_exact_path(&self, text: &str) -> Vec<SymbolId> {
        let Some(Place::File(file)) = self.exact_place(text) else { return Vec::new() };
        let namesakes = if text.contains(['/', '.']) { Vec::new() } else { self.by_name(&[text]) };
        self.graph.file_symbol(file).into_iter().chain(namesakes).collect()
    }

    fn by_id(&self, text: &str) -> Vec<SymbolId> {
        let split = |(at, _)| Some((self.graph.file(&text[..at])?, &text[at + 1..]));
        let found = text.match_indices([':', '.']).take(MAX_SPLITS).filter_map(split).last();
        found
            .map(|(file, name)| self.in_file(file, name.trim_start_matches(':')))
            .unwrap_or_default()
    }

    /// Ruby's `save!` is not `save`, and C++'s `operator*` has no other name.
    fn by_punctuated_name(&self, text: &str) -> Vec<SymbolId> {
        let verbatim: Vec<_> = text.split(['.', ':']).filter(|part| !part.is_empty()).collect();
        if text.ends_with(['!', '*', '&', ')']) { self.by_name(&verbatim) } else { Vec::new() }
    }

    fn by_file_and_name(&self, text: &str) -> Vec<SymbolId> {
        let Some((path, name)) = text.split_once(':').filter(|(path, _)| !path.trim().is_empty())
        else {
            return Vec::new();
        };
        let files = self.places(path).into_iter().flat_map(|place| place.files());
        files.flat_map(|file| self.in_file(file, name.trim_start_matches(':'))).collect()
    }

    fn files(&self, text: &str) -> impl Iterator<Item = FileId> {
        self.places(text)
            .into_iter()
            .filter_map(|place| if let Place::File(file) = place { Some(file) } else { None })
    }

    fn in_file(&self, file: FileId, name: &str) -> Vec<SymbolId> {
        let graph = &self.graph;
        let dotted = name.replace("::", ".");
        let is_id =
            |symbol: &SymbolId| [name, &dotted].contains(&graph.symbols.qualified.get(*symbol));
        if let Some(symbol) = graph.symbols_in(file).chain(graph.parts_in(file)).find(is_id) {
            return vec![symbol];
        }
        if let Ok(line) = name.split([':', '-']).next().unwrap_or_default().parse() {
            return graph.symbol_at(file, line).into_iter().collect();
        }
        let wanted = parts(name);
        let ends_so =
            |symbol: &SymbolId| unmatched(graph, *symbol, &wanted).is_some_and(<[_]>::is_empty);
        let named = graph.symbols_in(file).chain(graph.parts_in(file)).filter(ends_so);
        without_lesser_parts(graph, named.collect())
    }

    /// Headings, and files, whose names hold separators.
    fn by_whole_name(&self, text: &str) -> Vec<SymbolId> {
        self.graph
            .named(text)
            .filter(|&symbol| self.graph.symbols.name.get(symbol) == text)
            .collect()
    }

    /// Qualifiers name what encloses the symbol; failing that, its module or folders.
    fn by_name(&self, wanted: &[&str]) -> Vec<SymbolId> {
        let Some(name) = wanted.last() else { return Vec::new() };
        let mut enclosed = Vec::new();
        let mut in_module = Vec::new();
        let name = without_suffix(name);
        for symbol in self.graph.named(name).chain(self.graph.parts_named(name)) {
            match unmatched(&self.graph, symbol, wanted) {
                Some([]) => enclosed.push(symbol),
                Some(modules) if lies_in(self.graph.path_of(symbol), modules) => {
                    in_module.push(symbol)
                }
                _ => {}
            }
        }
        without_lesser_parts(&self.graph, if enclosed.is_empty() { in_module } else { enclosed })
    }

    /// `Child.method`, where the nearest base that has the method defines it.
    fn inherited(&self, wanted: &[&str]) -> Vec<SymbolId> {
        let Some((name, owner)) = wanted.split_last() else { return Vec::new() };
        let member_of = |owner| member_named(&self.graph, owner, name);
        let mut members: Vec<_> = self.by_name(owner).into_iter().filter_map(member_of).collect();
        members.sort_unstable();
        members.dedup();
        members
    }
}

/// Fields are named after the types and functions that they hold, and are no rivals to those.
fn without_lesser_parts(graph: &Graph, mut symbols: Vec<SymbolId>) -> Vec<SymbolId> {
    let is_code = |it: &SymbolId| !graph.is_part(*it) && !graph.symbols.kind.get(*it).is_titled();
    if symbols.iter().any(is_code) {
        symbols.retain(|&symbol| !graph.is_part(symbol));
    }
    symbols
}

/// A type's own member, or that of the nearest base that has one of this name.
pub fn member_named(graph: &Graph, owner: SymbolId, name: &str) -> Option<SymbolId> {
    let mut ancestors = vec![owner];
    (0..MAX_ANCESTORS).find_map(|next| {
        let ancestor = *ancestors.get(next)?;
        let bases = graph
            .outgoing(ancestor)
            .filter(|&edge| graph.edges.kind.get(edge) == EdgeKind::Inherit);
        ancestors.extend(bases.filter_map(|edge| graph.edges.to.get(edge)));
        graph
            .members(ancestor)
            .chain(graph.parts_of(ancestor))
            .find(|&member| graph.symbols.name.get(member) == name)
    })
}

/// `(*node).addRoute()` has the parts `node` and `addRoute`.
fn parts(text: &str) -> Vec<&str> {
    let parts =
        text.split(['.', ':']).map(|part| part.trim_matches(['(', ')', '*', '&', '!', '`', ' ']));
    parts.filter(|part| !["", "prototype", "crate"].contains(part)).collect()
}

/// A name without the suffix that makes its id unique. A leading `#` belongs to a private name.
fn without_suffix(name: &str) -> &str {
    name.match_indices('#').find(|&(at, _)| at > 0).map_or(name, |(at, _)| &name[..at])
}

/// The first parts of `wanted`, which the symbol's qualified name is too short for; `None` if the
/// two disagree.
fn unmatched<'w>(
    graph: &Graph,
    symbol: SymbolId,
    mut wanted: &'w [&'w str],
) -> Option<&'w [&'w str]> {
    graph.parent(symbol).filter(|_| !wanted.is_empty())?;
    for part in graph.symbols.qualified.get(symbol).rsplit('.') {
        let Some((last, before)) = wanted.split_last() else { break };
        if *last != part && *last != without_suffix(part) {
            return None;
        }
        wanted = before;
    }
    Some(wanted)
}

/// Whether the modules occur, in order, among the path's folders and its file's stem.
fn lies_in(path: &str, modules: &[&str]) -> bool {
    let mut folders = split_extension(path).0.split('/');
    modules
        .iter()
        .flat_map(|module| module.split('/'))
        .all(|module| folders.any(|folder| folder.replace('-', "_") == module.replace('-', "_")))
}

/// Product code first, then what is used most.
pub(super) fn by_prominence<'s>(graph: &Graph, symbols: &'s mut [SymbolId]) -> &'s [SymbolId] {
    symbols.sort_by_cached_key(|&symbol| {
        (crate::walk::remoteness(graph, symbol), Reverse(graph.incoming(symbol).len()))
    });
    symbols
}
