//! Edits one entry of a TOML file in place.

use anyhow::{Context as _, Result, anyhow};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

pub(super) fn read(text: &str) -> Result<Value> {
    parse(text)?;
    Ok(toml::from_str(text)?)
}

/// Sets texts and lists of texts in `[key.name]`.
pub(super) fn set(text: &str, key: &str, name: &str, fields: &[(&str, Value)]) -> Result<String> {
    let mut document = parse(text)?;
    let is_new = !document.contains_key(key);
    let entry = table(table(document.as_table_mut(), key)?, name)?;
    for (field, value) in fields {
        let item = match value {
            Value::Array(items) => {
                toml_edit::value(items.iter().filter_map(Value::as_str).collect::<Array>())
            }
            _ => toml_edit::value(value.as_str().unwrap_or_default()),
        };
        *entry.entry(field).or_insert(Item::None) = item;
    }
    if is_new {
        // The file's closing comments would otherwise end up under the new table, and read as part
        // of it.
        let mut addition = DocumentMut::new();
        addition.extend(document.remove_entry(key));
        return Ok(super::document::append(text, addition.to_string().trim_start()));
    }
    Ok(document.to_string())
}

/// Adds texts to a list in `[key.name]`.
pub(super) fn extend(
    text: &str,
    key: &str,
    name: &str,
    field: &str,
    items: &[&str],
) -> Result<String> {
    let mut document = parse(text)?;
    let entry = table(table(document.as_table_mut(), key)?, name)?;
    let list = entry.entry(field).or_insert(toml_edit::value(Array::new())).as_array_mut();
    list.with_context(|| format!("`{field}` is not a list"))?.extend(items.iter().copied());
    Ok(document.to_string())
}

/// The comments above the table stay, since they may be about what comes before it.
pub(super) fn remove(text: &str, key: &str, name: &str) -> Result<String> {
    let mut document = parse(text)?;
    let entry = document
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .and_then(|servers| servers.remove(name));
    let Some(entry) = entry else { return Ok(text.to_owned()) };
    let above =
        entry.as_table().and_then(|table| table.decor().prefix()?.as_str()).unwrap_or_default();
    let rest = document.to_string();
    if above.trim().is_empty() {
        return Ok(rest);
    }
    // What precedes the table is untouched, so the place of its comments is the same in both texts.
    let at = text
        .find(&format!("{above}[{key}"))
        .filter(|&at| rest.get(..at) == text.get(..at))
        .unwrap_or(rest.len());
    Ok(format!("{}{}\n{}", &rest[..at], above.trim_end(), &rest[at..]))
}

fn table<'t>(parent: &'t mut dyn TableLike, key: &str) -> Result<&'t mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .with_context(|| format!("`{key}` is not a table"))
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!(
            "it is not valid TOML ({} on line {})",
            error.message().trim(),
            before.matches('\n').count() + 1
        )
    })
}
