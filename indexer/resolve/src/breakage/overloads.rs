//! Finds the calls that no overload takes any more, and asks their old selves which one they meant.

use almanac_format::graph::{EdgeKind, FileId};

use super::edits::{Edits, joined, qualified, symbol_of};
use super::spelling::input_types;
use super::{Casualty, Fate, Use};
use crate::facts::{Decl, DeclKind, Expr, FileFacts, Site};
use crate::project::ExprRef;
use crate::value::Value;
use crate::world::World;
use crate::{Evaluator, Policy, Project};

#[derive(Clone, Copy)]
pub(super) struct Unsuited {
    at: Use,
    /// Whether it counts only if it meant an extension.
    is_stranded: bool,
}

/// Those of a file's sites whose arguments seem to fit nothing of their name.
pub(super) fn unsuited<'a>(world: &'a World<'a>, file: FileId, sites: &[Site]) -> Vec<Unsuited> {
    let evaluator = Evaluator::new(world, file).filter(|it| it.rules.has(Policy::Overloading));
    let Some(mut evaluator) = evaluator else { return Vec::new() };
    let judge = |site: &Site| {
        evaluator.refuel();
        let pick = evaluator.pick(ExprRef { file, expr: site.expr });
        // It may have meant an extension. Under a common name, a library's method takes over.
        let facts = world.project.facts(file);
        let is_stranded = pick.functions.is_empty()
            && pick.callee.decl.is_none()
            && may_be_extension(facts, site)
            && !evaluator.rules.is_common(facts.text(site.name));
        let unsuited = Unsuited { at: Use { file, site: *site }, is_stranded: !pick.is_misfit };
        ((pick.is_misfit || is_stranded) && !evaluator.is_spent()).then_some(unsuited)
    };
    sites.iter().filter_map(judge).collect()
}

fn may_be_extension(facts: &FileFacts, site: &Site) -> bool {
    let Expr::Call(callee, _) = facts.expr(site.expr) else { return false };
    let bare = if let Expr::Apply(generic, _) = facts.expr(callee) { generic } else { callee };
    matches!(facts.expr(bare), Expr::Scoped(..))
}

/// A call counts only if one like it had a function that the change has taken away. So a type that
/// is misjudged on both sides breaks nothing.
pub(super) fn refused<'a>(
    edits: &Edits,
    old: &'a World<'a>,
    new: &Project,
    unsuited: &[Unsuited],
) -> Vec<(Casualty, Use)> {
    let mut found = Vec::new();
    for uses in unsuited.chunk_by(|one, other| one.at.file == other.at.file) {
        let file = uses[0].at.file;
        let Some(former) = old.project.file(new.path(file)) else { continue };
        let Some(mut evaluator) = Evaluator::new(old, former) else { continue };
        for &Unsuited { at, is_stranded } in uses {
            evaluator.refuel();
            let twin = twin(old.project, former, new, at);
            let twin = twin.filter(|&call| !is_stranded || evaluator.pick(call).receiver.is_some());
            found.extend(twin.and_then(|call| Some((evaluator.meant(edits, call)?, at))));
        }
    }
    found
}

/// The nearest call of the old file with the same name and as many arguments.
fn twin(old: &Project, former: FileId, new: &Project, Use { file, site }: Use) -> Option<ExprRef> {
    let look = |project: &Project, file, site: &Site| {
        let call = ExprRef { file, expr: site.expr };
        (site.kind, project.facts(file).text(site.name).to_owned(), project.arguments(call).len())
    };
    let wanted = look(new, file, &site);
    let name = new.facts(file).text(site.name);
    let named = old.facts(former).sites.iter().filter(|it| old.facts(former).text(it.name) == name);
    let alike = named.filter(|it| look(old, former, it) == wanted);
    let nearest = alike.min_by_key(|it| (it.line.abs_diff(site.line), it.expr != site.expr))?;
    let call = ExprRef { file: former, expr: nearest.expr };
    (site.kind == EdgeKind::Call || matches!(old.expr(call), Expr::Call(..) | Expr::New(..)))
        .then_some(call)
}

impl Evaluator<'_> {
    /// What the change did to the function that an old call meant, if it did something.
    fn meant(&mut self, edits: &Edits, call: ExprRef) -> Option<Casualty> {
        self.refuel();
        let pick = Some(self.pick(call)).filter(|pick| !pick.is_misfit)?;
        let (meant, name) = match (self.slice(pick.functions), pick.callee.value) {
            (&[Value::Function(function, _), ..], _) => (function, None),
            // It had only the constructor that a class has until it declares one.
            ([], Value::Type(class, _)) => (class, Some(self.project.name(class))),
            _ => return None,
        };
        let path = self.project.path(meant.file);
        let facts = self.project.facts(meant.file);
        let own = qualified(facts, meant.decl).filter(|it| !it.ends_with(Decl::CONSTRUCTOR));
        let own = own.or_else(|| qualified(facts, facts.decl(meant.decl).owner?))?;
        if let Some(casualty) = edits.casualty(path, &own) {
            return Some(casualty);
        }
        let edited = edits.of(path)?;
        let after = edited.edit.after?;
        let key = name.map_or_else(|| own.clone(), |name| joined(&own, name));
        let heirs = edited.after.get(&key)?.decls.iter().copied();
        let heirs: Vec<_> = heirs.filter(|&it| after.decl(it).kind == DeclKind::Function).collect();
        let form = |facts, decl| (input_types(facts, decl), FileFacts::formals(facts, decl));
        let olds = edited.before.get(&key).into_iter().flat_map(|it| &it.decls);
        let olds: Vec<_> = olds.map(|&decl| form(facts, decl)).collect();
        let signature = |decl| Some(after.text(symbol_of(after, decl)?.signature).to_owned());
        let is_kept = name.is_none()
            && heirs.iter().any(|&heir| form(after, heir) == form(facts, meant.decl));
        let fate = match heirs.iter().find(|&&heir| !olds.contains(&form(after, heir))) {
            _ if is_kept => return None,
            Some(&heir) => Fate::Reshaped(signature(heir)?),
            None if heirs.is_empty() => {
                Fate::Reshaped(signature(*edited.after.get(&key)?.decls.first()?)?)
            }
            None => Fate::Removed,
        };
        let lost = symbol_of(facts, meant.decl).filter(|_| fate == Fate::Removed);
        let qualified = lost.map_or(own, |symbol| facts.text(symbol.qualified).to_owned());
        Some(Casualty { path: path.to_owned(), qualified, fate })
    }
}
