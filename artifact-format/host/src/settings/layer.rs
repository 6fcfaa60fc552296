//! Merges a table from all settings files and the environment.

use std::path::Path;

use toml::Value;

use super::file::fault;
use super::{Author, Key, SettingsError, TABLES, Table, TomlFile};
use crate::layout::SETTINGS_FILE;

/// What people write for the file's name, which a system that tells letter cases apart does not
/// find.
const MISSPELLINGS: &[&str] = &["Almanac.toml", "ALMANAC.TOML"];

/// One settings file, less the tables that have been taken from it.
pub(super) struct Layer {
    source: String,
    author: Author,
    tables: toml::Table,
    warnings: Vec<String>,
}

impl Layer {
    pub(super) fn of_user(path: &Path) -> Result<Self, SettingsError> {
        Self::read(path, Author::User)
    }

    pub(super) fn of_checkout(path: &Path) -> Result<Self, SettingsError> {
        if path.is_symlink() {
            return Err(fault(
                path.display(),
                "it is a symbolic link, which is not followed; replace it with a file",
            ));
        }
        Self::read(path, Author::Repository)
    }

    fn read(path: &Path, author: Author) -> Result<Self, SettingsError> {
        let file = TomlFile::read(path)?;
        let mut layer = Self::of(&file, author)?;
        if file.text.is_empty() && !path.exists() {
            let misnamed = MISSPELLINGS
                .iter()
                .map(|name| path.with_file_name(name))
                .filter(|other| other.exists());
            layer.warnings.extend(
                misnamed.map(|it| format!("{} is ignored: name it {SETTINGS_FILE}", it.display())),
            );
        }
        Ok(layer)
    }

    pub(super) fn parse(
        name: String,
        bytes: Vec<u8>,
        author: Author,
    ) -> Result<Self, SettingsError> {
        Self::of(&TomlFile::new(name, bytes)?, author)
    }

    fn of(file: &TomlFile, author: Author) -> Result<Self, SettingsError> {
        Ok(Self { source: file.name.clone(), author, tables: file.parse()?, warnings: Vec::new() })
    }

    /// Call this last: whatever no table has taken is unknown.
    pub(super) fn into_warnings(mut self) -> Vec<String> {
        for name in std::mem::take(&mut self.tables).keys() {
            let owner = TABLES
                .iter()
                .find(|(_, keys)| keys.iter().any(|key| key.name.eq_ignore_ascii_case(name)));
            let why = match owner {
                Some((table, _)) => format!("it belongs under [{table}]"),
                None => format!(
                    "the known tables are {}",
                    Vec::from_iter(TABLES.iter().map(|it| it.0)).join(", ")
                ),
            };
            self.ignore(name, &why);
        }
        self.warnings
    }

    fn ignore(&mut self, name: &str, why: &str) {
        self.warnings.push(format!("{}: `{}` is ignored: {why}", self.source, name.escape_debug()));
    }

    fn take<T: Table>(&mut self, merged: &mut toml::Table) -> Result<(), SettingsError> {
        let mut entries = toml::Table::new();
        for name in Vec::from_iter(
            self.tables.keys().filter(|name| name.eq_ignore_ascii_case(T::NAME)).cloned(),
        ) {
            let Some(Value::Table(table)) = self.tables.remove(&name) else {
                return Err(fault(
                    &self.source,
                    format!("`{0}` must be a table, written [{0}]", T::NAME),
                ));
            };
            entries.extend(table);
        }
        for (name, value) in entries {
            let full_name = format!("{}.{name}", T::NAME);
            match T::KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&name)) {
                None => {
                    let known: Vec<_> = T::KEYS.iter().map(|key| key.name).collect();
                    self.ignore(&full_name, &format!("the known keys are {}", known.join(", ")));
                }
                Some(key) if self.author < key.open_to => {
                    self.ignore(
                        &full_name,
                        "a repository may not set it; put it in your own settings",
                    );
                }
                Some(key) => {
                    let value = accept::<T>(key, value);
                    let value = value
                        .map_err(|why| fault(&self.source, format!("`{full_name}`: {why}")))?;
                    merged.insert(key.name.to_owned(), value);
                }
            }
        }
        Ok(())
    }
}

pub(super) fn take_table<T: Table>(
    files: &mut [Layer],
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<T, SettingsError> {
    let mut merged = toml::Table::new();
    for file in files {
        file.take::<T>(&mut merged)?;
    }
    for (key, name) in T::KEYS.iter().filter_map(|key| Some((key, key.variable?))) {
        // A variable from a file with CRLF ends in a CR.
        if let Some(text) = variable(name).as_deref().map(str::trim).filter(|text| !text.is_empty())
        {
            // A variable has no quotes to tell a string from a number or a list, so the key's type
            // decides.
            let value = accept::<T>(key, text.into())
                .or_else(|why| accept::<T>(key, text.parse().map_err(|_| why)?))
                .or_else(|why| {
                    switch(text).and_then(|on| accept::<T>(key, on.into()).ok()).ok_or(why)
                });
            merged.insert(key.name.to_owned(), value.map_err(|why| fault(name, why))?);
        }
    }
    merged.try_into().map_err(|error| fault(format!("[{}]", T::NAME), error.message()))
}

/// Tries a value alone, so that an error can name where it came from.
fn accept<T: Table>(key: &Key, value: Value) -> Result<Value, String> {
    let alone = toml::Table::from_iter([(key.name.to_owned(), value.clone())]);
    alone.try_into::<T>().map(|_| value).map_err(|error| error.message().to_owned())
}

/// The usual ways to turn something on or off with a variable.
fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}
