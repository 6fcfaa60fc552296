//! Anthropic's Messages API and OpenAI's Chat Completions, as far as one streamed answer needs
//! them.

use almanac_format::json::mend_surrogates;
use almanac_host::settings::ProviderApi;
use serde_json::{Value, json};

use super::terms::Terms;
use super::{Failure, NO_STREAM, Prompt};

const ANTHROPIC_VERSION: &str = "2023-06-01";
/// The reasons for stopping that mean that the model had said all. Any other may have cut it off.
const CLEAN_ENDS: &[&str] = &["stop", "end_turn", "stop_sequence", "eos", "eos_token"];
const ENDS_AT_A_LIMIT: &[&str] =
    &["length", "max_tokens", "model_length", "model_context_window_exceeded"];
const ANTHROPIC_INPUT_COUNTS: [&str; 3] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
const OLLAMA_FINGERPRINT: &str = "fp_ollama";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    /// The model reached its limit of tokens.
    Cut,
    /// The stream was closed in order, but gave no reason why the model stopped.
    Unstated,
}

#[derive(Default)]
pub(super) struct Event {
    pub text: String,
    pub ending: Option<Ending>,
    /// How many tokens of the prompt the model read; 0 if the event does not say.
    pub prompt_tokens: u64,
    pub is_from_ollama: bool,
    pub is_last: bool,
}

/// The endpoint under a base, which providers give with its version or without.
pub(super) fn path(api: ProviderApi, base: &str) -> String {
    let endpoint = match api {
        ProviderApi::Anthropic => "/messages",
        ProviderApi::OpenAi => "/chat/completions",
    };
    let base = base.trim_end_matches('/').trim_end_matches(endpoint);
    format!("{}{endpoint}", if base.is_empty() { "/v1" } else { base })
}

pub(super) fn headers(api: ProviderApi, key: Option<&str>) -> Vec<(&'static str, String)> {
    let mut headers = vec![("content-type", "application/json".to_owned())];
    match api {
        ProviderApi::Anthropic => {
            headers.push(("anthropic-version", ANTHROPIC_VERSION.to_owned()));
            headers.extend(key.map(|key| ("x-api-key", key.to_owned())));
        }
        ProviderApi::OpenAi => {
            headers.extend(key.map(|key| ("authorization", format!("Bearer {key}"))))
        }
    }
    headers
}

pub(super) fn body(api: ProviderApi, model: &str, prompt: &Prompt, terms: Terms) -> Value {
    let user = json!({"role": "user", "content": prompt.user});
    match api {
        ProviderApi::Anthropic => json!({
            "model": model,
            "stream": true,
            "max_tokens": terms.answer_tokens,
            "system": prompt.system,
            "messages": [user],
        }),
        ProviderApi::OpenAi => {
            let system = json!({"role": "system", "content": prompt.system});
            let mut body = json!({"model": model, "stream": true, "messages": [system, user]});
            if terms.asks_for_usage {
                body["stream_options"] = json!({"include_usage": true});
            }
            body
        }
    }
}

/// Pings, reasoning and kinds of event that are newer than this code read as empty events.
pub(super) fn read(api: ProviderApi, data: &str) -> Result<Event, Failure> {
    if data == "[DONE]" {
        return Ok(Event { is_last: true, ..Event::default() });
    }
    let event: Value = serde_json::from_slice(&mend_surrogates(data.as_bytes())).map_err(|_| {
        Failure::of_provider(format!("it sent an event that is not JSON; {NO_STREAM}"))
    })?;
    // Gemini wraps an error in a list, OpenRouter may put it into the choice, and older releases of
    // vLLM send its fields bare.
    let event = event.get(0).unwrap_or(&event);
    let choice = &event["choices"][0];
    let is_error = |part: &&Value| {
        !part["error"].is_null() || part["object"] == "error" || part["type"] == "error"
    };
    if let Some(error) = [event, choice].into_iter().find(is_error) {
        return Err(Failure::of_event(error));
    }
    if choice["delta"]["refusal"].as_str().is_some_and(|words| !words.is_empty()) {
        return Err(stopped_with("refusal"));
    }
    let (text, reason, prompt_tokens) = match api {
        ProviderApi::Anthropic => {
            let usage = event.get("usage").unwrap_or(&event["message"]["usage"]);
            let counts = ANTHROPIC_INPUT_COUNTS.iter().filter_map(|count| usage[count].as_u64());
            let block = event.get("content_block").unwrap_or(&event["delta"]);
            (&block["text"], &event["delta"]["stop_reason"], counts.reduce(u64::saturating_add))
        }
        ProviderApi::OpenAi => {
            let count = event["usage"]["prompt_tokens"].as_u64();
            (&choice["delta"]["content"], &choice["finish_reason"], count)
        }
    };
    Ok(Event {
        text: text_of(text),
        ending: reason.as_str().filter(|reason| !reason.is_empty()).map(ending).transpose()?,
        prompt_tokens: prompt_tokens.unwrap_or_default(),
        is_from_ollama: event["system_fingerprint"] == OLLAMA_FINGERPRINT,
        is_last: event["type"] == "message_stop",
    })
}

/// Content is a string, or parts of which those that are no text hold reasoning.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        Value::Object(_)
            if matches!(content["type"].as_str(), None | Some("text" | "output_text")) =>
        {
            text_of(&content["text"])
        }
        _ => String::new(),
    }
}

fn ending(reason: &str) -> Result<Ending, Failure> {
    let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(reason));
    if is_among(CLEAN_ENDS) {
        Ok(Ending::Whole)
    } else if is_among(ENDS_AT_A_LIMIT) {
        Ok(Ending::Cut)
    } else {
        Err(stopped_with(reason))
    }
}

fn stopped_with(reason: &str) -> Failure {
    Failure::of_provider(format!(
        "the model stopped with `{reason}`; try again, or reword the question"
    ))
}
