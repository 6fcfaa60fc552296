//! JSON and TOML, read into one kind of value.

use serde_json::Value;

/// With comments and trailing commas.
pub fn json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok()
}

pub(crate) fn toml(text: &str) -> Option<Value> {
    toml::from_str(text).ok()
}

/// A string, or the strings of a list.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    items(value).chain([value]).filter_map(Value::as_str)
}

pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(crate) fn entries(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(crate) fn pairs(table: &Value) -> impl Iterator<Item = (String, String)> {
    entries(table).map(|(key, value)| (key.to_owned(), text(value)))
}

/// The value at a dotted path of keys; null if there is none.
pub(crate) fn at<'v>(table: &'v Value, keys: &str) -> &'v Value {
    keys.split('.').fold(table, |value, key| &value[key])
}
