//! Namespaces and `using` directives, as the scopes around a file's types.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Flags};

use super::classes::{Place, kind_of_type};
use super::types::{dotted, type_name};
use super::{Lower, spelling};
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn file(&mut self, root: Node) {
        self.namespace_body(root, "");
    }

    /// A namespace's own members hide what the `using`s in it bring.
    fn namespace_body(&mut self, body: Node, path: &str) {
        let around = self.scope;
        let own = self.out.import(path);
        let usings = || body.children().filter(|it| it.is("using_directive"));
        if usings().next().is_some() {
            // No `using` sees those beside it.
            self.scope = self.out.scope(around, &[own]);
            let local = self.usings(usings().filter(|it| !it.has("global")), around, path);
            if usings().any(|it| it.has("global")) {
                let global =
                    self.usings(usings().filter(|it| it.has("global")), DeclId::ROOT, path);
                self.out.decl(global).flags.set(Flags::GLOBAL, true);
            }
            self.scope = local;
        }
        self.scope = self.out.scope(self.scope, &[own]);
        let owner = self.out.namespace(path);
        self.top_level_statements(body);
        for member in body.children() {
            self.namespace_member(member, owner, path);
        }
        self.scope = around;
    }

    fn namespace_member(&mut self, member: Node, owner: DeclId, path: &str) {
        match member.kind() {
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                self.namespace(member, path)
            }
            "global_attribute" => self.attribute_list(member, None),
            "ERROR" => member.children().for_each(|it| self.namespace_member(it, owner, path)),
            _ if let Some(kind) = kind_of_type(member) => {
                // It stands in for a type of .NET's own, in builds for an older one.
                let is_filler = path.split('.').next() == Some("System")
                    && self.arms.is_inactive(member.line());
                let owner = if is_filler { DeclId::ROOT } else { owner };
                self.named_type(kind, member, Place::outermost(owner))
            }
            _ => {}
        }
    }

    /// `namespace A.B` is `B` inside `A`.
    fn namespace(&mut self, node: Node, outer: &str) {
        let around = self.scope;
        let written = dotted(node.field("name"));
        let path = if outer.is_empty() { written } else { format!("{outer}.{written}") };
        for (end, _) in path.match_indices('.').filter(|&(end, _)| end > outer.len()) {
            let between = self.out.import(&path[..end]);
            self.scope = self.out.scope(self.scope, &[between]);
        }
        self.namespace_body(node.field("body").or(node), &path);
        self.scope = around;
    }

    /// The scope that some directives in the namespace `path` make inside `outer`.
    fn usings<'t>(
        &mut self,
        all: impl Iterator<Item = Node<'t>>,
        outer: DeclId,
        path: &str,
    ) -> DeclId {
        let scope = self.out.scope(outer, &[]);
        self.out.decl(scope).flags.set(Flags::SHALLOW, true);
        let seen: Vec<_> = all.filter_map(|using| self.using(using, scope, path)).collect();
        self.out.set_inputs(scope, &seen);
        scope
    }

    /// Returns what it imports the members of.
    fn using(&mut self, node: Node, scope: DeclId, path: &str) -> Option<ExprId> {
        let alias = node.field("name");
        let target = node.last();
        let written = dotted(target);
        if alias.exists()
            && !matches!(target.kind(), "identifier" | "qualified_name" | "alias_qualified_name")
            || target.text().contains('<')
        {
            let named = self.type_used(target, Usage::Import);
            self.out.declare(
                DeclKind::Link,
                alias.exists().then_some(scope),
                spelling(alias),
                named,
            );
            return (!alias.exists()).then_some(named);
        }
        let named =
            if path.is_empty() { self.out.import(&written) } else { self.type_head(target) };
        self.out.import_site(false, Usage::Eager, node.line(), &written, named);
        if alias.exists() || node.has("static") {
            let name = type_name(target);
            self.out.mention(name.line(), spelling(name), named, Usage::Import);
        }
        if alias.exists() {
            self.out.declare(DeclKind::Link, Some(scope), spelling(alias), named);
        }
        (!alias.exists()).then_some(named)
    }
}
