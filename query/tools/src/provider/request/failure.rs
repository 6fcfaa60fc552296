//! Why a request failed, and what is worth trying next.

use std::io::Read;
use std::time::Duration;

use almanac_host::http::{self, Kind, Response};
use serde_json::Value;
use ureq::http::StatusCode;

const MAX_ERROR_BYTES: u64 = 64 << 10;
/// The types of error in a stream that stand for the statuses 429, 500 and 529.
const PASSING_TYPES: &[&str] =
    &["rate_limit_error", "api_error", "server_error", "overloaded_error"];
/// How OpenAI and llama.cpp name a prompt that is too long. The latter has sent it with the status
/// 500.
const OVERFLOWS: &[&str] = &["context_length_exceeded", "exceed_context_size_error"];
/// Anthropic and Ollama say so in words alone.
const OVERFLOW_WORDS: &[&str] = &["prompt is too long", "longer than the context length"];
const UNPAID_WORDS: &str = "credit balance is too low";
const TOO_LONG: &str = "the pack is too long for the model";

pub(crate) struct Failure {
    /// It may quote the provider, and so the key.
    pub message: String,
    pub fault: Fault,
    /// Whether the same request may succeed later.
    pub is_passing: bool,
    pub retry_after: Option<Duration>,
    /// Whether a shorter prompt may do.
    pub may_be_too_long: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Another key of the same provider may do.
    Key,
    Provider,
}

impl Failure {
    pub(crate) fn of_provider(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            fault: Fault::Provider,
            is_passing: false,
            retry_after: None,
            may_be_too_long: false,
        }
    }

    pub(super) fn of_transport(failure: &http::Failure) -> Self {
        Self::of_provider(match failure.kind {
            Kind::TimedOut => {
                "it took too long; try again, or raise `ask.timeout_seconds`".to_owned()
            }
            _ => failure.to_string(),
        })
    }

    /// An error that comes in the stream, after the status 200.
    pub(super) fn of_event(event: &Value) -> Self {
        let meaning = if is_overflow(event) { TOO_LONG } else { "it reported an error" };
        let status = event["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = status.and_then(|code| StatusCode::from_u16(code).ok());
        let is_passing = !is_overflow(event)
            && (is_any_of(event, PASSING_TYPES) || status.is_some_and(may_pass));
        let failure = Self::of_provider(format!("{meaning}{}", explanation(event)));
        Self {
            is_passing,
            retry_after: retry_delay(event),
            may_be_too_long: is_overflow(event),
            ..failure
        }
    }
}

/// A reply with another status than success.
pub(super) struct Refusal {
    status: StatusCode,
    wait: Option<Duration>,
    body: Value,
}

impl Refusal {
    pub(super) fn read(response: Response) -> Self {
        let status = response.status();
        let wait = http::stated_wait(response.headers());
        let mut bytes = Vec::new();
        // The status says enough if the body cannot be read.
        let _ = response.into_body().into_reader().take(MAX_ERROR_BYTES).read_to_end(&mut bytes);
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(&body).clone();
        Self { status, wait: wait.or_else(|| retry_delay(&body)), body }
    }

    /// All that it says, if it finds fault with the request's form.
    pub(super) fn objection(&self) -> Option<String> {
        matches!(self.status.as_u16(), 400 | 422).then(|| self.body.to_string())
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let status = refusal.status.as_u16();
        let body = &refusal.body;
        let is_unpaid = status == 402
            || is_any_of(body, &["insufficient_quota"])
            || explanation(body).contains(UNPAID_WORDS);
        let (fault, is_passing, meaning) = match status {
            _ if is_unpaid => (Fault::Key, false, "out of credit; check the account's billing"),
            _ if status == 413 || is_overflow(body) => (Fault::Provider, false, TOO_LONG),
            300..=399 => (
                Fault::Provider,
                false,
                "a redirect, which is not followed; set `url` to the final address",
            ),
            401 | 403 => (Fault::Key, false, "not allowed; check the key"),
            404 => (Fault::Provider, false, "not found; check `url` and the model's name"),
            429 => (Fault::Key, true, "rate limited"),
            _ if may_pass(refusal.status) => (Fault::Provider, true, "unavailable"),
            // Gemini and Grok answer a wrong key with 400.
            _ => (
                Fault::Key,
                false,
                "refused; check the key, the model's name and its context length",
            ),
        };
        Self {
            message: format!("status {status}, {meaning}{}", explanation(body)),
            fault,
            is_passing,
            retry_after: refusal.wait,
            may_be_too_long: meaning == TOO_LONG,
        }
    }
}

/// Anthropic's and OpenAI's own clients also try a conflict again.
fn may_pass(status: StatusCode) -> bool {
    Kind::of_status(status).may_pass() || status == StatusCode::CONFLICT
}

fn is_overflow(body: &Value) -> bool {
    let words = explanation(body);
    is_any_of(body, OVERFLOWS) || OVERFLOW_WORDS.iter().any(|phrase| words.contains(phrase))
}

/// Providers name an error in its `type` or in its `code`, and one provider has used either.
fn is_any_of(body: &Value, names: &[&str]) -> bool {
    ["type", "code"]
        .iter()
        .filter_map(|field| body["error"][field].as_str())
        .any(|name| names.contains(&name))
}

/// The provider's own words, in brackets. Grok's `error` is a string, and some local servers have
/// only `message`.
fn explanation(body: &Value) -> String {
    let words = [&body["error"]["message"], &body["error"], &body["message"]]
        .into_iter()
        .find_map(Value::as_str);
    words
        .map(|words| format!(" ({})", words.split_whitespace().collect::<Vec<_>>().join(" ")))
        .unwrap_or_default()
}

/// Gemini states its wait in the body, in a `google.rpc.RetryInfo` such as `{"retryDelay":
/// "6.5s"}`.
fn retry_delay(body: &Value) -> Option<Duration> {
    let details = body["error"]["details"].as_array()?;
    let delay = details.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}
