//! Notes calls, imports, the changes to routers, and HTTP requests.

use almanac_format::graph::{EdgeKind, Usage};

use super::Builder;
use crate::facts::{DeclId, Expr, ExprId, Name, Request, Routing, RoutingKind, Site, SymbolIndex};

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
