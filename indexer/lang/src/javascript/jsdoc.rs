//! Types in JSDoc comments.

use almanac_resolve::facts::ExprId;

use super::{Lower, TYPESCRIPT};
use crate::syntax::Node;

/// A longer type describes data, and is not worth a parse.
const MAX_TYPE_BYTES: usize = 200;

/// The text of a `/** */` comment.
pub(super) struct JsDoc<'t>(&'t str);

impl<'t> JsDoc<'t> {
    /// The type and the name of each `@tag {type} name`.
    fn tags(&self, tag: &'static str) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.0.split(tag).skip(1).filter_map(|rest| {
            let rest = rest.trim_start_matches(' ').strip_prefix('{')?;
            let mut depth = 1;
            let end = rest.find(|mark| {
                depth += i32::from(mark == '{') - i32::from(mark == '}');
                depth == 0
            })?;
            let name = rest[end + 1..]
                .trim_start_matches([' ', '['])
                .split([' ', ']', '=', '\n', '\r'])
                .next()?;
            Some((&rest[..end], name))
        })
    }

    /// The type that a tag gives to `name`, or to anything if `name` is empty.
    pub fn get(&self, tag: &'static str, name: &str) -> Option<&'t str> {
        self.tags(tag)
            .find(|(_, named)| name.is_empty() || *named == name)
            .map(|(written, _)| written)
    }
}

impl Lower<'_> {
    /// TypeScript ignores types in comments.
    pub(super) fn jsdoc<'t>(&self, statement: Node<'t>) -> JsDoc<'t> {
        let before = statement
            .preceding()
            .next()
            .filter(|before| before.is_comment() && !self.is_typescript);
        JsDoc(before.map(Node::text).filter(|text| text.starts_with("/**")).unwrap_or_default())
    }

    /// The type that is `written`, or else the one that `@type` gives above `statement`.
    pub(super) fn declared_type(
        &mut self,
        written: Node,
        statement: Node,
        near: Node,
    ) -> Option<ExprId> {
        if written.exists() {
            return Some(self.type_of(written));
        }
        self.jsdoc(statement)
            .get("@type", "")
            .map(|documented| self.documented_type(documented, near))
    }

    pub(super) fn documented_type(&mut self, written: &str, near: Node) -> ExprId {
        match written.to_ascii_lowercase().as_str() {
            "string" | "number" | "boolean" => return ExprId::PRIMITIVE,
            "*" | "object" | "function" | "any" | "mixed" => return ExprId::UNKNOWN,
            _ if written.len() > MAX_TYPE_BYTES => return ExprId::UNKNOWN,
            _ => {}
        }
        let code = format!(
            "type T={}",
            written.trim_matches(['?', '!', '=', ' ']).replace(".<", "<").replace('\n', " ")
        );
        match TYPESCRIPT.parse(&code, near.line()) {
            Some(tree) if !tree.has_errors => self.type_of(tree.root().first().field("value")),
            _ => ExprId::UNKNOWN,
        }
    }

    /// Binds the names that `@import` and `@typedef` give to types.
    pub(super) fn typedefs(&mut self, root: Node) {
        if self.is_typescript {
            return;
        }
        for comment in root.parts().filter(|part| part.is_comment()) {
            let mut line = comment.line();
            for (position, part) in comment.text().split("@import").enumerate() {
                if position > 0 {
                    self.documented_import(part, line);
                }
                line += part.matches('\n').count() as u32;
            }
            for (written, name) in JsDoc(comment.text()).tags("@typedef") {
                let value = self.documented_type(written, comment);
                self.bind(name, value);
            }
        }
    }

    /// `rest` is what follows `@import` in a comment.
    fn documented_import(&mut self, rest: &str, line: u32) {
        let Some((end, _)) = rest.match_indices(['"', '\'']).nth(1) else { return };
        let lines = rest[..=end].split('\n').enumerate().map(|(position, line)| match position {
            0 => line,
            _ => line.trim_start().strip_prefix('*').unwrap_or(line),
        });
        let code = format!("import type {}", lines.collect::<Vec<_>>().join("\n"));
        if let Some(tree) = TYPESCRIPT.parse(&code, line).filter(|tree| !tree.has_errors) {
            self.import(tree.root().first());
        }
    }
}
