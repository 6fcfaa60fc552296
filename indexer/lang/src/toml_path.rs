//! Reads nested TOML tables.

/// The value at a dotted path of keys.
pub fn toml_at<'t>(table: &'t toml::Table, keys: &str) -> Option<&'t toml::Value> {
    let mut keys = keys.split('.');
    let first = table.get(keys.next()?)?;
    keys.try_fold(first, |value, key| value.get(key))
}
