//! Bookkeeping: what was asked lately, and how often each operation ran. It has a small file of its
//! own that is never synced, and a query hardly waits for it and never fails by it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::time::Duration;

use almanac_engine::phrase::clip;
use almanac_engine::session::Context;
use almanac_format::secrets;
use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use crate::log::sealing::{self, ACTIVITY};
use crate::log::{LogFile, line, read_range};
use crate::record::Time;
use crate::store::{self, Library, Need, Store};

const DRAFT_EXTENSION: &str = "activity.new";
/// Time for another process to fold the file. After it the event is not noted.
const PATIENCE: Duration = Duration::from_millis(50);
/// Beyond this, the older events are folded into totals.
const MAX_BYTES: u64 = 128 * 1024;
const KEPT_BYTES: usize = 48 * 1024;
/// Besides those, about 200 choices outlast the events that they were drawn from.
const KEPT_CHOICE_BYTES: usize = 32 * 1024;
/// What a folded file calls them.
const CHOICE: &str = "choice";
/// Code that is opened later than this, or after more queries, was found some other way.
const CHOICE_SECONDS: i64 = 30 * 60;
const OPEN_QUERIES: usize = 3;
/// However many lookups follow, there is still a context to resume.
const KEPT_PACKS: usize = 5;
/// Several events, with their times and checksums.
const TAIL_BYTES: usize = 4096;
const MAX_QUERY_CHARS: usize = 200;
const MAX_SYMBOLS: usize = 10;

almanac_format::vocabulary! {
    pub enum Operation {
        Pack = 0 as "pack",
        Lookup = 1 as "lookup",
        Remember = 2 as "remember",
        Recall = 3 as "recall",
        Associate = 4 as "associate",
        Forget = 5 as "forget",
        Supersede = 6 as "supersede",
        Reflect = 7 as "reflect",
        Search = 8 as "search",
        Edit = 9 as "edit",
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Event {
    pub at: Time,
    pub operation: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub query: String,
    /// The ids of what the answer showed, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    /// The budget of a pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// How many older events it stands for, if it is a total.
    #[serde(skip_serializing_if = "Option::is_none")]
    folded: Option<u64>,
}

impl Event {
    pub(crate) fn is(&self, operation: Operation) -> bool {
        self.operation == operation.name() && self.folded.is_none()
    }
}

/// Notes a pack as the last context. `symbols` are the ids of what it showed, best first.
pub fn note_pack(
    context: &Context,
    query: &str,
    symbols: impl IntoIterator<Item = String>,
    max_tokens: u32,
) {
    note(context, Operation::Pack, Event { max_tokens: Some(max_tokens), ..asked(query, symbols) });
}

/// Notes the ids of a search's hits, best first.
pub fn note_search(context: &Context, query: &str, symbols: impl IntoIterator<Item = String>) {
    note(context, Operation::Search, asked(query, symbols));
}

/// Notes that an agent has edited these files.
pub fn note_edit(context: &Context, paths: impl IntoIterator<Item = String>) {
    note(context, Operation::Edit, asked("", paths));
}

fn asked(query: &str, symbols: impl IntoIterator<Item = String>) -> Event {
    Event {
        query: clip(&secrets::redact_text(query.trim()), MAX_QUERY_CHARS).into_owned(),
        symbols: symbols.into_iter().take(MAX_SYMBOLS).collect(),
        ..Event::default()
    }
}

/// Notes the use of a symbol, by its id.
pub fn note_lookup(context: &Context, symbol: &str) {
    note(
        context,
        Operation::Lookup,
        Event { symbols: vec![symbol.to_owned()], ..Event::default() },
    );
}

pub(crate) fn note_operation(context: &Context, operation: Operation) {
    note(context, operation, Event::default());
}

fn note(context: &Context, operation: Operation, event: Event) {
    let write = || {
        let event =
            Event { at: store::now(context)?, operation: operation.name().to_owned(), ..event };
        // Opening the log shows that the key is right, so nothing is written in the clear beside an
        // encrypted one.
        Store::of(context)?.read(context, Need::Keys, |library| append(library, &event))
    };
    if store::may_write_in_passing(context)
        && context.settings().is_ok_and(|it| it.memory.bookkeeping)
    {
        let _ = write();
    }
}

fn append(library: &Library, event: &Event) -> Result<()> {
    let bytes = line::join([line::encode(event)?], library.cipher())?;
    let Some(log) = library.log() else {
        library.unkept_activity().extend(bytes);
        let is_full = library.unkept_activity().len() as u64 > MAX_BYTES;
        return if is_full { replace(library, &folded(events(library))) } else { Ok(()) };
    };
    library.allow_writing()?;
    let activity = log.companion(ACTIVITY);
    if let Some(cipher) = library.cipher().filter(|_| starts_sealed(&activity) == Some(false)) {
        sealing::seal(&activity, cipher)?;
    }
    let shared = match activity.share_lock(PATIENCE) {
        // A question asked outside any repository leaves no folder behind.
        Err(error) if error.kind() == ErrorKind::NotFound && !log.is_in_root_folder() => {
            log.create_folder().and_then(|()| activity.share_lock(PATIENCE))
        }
        locked => locked,
    }?;
    if library.cipher().is_none() && starts_sealed(&activity) == Some(true) {
        return Ok(());
    }
    let mut file = OpenOptions::new().append(true).create(true).open(activity.path())?;
    file.write_all(&bytes)?;
    drop(shared);
    match (file.metadata()?.len() > MAX_BYTES).then(|| activity.try_lock()).flatten() {
        Some(_lock) => replace(library, &folded(events(library))),
        None => Ok(()),
    }
}

/// `None` if there is nothing in it.
fn starts_sealed(file: &LogFile) -> Option<bool> {
    let start = read_range(&fs::File::open(file.path()).ok()?, 0..line::SEALED_MARK_BYTES).ok()?;
    (!start.is_empty()).then(|| line::is_sealed(&start))
}

/// Oldest first. What cannot be read is not missed.
pub(crate) fn events(library: &Library) -> Vec<Event> {
    decode(library, &contents_from(library, 0))
}

fn contents_from(library: &Library, start: usize) -> Vec<u8> {
    let read = |log: &LogFile| {
        read_range(&fs::File::open(log.beside(ACTIVITY))?, start as u64..4 * MAX_BYTES)
    };
    let unkept = || library.unkept_activity().get(start..).unwrap_or_default().to_vec();
    library.log().map_or_else(unkept, |it| read(it).unwrap_or_default())
}

fn decode(library: &Library, bytes: &[u8]) -> Vec<Event> {
    let lines = line::split(bytes, library.cipher()).unwrap_or_default();
    lines.iter().filter_map(|line| line::decode(line.plain.as_deref()?)).collect()
}

/// The events as they were last read, for a reader that asks with every query.
#[derive(Default)]
pub(crate) struct Seen {
    /// Where the last lines start, and their bytes. A rewrite of the file moves them.
    tail: (usize, Vec<u8>),
    events: Vec<Event>,
}

impl Seen {
    /// As [`events`]. Only new lines are read, unless the file was rewritten.
    pub(crate) fn refreshed(&mut self, library: &Library) -> &[Event] {
        let mut bytes = contents_from(library, self.tail.0);
        if !bytes.starts_with(&self.tail.1) {
            *self = Self::default();
            bytes = contents_from(library, 0);
        }
        // Another process may be writing the last line.
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        self.events.extend(decode(library, &bytes[self.tail.1.len().min(bytes.len())..]));
        let passed = bytes.len().saturating_sub(TAIL_BYTES);
        self.tail = (self.tail.0 + passed, bytes.split_off(passed));
        &self.events
    }
}

pub(crate) fn totals<'e>(events: impl IntoIterator<Item = &'e Event>) -> BTreeMap<String, u64> {
    let mut totals = BTreeMap::new();
    events
        .into_iter()
        .for_each(|it| *totals.entry(it.operation.clone()).or_default() += it.folded.unwrap_or(1));
    totals
}

/// A hit that an agent went on to open or edit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Choice<'e> {
    /// When the query was asked.
    pub at: Time,
    pub query: &'e str,
    pub hit: &'e str,
}

/// Oldest first.
pub(crate) fn choices(events: &[Event]) -> BTreeSet<Choice<'_>> {
    let mut choices = BTreeSet::new();
    let mut queries: Vec<&Event> = Vec::new();
    for event in events.iter().filter(|event| event.folded.is_none()) {
        if event.operation == CHOICE {
            let hits = event.symbols.iter();
            choices.extend(hits.map(|hit| Choice { at: event.at, query: &event.query, hit }));
        } else if event.is(Operation::Search) || event.is(Operation::Pack) {
            queries.push(event);
        } else if event.is(Operation::Lookup) || event.is(Operation::Edit) {
            for &asked in queries.iter().rev().take(OPEN_QUERIES) {
                if event.at.seconds() - asked.at.seconds() > CHOICE_SECONDS {
                    break;
                }
                for used in &event.symbols {
                    let exact = asked.symbols.iter().find(|hit| *hit == used);
                    let near =
                        || asked.symbols.iter().find(|hit| holds(used, hit) || holds(hit, used));
                    if let Some(hit) = exact.or_else(near) {
                        choices.insert(Choice { at: asked.at, query: &asked.query, hit });
                    }
                }
            }
        }
    }
    choices
}

/// Whether one id is that of a file or a definition around the other.
fn holds(outer: &str, inner: &str) -> bool {
    let joint = if outer.contains("::") { "." } else { "::" };
    inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(joint))
}

/// The latest choices as events of their own, newest first.
fn lasting_choices(events: &[Event]) -> Vec<Event> {
    let mut bytes = 0;
    let latest = choices(events).into_iter().rev().filter(|choice| !choice.query.is_empty());
    let latest = latest.map(|choice| Event {
        at: choice.at,
        operation: CHOICE.to_owned(),
        query: choice.query.to_owned(),
        symbols: vec![choice.hit.to_owned()],
        ..Event::default()
    });
    latest
        .take_while(|event| {
            bytes += line::encode(event).map_or(0, |line| line.len());
            bytes <= KEPT_CHOICE_BYTES
        })
        .collect()
}

fn folded(mut events: Vec<Event>) -> Vec<Event> {
    let choices = lasting_choices(&events);
    events.retain(|event| event.operation != CHOICE);
    let mut bytes = 0;
    let mut packs = 0;
    let (mut kept, old): (Vec<_>, Vec<_>) = events.into_iter().rev().partition(|event| {
        // Encryption makes a line up to twice as long.
        bytes += 2 * line::encode(event).map_or(0, |line| line.len());
        packs += usize::from(event.is(Operation::Pack));
        event.folded.is_none()
            && (bytes <= KEPT_BYTES || (event.is(Operation::Pack) && packs <= KEPT_PACKS))
    });
    kept.extend(choices);
    kept.extend(totals(&old).into_iter().map(|(operation, n)| Event {
        operation,
        folded: Some(n),
        ..Event::default()
    }));
    kept.reverse();
    kept
}

/// The caller holds the file's lock.
fn replace(library: &Library, events: &[Event]) -> Result<()> {
    let bytes =
        line::join(events.iter().map(line::encode).collect::<Result<Vec<_>>>()?, library.cipher())?;
    let Some(log) = library.log() else {
        *library.unkept_activity() = bytes;
        return Ok(());
    };
    let draft = log.beside(DRAFT_EXTENSION);
    let path = log.beside(ACTIVITY);
    let replaced = fs::write(&draft, bytes).and_then(|()| fs::rename(draft, &path));
    replaced.with_context(|| {
        format!("cannot rewrite {}; free some space, or remove it", path.display())
    })
}

/// Blanks the noted queries that `must_go`, and counts them.
pub(crate) fn blank_queries(library: &Library, must_go: impl Fn(&str) -> bool) -> Result<usize> {
    let file = library.log().map(|log| log.companion(ACTIVITY)).filter(|it| it.path().is_file());
    let lock = file.as_ref().map(LogFile::lock).transpose()?;
    file.iter().zip(&lock).for_each(|(file, lock)| file.discard_draft(lock));
    let mut events = events(library);
    let found = events.iter_mut().filter(|event| must_go(&event.query));
    let blanked = found.map(|event| event.query.clear()).count();
    if blanked > 0 {
        replace(library, &events)?;
    }
    Ok(blanked)
}
