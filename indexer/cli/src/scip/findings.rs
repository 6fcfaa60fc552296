//! Joins the uses in the indexes to the graph's definitions.

use std::collections::BTreeMap;

use almanac_format::frames::FrameRow;
use almanac_format::graph::{
    EdgeKind, FileId, GraphRows, Language, Level, SymbolId, SymbolKind, Usage,
};
use almanac_format::scip::{Aim, CompiledId, CompiledRow, FindingRow, ScipRows};
use almanac_format::table::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fit::{Fitted, Part, Word};
use super::outline::{self, Outline};
use super::symbols::{Named, Sort, Symbol, Symbols, bare};

/// A symbol with more definitions than this, such as each program's `main`, says nothing.
const MAX_DEFINITIONS: usize = 8;

/// What one index has for the text that is being built.
pub(crate) struct Checked {
    pub(super) symbols: Symbols,
    pub(super) documents: Vec<Fitted>,
}

/// A symbol of any index, or a local of one file in one index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'g> {
    Global(&'g str),
    Local(usize, FileId, usize),
}

#[derive(Clone, Copy)]
struct Definition {
    symbol: SymbolId,
    index: usize,
    is_announced: bool,
}

/// A document, with the index that it is of.
#[derive(Clone, Copy)]
struct Page<'g> {
    index: usize,
    symbols: &'g Symbols,
    document: &'g Fitted,
}

impl<'g> Page<'g> {
    fn key(self, named: Named) -> Key<'g> {
        match named {
            Named::Global(number) => Key::Global(&self.symbols.all[number].id),
            Named::Local(number) => Key::Local(self.index, self.document.file, number),
        }
    }

    fn symbol(self, named: Named) -> Option<&'g Symbol> {
        if let Named::Global(number) = named { Some(&self.symbols.all[number]) } else { None }
    }
}

struct Finder<'r, 'g> {
    outline: Outline<'r, 'g>,
    compiled: BTreeMap<FileId, CompiledId>,
    definitions: FxHashMap<Key<'g>, Vec<Definition>>,
    /// The symbols that any document defines, be it outdated, and their packages.
    defined: FxHashSet<&'g str>,
    packages: FxHashSet<&'g str>,
    /// The graph's names, each with that of its type, and whether an index has all their files.
    names: FxHashMap<(&'g str, &'g str), bool>,
}

pub(super) fn of<'g>(
    indexes: &'g [Checked],
    graph: &GraphRows<'g>,
    sources: &[FrameRow<'g>],
) -> ScipRows<'g> {
    let mut pages: Vec<_> = (indexes.iter().enumerate())
        .flat_map(|(index, Checked { symbols, documents })| {
            documents.iter().map(move |document| Page { index, symbols, document })
        })
        .collect();
    pages.sort_by_key(|page| page.document.file);
    let finder = Finder::new(indexes, &pages, graph);
    let relations = finder.relations(&pages);
    let mut rows = ScipRows::default();
    // A file that is compiled for several targets has a document for each.
    for pages in pages.chunk_by(|one, other| one.document.file == other.document.file) {
        let file = pages[0].document.file;
        let mut findings = relations.get(&file).cloned().unwrap_or_default();
        for &page in pages {
            page.document.words.iter().for_each(|word| finder.add_use(page, word, &mut findings));
        }
        findings.sort_by_key(|it| {
            (it.line, it.name, it.kind, it.usage, it.aim, it.file, it.qualified, it.has_unseen_twin)
        });
        findings.dedup();
        rows.findings.append(&mut findings);
        rows.files.push(CompiledRow {
            path: graph.files[file.index()].path,
            hash: sources[file.index()].hash,
            is_whole: pages.iter().all(|&page| finder.has_all_of(page)),
            end: rows.findings.len() as u32,
        });
    }
    rows
}

impl<'r, 'g> Finder<'r, 'g> {
    fn new(indexes: &'g [Checked], pages: &[Page<'g>], graph: &'r GraphRows<'g>) -> Self {
        let outline = Outline::of(graph);
        let mut compiled = BTreeMap::new();
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        for page @ &Page { index, document, .. } in pages {
            let next = CompiledId::at(compiled.len());
            compiled.entry(document.file).or_insert(next);
            for word in &document.words {
                let is_announced = word.part == Part::Announcement;
                if (is_announced || word.part == Part::Definition)
                    && page.symbol(word.named).is_none_or(|it| it.sort != Sort::Parameter)
                    && let Some(symbol) = outline.at(document.file, word.line, &word.text)
                {
                    let definition = Definition { symbol, index, is_announced };
                    definitions.entry(page.key(word.named)).or_default().push(definition);
                }
            }
        }
        let mut names = FxHashMap::default();
        for (id, row) in outline::named(graph) {
            let owner = outline.owner(id).map_or("", |owner| graph.symbol(owner).name);
            *names.entry((owner, bare(row.name))).or_insert(true) &=
                compiled.contains_key(&row.file);
        }
        let own = || indexes.iter().flat_map(|it| &it.symbols.all).filter(|it| it.is_defined);
        let defined = own().map(|symbol| &*symbol.id).collect();
        let packages = own().map(|symbol| &*symbol.package).filter(|it| !it.is_empty()).collect();
        Self { outline, compiled, definitions, defined, packages, names }
    }

    /// The nearest definitions of a symbol: separate programs may each have one.
    fn targets(&self, page: Page<'g>, named: Named) -> Vec<SymbolId> {
        let all = self.definitions.get(&page.key(named)).map_or(&[][..], Vec::as_slice);
        let mut found = if all.len() > MAX_DEFINITIONS { Vec::new() } else { all.to_vec() };
        almanac_resolve::prefer(&mut found, |it| !it.is_announced);
        almanac_resolve::prefer(&mut found, |it| it.index == page.index);
        almanac_resolve::prefer(&mut found, |it| {
            self.outline.graph.symbol(it.symbol).file == page.document.file
        });
        let mut targets: Vec<_> = found.into_iter().map(|it| it.symbol).collect();
        targets.dedup();
        targets
    }

    /// A symbol that no index defines may still be in a part of the repository that was left out,
    /// or that was seen through its compiled declarations.
    fn is_outside(&self, symbol: &Symbol) -> bool {
        let namesake = self.names.get(&(&*symbol.owner, bare(&symbol.name)));
        !self.defined.contains(&*symbol.id)
            && namesake
                .is_none_or(|&is_compiled| is_compiled && !self.packages.contains(&*symbol.package))
    }

    fn has_all_of(&self, page: Page<'g>) -> bool {
        let is_listed = |word: &&Word| {
            let sort = page.symbol(word.named).map(|symbol| symbol.sort);
            word.part == Part::Definition && matches!(sort, Some(Sort::Type | Sort::Function))
        };
        let mut listed = page.document.words.iter().filter(is_listed).peekable();
        listed.peek().is_some()
            && listed
                .all(|word| self.outline.at(page.document.file, word.line, &word.text).is_some())
    }

    fn add_use(&self, page: Page<'g>, word: &'g Word, findings: &mut Vec<FindingRow<'g>>) {
        let graph = self.outline.graph;
        let language = graph.files[page.document.file.index()].language;
        let symbol = page.symbol(word.named);
        let sort = symbol.map_or(Sort::Parameter, |symbol| symbol.sort);
        let (kind, usage) = match word.part {
            Part::Definition | Part::Announcement => return,
            Part::Import => (EdgeKind::Reference, Usage::Import),
            Part::Write => (EdgeKind::Reference, Usage::Write),
            Part::Call => (EdgeKind::Call, Usage::Unstated),
            Part::CallOnBase if sort == Sort::Function => (EdgeKind::Call, Usage::Unstated),
            // Ruby needs no brackets, and has no other way to name a method.
            _ if sort == Sort::Function && language == Language::Ruby => {
                (EdgeKind::Call, Usage::Unstated)
            }
            Part::Read | Part::CallOnBase => (EdgeKind::Reference, Usage::Read),
        };
        let Word { line, has_unseen_twin, .. } = *word;
        let open = FindingRow {
            line,
            name: &word.text,
            kind,
            usage,
            has_unseen_twin,
            aim: Aim::Outside,
            file: None,
            qualified: "",
        };
        let mut targets = self.targets(page, word.named);
        let are_parts_of_one = targets.iter().all(|&it| graph.symbol(it).kind.is_type());
        let aim = match word.part {
            _ if targets.len() > 1 && !are_parts_of_one => Aim::OneOf,
            Part::CallOnBase => Aim::Inherited,
            _ => Aim::Definition,
        };
        if let ([constructor], Sort::Constructor) = (&targets[..], sort) {
            targets.extend(self.outline.owner(*constructor));
        }
        findings
            .extend(targets.iter().map(|&target| self.aimed(FindingRow { aim, ..open }, target)));
        if !targets.is_empty() {
            return;
        }
        // Where locals are followed, the resolver knows more of a call than that it is of one.
        if sort == Sort::Parameter && kind == EdgeKind::Call && language.level() == Level::Outline {
            findings.push(FindingRow { aim: Aim::Local, ..open });
        } else if sort != Sort::Parameter && symbol.is_some_and(|symbol| self.is_outside(symbol)) {
            findings.push(open);
        }
    }

    fn aimed(&self, finding: FindingRow<'g>, target: SymbolId) -> FindingRow<'g> {
        let row = self.outline.graph.symbol(target);
        FindingRow {
            file: self.compiled.get(&row.file).copied(),
            qualified: row.qualified,
            ..finding
        }
    }

    /// What implements or overrides what, by the file of the first.
    fn relations(&self, pages: &[Page<'g>]) -> FxHashMap<FileId, Vec<FindingRow<'g>>> {
        let mut pairs = FxHashSet::default();
        for &page in pages {
            for &(heir, base) in &page.document.implementations {
                let bases = self.targets(page, base);
                for heir in self.targets(page, heir) {
                    pairs.extend(bases.iter().map(|&base| (heir, base)));
                }
            }
        }
        let mut relations = FxHashMap::<_, Vec<_>>::default();
        for &(heir, base) in &pairs {
            // Some indexers state an override from both ends.
            let owners = self.outline.owner(heir).zip(self.outline.owner(base));
            if pairs.contains(&(base, heir))
                && !owners.is_some_and(|owners| pairs.contains(&owners))
            {
                continue;
            }
            let [row, base_row] = [heir, base].map(|it| self.outline.graph.symbol(it));
            let is_abstract = |kind| matches!(kind, SymbolKind::Interface | SymbolKind::Trait);
            let kind = match row.kind {
                kind if !kind.is_type() => EdgeKind::Override,
                kind if is_abstract(base_row.kind) && !is_abstract(kind) => EdgeKind::Implement,
                _ => EdgeKind::Inherit,
            };
            let finding = FindingRow {
                line: row.line,
                name: row.name,
                kind,
                usage: Usage::Unstated,
                has_unseen_twin: false,
                aim: Aim::Definition,
                file: None,
                qualified: "",
            };
            relations.entry(row.file).or_default().push(self.aimed(finding, base));
        }
        relations
    }
}
