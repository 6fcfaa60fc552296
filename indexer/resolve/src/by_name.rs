//! Guesses the targets of calls and references in the languages at outline level, from names alone.
//! Nothing here is ever `resolved`.

use almanac_format::graph::{
    self, Confidence, EdgeKind, FileId, Language, Level, SymbolId, SymbolKind, Usage,
};
use almanac_format::table::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{Draft, Edge, Label, count};
use super::world::MAX_GUESSES;
use super::{Project, prefer};
use crate::facts::{Expr, FileFacts, Site, Symbol, SymbolIndex};

/// Methods of strings, collections and streams, in lower case. On an unknown receiver they are
/// mostly the library's.
const COMMON_METHODS: &str = "add addall any append apply at back begin call clear clone close \
    compare compareto concat contains containskey copyto count data delete dispose each empty \
    empty? end equals erase fetch filter find first flush foreach format front get getclass \
    gethashcode getmessage getname gettype getvalue hashcode hasnext include? indexof insert \
    inspect isempty iterator join key? keys last length map match merge name next pop push \
    push_back put read remove replace reset run select set size sort split swap to_a to_h to_s \
    toarray tolist tostring trygetvalue value valueof values where write writeline";
/// Of the definitions that share a name, so that a call of `test` in a huge repository stays cheap.
const MAX_NAMESAKES: usize = 500;

/// The definitions of all files at outline level, by family of languages and name.
pub struct Namesakes<'a> {
    project: &'a Project<'a>,
    named: FxHashMap<(Language, &'a str), Vec<Candidate<'a>>>,
    common: FxHashSet<&'static str>,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    id: SymbolId,
    file: FileId,
    symbol: &'a Symbol,
    /// The name of the type or namespace that it is in.
    owner: &'a str,
    is_declaration: bool,
    is_test: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Receiver<'a> {
    None,
    This,
    Named(&'a str),
    Unknown,
}

struct Call<'a> {
    file: FileId,
    language: Language,
    name: &'a str,
    receiver: Receiver<'a>,
    /// `None` for a lone name, which may be no call at all.
    arguments: Option<usize>,
    constructs: bool,
    /// Whether it only names its target.
    is_reference: bool,
    /// The qualified name of the definition that makes it.
    from: &'a str,
    in_test: bool,
}

type Guess = Result<(Vec<SymbolId>, &'static str), (Confidence, &'static str)>;

impl<'a> Namesakes<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, facts) in
            project.indexed().filter(|&(file, _)| project.language(file).level() == Level::Outline)
        {
            let language = project.language(file);
            for (index, symbol) in facts.symbols.iter().enumerate().skip(1) {
                let id = project.symbol_id(file, SymbolIndex(index as u32));
                let owner = parts(facts.text(symbol.qualified)).rev().nth(1).unwrap_or_default();
                let is_declaration = graph::is_declaration(language, facts.text(symbol.signature));
                let candidate = Candidate {
                    id,
                    file,
                    symbol,
                    owner,
                    is_declaration,
                    is_test: project.is_test(id),
                };
                named
                    .entry((language.family(), facts.text(symbol.name)))
                    .or_default()
                    .push(candidate);
            }
        }
        Self { project, named, common: COMMON_METHODS.split_whitespace().collect() }
    }

    /// `None` for a file of another level.
    pub fn edges(&self, file: FileId) -> Option<Draft> {
        if !self.project.is_indexed(file) || self.project.language(file).level() != Level::Outline {
            return None;
        }
        let facts = self.project.facts(file);
        let mut out = Draft::default();
        for site in &facts.sites {
            let call = self.call(file, facts, site);
            let (targets, confidence, reason) = match self.guess(&call) {
                Ok((targets, reason)) => {
                    (targets.into_iter().map(Some).collect(), Confidence::Possible, reason)
                }
                Err(_) if call.arguments.is_none() => continue,
                Err((confidence, reason)) => (vec![None], confidence, reason),
            };
            if !call.is_reference {
                count(&mut out.calls, confidence);
            }
            out.edges.extend(targets.into_iter().map(|to| Edge {
                from: self.project.symbol_id(file, site.from),
                to,
                kind: site.kind,
                usage: match (site.usage, to.map(|to| self.project.symbol(to).kind)) {
                    (Usage::Read, Some(kind)) if is_type_like(kind) => Usage::Type,
                    (Usage::Read, Some(SymbolKind::Method)) => Usage::Value,
                    (usage, _) => usage,
                },
                confidence,
                line: site.line,
                label: Label::Written(site.name),
                reason,
                outside: Default::default(),
            }));
        }
        Some(out)
    }

    fn call(&self, file: FileId, facts: &'a FileFacts, site: &Site) -> Call<'a> {
        let (callee, arguments) = match facts.expr(site.expr) {
            Expr::Call(callee, list) | Expr::New(callee, list) => {
                (callee, Some(facts.list(list).len()))
            }
            _ => (site.expr, None),
        };
        let receiver = match facts.expr(callee) {
            Expr::Member(of, _) => match facts.expr(of) {
                Expr::This(_) => Receiver::This,
                Expr::Free(_, name) => Receiver::Named(facts.text(name)),
                _ => Receiver::Unknown,
            },
            _ => Receiver::None,
        };
        Call {
            file,
            language: self.project.language(file),
            name: facts.text(site.name),
            receiver,
            arguments,
            constructs: matches!(facts.expr(site.expr), Expr::New(..)),
            is_reference: site.kind == EdgeKind::Reference,
            from: facts.text(facts.symbols[site.from.index()].qualified),
            in_test: self.project.is_test(self.project.symbol_id(file, site.from)),
        }
    }

    fn guess(&self, call: &Call<'a>) -> Guess {
        let mut found: Vec<_> =
            self.nearest(call).iter().copied().filter(|it| call.may_reach(it)).collect();
        if found.is_empty() {
            return Err((Confidence::External, "nothing that it could reach has this name"));
        }
        let reason =
            self.narrow(call, &mut found).map_err(|reason| (Confidence::Unknown, reason))?;
        prefer(&mut found, |it| !it.is_declaration);
        let fits = |it: Candidate| {
            it.symbol.kind.is_callable() && Some(it.symbol.parameters as usize) == call.arguments
        };
        prefer(&mut found, fits);
        if call.constructs && !found.iter().copied().any(fits) {
            prefer(&mut found, |it| it.symbol.kind.is_type());
        }
        if found.len() > MAX_GUESSES {
            return Err((Confidence::Unknown, "many definitions have this name"));
        }
        Ok((found.iter().map(|it| it.id).collect(), reason))
    }

    /// Those around the caller's file, in the order of paths.
    fn nearest(&self, call: &Call<'a>) -> &[Candidate<'a>] {
        let all =
            self.named.get(&(call.language.family(), call.name)).map_or(&[][..], Vec::as_slice);
        let start = all
            .partition_point(|it| it.file.index() < call.file.index())
            .saturating_sub(MAX_NAMESAKES / 2);
        &all[start..all.len().min(start + MAX_NAMESAKES)]
    }

    /// Keeps the candidates that the call's surroundings speak for, and says what did; or why none
    /// is worth a guess.
    fn narrow(
        &self,
        call: &Call,
        found: &mut Vec<Candidate>,
    ) -> Result<&'static str, &'static str> {
        let mut keep = |wanted: &dyn Fn(&Candidate) -> bool| {
            let any = found.iter().any(wanted);
            found.retain(|it| !any || wanted(it));
            any
        };
        let is_common = || self.common.contains(call.name.to_ascii_lowercase().as_str());
        match call.receiver {
            Receiver::None | Receiver::This => {
                // Ruby and Swift reopen types in other files, so the file only breaks ties.
                let is_near = parts(call.from).rev().any(|scope| keep(&|it| it.owner == scope));
                match (keep(&|it| it.file == call.file), is_near) {
                    (_, true) => Ok("same name, in the caller's type"),
                    (true, _) => Ok("same name, in the caller's file"),
                    _ if is_common() && !call.constructs && !call.is_reference => {
                        Err("a name that libraries use")
                    }
                    _ => Ok("same name"),
                }
            }
            Receiver::Named(receiver) if keep(&|it| is_named_after(receiver, it.owner)) => {
                Ok("same name, in a type that the receiver is named after")
            }
            Receiver::Named(receiver) if self.is_foreign_type(call, receiver) => {
                Err("member of a library's type")
            }
            _ if is_common() => Err("unknown receiver, and a name that libraries use"),
            _ if call.constructs || keep(&|it| it.symbol.kind != SymbolKind::Function) => {
                Ok("unknown receiver; same name")
            }
            _ => Err("unknown receiver"),
        }
    }

    fn is_foreign_type(&self, call: &Call, name: &str) -> bool {
        (name == "std" || name.starts_with(char::is_uppercase))
            && !self.named.contains_key(&(call.language.family(), name))
    }
}

impl Call<'_> {
    fn may_reach(&self, it: &Candidate) -> bool {
        let is_constructor = it.symbol.kind == SymbolKind::Method && it.owner == self.name;
        let is_unqualified = self.receiver == Receiver::None;
        let fits = match it.symbol.kind {
            SymbolKind::Function | SymbolKind::Method if self.is_reference => {
                self.language != Language::Php && !is_constructor
            }
            SymbolKind::Variable if self.is_reference => !is_unqualified,
            _ if self.is_reference => true,
            kind if self.constructs => kind.is_type() || is_constructor,
            kind if kind.is_type() => {
                let needs_no_new = [Language::Swift, Language::Scala];
                needs_no_new.contains(&self.language)
            }
            SymbolKind::Property => self.language == Language::Ruby,
            SymbolKind::Method => !(is_unqualified && self.language == Language::Php),
            kind => kind.is_callable(),
        };
        fits && (it.symbol.exported || it.file == self.file) && (self.in_test || !it.is_test)
    }
}

fn is_type_like(kind: SymbolKind) -> bool {
    kind.is_type() || kind == SymbolKind::Module
}

/// Whether a receiver is a type's name, or a variable such as `json_writer` or `_writer` for a
/// `JsonWriter`.
fn is_named_after(receiver: &str, owner: &str) -> bool {
    let letters = |name: &str| name.replace(['_', '@'], "").to_ascii_lowercase();
    let variable = letters(receiver);
    let class = letters(owner);
    variable == class
        || variable.len() > 3
            && !receiver.starts_with(char::is_uppercase)
            && class.ends_with(&variable)
}

/// Of a qualified name, without its suffix.
fn parts(qualified: &str) -> std::str::Split<'_, char> {
    qualified.split('#').next().unwrap_or_default().split('.')
}
