//! Reads one settings file, and merges a table from all files and the environment.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use toml::Value;

use super::{Author, Key, SettingsError, TABLES, Table};
use crate::decode::decode;

/// Far more than any settings need; every query reads these files.
const MAX_FILE_BYTES: u64 = 1 << 20;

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
            return Err(fault(path.display(), "it is a symbolic link, which is not followed; replace it with a file"));
        }
        Self::read(path, Author::Repository)
    }

    fn read(path: &Path, author: Author) -> Result<Self, SettingsError> {
        let bytes = match read_regular_file(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
            bytes => bytes.map_err(|error| fault(path.display(), error))?,
        };
        Self::parse(path.display().to_string(), bytes, author)
    }

    pub(super) fn parse(source: String, bytes: Vec<u8>, author: Author) -> Result<Self, SettingsError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(fault(source, "it is over 1 MiB; shorten it"));
        }
        let text = decode(bytes).ok_or_else(|| fault(&source, "it is not text; save it as UTF-8"))?;
        // The line is named and not quoted, because it may hold a token.
        let tables = text.parse().map_err(|error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            fault(format!("{source}:{line}"), format!("not valid TOML: {}", error.message()))
        })?;
        Ok(Self { source, author, tables, warnings: Vec::new() })
    }

    /// Call this last: whatever no table has taken is unknown.
    pub(super) fn into_warnings(mut self) -> Vec<String> {
        for name in std::mem::take(&mut self.tables).keys() {
            let owner = TABLES.iter().find(|(_, keys)| keys.iter().any(|key| key.name.eq_ignore_ascii_case(name)));
            let why = match owner {
                Some((table, _)) => format!("it belongs under [{table}]"),
                None => format!("the known tables are {}", Vec::from_iter(TABLES.iter().map(|it| it.0)).join(", ")),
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
        for name in Vec::from_iter(self.tables.keys().filter(|name| name.eq_ignore_ascii_case(T::NAME)).cloned()) {
            let Some(Value::Table(table)) = self.tables.remove(&name) else {
                return Err(fault(&self.source, format!("`{0}` must be a table, written [{0}]", T::NAME)));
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
                    self.ignore(&full_name, "a repository may not set it; put it in your own settings");
                }
                Some(key) => {
                    let value = accept::<T>(key, value);
                    let value = value.map_err(|why| fault(&self.source, format!("`{full_name}`: {why}")))?;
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
        if let Some(text) = variable(name).filter(|text| !text.is_empty()) {
            // A variable has no quotes to tell a string from a number or a list, so the key's type decides.
            let value = accept::<T>(key, Value::String(text.clone()))
                .or_else(|why| accept::<T>(key, text.parse().map_err(|_| why)?));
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

fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a FIFO would block.
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file; remove it"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn fault(source: impl Display, cause: impl Display) -> SettingsError {
    SettingsError(format!("{source}: {cause}"))
}
