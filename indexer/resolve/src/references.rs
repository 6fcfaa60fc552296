//! Decides what a name means where it is not called.

use almanac_format::graph::reason::IMPORTED;
use almanac_format::graph::{Confidence, EdgeKind, SymbolId, SymbolKind, Usage};

use super::DeclRef;
use super::edges::{FileResolver, Label};
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value};
use crate::facts::{DeclId, DeclKind, Expr, Site};

impl<'a> FileResolver<'a> {
    pub(super) fn reference(&mut self, site: &Site) {
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        let (receivers, name) = match project.expr(at) {
            Expr::Keyed(field, value) if field.max(value) < site.expr => {
                let Expr::Member(of, _) = project.expr(at.at(field)) else { return };
                let of = self.evaluator.value(at.at(of));

                let is_collection =
                    matches!(of, Value::Container(..)) || self.evaluator.underlying(of).is_some();
                let (expr, usage) =
                    if is_collection { (value, Usage::Read) } else { (field, site.usage) };
                return self.reference(&Site { expr, usage, ..*site });
            }
            Expr::Entry(of, name) => {
                return self.entry_by_key(site, at.at(of), project.facts(self.file).text(name));
            }
            Expr::Call(..) | Expr::New(..) if self.evaluator.rules.has(Policy::Overloading) => {
                return self.method_reference(site, at);
            }
            Expr::Scoped(member, _) if member < site.expr => {
                return match self.evaluator.meaning(at, Space::Value).decl {
                    Some(getter) if site.usage == Usage::Write => {
                        let setter = self.evaluator.setter(getter, self.file);
                        self.refer_to(site, setter.or(Some(getter)));
                    }
                    Some(decl) => self.refer_to(site, Some(decl)),
                    None => self.reference(&Site { expr: member, ..*site }),
                };
            }
            Expr::Fields(of) => return self.fields_by_position(site, at.at(of)),
            Expr::Text(_, path) => {
                return self.named_in_string(site, project.facts(self.file).text(path));
            }
            Expr::Unknown => {
                return self.add(
                    site,
                    site.kind,
                    None,
                    Confidence::Unknown,
                    "in code that is not read",
                );
            }
            Expr::Member(of, name) | Expr::Path(of, name) => {
                let space =
                    if let Expr::Path(..) = project.expr(at) { Space::Type } else { Space::Value };
                let of = self.evaluator.meaning(at.at(of), space).value;
                (self.evaluator.alternatives(of), project.facts(self.file).text(name))
            }
            Expr::Keyword(_, name) => {
                let field = self.evaluator.meaning(at, Space::Value);
                let members =
                    self.evaluator.family.members.get(project.facts(self.file).text(name));
                let may_be_field = field.value == Value::Unknown
                    && members.is_some_and(|it| !it.others.is_empty());
                if field.decl.is_none() && may_be_field {
                    self.add(
                        site,
                        site.kind,
                        None,
                        Confidence::Unknown,
                        "named argument of an unknown callee",
                    );
                    self.name_after_field(project.facts(self.file).text(name));
                }
                return self.refer_to(site, field.decl);
            }
            _ => (Vec::new(), ""),
        };
        let is_type = matches!(site.usage, Usage::Type | Usage::Inheritance | Usage::Receiver);
        let mut meaning =
            self.evaluator.meaning(at, if is_type { Space::Type } else { Space::Value });
        if is_type && meaning.decl.is_none() {
            meaning = self.evaluator.meaning(at, Space::Value);
        }
        let meaning = self.evaluator.whole(meaning);
        let mut targets = Vec::new();
        let is_compound = matches!(receivers[..], [_, _, ..] | [Value::Intersection(_)]);
        if is_compound {
            receivers.iter().for_each(|&receiver| self.add_members(receiver, name, &mut targets));
            targets.sort_unstable();
            targets.dedup();
        } else {
            self.add_named(meaning, &mut targets);
        }
        // A test of one member of a union rules alternatives out, in more ways than are followed.
        let is_narrowed = match project.expr(at) {
            Expr::Member(of, _) if is_compound && targets.len() > 1 => {
                site.usage == Usage::Write || !self.tested.insert(of)
            }
            _ => false,
        };
        let is_open = is_narrowed || receivers.iter().any(|receiver| !receiver.is_known());
        let (confidence, reason) = match site.usage {
            _ if is_open || self.evaluator.is_spent() => {
                (Confidence::Possible, "one of several values")
            }
            Usage::Import => (Confidence::Resolved, IMPORTED),
            _ => (Confidence::Resolved, "named"),
        };
        for &target in &targets {
            self.refer(site, target, confidence, reason);
        }
        if targets.is_empty() {
            self.unresolved(site, meaning, &receivers, name);
        }
    }

    /// A function as a value, which is written as the call that it stands for.
    fn method_reference(&mut self, site: &Site, call: ExprRef) {
        let pick = self.evaluator.pick(call);
        let verdict = self.verdict_of_pick(site, call, pick);
        for &target in &verdict.targets {
            self.refer(site, target, verdict.confidence, verdict.reason);
        }
        if verdict.confidence == Confidence::Unknown {
            self.add(site, site.kind, None, verdict.confidence, verdict.reason);
        }
    }

    /// Adds the member of each alternative of a union, or of the first part of an intersection that
    /// has it.
    fn add_members(&mut self, of: Value<'a>, name: &'a str, targets: &mut Vec<SymbolId>) {
        let (Value::Union(values) | Value::Intersection(values)) = of else {
            let member = self.evaluator.member_for(self.file, of, name, Space::Value);
            return self.add_named(member, targets);
        };
        let before = targets.len();
        for value in self.evaluator.slice(values).to_vec() {
            if matches!(of, Value::Union(_)) || targets.len() == before {
                self.add_members(value, name, targets);
            }
        }
    }

    /// Adds the symbols that a meaning stands for.
    fn add_named(&mut self, meaning: Meaning<'a>, targets: &mut Vec<SymbolId>) {
        let project = self.evaluator.project;
        let Some(decl) = meaning.decl.filter(|decl| decl.decl != DeclId::ROOT) else { return };
        targets.extend(self.declared_part(decl).or_else(|| project.symbol_of(decl)));
        if project.decl(decl).kind != DeclKind::Variable {
            // Twins for other platforms or branches, and what an export has wrapped.
            let values = self.evaluator.alternatives(meaning.value).into_iter();
            let is_wanted = project.part_of(decl).is_none() && self.declared_part(decl).is_none();
            targets.extend(values.filter(|_| is_wanted).filter_map(|value| match value {
                Value::Function(twin, _) => project.symbol_of(twin),
                Value::Type(twin, _) if project.decl(decl).kind != DeclKind::TypeAlias => {
                    project.symbol_of(twin)
                }
                _ => None,
            }));
        }
    }

    /// A declared field is what its name means, even where a function is assigned to it.
    fn declared_part(&self, decl: DeclRef) -> Option<SymbolId> {
        let project = self.evaluator.project;
        project.part_of(decl).or_else(|| {
            let owner = project.owner(decl).filter(|owner| owner.decl != DeclId::ROOT)?;
            let mut namesakes = project.members_named(owner, project.name(decl));
            namesakes.find_map(|namesake| project.part_of(namesake))
        })
    }

    /// A use with no known target is stored if it may be another repository's, or one's own.
    fn unresolved(
        &mut self,
        site: &Site,
        meaning: Meaning<'a>,
        receivers: &[Value<'a>],
        name: &str,
    ) {
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        // Not the fields of a value that comes from another repository.
        let is_named = match project.expr(at) {
            Expr::Member(of, _) => {
                matches!(project.expr(at.at(of)), Expr::Import(_) | Expr::Free(..) | Expr::Same(_))
            }
            _ => true,
        };
        let is_own = meaning.decl.is_some_and(|decl| project.decl(decl).kind != DeclKind::Link);
        if is_named && !is_own && self.evaluator.outside(meaning.value).contains(' ') {
            return self.add_open(site, meaning.value, Confidence::External, "imported library");
        }
        let is_closed = self.evaluator.rules.has(Policy::ClosedTypes);
        let is_unknown = receivers
            .iter()
            .any(|receiver| matches!(receiver, Value::Unknown | Value::Absent | Value::Nothing));
        let is_doubtful = |receiver: &Value| match *receiver {
            // Only a compiler rules out that a subtype has the member, or that a literal is of some
            // type.
            Value::Instance(decl, _) | Value::This(decl) | Value::Placeholder(decl) => {
                !is_closed && (meaning.value == Value::Absent || project.target_of(decl).is_none())
            }
            Value::Intersection(_) | Value::Function(..) => !is_closed,
            other => !is_closed && other.is_loose(),
        };
        let members = self.evaluator.family.members.get(name);
        let members =
            members.filter(|it| it.is_exported() || it.methods.len() + it.others.len() > 0);
        let reason = match members {
            Some(members) if is_unknown => {
                // The key of an untyped literal is as likely to be its own.
                let is_key = site.usage == Usage::Write;
                let candidates = members.others.iter().chain(&members.methods).copied();
                let verdict = self.namesakes(site, name, candidates);
                if !is_key && !verdict.targets.is_empty() {
                    let refer =
                        |target| self.refer(site, target, verdict.confidence, verdict.reason);
                    return verdict.targets.into_iter().for_each(refer);
                }
                "unknown receiver"
            }
            Some(_) if receivers.iter().any(is_doubtful) => "receiver that may be of another type",
            // An import that leads nowhere, or a name that nothing declares.
            _ if name.is_empty() && !meaning.value.is_known() && !is_own => "unresolved import",
            _ if is_unknown
                && matches!(project.expr(at), Expr::Member(of, _) if matches!(project.expr(at.at(of)), Expr::Import(_))) =>
            {
                "unresolved import"
            }
            _ => return,
        };
        self.add(site, site.kind, None, Confidence::Unknown, reason);
        self.name_after_field(name);
    }

    /// A use without a target is found by its name. So the last one is named after the field for
    /// which `name` is a longer name, as `author_id` is for a foreign key `author`.
    fn name_after_field(&mut self, name: &str) {
        let project = self.evaluator.project;
        let Some(members) = self.evaluator.family.members.get(name) else { return };
        let mut fields = members.others.iter().map(|&it| project.name_of(it));
        // A member that has this very name keeps its uses.
        if let Some(field) = fields.next().filter(|&it| it != name && name.starts_with(it))
            && fields.all(|it| it == field)
            && members.methods.is_empty()
            && !members.is_exported()
            && let Some(edge) = self.out.edges.last_mut()
        {
            edge.label = Label::Text(field.into());
        }
    }

    /// A call refers to the type of a conversion, and to a variable that holds a function.
    pub(super) fn refer_to(&mut self, site: &Site, decl: Option<DeclRef>) {
        if let Some(target) = decl.and_then(|decl| self.evaluator.project.target_of(decl)) {
            let usage = if site.kind == EdgeKind::Call { Usage::Read } else { site.usage };
            self.refer(&Site { usage, ..*site }, target, Confidence::Resolved, "named");
        }
    }

    fn refer(&mut self, site: &Site, to: SymbolId, confidence: Confidence, reason: &'static str) {
        let usage = match (site.usage, self.evaluator.project.symbol(to).kind) {
            (Usage::Read, SymbolKind::Function | SymbolKind::Method | SymbolKind::Macro) => {
                Usage::Value
            }
            (Usage::Read, kind) if kind.is_type() => Usage::Type,
            (Usage::Type, SymbolKind::EnumMember) => Usage::Read,
            (usage, _) => usage,
        };
        self.add(&Site { usage, ..*site }, EdgeKind::Reference, Some(to), confidence, reason);
    }

    /// Relates a function to the field in which it is stored.
    pub(super) fn stored(&mut self, site: &Site) {
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        let Expr::Container(_, pair) = project.expr(at) else { return };
        let &[member, value] = project.facts(self.file).list(pair) else { return };
        let Value::Function(function, _) = self.evaluator.value(at.at(value)) else { return };
        let member = match project.expr(at.at(member)) {
            Expr::Nth(of, position) => self.evaluator.nth_field(at.at(of), position as usize),
            _ => self.evaluator.meaning(at.at(member), Space::Value).decl,
        };
        let field = member
            .and_then(|member| self.declared_part(member).or_else(|| project.symbol_of(member)));
        if let Some((from, to)) =
            project.symbol_of(function).zip(field).filter(|(from, to)| from != to)
        {
            self.relate_as(
                from,
                (EdgeKind::Override, Usage::Stored),
                to,
                Confidence::Possible,
                "stored in it",
            );
        }
    }
}
