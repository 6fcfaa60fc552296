//! Works out the strings that an expression may be, through constants, fields and functions.

use crate::facts::{Decl, DeclKind, Expr, Shape};
use crate::framework::Arg;
use crate::project::{ExprRef, Invocation};
use crate::value::{Space, Value, Values};
use crate::{DeclRef, Evaluator};

/// Stands for a part that is only known at run time.
pub const COMPUTED: &str = "{}";
/// Stands for a null or an argument that is left out, until it is clear what that means.
const MISSING: &str = "\0";
/// A string that may be more things than this is computed.
const MAX_SPELLINGS: usize = 16;
/// So is a longer one, which ends strings that double at each step.
const MAX_BYTES: usize = 1_000;

/// The call inside which an expression is read.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: DeclRef,
    pub call: ExprRef,
}

/// One reading of an expression.
#[derive(Default)]
pub struct Reading {
    /// The class of the object that runs the code, if it is not the one that defines it.
    pub class: Option<DeclRef>,
    /// Set to the defining class if the result depends on that.
    pub varies_below: Option<DeclRef>,
    /// Set to a function if the result depends on a parameter of it that no frame fills.
    pub varies_with: Option<DeclRef>,
    /// The expressions that are being read.
    pub open: Vec<ExprRef>,
}

impl Reading {
    /// The class of `this` in the code of a class.
    fn class_below(&mut self, defining: DeclRef) -> DeclRef {
        self.class.unwrap_or_else(|| {
            self.varies_below.get_or_insert(defining);
            defining
        })
    }
}

fn computed() -> Vec<String> {
    vec![COMPUTED.to_owned()]
}

fn bounded(mut strings: Vec<String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    strings.retain(|string| seen.insert(string.clone()));
    let is_too_much =
        strings.len() > MAX_SPELLINGS || strings.iter().any(|it| it.len() > MAX_BYTES);
    if is_too_much || strings.is_empty() { computed() } else { strings }
}

fn append(starts: &[String], ends: &[String]) -> Vec<String> {
    let ends: &[String] =
        if starts.len() * ends.len() > MAX_SPELLINGS { &computed() } else { ends };
    bounded(
        starts
            .iter()
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
            .collect(),
    )
}

impl<'a> Evaluator<'a> {
    /// A list is each of its items, and a null is none.
    pub(crate) fn strings(&mut self, at: ExprRef) -> Vec<String> {
        self.read(at, &[], &mut Reading::default())
    }

    pub(crate) fn given_strings(&mut self, to: Invocation, arg: Arg) -> Vec<String> {
        self.given(to, arg).into_iter().flat_map(|at| self.strings(at)).collect()
    }

    /// `frames` lead outwards from the function that holds the expression.
    pub(crate) fn read(
        &mut self,
        at: ExprRef,
        frames: &[Frame],
        reading: &mut Reading,
    ) -> Vec<String> {
        let found = self.spell(at, frames, reading).into_iter().filter(|it| it != MISSING);
        found.map(|it| it.replace(MISSING, COMPUTED)).collect()
    }

    fn spell(&mut self, at: ExprRef, frames: &[Frame], reading: &mut Reading) -> Vec<String> {
        if reading.open.contains(&at) {
            return computed();
        }
        reading.open.push(at);
        let found = self.step(Vec::new(), |this| this.spell_once(at, frames, reading));
        reading.open.pop();
        bounded(found)
    }

    fn spell_once(&mut self, at: ExprRef, frames: &[Frame], reading: &mut Reading) -> Vec<String> {
        let project = self.project;
        if let Some(string) = project.string(at) {
            return vec![string.to_owned()];
        }
        match project.expr(at) {
            Expr::Nothing => vec![MISSING.to_owned()],
            Expr::Same(inner) | Expr::Either(inner, _) => self.spell(at.at(inner), frames, reading),
            Expr::Built(_, parts) => {
                project.list(at.file, parts).fold(vec![String::new()], |starts, part| {
                    append(&starts, &self.spell(part, frames, reading))
                })
            }
            // What is added under a condition is there if all that it is made of is.
            Expr::Container(Shape::Optional, parts) => {
                let all =
                    project.list(at.file, parts).flat_map(|part| self.spell(part, frames, reading));
                all.map(|it| if it.contains(MISSING) { String::new() } else { it }).collect()
            }
            Expr::Union(items) | Expr::Container(Shape::List | Shape::Tuple, items) => project
                .list(at.file, items)
                .flat_map(|item| self.spell(item, frames, reading))
                .collect(),
            Expr::Parameter(function, position) => match frames {
                [frame, outer @ ..] if frame.function == at.decl(function) => {
                    match project.arguments(frame.call).nth(position as usize) {
                        Some(argument) => self.spell(argument, outer, reading),
                        None => vec![MISSING.to_owned()],
                    }
                }
                _ => {
                    reading.varies_with.get_or_insert(at.decl(function));
                    computed()
                }
            },
            Expr::Call(..) | Expr::New(..) => self.spell_call(at, frames, reading),
            Expr::Member(of, name) if let Expr::This(class) = project.expr(at.at(of)) => {
                let class = reading.class_below(at.decl(class));
                self.spell_field(class, project.facts(at.file).text(name), reading)
            }
            Expr::Decl(_) | Expr::Free(..) | Expr::Member(..) | Expr::Path(..) => {
                let named = self.meaning(at, Space::Value).decl;
                match named.filter(|&it| {
                    matches!(project.decl(it).kind, DeclKind::Variable | DeclKind::Link)
                }) {
                    Some(variable) => {
                        self.spell(variable.at(project.decl(variable).value), &[], reading)
                    }
                    None => computed(),
                }
            }
            _ => computed(),
        }
    }

    /// What the nearest class that sets a field sets it to.
    fn spell_field(&mut self, class: DeclRef, name: &str, reading: &mut Reading) -> Vec<String> {
        let project = self.project;
        let assigned = Decl::assigned(name);
        let lineage = self.lineage(class);
        for position in 0..lineage.len as usize {
            let Some(owner) = self.item(lineage, position).holder() else { continue };
            let all =
                project.members_named(owner, &assigned).chain(project.members_named(owner, name));
            let values = all.map(|field| field.at(project.decl(field).value));
            let mut found: Vec<_> =
                values.flat_map(|value| self.spell(value, &[], reading)).collect();
            let says_something = |it: &String| ![COMPUTED, MISSING, ""].contains(&it.as_str());
            if found.iter().any(says_something) {
                found.retain(says_something);
            }
            if !found.is_empty() {
                return found;
            }
        }
        computed()
    }

    fn spell_call(
        &mut self,
        call: ExprRef,
        frames: &[Frame],
        reading: &mut Reading,
    ) -> Vec<String> {
        let project = self.project;
        let Some(callee) = project.callee(call) else { return computed() };
        let receiver = project.receiver(call);
        let class = match receiver.map(|receiver| self.value(receiver)) {
            Some(Value::This(class)) => Some(reading.class_below(class)),
            Some(Value::Instance(class, _)) => Some(class),
            _ => None,
        };
        let name = match project.expr(callee) {
            Expr::Member(_, name) => project.facts(call.file).text(name),
            _ => self.name_of(callee),
        };
        let value = match class {
            Some(class) => {
                self.member(Value::Instance(class, Values::NONE), name, Space::Value).value
            }
            None => self.value(callee),
        };
        match (value, receiver.or(project.arguments(call).next())) {
            (Value::Function(function, _), _) => {
                let inner = [&[Frame { function, call }], frames].concat();
                let outer = reading.class;
                reading.class = class.or(outer);
                let found = self.spell(function.at(project.decl(function).value), &inner, reading);
                reading.class = outer;
                found
            }
            (_, Some(subject)) if self.rules.string_conversions.contains(&name) => {
                self.spell(subject, frames, reading)
            }
            _ => computed(),
        }
    }

    /// As [`Self::read`], but a name at the start counts as computed. `None` if there is none.
    pub(crate) fn read_without_base(
        &mut self,
        at: ExprRef,
        reading: &mut Reading,
    ) -> Option<Vec<String>> {
        let Expr::Built(_, parts) = self.project.expr(at) else { return None };
        let mut parts = self.project.list(at.file, parts);
        let first = parts.next().filter(|first| first.expr < at.expr)?;
        let start = match self.project.expr(first) {
            Expr::Built(..) => self.read_without_base(first, reading)?,
            _ if self.project.string(first).is_some() => return None,
            _ => computed(),
        };
        Some(
            parts.fold(start, |starts, part| {
                append(&starts, &bounded(self.read(part, &[], reading)))
            }),
        )
    }
}
