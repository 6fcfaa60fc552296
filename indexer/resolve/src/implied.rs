//! The uses of members that code makes without their names, or with those in strings. A rename
//! may leave them alone, so they are only possible.

use almanac_format::graph::{Confidence, EdgeKind, Usage};

use super::edges::FileResolver;
use super::project::ExprRef;
use super::value::{Space, Value};
use crate::facts::Site;

impl<'a> FileResolver<'a> {
    pub(super) fn entry_by_key(&mut self, site: &Site, of: ExprRef, name: &'a str) {
        let project = self.evaluator.project;
        let of = self.evaluator.value(of);
        for one in self.evaluator.alternatives(of) {
            let member = self.evaluator.member(one, name, Space::Value).decl;
            if let Some(to) = member.and_then(|member| project.target_of(member)) {
                let reason = "key that has its name";
                self.add(site, EdgeKind::Reference, Some(to), Confidence::Possible, reason);
            }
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
