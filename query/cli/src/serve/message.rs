//! Reads a client's message, or makes the error that answers it.

use std::borrow::Cow;
use std::sync::LazyLock;

use almanac_engine::phrase::clip;
use almanac_format::json::mend_surrogates;
use regex::bytes::Regex;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::Value;

/// Several times the largest arguments that a tool accepts.
pub(super) const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// The parser's complaints may quote what they are about.
const MAX_CAUSE: usize = 200;

/// An id that comes before any nested value, or after all of them, is the message's own.
static OUTER_ID: LazyLock<Regex> = LazyLock::new(|| {
    let id = r#""id"\s*:\s*(-?[0-9]{1,18}|"[^"\\]{0,128}")\s*"#;
    Regex::new(&format!(r"(?-u)^[^{{\[]*\{{[^{{\[]*?{id}[,}}]|{id}(?:,[^\]}}]*)?\}}\s*$"))
        .expect("the pattern is valid")
});

pub(super) enum Reading {
    Message(ClientJsonRpcMessage),
    Refused(ServerJsonRpcMessage),
    /// A notification or a response that makes no sense. JSON-RPC lets neither be answered.
    Ignored,
}

/// What a message says, in the form that `serde_json` takes.
pub(super) fn mended(bytes: &[u8]) -> Cow<'_, [u8]> {
    mend_surrogates(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// `bytes` have been [`mended`].
pub(super) fn read(bytes: &[u8]) -> Reading {
    let value: Value = match serde_json::from_slice(bytes) {
        Ok(value) => value,
        Err(error) => {
            let why = format!("the message is not JSON: {}", clip(&error.to_string(), MAX_CAUSE));
            return refused(ErrorData::parse_error(why, None), outer_id(bytes));
        }
    };
    let has = |field| value.get(field).is_some();
    let is_notification = has("method") && !has("id");
    let is_response = !has("method") && (has("result") || has("error"));
    match ClientJsonRpcMessage::deserialize(&value) {
        Ok(message @ ClientJsonRpcMessage::Request(_)) => Reading::Message(message),
        Ok(message) if is_notification || is_response => Reading::Message(message),
        Err(_) if is_notification || is_response => Reading::Ignored,
        _ => {
            let why = "send one JSON-RPC request: an object with `jsonrpc` \"2.0\", a number or a \
                       string as `id`, a `method`, and an object as `params`";
            let id = value.get("id").and_then(|id| RequestId::deserialize(id).ok());
            refused(ErrorData::invalid_request(why, None), id)
        }
    }
}

/// `ends` are the start and the end of the message.
pub(super) fn too_long(ends: &[u8]) -> Reading {
    let why = format!("the message is over {} MiB; send less", MAX_MESSAGE_BYTES >> 20);
    refused(ErrorData::invalid_request(why, None), outer_id(ends))
}

fn refused(error: ErrorData, id: Option<RequestId>) -> Reading {
    Reading::Refused(ServerJsonRpcMessage::error(error, id))
}

/// A client goes on waiting unless the error has its request's id.
fn outer_id(bytes: &[u8]) -> Option<RequestId> {
    let found = OUTER_ID.captures(bytes)?;
    serde_json::from_slice(found.get(1).or(found.get(2))?.as_bytes()).ok()
}
