//! Tool arguments: a few calls in a row, to a sound artifact and memory log. Or an editor's messages.

use almanac_engine::session::Context;
use almanac_engine::session::workspace::REPO;
use almanac_tools::REGISTRY;
use almanac_tools::answer::Format;
use almanac_tools::memory::resources;
use almanac_tools::registry::{Kind, Parameter, Selection, Tool};
use serde_json::{Map, Value};

use super::sample::{GOLDEN_LOG, MEMORY_IDS, SAMPLE};
use super::scratch::{ARTIFACT, LOG, call};
use super::{Choices, Scratch, editor, memory};

pub(super) fn exercise(choices: &mut Choices, scratch: &Scratch) {
    scratch.check_out();
    scratch.write(ARTIFACT, &SAMPLE.artifact);
    if choices.one_in(3) {
        return editor::exercise(choices, scratch);
    }
    scratch.write(LOG, GOLDEN_LOG);
    let session = scratch.session();
    let offered = Selection::parse(&REGISTRY, "all", false).unwrap();
    let unreadable = memory::unreadable_records(&session);
    choices.repeat(4, |choices| {
        let tool = *choices.pick(offered.tools());
        call(&session, tool, strange(tool, choices), any_format(choices));
    });
    let _ = resources::read(&Context::new(&session), &choices.text(&SAMPLE.words));
    // There may be fewer, since a hard forget takes a memory's unknown records with it.
    let left = memory::unreadable_records(&session).expect("a call left the log unreadable");
    assert!(Some(left) <= unreadable, "a call wrote a record that cannot be read");
}

pub(super) fn any_format(choices: &mut Choices) -> Format {
    *choices.pick(&[Format::Text { colour: false }, Format::Json])
}

/// Arguments with which a sound sample gives a real answer.
pub(super) fn plausible(tool: &Tool, choices: &mut Choices) -> Map<String, Value> {
    tool.parameters
        .iter()
        .map(|parameter| (parameter.name.to_owned(), plausible_value(parameter, choices)))
        .collect()
}

/// Null leaves the parameter to its default.
fn plausible_value(parameter: &Parameter, choices: &mut Choices) -> Value {
    match (parameter.kind, parameter.name) {
        _ if !parameter.is_required() && choices.one_in(2) => Value::Null,
        (Kind::Switch, _) => true.into(),
        (Kind::Choice(names), _) => (*choices.pick(names)).into(),
        (Kind::Count | Kind::Number, _) => {
            parameter.range.map(|(least, most)| *choices.pick(&[most, least])).into()
        }
        (Kind::Object, _) => Value::from_iter([("session", choices.pick(&SAMPLE.words).as_str())]),
        (_, "memory_id" | "old_id" | "from" | "to" | "associations") => {
            (*choices.pick(&MEMORY_IDS)).into()
        }
        (_, "path" | "directory" | "module") => choices.pick(&SAMPLE.ids).split("::").next().into(),
        (_, "query" | "instruction" | "content") => choices.pick(&SAMPLE.words).as_str().into(),
        (_, "since") => "100y".into(),
        (_, "include" | "language" | "symbol_kind" | "revspec" | "extensions") => Value::Null,
        _ => choices.pick(&SAMPLE.ids).as_str().into(),
    }
}

/// Most values keep their parameter's type, since the others get no further than the registry.
fn strange(tool: &Tool, choices: &mut Choices) -> Map<String, Value> {
    let mut arguments = plausible(tool, choices);
    let words = &SAMPLE.words;
    choices.repeat(2, |choices| match tool.parameters.get(choices.below(tool.parameters.len())) {
        _ if choices.one_in(16) => {
            drop(arguments.insert((*choices.pick(&[REPO, "name"])).into(), choices.value(words)))
        }
        Some(parameter)
            if matches!(parameter.kind, Kind::Text | Kind::List) && !choices.one_in(8) =>
        {
            arguments[parameter.name] = choices.text(words).into();
        }
        Some(parameter) => arguments[parameter.name] = choices.value(words),
        None => {}
    });
    arguments
}
