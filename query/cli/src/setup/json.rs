//! Edits a JSON file in place: comments, trailing commas, indentation and the order of keys stay.

use anyhow::{Context as _, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value;

/// JSON with comments, and no more: what no client reads is a mistake that its author should hear
/// of.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn read(text: &str) -> Result<Value> {
    jsonc_parser::parse_to_serde_value(text, &DIALECT).map_err(invalid)
}

pub(super) fn edit(text: &str, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<String> {
    let root = parse(text)?;
    change(&root.object_value_or_create().context("it does not hold a JSON object")?)?;
    Ok(root.to_string())
}

/// As [`edit`], for a change that says whether it removed anything. If nothing else is left, the
/// text is empty.
pub(super) fn strip(text: &str, remove: impl FnOnce(&CstObject) -> Option<()>) -> Result<String> {
    let root = parse(text)?;
    if root.object_value().and_then(|top| remove(&top)).is_none() {
        return Ok(text.to_owned());
    }
    let stripped = root.to_string();
    Ok(if is_vacant(&stripped) { String::new() } else { stripped })
}

/// The object under a key, which is added if it is missing.
pub(super) fn object(parent: &CstObject, key: &str) -> Result<CstObject> {
    parent.object_value_or_create(key).with_context(|| format!("`{key}` is not an object"))
}

pub(super) fn set(object: &CstObject, key: &str, value: &Value) {
    match object.get(key) {
        Some(old)
            if old.value().and_then(|old| read(&old.to_string()).ok()).as_ref() == Some(value) => {}
        Some(old) => old.set_value(input(value)),
        None => drop(object.append(key, input(value))),
    }
}

/// Removes a key whose object or array holds nothing, not even a comment.
pub(super) fn prune(parent: &CstObject, key: &str) {
    let is_empty = |value: CstNode| is_vacant(&value.to_string());
    if let Some(property) =
        parent.get(key).filter(|property| property.value().is_some_and(is_empty))
    {
        property.remove();
    }
}

pub(super) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}

fn parse(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &DIALECT).map_err(invalid)
}

fn invalid(error: ParseError) -> anyhow::Error {
    anyhow!("it is not valid JSON ({error})")
}

fn is_vacant(text: &str) -> bool {
    text.chars().all(|letter| letter.is_whitespace() || "{}[]".contains(letter))
}
