//! Lowers a template's translation.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{ExprId, ScopeKind};

use super::{Lower, TSX};
use crate::syntax::Node;
use crate::templates::translation::{Translation, Use};

/// What Svelte's compiler provides, though it looks like the value of a store.
const RUNES: [&str; 7] =
    ["$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"];

/// What a template's names mean where it does not declare them.
#[derive(Clone, Copy)]
pub(super) enum Names {
    Script,
    /// The same, and `$name` is the value of the store `name`.
    ScriptAndStores,
    MembersOf(ExprId),
}

impl Lower<'_> {
    pub(super) fn template(&mut self, template: &Translation, names: Names) {
        for &(line, path) in &template.imports {
            self.import_file(line, path);
        }
        template.uses.iter().for_each(|used| self.registered_use(used));
        let Some(mut tree) = TSX.parse(&template.code, 1) else {
            return self.out.report("its template is too costly to parse");
        };
        tree.origins = &template.origins;
        if let Some(problem) = tree.problem() {
            self.out.report(&problem);
        }
        self.out.enter(ScopeKind::Function);
        let outer = self.frame.this;
        match names {
            Names::Script => {}
            Names::ScriptAndStores => self.bind_stores(tree.root()),
            Names::MembersOf(owner) => self.bind_members(tree.root(), owner),
        }
        template.locals.iter().for_each(|name| self.out.bind_text(name, ExprId::UNKNOWN));
        // A function in an object is no definition here.
        let was_in_arguments = std::mem::replace(&mut self.in_arguments, true);
        self.scoped(|lower| lower.statements(tree.root()));
        self.in_arguments = was_in_arguments;
        self.frame.this = outer;
        self.out.leave();
    }

    /// A path in markup or in a decorator is relative even without a dot.
    pub(super) fn import_file(&mut self, line: u32, path: &str) {
        let start = if path.starts_with(['.', '/', '@', '~']) { "" } else { "./" };
        let module = self.out.import(&format!("{start}{path}"));
        self.out.import_site(false, Usage::Eager, line, path, module);
    }

    fn registered_use(&mut self, &Use { line, name, of, member }: &Use) {
        let class = of.find(self.out);
        match member {
            Some(member) => {
                let instance = self.out.typed(class, &[]);
                let value = self.out.member(instance, member);
                let usage = if member == name { Usage::Write } else { Usage::Read };
                self.out.mention(line, name, value, usage)
            }
            None => self.out.mention(line, name, class, Usage::Jsx),
        };
    }

    fn bind_members(&mut self, root: Node, owner: ExprId) {
        self.frame.this = owner;
        let tags = root.descendants().filter(|node| node.is("jsx_self_closing_element"));
        let tags: rustc_hash::FxHashSet<_> = tags.map(|tag| tag.field("name").text()).collect();
        for name in names_in(root).filter(|name| !tags.contains(name)) {
            let member = self.out.member(owner, name);
            self.out.alias(name, member);
            self.out.bind_text(name, member);
        }
        self.out.bind_text("$event", ExprId::UNKNOWN);
    }

    pub(super) fn bind_stores(&mut self, root: Node) {
        for name in names_in(root).filter(|name| !RUNES.contains(name)) {
            if let Some(store) =
                name.strip_prefix('$').filter(|it| it.starts_with(char::is_alphabetic))
            {
                let store = self.identifier(store);
                self.out.alias(name, store);
                self.out.bind_text(name, store);
            }
        }
    }
}

fn names_in(root: Node<'_>) -> impl Iterator<Item = &str> {
    let is_name = |node: &Node| node.is("identifier") || node.is("shorthand_property_identifier");
    root.descendants().filter(is_name).map(Node::text)
}
