//! Anthropic's Messages API and OpenAI's Chat Completions, as far as one streamed answer needs
//! them.

use almanac_format::settings::ProviderApi;
use serde_json::{Value, json};

use super::{Failure, NO_STREAM, Prompt};

const ANTHROPIC_VERSION: &str = "2023-06-01";
/// Anthropic requires a limit. The others get none, since they disagree on its name.
const ANTHROPIC_MAX_TOKENS: u32 = 8192;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// The model reached its limit of tokens.
    Cut,
}

#[derive(Default)]
pub struct Event {
    pub text: String,
    pub ending: Option<Ending>,
    pub is_last: bool,
}

/// The endpoint under a base, which providers give with its version or without.
pub fn path(api: ProviderApi, base: &str) -> String {
    let endpoint = match api {
        ProviderApi::Anthropic => "/messages",
        ProviderApi::OpenAi => "/chat/completions",
    };
    let base = base.trim_end_matches('/').trim_end_matches(endpoint);
    format!("{}{endpoint}", if base.is_empty() { "/v1" } else { base })
}

pub fn headers(api: ProviderApi, key: Option<&str>) -> Vec<(&'static str, String)> {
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

pub fn body(api: ProviderApi, model: &str, prompt: &Prompt) -> Value {
    let user = json!({"role": "user", "content": prompt.user});
    match api {
        ProviderApi::Anthropic => json!({
            "model": model,
            "stream": true,
            "max_tokens": ANTHROPIC_MAX_TOKENS,
            "system": prompt.system,
            "messages": [user],
        }),
        ProviderApi::OpenAi => {
            json!({"model": model, "stream": true, "messages": [{"role": "system", "content": prompt.system}, user]})
        }
    }
}

/// Pings, reasoning, usage and kinds of event that are newer than this code read as empty events.
pub fn read(api: ProviderApi, data: &str) -> Result<Event, Failure> {
    if data == "[DONE]" {
        return Ok(Event { is_last: true, ..Event::default() });
    }
    let event: Value = serde_json::from_str(data).map_err(|_| {
        Failure::of_provider(format!("it sent an event that is not JSON; {NO_STREAM}"))
    })?;
    // Older releases of vLLM send the error's fields bare.
    if !event["error"].is_null() || event["object"] == "error" {
        return Err(Failure::of_event(&event));
    }
    let (text, reason) = match api {
        ProviderApi::Anthropic => (&event["delta"]["text"], &event["delta"]["stop_reason"]),
        ProviderApi::OpenAi => {
            (&event["choices"][0]["delta"]["content"], &event["choices"][0]["finish_reason"])
        }
    };
    let ending = match reason.as_str() {
        None | Some("") => None,
        Some("max_tokens" | "model_context_window_exceeded" | "length") => Some(Ending::Cut),
        Some(reason @ ("refusal" | "content_filter" | "error")) => {
            return Err(Failure::of_provider(format!(
                "the model stopped with `{reason}`; reword the question"
            )));
        }
        Some(_) => Some(Ending::Whole),
    };
    Ok(Event {
        text: text.as_str().unwrap_or_default().to_owned(),
        ending,
        is_last: event["type"] == "message_stop",
    })
}
