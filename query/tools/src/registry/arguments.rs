//! Checks a call's arguments. Clients send numbers, booleans and lists as strings, and so does the
//! command line.

use almanac_engine::BadCall;
use almanac_engine::phrase::clip;
use serde_json::{Map, Value};

use super::{Kind, Parameter, Tool};

/// Room for a long stack trace; anything longer is a mistake, and would make a search slow.
const MAX_TEXT_BYTES: usize = 32 * 1024;
const MAX_LIST_ITEMS: usize = 200;
/// Whoever passes one of these has chosen the answer's size, so the default budget does not apply.
const SIZE_PARAMETERS: &[&str] = &["limit", "max_tokens", "max_commits", "body", "compact", "all"];

/// Arguments that have the types which the tool declares, with the defaults filled in.
pub struct Arguments {
    values: Map<String, Value>,
    sized: bool,
}

impl Arguments {
    pub fn check(tool: &Tool, mut given: Map<String, Value>) -> Result<Self, BadCall> {
        given.retain(|_, value| !value.is_null());
        if let Some(name) =
            given.keys().find(|name| tool.parameters.iter().all(|known| known.name != *name))
        {
            return Err(unknown(tool, name));
        }
        let mut arguments = Self { values: Map::new(), sized: false };
        for parameter in tool.parameters {
            // Some models fill in every optional parameter with an empty string.
            let value =
                given.remove(parameter.name).filter(|value| parameter.is_required() || value != "");
            let default = parameter.default_value();
            let value = match value {
                Some(value) => parameter.coerce(value)?,
                None if parameter.is_required() => return Err(missing(tool, parameter)),
                None => default.clone().unwrap_or_default(),
            };
            arguments.sized |=
                SIZE_PARAMETERS.contains(&parameter.name) && value != default.unwrap_or_default();
            arguments.values.insert(parameter.name.to_owned(), value);
        }
        Ok(arguments)
    }

    pub fn get(&self, name: &str) -> &Value {
        self.values.get(name).unwrap_or(&Value::Null)
    }

    /// Whether the caller chose how long the answer is.
    pub(crate) fn is_sized(&self) -> bool {
        self.sized
    }
}

fn unknown(tool: &Tool, name: &str) -> BadCall {
    let known: Vec<_> = tool.parameters.iter().map(|parameter| parameter.name).collect();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    BadCall(format!("{} has no parameter `{}`; it takes {known}", tool.name, clip(name, 60)))
}

/// For a value that the tool checks itself, since the list would make its schema long.
pub(crate) fn one_of(parameter: &str, value: &str, names: &[&str]) -> BadCall {
    BadCall(format!("`{parameter}` must be one of {}, not `{}`", names.join(", "), clip(value, 40)))
}

fn missing(tool: &Tool, parameter: &Parameter) -> BadCall {
    let hint = Some(parameter.description()).filter(|hint| !hint.is_empty());
    let hint = hint.map_or_else(|| parameter.expectation(), str::to_owned);
    BadCall(format!("{} needs `{}` ({hint})", tool.name, parameter.name))
}

impl Parameter {
    pub(super) fn default_value(&self) -> Option<Value> {
        self.default.and_then(|default| self.coerce(default.into()).ok())
    }

    fn coerce(&self, value: Value) -> Result<Value, BadCall> {
        let name = self.name;
        let length = value.as_str().map_or_else(|| value.to_string().len(), str::len);
        if length > MAX_TEXT_BYTES {
            return Err(BadCall(format!(
                "`{name}` has {length} bytes; shorten it to at most {MAX_TEXT_BYTES}"
            )));
        }
        match self.convert(&value) {
            Some(Value::Array(items)) if items.len() > MAX_LIST_ITEMS => Err(BadCall(format!(
                "`{name}` has {} items; pass at most {MAX_LIST_ITEMS} at once",
                items.len()
            ))),
            Some(converted) => Ok(converted),
            None => Err(BadCall(format!(
                "`{name}` must be {}, not {}",
                self.expectation(),
                clip(&value.to_string(), 60)
            ))),
        }
    }

    fn convert(&self, value: &Value) -> Option<Value> {
        let in_range =
            |number: &f64| self.range.is_none_or(|(min, max)| (min..=max).contains(number));
        let number = || {
            scalar(value)?.trim().parse::<f64>().ok().filter(|it| it.is_finite()).filter(in_range)
        };
        match self.kind {
            Kind::Text => scalar(value).map(Value::from),
            Kind::Switch => match scalar(value)?.trim().to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" => Some(true.into()),
                "false" | "0" | "no" => Some(false.into()),
                _ => None,
            },
            Kind::Count => {
                number().filter(|&it| f64::from(it as u32) == it).map(|it| (it as u32).into())
            }
            Kind::Number => number().map(Value::from),
            Kind::Choice(names) => {
                let given = scalar(value)?;
                names
                    .iter()
                    .find(|name| name.eq_ignore_ascii_case(given.trim()))
                    .map(|&name| name.into())
            }
            Kind::List => list(value).map(Value::from),
            Kind::Object => match value {
                Value::String(text) => serde_json::from_str(text).ok().map(Value::Object),
                _ => value.is_object().then(|| value.clone()),
            },
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn list(value: &Value) -> Option<Vec<String>> {
    if let Value::Array(items) = value {
        return items.iter().map(scalar).collect();
    }
    let text = scalar(value)?;
    match serde_json::from_str(&text) {
        Ok(array @ Value::Array(_)) => list(&array),
        _ => Some(
            text.split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(str::to_owned)
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::registry::{Set, choice, parameters};

    choice!(Set);

    parameters! {
        #[derive(Debug, PartialEq)]
        struct Request {
            /// What to find.
            query: String,
            limit: u32 [1..=50] = 10,
            body: bool = false,
            set: Option<Set>,
            targets: Vec<String>,
        }
    }

    fn check(given: Value) -> Result<Request, String> {
        let tool = Tool {
            name: "find",
            parameters: Request::PARAMETERS,
            ..*crate::catalog::REGISTRY.tools().next().unwrap()
        };
        let arguments = Arguments::check(&tool, given.as_object().unwrap().clone());
        arguments.map(|arguments| Request::from(&arguments)).map_err(|error| error.0)
    }

    #[test]
    fn values_sent_as_strings_are_accepted() {
        for targets in [json!(["a", "b"]), json!(r#"["a", "b"]"#), json!("a, b")] {
            assert_eq!(
                check(
                    json!({"query": 404, "limit": "3", "body": "True", "set": "Graph", "targets": targets})
                ),
                Ok(Request {
                    query: "404".into(),
                    limit: 3,
                    body: true,
                    set: Some(Set::Graph),
                    targets: vec!["a".into(), "b".into()]
                })
            );
        }
    }

    #[test]
    fn null_and_empty_mean_the_default() {
        assert_eq!(
            check(json!({"query": "", "limit": null, "set": ""})),
            Ok(Request {
                query: String::new(),
                limit: 10,
                body: false,
                set: None,
                targets: vec![]
            })
        );
    }

    #[test]
    fn an_error_says_how_to_mend_the_call() {
        for (given, error) in [
            (json!({}), "find needs `query` (What to find)"),
            (
                json!({"q": "a"}),
                "find has no parameter `q`; it takes query, limit, body, set, targets",
            ),
            (
                json!({"query": "a", "limit": 51}),
                "`limit` must be a whole number from 1 to 50, not 51",
            ),
            (
                json!({"query": "a", "limit": 1.5}),
                "`limit` must be a whole number from 1 to 50, not 1.5",
            ),
            (json!({"query": ["a"]}), r#"`query` must be text, not ["a"]"#),
            (
                json!({"query": "a".repeat(40_000)}),
                "`query` has 40000 bytes; shorten it to at most 32768",
            ),
        ] {
            assert_eq!(check(given), Err(error.to_owned()));
        }
    }

    #[test]
    fn every_default_is_a_valid_value() {
        for parameter in crate::catalog::REGISTRY.tools().flat_map(|tool| tool.parameters) {
            assert_eq!(
                parameter.default.is_some(),
                parameter.default_value().is_some(),
                "{}",
                parameter.name
            );
        }
    }
}
