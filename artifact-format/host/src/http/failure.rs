//! Why something could not be fetched or sent, and whether trying again may help.

use std::io::{self, ErrorKind};
use std::time::Duration;

use ureq::http::StatusCode;
use url::Url;

use super::{Response, stated_wait};

/// The message names the cause and the remedy, and holds no credential.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(super) message: String,
    pub kind: Kind,
    /// How long the server asked to be left alone.
    pub(super) wait: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Lasting,
    Passing,
    /// Passing too.
    TimedOut,
    /// Also what S3 and its CDNs say of a missing object to someone who may not list the bucket.
    Forbidden,
}

impl Kind {
    pub fn of_status(status: StatusCode) -> Self {
        match status {
            StatusCode::FORBIDDEN => Self::Forbidden,
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => Self::Passing,
            StatusCode::NOT_IMPLEMENTED | StatusCode::HTTP_VERSION_NOT_SUPPORTED => Self::Lasting,
            status if status.is_server_error() => Self::Passing,
            _ => Self::Lasting,
        }
    }

    pub fn may_pass(self) -> bool {
        matches!(self, Self::Passing | Self::TimedOut)
    }
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(Kind::Lasting, message)
    }

    pub fn of_kind(kind: Kind, message: impl Into<String>) -> Self {
        Self { message: message.into(), kind, wait: None }
    }

    /// Of the kind that the status says, with the wait that the headers state.
    pub fn of_response(response: &Response, message: impl Into<String>) -> Self {
        let failure = Self::of_kind(Kind::of_status(response.status()), message);
        Self { wait: stated_wait(response.headers()), ..failure }
    }

    pub fn of_transfer(error: io::Error) -> Self {
        let message = format!("the transfer broke off ({error}); try again");
        match error.into() {
            ureq::Error::Timeout(_) => Self::of_kind(Kind::TimedOut, message),
            ureq::Error::BodyExceedsLimit(_) => Self::new(message),
            _ => Self::of_kind(Kind::Passing, message),
        }
    }

    pub fn of_disk(error: io::Error) -> Self {
        Self::new(format!("cannot write to the disk: {error}"))
    }

    /// Names only the host, since the rest of a presigned URL is a credential.
    pub(super) fn unanswered(error: &ureq::Error, url: &Url, is_proxied: bool) -> Self {
        let kind = match error {
            // That is how a certificate is refused.
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => Kind::Lasting,
            ureq::Error::Timeout(_) => Kind::TimedOut,
            ureq::Error::Io(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => {
                Kind::Passing
            }
            _ => Kind::Lasting,
        };
        let way = if is_proxied { "the proxy that the environment names" } else { "the network" };
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        Self::of_kind(
            kind,
            format!("the connection failed ({error}); check the address {host} and {way}"),
        )
    }
}

impl From<almanac_format::Error> for Failure {
    fn from(error: almanac_format::Error) -> Self {
        Self::new(error.to_string())
    }
}
