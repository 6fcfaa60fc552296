//! Which sites can mean a name, judged by their spelling alone.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Project;
use crate::facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Site};

/// How many aliases of aliases are followed.
pub(super) const MAX_ALIASES: usize = 16;

/// Ends a type that holds itself, as only forged facts have one.
const MAX_TYPE_NAMES: usize = 1_000;

/// What a site names: the callee, if it is a call.
pub(super) fn used(facts: &FileFacts, site: &Site) -> ExprId {
    match facts.expr(site.expr) {
        Expr::Call(callee, _) | Expr::New(callee, _) | Expr::Keyed(callee, _) => callee,
        _ => site.expr,
    }
}

/// The name, member or import that an expression only wraps.
pub(super) fn bare(facts: &FileFacts, mut expr: ExprId) -> ExprId {
    for _ in 0..MAX_ALIASES {
        expr = match facts.expr(expr) {
            Expr::Same(inner)
            | Expr::Apply(inner, _)
            | Expr::Either(inner, _)
            | Expr::Scoped(inner, _) => inner,
            Expr::Union(values) if let [only] = facts.list(values) => *only,
            _ => break,
        };
    }
    expr
}

pub(super) fn last_name(facts: &FileFacts, expr: ExprId) -> Option<&str> {
    Some(facts.text(match facts.expr(bare(facts, expr)) {
        Expr::Free(_, name) | Expr::Member(_, name) | Expr::Path(_, name) => name,
        Expr::Decl(decl) => facts.decl(decl).name,
        Expr::Import(_) => return Some(crate::facts::Decl::WHOLE_MODULE),
        _ => return None,
    }))
}

/// The last names of a function's types of parameters, each followed by those of its items.
pub(super) fn input_types(facts: &FileFacts, function: DeclId) -> Vec<&str> {
    let mut waiting = facts.list(facts.decl(function).inputs).to_vec();
    let mut names = Vec::new();
    while let Some(written) = waiting.pop().filter(|_| names.len() < MAX_TYPE_NAMES) {
        names.push(match facts.expr(written) {
            Expr::Literal(name) => facts.text(name),
            Expr::Typed(head, _) => last_name(facts, head).unwrap_or_default(),
            Expr::Container(_, items) => {
                waiting.extend(facts.list(items));
                crate::ARRAY
            }
            _ => last_name(facts, written).unwrap_or_default(),
        });
    }
    names
}

/// With the names under which they are imported, exported or kept, and those of their heirs.
pub(super) fn with_aliases<'a>(
    project: &Project<'a>,
    mut names: FxHashSet<&'a str>,
) -> FxHashSet<&'a str> {
    let files: Vec<_> = project.indexed().map(|(_, facts)| facts).collect();
    for _ in 0..MAX_ALIASES {
        let known = &names;
        let aliases = files.par_iter().flat_map_iter(|&facts| {
            let is_known = move |&expr: &ExprId| {
                let head = if let Expr::Typed(head, _) = facts.expr(expr) { head } else { expr };
                last_name(facts, head).is_some_and(|name| known.contains(name))
            };
            let aliases = facts.decls.iter().filter(move |decl| match decl.kind {
                DeclKind::Link | DeclKind::Variable => {
                    last_name(facts, decl.value).is_some_and(|name| known.contains(name))
                }
                DeclKind::Type => facts.list(decl.inputs).iter().any(is_known),
                _ => false,
            });
            aliases.map(|decl| facts.text(decl.name)).filter(|name| !known.contains(name))
        });
        let aliases: Vec<_> = aliases.filter(|name| !name.is_empty()).collect();
        if aliases.is_empty() {
            break;
        }
        names.extend(aliases);
    }
    names
}
