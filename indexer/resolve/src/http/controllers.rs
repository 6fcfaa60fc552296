//! The routes of controllers: from their decorators, or from their names and an application's
//! patterns.

use almanac_format::graph::FileId;

use super::paths::{ANY, concatenate};
use crate::edges::FileResolver;
use crate::facts::DeclKind;
use crate::framework::{Act, Controllers, Framework, Mark, lists};
use crate::pending::{Change, Pending, Unplaced};
use crate::project::Invocation;
use crate::{DeclRef, Evaluator};

/// What the decorators of a class or of a method say.
#[derive(Default)]
struct Marks {
    /// Each with its line, and with its methods unless it takes `verbs`.
    paths: Vec<(u32, String, Vec<String>)>,
    verbs: Vec<String>,
    verb_line: Option<u32>,
    tokens: Vec<(&'static str, String)>,
    guards: Vec<String>,
    is_hidden: bool,
}

impl Evaluator<'_> {
    fn marks(&mut self, subjects: &[DeclRef]) -> Marks {
        let project = self.project;
        let mut marks = Marks::default();
        for at in subjects.iter().flat_map(|&subject| project.decorations(subject)) {
            self.refuel();
            for found in self.acts(&self.family.catalogue.decorators, at.call) {
                let Act::Marks(mark) = *found.entry.rule else { continue };
                match mark {
                    Mark::Path(path) => marks.paths.push((
                        at.line,
                        self.given_strings(at, path).concat(),
                        Vec::new(),
                    )),
                    Mark::Verb(method, path) => {
                        let verbs = self.methods(at, found.entry.name, method);
                        if let Some(path) = self.given_strings(at, path).pop() {
                            marks.paths.push((at.line, path, verbs));
                        } else {
                            marks.verbs.extend(verbs);
                            marks.verb_line.get_or_insert(at.line);
                        }
                    }
                    Mark::Value(token, value) => {
                        marks.tokens.push((token, self.given_strings(at, value).concat()))
                    }
                    Mark::Guard(name) => marks.guards.push(name.to_owned()),
                    Mark::Hidden => marks.is_hidden = true,
                }
            }
        }
        marks
    }

    fn signature_has(&self, decl: DeclRef, words: &str) -> bool {
        let signature = self.project.symbol_of(decl).map(|it| self.project.symbol(it).signature);
        let text = signature.map_or("", |it| self.project.facts(decl.file).text(it));
        text.split('(').next().unwrap_or_default().split(' ').any(|word| lists(words, word))
    }
}

impl FileResolver<'_> {
    pub(crate) fn controller(
        &mut self,
        class: DeclRef,
        rules: &Controllers,
        framework: &'static Framework,
    ) {
        let evaluator = &mut self.evaluator;
        let project = evaluator.project;
        let Some(symbol) =
            project.symbol_of(class).filter(|_| !evaluator.signature_has(class, rules.closed))
        else {
            return;
        };
        let lineage = evaluator.lineage(class);
        let classes = evaluator.slice(lineage).iter().filter_map(|it| it.holder());
        let classes = classes.filter(|&it| project.decl(it).kind == DeclKind::Type);
        let with_parts = |class| [&[class], evaluator.world.extensions(class)].concat();
        let classes: Vec<_> = classes.map(with_parts).collect();
        let inherited: Vec<_> = classes.iter().map(|parts| evaluator.marks(parts)).collect();
        if inherited.iter().any(|marks| marks.is_hidden) {
            return;
        }
        let prefixes = inherited.iter().map(|it| &it.paths).find(|it| !it.is_empty());
        let prefixes: Vec<_> = prefixes.into_iter().flatten().map(|it| it.1.as_str()).collect();
        let token = |(token, ending): (&'static str, &str), name: &str| {
            (token, name.strip_suffix(ending).unwrap_or(name).to_owned())
        };
        self.out.dynamic.push((symbol, format!("loaded by {}", framework.name)));
        for action in classes.iter().flatten().flat_map(|&part| project.members(part)) {
            let Some(handler) = project.symbol_of(action) else { continue };
            let is_action = project.decl(action).kind == DeclKind::Function
                && project.name(action) == project.name_of(handler)
                && evaluator.signature_has(action, rules.open)
                && !evaluator.signature_has(action, rules.closed);
            let Some(mut own) =
                is_action.then(|| evaluator.marks(&[action])).filter(|it| !it.is_hidden)
            else {
                continue;
            };
            self.out.dynamic.push((handler, format!("called by {}", framework.name)));
            own.tokens.extend(inherited.iter().flat_map(|it| it.tokens.clone()));
            own.tokens.extend([
                token(rules.class, project.name(class)),
                token(rules.action, project.name(action)),
            ]);
            let guards = inherited.iter().rev().chain([&own]).flat_map(|it| it.guards.clone());
            let defined = project.symbol(handler);
            let from = project.symbol_id(action.file, defined.parent);
            let at = Invocation {
                call: action.at(Default::default()),
                from,
                line: defined.line,
                subject: None,
            };
            let route = Change {
                handler: Some(handler),
                middleware: guards.collect(),
                ..Change::new(at, framework)
            };
            add_routes(
                route,
                own,
                &prefixes,
                evaluator.world.package_of(class.file),
                &mut self.out.pending,
            );
        }
    }
}

fn add_routes(
    route: Change,
    own: Marks,
    prefixes: &[&str],
    package: Option<FileId>,
    pending: &mut Pending,
) {
    let Marks { paths, verbs, verb_line, tokens, .. } = own;
    let is_taken = paths.iter().any(|(_, _, verbs)| verbs.is_empty());
    let has_bare = paths.is_empty() || !verbs.is_empty() && !is_taken;
    let bare = has_bare.then(|| (verb_line.unwrap_or(route.line), None, Vec::new()));
    let default = if verbs.is_empty() { vec![ANY.to_owned()] } else { verbs };
    for (line, path, verbs) in
        paths.into_iter().map(|(line, path, verbs)| (line, Some(path), verbs)).chain(bare)
    {
        let paths = match path.as_deref().map(|it| it.trim_start_matches('~')) {
            Some(path) if path.starts_with('/') || prefixes.is_empty() => vec![path.to_owned()],
            path => prefixes
                .iter()
                .map(|it| concatenate(it.trim_start_matches('~'), path.unwrap_or_default()))
                .collect(),
        };
        for method in if verbs.is_empty() { &default } else { &verbs } {
            let route = Change { line, method: method.clone(), ..route.clone() };
            let filled = |path: &String| {
                tokens.iter().fold(path.clone(), |path, (token, value)| {
                    path.replace(&format!("[{token}]"), value)
                })
            };
            pending
                .changes
                .extend(paths.iter().map(|path| Change { path: filled(path), ..route.clone() }));
            if paths.is_empty() {
                pending.actions.push(Unplaced { route, package, tokens: tokens.clone() });
            }
        }
    }
}

/// Serves the actions without a path at the patterns of their package, or else at those of any.
pub fn place_actions(pending: &mut Pending) {
    let mut of_any: Vec<_> = pending.patterns.iter().map(|(_, pattern)| pattern).collect();
    of_any.sort_unstable();
    of_any.dedup();
    for Unplaced { route, package, tokens } in &pending.actions {
        let own: Vec<_> =
            pending.patterns.iter().filter(|it| it.0 == *package).map(|it| &it.1).collect();
        let patterns = if own.is_empty() { &of_any } else { &own };
        let paths = patterns.iter().flat_map(|pattern| paths_of(pattern, tokens));
        pending.changes.extend(paths.map(|path| Change { path, ..route.clone() }));
    }
}

/// The path at which a pattern serves some tokens, and the shorter ones that its defaults allow.
/// There are none unless it has a place for each token.
fn paths_of(pattern: &str, tokens: &[(&str, String)]) -> Vec<String> {
    let mut segments = Vec::new();
    let mut unplaced: Vec<_> = tokens.iter().map(|&(token, _)| token).collect();
    for segment in pattern.split('/') {
        let inner =
            segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default();
        let name = inner.split([':', '=', '?']).next().unwrap_or_default();
        unplaced.retain(|&token| token != name);
        segments.push(match tokens.iter().find(|(token, _)| *token == name) {
            Some((_, value)) => (
                value.as_str(),
                inner.split_once('=').is_some_and(|it| it.1.eq_ignore_ascii_case(value)),
            ),
            // It is for actions that have a value for this.
            None if inner.ends_with(":exists") => return Vec::new(),
            None => (segment, inner.ends_with('?') || inner.contains('=')),
        });
    }
    let optional = segments.iter().rev().take_while(|(_, is_optional)| *is_optional).count();
    let lengths =
        (segments.len() - optional..=segments.len()).rev().filter(|_| unplaced.is_empty());
    // Without its optional parameters, a path is still the same route.
    let is_other =
        |&length: &usize| segments.get(length).is_none_or(|(cut, _)| !cut.starts_with('{'));
    let join =
        |length| segments[..length].iter().map(|&(text, _)| text).collect::<Vec<_>>().join("/");
    lengths.filter(is_other).map(join).collect()
}
