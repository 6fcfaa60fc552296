//! Records with right sums and wrong contents, by each way in which they reach the program; and a
//! forged index of them.

use std::fs;
use std::sync::{Arc, OnceLock};

use almanac_engine::session::{Context, Session};
use almanac_memory::{self as memory, Draft, Kind};
use almanac_tools::REGISTRY;
use almanac_tools::answer::Format;
use almanac_tools::registry::{Set, Tool};
use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::{any_format, plausible};
use super::forgery::forge;
use super::sample::{GOLDEN_LOG, SAMPLE};
use super::scratch::{ARTIFACT, CHECKOUT, CONFIG, LOG, call};
use super::{Choices, Scratch};

const INDEX: &str = "memory.log.index";
/// Enough for an index to be written.
const INDEXED_NOTES: usize = 70;
const OTHER_READERS: [&str; 6] = [
    "context_pack",
    "lookup_symbol",
    "get_overview",
    "get_why",
    "get_dead_code",
    "generate_insights",
];
/// The fields that the golden log lacks, and values that tie records to each other.
#[rustfmt::skip]
const WORDS: [&str; 14] = [
    "metadata", "sources", "superseded_by", "weakened", "team", "evicted", "key", "hint", "episode", "working", "auth.py",
    "check_password", "000000aa-0000-4000-8000-000000000000", "b6b52e32-23f0-40ff-95b5-ef85f3d2ab94",
];

pub(super) fn exercise(choices: &mut Choices, scratch: &Scratch) {
    scratch.check_out();
    scratch.write(ARTIFACT, &SAMPLE.artifact);
    plant(choices, scratch);
    let session = scratch.session();
    // A forged index may state any count.
    let count = || (!scratch.path(INDEX).exists()).then(|| unreadable_records(&session)).flatten();
    let unreadable = count();
    let is_reader =
        |tool: &&Tool| tool.sets.contains(&Set::Memory) || OTHER_READERS.contains(&tool.name);
    let readers: Vec<_> = REGISTRY.tools().filter(is_reader).collect();
    choices.repeat(6, |choices| {
        let tool = *choices.pick(&readers);
        call(&session, tool, plausible(tool, choices), any_format(choices));
    });
    call(&session, REGISTRY.named("recall").unwrap(), Default::default(), Format::Json);
    assert!(
        unreadable.is_none() || count() <= unreadable,
        "a call wrote a record that cannot be read"
    );
    nothing_is_lost(scratch);
}

/// Sound lines that this version does not understand; `None` if the whole log is refused.
pub(super) fn unreadable_records(session: &Arc<Session>) -> Option<usize> {
    memory::counts(&Context::new(session)).ok().map(|counts| counts.unknown)
}

fn plant(choices: &mut Choices, scratch: &Scratch) {
    let settings =
        |text: &str| scratch.write(&format!("{CONFIG}/almanac.toml"), format!("[memory]\n{text}"));
    let golden = || GOLDEN_LOG.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    match choices.below(9) {
        0 | 1 => scratch.write(LOG, forge_lines(golden(), choices)),
        2 => {
            settings(&format!("key = '{}'", "0".repeat(64)));
            scratch.write(LOG, forge_lines(golden(), choices));
        }
        3 => {
            settings("team_log = 'team.log'\nread_team_log = true");
            scratch.write(&format!("{CHECKOUT}/team.log"), forge_lines(golden(), choices));
            let _ = within(scratch, |context| memory::share(context, &[]));
        }
        4 => {
            scratch.write(LOG, GOLDEN_LOG);
            let input = memory::edited_text(&forge_lines(golden(), choices));
            let _ = within(scratch, |context| memory::import(context, &input));
        }
        5 => {
            let event = json!({"v": 1, "at": "2030-01-01T00:00:00Z", "operation": "pack", "query": "why the port",
                               "symbols": ["auth.py"], "max_tokens": 500, "folded": null});
            scratch.write("memory.log.activity", forge_lines(vec![event; 4], choices));
        }
        6 => {
            let mut event = json!({"hook_event_name": "PostToolUse", "session_id": "1", "tool_name": "Edit",
                                   "tool_input": {"file_path": "auth.py", "command": "ls"}, "prompt": "go on"});
            choices.repeat(3, |choices| choices.reshape(&mut event, &SAMPLE.words));
            let _ = within(scratch, |context| memory::capture(context, &event.to_string(), "hook"));
        }
        _ => {
            let (log, index) = indexed_log(scratch);
            scratch.write(LOG, log);
            scratch.write(INDEX, forge(index, choices));
        }
    }
}

/// Lines are summed by `docs/memory.md`, and not by the reader's own code.
fn forge_lines(mut records: Vec<Value>, choices: &mut Choices) -> Vec<u8> {
    let words = WORDS.map(str::to_owned);
    records
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|fields| drop(fields.remove("sum")));
    choices.repeat(5, |choices| {
        let at = choices.below(records.len());
        if choices.one_in(4) {
            records.push(records[at].clone());
        }
        choices.reshape(&mut records[at], &words);
    });
    let summed = |record: &Value| {
        let body = &record.to_string()[1..];
        format!("{{\"sum\":\"{}\",{body}\n", &blake3::hash(body.as_bytes()).to_hex()[..16])
    };
    let line = if choices.one_in(8) { |record: &Value| format!("{record}\n") } else { summed };
    let mut bytes = records.iter().map(line).collect::<String>().into_bytes();
    if choices.one_in(4) {
        choices.garble(&mut bytes);
    }
    bytes
}

fn indexed_log(scratch: &Scratch) -> &'static (String, Vec<u8>) {
    static INDEXED: OnceLock<(String, Vec<u8>)> = OnceLock::new();
    INDEXED.get_or_init(|| {
        let note = |number: usize| {
            let id = format!("{number:08}-0000-4000-8000-000000000000");
            let at = "2030-01-01T00:00:00Z";
            let content = format!("Note on {}", SAMPLE.words[number % SAMPLE.words.len()]);
            json!({"v": 1, "type": "memory", "id": id, "at": at, "created": at, "kind": "note", "tier": "episodic",
                   "importance": 0.5, "content": content, "about": [{"path": "auth.py"}]})
        };
        let notes: Vec<_> = (0..INDEXED_NOTES).map(|number| note(number).to_string()).collect();
        scratch.write(LOG, GOLDEN_LOG);
        within(scratch, |context| memory::import(context, &notes.join("\n"))).unwrap();
        (fs::read_to_string(scratch.path(LOG)).unwrap(), fs::read(scratch.path(INDEX)).unwrap())
    })
}

/// Whatever else the log holds, the next process finds a memory that was acknowledged, and
/// compaction keeps all that counts.
fn nothing_is_lost(scratch: &Scratch) {
    let stored = within(scratch, |context| {
        memory::remember(context, Draft::new(context, Kind::Note, "The last word")?)
    });
    let Ok(stored) = stored else { return };
    let found = within(scratch, |context| memory::by_id(context, &stored.id.to_string()));
    assert_eq!(found.unwrap().content, "The last word");

    let export = || {
        String::from_utf8_lossy(&within(scratch, |context| memory::export(context, &[])).unwrap())
            .into_owned()
    };
    let before = export();
    within(scratch, memory::compact).unwrap();
    assert_eq!(export(), before);
}

/// Runs one operation as a process of its own would.
fn within<T>(scratch: &Scratch, operation: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    operation(&Context::new(&scratch.session()))
}
