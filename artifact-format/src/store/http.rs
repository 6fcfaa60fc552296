//! A store that any HTTP server serves as static files.

use std::io::{ErrorKind, Read};

use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};
use url::{Host, Url};

use super::backend::Backend;
use super::error::Kind;
use super::{Result, StoreError, http_agent};
use crate::settings::StoreSettings;

pub(super) struct Server {
    agent: Agent,
    base: Url,
    token: Option<String>,
}

impl Server {
    pub(super) fn new(mut base: Url, settings: &StoreSettings) -> Result<Self> {
        if !base.username().is_empty() || base.password().is_some() || base.query().is_some() {
            return Err(StoreError::new(
                "a store's address may hold no user, password or query; set `store.tokens` instead",
            ));
        }
        base.set_fragment(None);
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        let token =
            settings.tokens.iter().find(|(host, _)| host.eq_ignore_ascii_case(base.authority()));
        if token.is_some() && base.scheme() != "https" && !is_loopback(&base) {
            return Err(StoreError::new(format!(
                "the token for {} is not sent unencrypted; use https://",
                base.authority()
            )));
        }
        Ok(Self { agent: http_agent(), token: token.map(|(_, token)| token.clone()), base })
    }
}

impl Backend for Server {
    fn address(&self) -> String {
        self.base.as_str().trim_end_matches('/').to_owned()
    }

    fn get(&self, key: &str) -> Result<Option<Box<dyn Read>>> {
        let mut request = self
            .agent
            .get(format!("{}{key}", self.base))
            .config()
            .http_status_as_error(false)
            .build();
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = answered(request.call(), &self.base)?;
        let status = response.status();
        let host = self.base.authority();
        let remedy = match status {
            StatusCode::OK => return Ok(Some(Box::new(response.into_body().into_reader()))),
            StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(None),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                format!("put a valid token for \"{host}\" in `store.tokens` in your own settings")
            }
            _ => "check the store's address, or try again later".to_owned(),
        };
        Err(StoreError::of_kind(kind_of(status), format!("{host} answered {status}; {remedy}")))
    }
}

/// Whether an address is on this machine, where a credential may go unencrypted.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

pub(super) fn kind_of(status: StatusCode) -> Kind {
    match status {
        StatusCode::FORBIDDEN => Kind::Forbidden,
        StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => Kind::Passing,
        status if status.is_server_error() => Kind::Passing,
        _ => Kind::Lasting,
    }
}

/// Names only the host, since the rest of a presigned URL is a credential.
pub(super) fn answered(
    response: Result<Response<Body>, ureq::Error>,
    url: &Url,
) -> Result<Response<Body>> {
    response.map_err(|error| {
        let kind = match &error {
            // That is how a certificate is refused.
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => Kind::Lasting,
            ureq::Error::Io(_)
            | ureq::Error::Timeout(_)
            | ureq::Error::ConnectionFailed
            | ureq::Error::Protocol(_) => Kind::Passing,
            _ => Kind::Lasting,
        };
        StoreError::of_kind(
            kind,
            format!(
                "no answer from {} ({error}); check the store's address and the network",
                url.authority()
            ),
        )
    })
}
