//! Why a request failed, and what is worth trying next.

use std::io::Read;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;
use ureq::Body;
use ureq::http::Response;

const MAX_ERROR_BYTES: u64 = 64 << 10;
/// The types of error in a stream that stand for the statuses 429, 500 and 529.
const PASSING_TYPES: &[&str] =
    &["rate_limit_error", "api_error", "server_error", "overloaded_error"];
/// How OpenAI and llama.cpp name a prompt that is too long. The latter has sent it with the status
/// 500.
const OVERFLOWS: &[&str] = &["context_length_exceeded", "exceed_context_size_error"];
const TOO_LONG: &str = "the pack is too long for the model; lower --max-tokens";

pub struct Failure {
    /// It may quote the provider, and so the key.
    pub message: String,
    pub fault: Fault,
    /// Whether the same request may succeed later.
    pub is_passing: bool,
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Another key of the same provider may do.
    Key,
    Provider,
}

impl Failure {
    pub fn of_provider(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            fault: Fault::Provider,
            is_passing: false,
            retry_after: None,
        }
    }

    pub(super) fn of_transport(error: ureq::Error) -> Self {
        Self::of_provider(match error {
            ureq::Error::Timeout(_) => {
                "it took too long; try again, or raise `ask.timeout_seconds`".to_owned()
            }
            error => format!("the connection failed ({error}); check its `url` and the network"),
        })
    }

    /// An error that comes in the stream, after the status 200.
    pub(super) fn of_event(event: &Value) -> Self {
        let meaning = if is_any_of(event, OVERFLOWS) { TOO_LONG } else { "it reported an error" };
        let is_passing = is_any_of(event, PASSING_TYPES);
        Self { is_passing, ..Self::of_provider(format!("{meaning}{}", explanation(event))) }
    }

    pub(super) fn of_status(response: Response<Body>) -> Self {
        let status = response.status().as_u16();
        let retry_after =
            response.headers().get("retry-after").and_then(|value| pause(value.to_str().ok()?));
        let mut bytes = Vec::new();
        // The status says enough if the body cannot be read.
        let _ = response.into_body().into_reader().take(MAX_ERROR_BYTES).read_to_end(&mut bytes);
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(&body);

        let is_unpaid = status == 402 || is_any_of(body, &["insufficient_quota"]);
        let (fault, is_passing, meaning) = match status {
            _ if is_unpaid => (Fault::Key, false, "out of credit; check the account's billing"),
            _ if status == 413 || is_any_of(body, OVERFLOWS) => (Fault::Provider, false, TOO_LONG),
            300..=399 => (
                Fault::Provider,
                false,
                "a redirect, which is not followed; set `url` to the final address",
            ),
            401 | 403 => (Fault::Key, false, "not allowed; check the key"),
            404 => (Fault::Provider, false, "not found; check `url` and the model's name"),
            429 => (Fault::Key, true, "rate limited"),
            408 | 500.. => (Fault::Provider, true, "unavailable"),
            // Gemini and Grok answer a wrong key with 400.
            _ => (Fault::Key, false, "refused; check the key, the model's name and --max-tokens"),
        };
        Self {
            message: format!("status {status}, {meaning}{}", explanation(body)),
            fault,
            is_passing,
            retry_after,
        }
    }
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

/// `Retry-After` holds seconds or a date.
fn pause(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let until = DateTimeParser::new().parse_timestamp(header).ok()?;
    let milliseconds = until.as_millisecond() - Timestamp::now().as_millisecond();
    Some(Duration::from_millis(milliseconds.try_into().unwrap_or(0)))
}
