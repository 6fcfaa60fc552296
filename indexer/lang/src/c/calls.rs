//! Calls, and what is written like one.

use almanac_format::graph::EdgeKind;
use almanac_resolve::facts::{Expr, ExprId, List, Passes, Shape};

use super::Lower;
use super::declarators::last_name;
use crate::syntax::Node;

const CASTS: [&str; 5] =
    ["static_cast", "dynamic_cast", "reinterpret_cast", "const_cast", "any_cast"];
const POINTER_CASTS: [&str; 3] =
    ["static_pointer_cast", "dynamic_pointer_cast", "const_pointer_cast"];
/// These construct their first template argument, and give a pointer that owns it.
const MAKERS: [&str; 2] = ["make_unique", "make_shared"];

impl Lower<'_> {
    pub(super) fn call(&mut self, mut function: Node, list: Node) -> ExprId {
        // `(*handler)(..)` is `handler(..)`.
        while function.is("parenthesized_expression") || function.is("pointer_expression") {
            function = function.first();
        }
        if let Some(made) = self.conversion(function, list) {
            return made;
        }
        let (callee, name) = self.callee(function);
        let call = self.call_with(Expr::Call, callee, list);
        // A lambda is as transparent where it is called as where it is passed.
        let local = self.out.referent(Some(callee));
        if local.is_none_or(|decl| self.out.decl(decl).symbol.is_some()) {
            self.out.site(EdgeKind::Call, name.or(list).line(), name.text(), call);
        }
        call
    }

    pub(super) fn call_with(
        &mut self,
        form: fn(ExprId, List) -> Expr,
        callee: ExprId,
        list: Node,
    ) -> ExprId {
        let mut arguments = self.arguments(list);
        // Only overloads need the types of arguments, and only macros their names.
        for argument in arguments.iter_mut().filter(|_| !self.is_cpp) {
            if !matches!(self.out.get(*argument), Expr::Free(..)) {
                *argument = ExprId::UNKNOWN;
            }
        }
        let arguments = self.out.list(&arguments);
        let call = self.out.fresh(form(callee, arguments));
        if list.last().is("parameter_pack_expansion") {
            self.out.actual(call, Passes::Positions, "");
        }
        call
    }

    /// What a cast gives, or a library's function whose template argument says so.
    fn conversion(&mut self, function: Node, list: Node) -> Option<ExprId> {
        if function.is("primitive_type") {
            self.arguments(list);
            return Some(self.type_of(function));
        }
        let template =
            if function.is("qualified_identifier") { function.field("name") } else { function };
        let written = Some(template.field("arguments").first())
            .filter(|_| template.is("template_function"))?;
        let name = last_name(function).text();
        let is_library = function == template || function.field("scope").text() == "std";
        if CASTS.contains(&name) {
            self.arguments(list);
            return Some(self.type_of(written));
        }
        let is_named =
            !written.field("declarator").exists() && !written.field("type").is("primitive_type");
        let held = if is_library && MAKERS.contains(&name) && is_named {
            self.construction(written.field("type"), list)
        } else if is_library && POINTER_CASTS.contains(&name) {
            self.arguments(list);
            self.type_of(written)
        } else {
            return None;
        };
        Some(self.out.container(Shape::Guard, &[held]))
    }
}
