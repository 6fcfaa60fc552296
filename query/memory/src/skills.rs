//! A skill is a procedural memory with the key `skill:NAME`, and a module in a file beside the log.
//!
//! The module is no record: every command would have to parse it, and it could arrive with a team
//! log or an import.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use almanac_engine::session::Context;
use almanac_format::whole_file;
use anyhow::{Context as _, Result, anyhow, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use crate::catalog::Key;
use crate::log::{line, sealing};
use crate::reading::note::rounded;
use crate::record::{Kind, Memory, MemoryId, Tier, admission};
use crate::store::{Held, Library, Need, Store};

const KEY_PREFIX: &str = "skill:";
/// The fields of the memory's metadata, which `recall` shows.
const NAME: &str = "skill";
const SUCCESSES: &str = "successes";
const FAILURES: &str = "failures";
const MAX_NAMED: usize = 20;

#[derive(Serialize)]
pub struct Skill {
    pub id: MemoryId,
    pub name: String,
    pub successes: u64,
    pub failures: u64,
    /// The chance that the next run succeeds. It is the memory's importance, and so ranks it in
    /// `recall`.
    pub score: f64,
}

impl Skill {
    fn of(memory: &Memory) -> Option<Self> {
        let name = memory
            .key
            .as_deref()?
            .strip_prefix(KEY_PREFIX)
            .filter(|_| memory.kind != Kind::Preference)?;
        let count =
            |field| memory.metadata.get(field).and_then(serde_json::Value::as_u64).unwrap_or(0);
        Some(Self::new(memory.id, name, count(SUCCESSES), count(FAILURES)))
    }

    /// Laplace's rule of succession: an untried skill has one half, and one run does not settle it.
    fn new(id: MemoryId, name: &str, successes: u64, failures: u64) -> Self {
        let score = rounded((successes as f32 + 1.0) / (successes as f32 + failures as f32 + 2.0));
        Self { id, name: name.to_owned(), successes, failures, score }
    }

    fn write_into(&self, memory: &mut Memory) {
        memory.key = Some(format!("{KEY_PREFIX}{}", self.name));
        memory.importance = self.score as f32;
        memory.metadata.insert(NAME.into(), self.name.as_str().into());
        memory.metadata.insert(SUCCESSES.into(), self.successes.into());
        memory.metadata.insert(FAILURES.into(), self.failures.into());
    }
}

/// The one line of a module's file, which so has the log's checksum and encryption.
#[derive(Serialize, Deserialize)]
struct ModuleFile {
    module: String,
}

/// Attaches a module to the named memory, else to the one that has this name already, else to a new
/// one.
pub fn attach(
    context: &Context,
    name: &str,
    module: &[u8],
    memory_id: Option<&str>,
    description: Option<&str>,
) -> Result<Skill> {
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let mut memory = match host(library, name, memory_id)? {
            Some(held) => (*held.memory).clone(),
            None => Memory::new(Kind::Note, format!("The skill {name}"), library.now),
        };
        memory.content = description.map_or(memory.content, |text| text.trim().to_owned());
        (memory.tier, memory.weakened) = (Tier::Procedural, 0);
        // What another module did says nothing of this one.
        let known = Skill::of(&memory)
            .filter(|_| read_module(library, name).is_ok_and(|old| old == module));
        let skill = known.unwrap_or_else(|| Skill::new(memory.id, name, 0, 0));
        skill.write_into(&mut memory);
        admission::check_memory(&memory)?;
        write_module(library, name, module)?;
        changes.revise(library, memory)?;
        Ok(skill)
    })
}

fn host(library: &Library, name: &str, memory_id: Option<&str>) -> Result<Option<Held>> {
    let namesake = find(library, name);
    let Some(memory_id) = memory_id else { return Ok(namesake) };
    let held = library.named(memory_id)?;
    let id = held.row.id;
    let memory = &held.memory;
    ensure!(
        held.is_own() && !memory.team,
        "{id} is not this repository's own memory; `remember` its text first"
    );
    ensure!(memory.superseded_by.is_none(), "{id} has been superseded; name its successor");
    match namesake {
        Some(other) => {
            ensure!(
                other.row.id == id,
                "the skill `{name}` is the memory {}; choose another name",
                other.row.id
            )
        }
        None => ensure!(
            memory.key.is_none(),
            "{id} is an error, a preference or another skill; name a note"
        ),
    }
    Ok(Some(held))
}

pub fn module(context: &Context, name: &str) -> Result<Vec<u8>> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        runnable(library, name)?;
        read_module(library, name)
    })
}

pub fn record_run(context: &Context, name: &str, succeeded: bool) -> Result<Skill> {
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let (held, old) = runnable(library, name)?;
        let successes = old.successes.saturating_add(succeeded.into());
        let skill =
            Skill::new(old.id, name, successes, old.failures.saturating_add((!succeeded).into()));
        let mut memory = (*held.memory).clone();
        skill.write_into(&mut memory);
        changes.revise(library, memory)?;
        Ok(skill)
    })
}

/// Removes the module of a memory that is being erased, if it has one.
pub(super) fn discard_module(library: &Library, held: &Held) -> Result<()> {
    let is_current =
        |skill: &Skill| find(library, &skill.name).is_some_and(|it| it.row.id == held.row.id);
    let path = Skill::of(&held.memory)
        .filter(is_current)
        .and_then(|skill| module_path(library, &skill.name).ok());
    let Some(path) = path else { return Ok(()) };
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn own_skills(library: &Library, key: Key) -> impl Iterator<Item = (Held, Skill)> {
    let held = library
        .active(key)
        .filter_map(|(id, _)| library.take(id))
        .filter(|it| it.is_own() && !it.memory.team);
    held.filter_map(|held| Skill::of(&held.memory).map(|skill| (held, skill)))
}

fn find(library: &Library, name: &str) -> Option<Held> {
    let key = format!("{KEY_PREFIX}{name}");
    let namesakes = own_skills(library, Key::Slot(&key)).filter(|(_, skill)| skill.name == name);
    namesakes.map(|(held, _)| held).max_by_key(|held| held.row.at)
}

fn runnable(library: &Library, name: &str) -> Result<(Held, Skill)> {
    let held = find(library, name).filter(|held| held.row.weakened == 0);
    held.and_then(|held| Skill::of(&held.memory).map(|skill| (held, skill))).ok_or_else(|| {
        let all = own_skills(library, Key::Tier(Tier::Procedural))
            .filter(|(held, _)| held.row.weakened == 0);
        let mut skills: Vec<_> = all.map(|(_, skill)| skill).collect();
        skills.sort_by(|left, right| right.score.total_cmp(&left.score));
        let names: Vec<_> =
            skills.iter().take(MAX_NAMED).map(|skill| skill.name.as_str()).collect();
        match names.is_empty() {
            true => anyhow!("there is no skill `{name}`; `register_skill` adds one"),
            false => anyhow!(
                "there is no skill `{name}`; the skills, best first, are {}",
                names.join(", ")
            ),
        }
    })
}

/// Named by a hash, since an imported memory can have any key.
fn module_path(library: &Library, name: &str) -> Result<PathBuf> {
    let log = library
        .log()
        .context("a module is kept beside the memory log, so skills do not work with :memory:")?;
    Ok(log.beside(&format!("{}{}", sealing::MODULE, &blake3::hash(name.as_bytes()).to_hex()[..32])))
}

fn write_module(library: &Library, name: &str, module: &[u8]) -> Result<()> {
    let path = module_path(library, name)?;
    let bytes = line::join(
        [line::encode(&ModuleFile { module: BASE64.encode(module) })?],
        library.cipher(),
    )?;
    whole_file::replace_file(&path, &bytes)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn read_module(library: &Library, name: &str) -> Result<Vec<u8>> {
    let path = module_path(library, name)?;
    let read = || {
        let bytes = fs::read(&path)?;
        let lines = line::split(&bytes, library.cipher())?;
        let file =
            lines.first().and_then(|line| line::decode::<ModuleFile>(line.plain.as_deref()?));
        anyhow::Ok(BASE64.decode(file.context("it is damaged")?.module)?)
    };
    read().map_err(|error| {
        anyhow!("the module of `{name}` cannot be read ({error}); register it again")
    })
}
