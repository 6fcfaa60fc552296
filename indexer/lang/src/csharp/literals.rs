//! Constants and strings.

use almanac_resolve::facts::{Expr, ExprId};

use super::Lower;
use crate::syntax::Node;

/// Whether a string may be a URL or the start of one.
fn is_address(text: &str) -> bool {
    ["/", "http", "api/"].iter().any(|start| text.starts_with(start))
}

fn type_of_number(node: Node) -> &'static str {
    let text = node.text().to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    match (&text[digits.len()..], text.chars().next_back()) {
        (_, Some('f')) if node.is("real_literal") => "Single",
        (_, Some('m')) => "Decimal",
        _ if node.is("real_literal") => "Double",
        ("l", _) => "Int64",
        ("u", _) => "UInt32",
        ("", _) if digits.replace('_', "").parse().is_ok_and(|it: u64| it > i32::MAX as u64) => {
            "Int64"
        }
        ("", _) => super::conversions::NUMERAL,
        _ => "UInt64",
    }
}

impl Lower<'_> {
    /// `None` if the node is something else.
    pub(super) fn constant(&mut self, node: Node) -> Option<ExprId> {
        Some(match node.kind() {
            "null_literal" => ExprId::NOTHING,
            "boolean_literal" => self.out.literal("Boolean"),
            "character_literal" => self.out.literal("Char"),
            "integer_literal" | "real_literal" => self.out.literal(type_of_number(node)),
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                match node.text() {
                    text if text.ends_with('8') => self.out.literal("ReadOnlySpan"),
                    text => self.string(text.trim_start_matches('@').trim_matches('"')),
                }
            }
            "interpolated_string_expression" => self.interpolation(node),
            "predefined_type" | "array_type" | "nullable_type" => self.type_of(node),
            "default_expression" => self.type_of(node.field("type")),
            "sizeof_expression" | "typeof_expression" => {
                let named = self.type_of(node.field("type"));
                let value =
                    self.out.literal(if node.is("typeof_expression") { "Type" } else { "Int32" });
                self.out.built(value, &[named])
            }
            _ => return None,
        })
    }

    pub(super) fn string(&mut self, text: &str) -> ExprId {
        let value = self.out.literal("String");
        if self.keeps_strings || is_address(text) { self.out.string(value, text) } else { value }
    }

    /// Whether a value is plainly a string.
    pub(super) fn is_text(&mut self, value: ExprId) -> bool {
        let string = self.out.literal("String");
        match self.out.get(value) {
            Expr::Text(inner, _) | Expr::Built(inner, _) => inner == string,
            _ => value == string,
        }
    }

    fn interpolation(&mut self, node: Node) -> ExprId {
        let value = self.out.literal("String");
        let is_kept = self.keeps_strings || is_address(node.child("string_content").text());
        let mut parts = Vec::new();
        for part in node.children() {
            if part.is("interpolation") {
                parts.push(self.expression(part.nth(1)));
                self.expression(part.child("interpolation_alignment_clause"));
            } else if part.is("string_content") && is_kept {
                parts.push(
                    self.out.string(value, &part.text().replace("{{", "{").replace("}}", "}")),
                );
            }
        }
        if is_kept { self.out.built(value, &parts) } else { value }
    }
}
