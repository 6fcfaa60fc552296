//! Notes the uses of names, the changes to routers, and HTTP requests.

use almanac_format::graph::{EdgeKind, Usage};

use super::Builder;
use crate::facts::{
    DeclId, DeclKind, Expr, ExprId, FileFacts, Name, Request, Routing, RoutingKind, Site,
    SymbolIndex,
};

impl Builder {
    pub fn site(&mut self, kind: EdgeKind, line: u32, name: &str, expr: ExprId) {
        let site = Site {
            from: self.current,
            kind,
            usage: Usage::Unstated,
            line,
            name: self.name(name),
            expr,
        };
        self.facts.sites.push(site);
    }

    /// An import belongs to the file, wherever it stands.
    pub fn import_site(
        &mut self,
        exported: bool,
        usage: Usage,
        line: u32,
        written: &str,
        expr: ExprId,
    ) {
        let kind = if exported { EdgeKind::ReExport } else { EdgeKind::Import };
        let site =
            Site { from: SymbolIndex::FILE, kind, usage, line, name: self.name(written), expr };
        self.facts.sites.push(site);
    }

    /// Notes a name that an import statement brings in, and returns `expr`.
    pub fn mention_import(&mut self, line: u32, name: &str, expr: ExprId) -> ExprId {
        let imported = self.fresh(Expr::Imported(expr));
        self.site(EdgeKind::Reference, line, name, imported);
        expr
    }

    /// Notes the first mention of `expr` in the open definition, and returns `expr`.
    pub fn mention(&mut self, line: u32, name: &str, expr: ExprId) -> ExprId {
        if !self.muted
            && may_name_a_symbol(&self.facts, expr)
            && self.referenced.insert((self.current, expr))
        {
            self.site(EdgeKind::Reference, line, name, expr);
        }
        expr
    }

    /// Adds a [`Routing`] with no method, middleware or assumed framework, and returns it for those
    /// to be set.
    pub fn routing(
        &mut self,
        kind: RoutingKind,
        line: u32,
        router: ExprId,
        path: &str,
        target: ExprId,
    ) -> &mut Routing {
        let from = self.current;
        let path = self.name(path);
        let none = Name::EMPTY;
        let routing = Routing {
            kind,
            from,
            line,
            router,
            method: none,
            path,
            target,
            middleware: none,
            assumed: none,
        };
        self.facts.routing.push_mut(routing)
    }

    /// Lets a router that `function` fills and returns be found from the function's callers.
    pub fn returned(&mut self, function: DeclId, value: ExprId) {
        if self.facts.routing.last().is_some_and(|last| last.from == self.current)
            && !value.is_trivial()
        {
            let function = self.expr(Expr::Decl(function));
            self.routing(RoutingKind::Mount, Routing::RETURNED, function, "", value);
        }
    }

    pub fn request(&mut self, line: u32, client: ExprId, method: &str, url: &str) {
        let method = self.name(&method.to_ascii_uppercase());
        let url = self.name(url);
        self.facts.requests.push(Request { from: self.current, line, client, method, url });
    }
}

pub(super) fn may_name_a_symbol(facts: &FileFacts, expr: ExprId) -> bool {
    let is_name = |expr| match expr {
        Expr::Decl(decl) => facts.decl(decl).kind != DeclKind::TypeParameter,
        Expr::Member(of, _) | Expr::Path(of, _) => of != ExprId::UNKNOWN && of != ExprId::PRIMITIVE,
        other => {
            matches!(
                other,
                Expr::Free(..)
                    | Expr::Either(..)
                    | Expr::Import(_)
                    | Expr::Imported(_)
                    | Expr::Same(_)
            )
        }
    };
    match facts.expr(expr) {
        Expr::Same(bound) => is_name(facts.expr(bound)),
        other => is_name(other),
    }
}
