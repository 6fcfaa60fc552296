//! The server's entry in a client's file.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::clients::{Client, Environment, Style};
use super::launch::{Launch, NAME};
use super::{json, toml};

/// With one of these, an entry names a server that runs elsewhere.
const REMOTE_FIELDS: &[&str] = &["url", "httpUrl", "serverUrl"];

/// The variables that give the memory key.
pub(crate) const KEY_VARIABLES: &[&str] = &["ALMANAC_MEMORY_KEY", "ALMANAC_MEMORY_KEY_FILE"];
/// Those that lead to the settings, which may have the key, and those that say what is kept where.
const OTHER_VARIABLES: &[&str] = &[
    "ALMANAC_CONFIG_DIR",
    "XDG_CONFIG_HOME",
    "ALMANAC_MEMORY",
    "ALMANAC_BOOKKEEPING",
    "ALMANAC_READ_TEAM_LOG",
];

pub(crate) struct Entry(Value);

impl Entry {
    pub(crate) fn read(client: &Client, file: &str, text: &str) -> Result<Option<Self>> {
        let document = if is_toml(file) { toml::read(text)? } else { json::read(text)? };
        Ok(document[client.key].get(NAME).cloned().map(Self))
    }

    pub(crate) fn is_remote(&self) -> bool {
        REMOTE_FIELDS.iter().any(|field| self.0.get(field).is_some())
    }

    pub(crate) fn is_disabled(&self) -> bool {
        self.0["enabled"] == false || self.0["disabled"] == true
    }

    /// The variables that memory depends on, and that this client would keep from the server.
    pub(crate) fn withheld(&self, client: &Client) -> Vec<&'static str> {
        let needed = match client.environment {
            Environment::Listed => [KEY_VARIABLES, OTHER_VARIABLES].concat(),
            Environment::Expanded(_) => KEY_VARIABLES.to_vec(),
            Environment::Inherited | Environment::Absent => Vec::new(),
        };
        let listed = self.0["env_vars"].as_array().map_or(&[][..], Vec::as_slice);
        let is_passed = |name: &str| {
            self.0["env"].get(name).is_some()
                || listed.iter().any(|it| it == name || it["name"] == name)
        };
        needed.into_iter().filter(|name| !is_passed(name)).collect()
    }

    /// The program and its arguments.
    pub(crate) fn line(&self) -> Vec<String> {
        let words = [&self.0["command"], &self.0["args"]]
            .map(|it| it.as_array().map_or(std::slice::from_ref(it), |it| it));
        words.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
    }
}

pub(super) fn add(
    client: &Client,
    file: &str,
    text: &str,
    launch: &Launch,
    root: &Path,
) -> Result<String> {
    let entry = Entry::read(client, file, text)?.unwrap_or(Entry(Value::Null));
    if entry.is_remote() {
        return Ok(text.to_owned());
    }
    let fresh = launch.server((client.style == Style::Editor).then_some("${workspaceFolder}"));
    let mut fields = client.style.command_fields(&launch.revise(entry.line(), fresh, root));
    fields.retain(|(field, value)| entry.0[field] != *value);
    fields.extend(
        client.style.default_fields().into_iter().filter(|(field, _)| entry.0.get(field).is_none()),
    );
    pass_on(client, &write(client, file, text, &fields)?, &entry.withheld(client))
}

/// Names variables in the entry, and never their values, since the file may be committed.
fn pass_on(client: &Client, text: &str, names: &[&str]) -> Result<String> {
    match client.environment {
        _ if names.is_empty() => Ok(text.to_owned()),
        Environment::Expanded(opening) => json::edit(text, |top| {
            let entry = json::object(&json::object(top, client.key)?, NAME)?;
            let variables = json::object(&entry, "env")?;
            for name in names {
                json::set(&variables, name, &format!("{opening}{name}}}").into());
            }
            Ok(())
        }),
        _ => toml::extend(text, client.key, NAME, "env_vars", names),
    }
}

/// A whole file with only this server in it, for the user to merge.
pub(super) fn snippet(client: &Client, launch: &Launch, root: &Path) -> Result<String> {
    write(client, "", "", &client.style.command_fields(&launch.server_from_anywhere(root)?))
}

pub(super) fn remove(client: &Client, file: &str, text: &str) -> Result<String> {
    if is_toml(file) {
        return toml::remove(text, client.key, NAME);
    }
    json::strip(text, |top| {
        top.object_value(client.key)?.get(NAME)?.remove();
        json::prune(top, client.key);
        Some(())
    })
}

fn write(client: &Client, file: &str, text: &str, fields: &[(&str, Value)]) -> Result<String> {
    match fields {
        [] => Ok(text.to_owned()),
        _ if is_toml(file) => toml::set(text, client.key, NAME, fields),
        _ => json::edit(text, |top| {
            let entry = json::object(&json::object(top, client.key)?, NAME)?;
            fields.iter().for_each(|(field, value)| json::set(&entry, field, value));
            Ok(())
        }),
    }
}

fn is_toml(file: &str) -> bool {
    file.ends_with(".toml")
}
