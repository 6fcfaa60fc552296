//! The lists of members, one file for each workspace.
//!
//! They lie in the user's config folder and nowhere else, so a cloned repository cannot aim Almanac
//! at other folders.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use almanac_format::whole_file;
use almanac_host::layout;
use almanac_host::platform::Stamp;
use almanac_host::settings::TomlFile;
use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::ALL;
use crate::BadCall;
use crate::phrase::clip;
use crate::session::Session;

const FOLDER: &str = "workspaces";
/// The workspace that is meant when none is named and the current repository is in none.
const DEFAULT_NAME: &str = "default";
const MAX_NAME_BYTES: usize = 64;

/// A misspelt key is an error, because a member or link that is ignored makes answers look
/// complete.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roster {
    pub repos: BTreeMap<String, Location>,
    pub links: Vec<DeclaredLink>,
}

/// A checkout, an artifact without one, or a checkout whose artifact lies elsewhere.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Location {
    pub root: Option<PathBuf>,
    pub index: Option<PathBuf>,
}

/// What `link_repos` was told.
#[derive(Clone, Deserialize)]
pub struct DeclaredLink {
    pub from: String,
    pub to: String,
    pub relationship: String,
}

pub struct RosterFile {
    name: String,
    path: PathBuf,
}

impl Location {
    /// The name of the folder or file, with whatever an alias cannot hold replaced.
    pub fn natural_alias(&self) -> String {
        let name = self
            .root
            .as_deref()
            .and_then(Path::file_name)
            .or_else(|| self.index.as_deref()?.file_stem());
        let name = name
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|letter| !is_name_letter(letter), "-");
        let name = name.trim_start_matches(['-', '.']);
        if check_name(name).is_ok() { name.to_owned() } else { "repo".to_owned() }
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "-_.".contains(letter)
}

/// A name must be safe as a file's, and must end at the colon of `alias:symbol`.
pub fn check_name(name: &str) -> Result<(), BadCall> {
    let is_plain = name.chars().all(is_name_letter) && !name.starts_with(['-', '.']);
    if is_plain && name != ALL && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let rule = format!(
        "use up to {MAX_NAME_BYTES} letters, digits, `-`, `_` and `.`, a letter first, and not \
         `{ALL}`"
    );
    Err(BadCall(format!("`{}` cannot be a name; {rule}", clip(name, 60))))
}

impl RosterFile {
    /// The one that `--workspace` names, else the first that lists the root, else outside any
    /// repository the default.
    pub fn of(session: &Session) -> Result<Option<Self>> {
        let options = session.options();
        if let Some(name) = &options.workspace {
            return Self::named(name).map(Some);
        }
        if options.alone || options.index.is_some() {
            return Ok(None);
        }
        let mut default = None;
        for file in Self::all() {
            if file
                .read()?
                .repos
                .values()
                .any(|location| location.root.as_deref() == Some(session.root()))
            {
                return Ok(Some(file));
            }
            default = default.or((file.name == DEFAULT_NAME).then_some(file));
        }
        Ok(default.filter(|_| options.root.is_none() && !layout::is_root(session.root())))
    }

    /// The one that a change is meant for. It may not exist yet.
    pub fn to_change(session: &Session) -> Result<Self> {
        Self::of(session)?.map_or_else(|| Self::named(DEFAULT_NAME), Ok)
    }

    fn named(name: &str) -> Result<Self> {
        check_name(name)?;
        let folder =
            layout::user_config().context("there is no config folder; set ALMANAC_CONFIG_DIR")?;
        Ok(Self { name: name.to_owned(), path: folder.join(FOLDER).join(format!("{name}.toml")) })
    }

    /// Sorted by name.
    pub fn all() -> Vec<Self> {
        let entries =
            layout::user_config().and_then(|folder| fs::read_dir(folder.join(FOLDER)).ok());
        let file = |entry: fs::DirEntry| {
            Self::named(entry.file_name().to_str()?.strip_suffix(".toml")?).ok()
        };
        let mut files: Vec<_> = entries.into_iter().flatten().flatten().filter_map(file).collect();
        files.sort_by(|left, right| left.name.cmp(&right.name));
        files
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn stamp(&self) -> Option<Stamp> {
        fs::metadata(&self.path).ok().map(|metadata| Stamp::of(&metadata))
    }

    /// Empty if the file does not exist.
    pub fn read(&self) -> Result<Roster> {
        self.parse(&TomlFile::read(&self.path)?)
    }

    fn parse(&self, file: &TomlFile) -> Result<Roster> {
        let parse = || {
            let roster: Roster = file.parse()?;
            for (alias, Location { root, index }) in &roster.repos {
                check_name(alias).map_err(|BadCall(why)| anyhow::Error::msg(why))?;
                let mut paths = root.iter().chain(index).peekable();
                let is_located = paths.peek().is_some() && paths.all(|path| path.is_absolute());
                ensure!(is_located, "`{alias}` needs an absolute `root` or `index`");
            }
            Ok(roster)
        };
        parse().with_context(|| format!("{} is malformed; mend or delete it", self.path.display()))
    }

    /// Adds all of the members or none. One that is there already keeps its alias. Returns the
    /// aliases of the new ones.
    pub fn add(&self, members: &[(String, Location)]) -> Result<Vec<String>> {
        self.edit(|mut roster, document| {
            let mut added = Vec::new();
            for (alias, location) in members {
                if roster.repos.values().any(|known| known == location) {
                    continue;
                }
                let is_free = roster.repos.insert(alias.clone(), location.clone()).is_none();
                ensure!(
                    is_free,
                    BadCall(format!(
                        "`{alias}` is another member's alias; choose one with --alias"
                    ))
                );
                let mut entry = Table::new();
                for (key, path) in [("root", &location.root), ("index", &location.index)] {
                    let Some(path) = path else { continue };
                    entry[key] = value(
                        path.to_str()
                            .with_context(|| format!("{} is not UTF-8", path.display()))?,
                    );
                }
                let mut heading = Table::new();
                heading.set_implicit(true);
                document.entry("repos").or_insert(Item::Table(heading))[alias] = Item::Table(entry);
                added.push(alias.clone());
            }
            Ok(added)
        })
    }

    /// Removes members with their links, and with the last one the file.
    pub fn remove(&self, aliases: &[&str]) -> Result<()> {
        self.edit(|roster, document| {
            for &alias in aliases {
                let problem =
                    format!("the workspace `{}` has no member `{}`", self.name, clip(alias, 60));
                ensure!(
                    roster.repos.contains_key(alias),
                    BadCall(format!("{problem}; see `almanac workspace list`"))
                );
                document["repos"].as_table_like_mut().map(|repos| repos.remove(alias));
            }
            drop_links(document, |from, to| aliases.contains(&from) || aliases.contains(&to));
            Ok(())
        })
    }

    pub(crate) fn set_link(&self, from: &str, to: &str, relationship: Option<&str>) -> Result<()> {
        self.edit(|_, document| {
            drop_links(document, |other_from, other_to| (other_from, other_to) == (from, to));
            if let Some(relationship) = relationship {
                let links =
                    document.entry("links").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
                let links = links
                    .as_array_of_tables_mut()
                    .context("write each of the roster's links as [[links]]")?;
                links.push(Table::from_iter([
                    ("from", from),
                    ("to", to),
                    ("relationship", relationship),
                ]));
            }
            Ok(())
        })
    }

    /// Changes the file under a lock, and keeps its comments.
    fn edit<T>(&self, change: impl FnOnce(Roster, &mut DocumentMut) -> Result<T>) -> Result<T> {
        let cannot_write = || format!("cannot write {}", self.path.display());
        let lock = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = File::create(self.path.with_file_name(".lock"))?;
            almanac_host::lock::exclusive(&file, almanac_host::lock::PATIENCE).map(|()| file)
        };
        let _lock = lock().with_context(cannot_write)?;
        let before = TomlFile::read(&self.path)?;
        let roster = self.parse(&before)?;
        let mut document = before.text.parse::<DocumentMut>()?;
        let result = change(roster, &mut document)?;
        let after = TomlFile::new(self.path.display().to_string(), document.to_string().into())?;
        let written = match self.parse(&after)?.repos.is_empty() {
            true => fs::remove_file(&self.path),
            false => whole_file::replace_file(&self.path, after.text.as_bytes()),
        };
        written.with_context(cannot_write)?;
        Ok(result)
    }
}

fn drop_links(document: &mut DocumentMut, is_unwanted: impl Fn(&str, &str) -> bool) {
    if let Some(links) = document.get_mut("links").and_then(Item::as_array_of_tables_mut) {
        links.retain(|link| {
            let end = |key| link.get(key).and_then(Item::as_str).unwrap_or_default();
            !is_unwanted(end("from"), end("to"))
        });
    }
}
