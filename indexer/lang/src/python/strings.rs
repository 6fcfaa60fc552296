//! The strings whose text may matter: paths, URLs and the names of code.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, Key, MAX_LISTED_STRINGS, Shape};

use super::{Lower, last_name, string_content};
use crate::syntax::Node;

fn plain<'t>(node: Node<'t>) -> Option<&'t str> {
    string_content(node).filter(|_| !node.has("interpolation"))
}

/// Whether a string has the form `package.module.name` or `package.module:name`.
fn is_dotted(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first == '_' || first.is_alphabetic())
            && name.chars().all(|letter| letter == '_' || letter.is_alphanumeric())
    };
    text.contains(['.', ':']) && text.split(['.', ':']).all(is_name)
}

impl Lower<'_> {
    /// As [`Self::expression`], where the text of a string may matter.
    pub(super) fn spelled(&mut self, node: Node) -> ExprId {
        let value = self.expression(node);
        self.with_text(node, value)
    }

    /// `value`, with its text if `node` is a string or a short list of them.
    pub(super) fn with_text(&mut self, node: Node, value: ExprId) -> ExprId {
        let is_list = matches!(node.kind(), "list" | "tuple" | "set") && node.first().exists();
        match plain(node) {
            Some(text) if !self.in_annotation => self.out.string(value, text),
            None if is_list && !node.nth(MAX_LISTED_STRINGS).exists() => {
                let Some(texts) = node.children().map(plain).collect::<Option<Vec<_>>>() else {
                    return value;
                };
                let items: Vec<_> =
                    texts.iter().map(|it| self.out.string(ExprId::PRIMITIVE, it)).collect();
                let items = self.out.container(Shape::Tuple, &items);
                self.out.built(value, &[items])
            }
            _ => value,
        }
    }

    pub(super) fn string(&mut self, node: Node) -> ExprId {
        match plain(node) {
            Some(text) if is_dotted(text) => {
                let path = self.out.string(ExprId::PRIMITIVE, text);
                if !path.is_trivial() {
                    let name = text.rsplit(['.', ':']).next().unwrap_or(text);
                    self.out.mention(node.line(), name, path, Usage::Value);
                }
                path
            }
            Some(_) => ExprId::PRIMITIVE,
            None => {
                let piece = |piece: Node| match piece.kind() {
                    "string_content" => Some(self.out.string(ExprId::PRIMITIVE, piece.text())),
                    "string" => Some(self.spelled(piece)),
                    "interpolation" => {
                        piece.children().skip(1).for_each(|format| self.each(format));
                        Some(self.spelled(piece.first()))
                    }
                    _ => None,
                };
                let pieces: Vec<_> = node.children().filter_map(piece).collect();
                self.out.built(ExprId::PRIMITIVE, &pieces)
            }
        }
    }

    /// A key may be a field, as those of a `TypedDict` are.
    pub(super) fn entry_by_key(&mut self, of: ExprId, key: Node) {
        if let Some(text) = plain(key).filter(|_| !of.is_trivial()) {
            let name = self.out.name(text);
            let entry = self.out.expr(Expr::Entry(of, name));
            self.out.mention(key.line(), text, entry, Usage::Read);
        }
    }

    /// `"/items/%s" % id`.
    pub(super) fn formatted(&mut self, template: Node) -> ExprId {
        let text = plain(template).filter(|text| text.contains('/'));
        let text = text.map(|text| text.replace("%s", "{}").replace("%d", "{}"));
        text.map_or(ExprId::PRIMITIVE, |text| self.out.string(ExprId::PRIMITIVE, &text))
    }

    /// `os.environ.setdefault(name, value)` and `os.environ[name] = value`.
    pub(super) fn environment(&mut self, mapping: Node, name: Node, value: Node) {
        if last_name(mapping) == "environ"
            && let Some((name, value)) = plain(name).zip(plain(value))
        {
            self.out.setting(Key::Environment, name, value);
        }
    }
}
