//! Gathers the types that each JSON field has had, over many answers.

use std::collections::{BTreeMap, BTreeSet};

use almanac_tests::contract::{Promises, fields, json_type};
use serde_json::{Value, json};

/// Objects whose keys are data and no fields.
const MAPS: &[&str] = &["languages", "skipped", "levels", "sections", "operations"];
/// What holds a user's own JSON, or in `ask` another tool's.
const OPAQUE: &[&str] = &["metadata", "result"];
/// Objects that many answers have, and the fields by which each is known. Theirs are listed once.
const SHARED: &[(&str, &[&str])] =
    &[("(meta)", &["stale", "truncated"]), ("(memory)", &["content", "activation"])];

/// By tool or command, then by field.
#[derive(Default)]
pub(crate) struct Shapes(BTreeMap<String, BTreeMap<String, BTreeSet<&'static str>>>);

impl Shapes {
    pub(crate) fn add(&mut self, subject: &str, answer: &Value) {
        let mut answer = answer.clone();
        self.generalise(&mut answer);
        let mut found = BTreeMap::new();
        fields(String::new(), &answer, &mut found);
        let shape = self.0.entry(subject.to_owned()).or_default();
        for (path, values) in found {
            shape.entry(path).or_default().extend(values.into_iter().map(json_type));
        }
    }

    pub(crate) fn has(&self, subject: &str) -> bool {
        self.0.contains_key(subject)
    }

    /// The fields that were always null or always an empty list, so that what they hold is not
    /// known.
    pub(crate) fn unfilled(&self) -> Vec<String> {
        let mut unfilled = Vec::new();
        for (subject, shape) in &self.0 {
            for (path, types) in shape {
                let is_empty = types.contains("array") && !shape.contains_key(&format!("{path}[]"));
                if is_empty || types.iter().eq(&["null"]) {
                    unfilled.push(format!("{subject} {path}"));
                }
            }
        }
        unfilled
    }

    pub(crate) fn promises(&self) -> Promises {
        let mut promises = Promises::default();
        for (subject, shape) in &self.0 {
            for (path, types) in shape {
                promises.add(format!(
                    "{subject} {path}: {}",
                    Vec::from_iter(types.iter().copied()).join(" or ")
                ));
            }
        }
        promises
    }

    /// Empties what is opaque or shared, and leaves each map one entry with the key `*`.
    fn generalise(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.generalise_nested(item)),
            Value::Object(members) => {
                for (name, member) in members {
                    match member.as_object_mut() {
                        Some(object) if OPAQUE.contains(&name.as_str()) => object.clear(),
                        Some(object) if MAPS.contains(&name.as_str()) => {
                            *object = object
                                .values()
                                .take(1)
                                .map(|entry| ("*".to_owned(), entry.clone()))
                                .collect();
                        }
                        _ => self.generalise_nested(member),
                    }
                }
            }
            _ => {}
        }
    }

    fn generalise_nested(&mut self, value: &mut Value) {
        match SHARED.iter().find(|(_, marks)| marks.iter().all(|mark| value.get(mark).is_some())) {
            Some((name, _)) => self.add(name, &std::mem::replace(value, json!({}))),
            None => self.generalise(value),
        }
    }
}
