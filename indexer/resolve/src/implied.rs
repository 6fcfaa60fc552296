//! The uses of members that code only implies: by a string, by position, or through a value that
//! stands for a type. They are stored as possible.

use almanac_format::graph::{Confidence, EdgeKind, Usage};

use super::edges::FileResolver;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Expr, Flags, Site};

impl Evaluator<'_> {
    /// The field that a literal sets with its item at a position.
    pub(super) fn nth_field(&mut self, of: ExprRef, position: usize) -> Option<DeclRef> {
        let project = self.project;
        let members = project.members(self.value(of).holder()?);
        let mut fields: Vec<_> = members.filter(|&it| project.part_of(it).is_some()).collect();
        fields.retain(|&it| !project.decl(it).flags.has(Flags::STATIC));
        fields.sort_unstable();
        // Where a field is left out or given twice, the positions after it are not known.
        let is_sure = |&it: &DeclRef| !project.decl(it).flags.has(Flags::CONDITIONAL);
        fields.into_iter().take_while(is_sure).nth(position)
    }
}

impl<'a> FileResolver<'a> {
    pub(super) fn entry_by_key(&mut self, site: &Site, of: ExprRef, name: &'a str) {
        let of = self.evaluator.value(of);
        for one in self.evaluator.alternatives(of) {
            self.member_of(site, one, name, "key that has its name");
        }
    }

    /// A store is both the object that it is made with and the interface that is written out for
    /// it. Its members resolve to the object's, and are uses of the interface's too.
    pub(super) fn declaration_behind(&mut self, site: &Site) {
        if self.evaluator.rules.has(Policy::ClosedTypes) {
            return;
        }
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        let (used, usage) = match (site.kind, project.expr(at)) {
            (EdgeKind::Call, Expr::Call(callee, _)) => (at.at(callee), Usage::Read),
            (EdgeKind::Reference, _) => (at, site.usage),
            _ => return,
        };
        let Expr::Member(of, name) = project.expr(used) else { return };
        let Value::Intersection(parts) = self.evaluator.value(at.at(of)) else { return };
        let parts = self.evaluator.slice(parts).to_vec();
        let &[object, declared] = &parts[..] else { return };
        let is_interface = |part: Value<'a>| match part {
            Value::Instance(decl, _) => project.decl(decl).kind == DeclKind::Interface,
            _ => false,
        };
        if is_interface(object) || !is_interface(declared) {
            return;
        }
        let name = project.facts(self.file).text(name);
        if self.evaluator.member(object, name, Space::Value).decl.is_some() {
            self.member_of(&Site { usage, ..*site }, declared, name, "declared for its object");
        }
    }

    fn member_of(&mut self, site: &Site, of: Value<'a>, name: &'a str, reason: &'static str) {
        let project = self.evaluator.project;
        let member = self.evaluator.member(of, name, Space::Value).decl;
        if let Some(to) = member.and_then(|member| project.target_of(member)) {
            self.add(site, EdgeKind::Reference, Some(to), Confidence::Possible, reason);
        }
    }

    pub(super) fn fields_by_position(&mut self, site: &Site, of: ExprRef) {
        let project = self.evaluator.project;
        let Value::Instance(holder, _) = self.evaluator.value(of) else { return };
        let site = Site { usage: Usage::Write, ..*site };
        for to in project.members(holder).filter_map(|member| project.part_of(member)) {
            let reason = "given by position";
            self.add(&site, EdgeKind::Reference, Some(to), Confidence::Possible, reason);
        }
    }
}
