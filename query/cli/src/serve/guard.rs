//! Which HTTP requests are let in.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use almanac_engine::BadCall;
use anyhow::{Result, ensure};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;

use super::metrics::Metrics;

/// A variable and no flag, because other users of a machine can read a process's arguments.
const TOKEN_VARIABLE: &str = "ALMANAC_HTTP_TOKEN";
/// Nothing slows down guessing, so the token must be too long for it.
const MIN_TOKEN_LENGTH: usize = 16;
/// With the cap on a request's size, this bounds the server's memory.
const MAX_REQUESTS_AT_ONCE: usize = 256;
/// Frees the place of a client that never finishes sending.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Guard {
    /// A hash, because hashes are compared in constant time.
    token: Option<blake3::Hash>,
    hosts: Vec<String>,
    places: Semaphore,
    metrics: Arc<Metrics>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Refusal {
    Host,
    Origin,
    Token,
    Busy,
    Timeout,
}

impl Guard {
    pub(crate) fn new(
        address: SocketAddr,
        hosts: impl Iterator<Item = String>,
        metrics: Arc<Metrics>,
    ) -> Result<Self> {
        let token = std::env::var(TOKEN_VARIABLE).ok();
        Self::with_token(token.as_deref().map(str::trim), address, hosts, metrics)
    }

    /// For pages in a browser, which cannot be made to send a token.
    #[cfg(feature = "ui")]
    pub(crate) fn without_token(
        address: SocketAddr,
        hosts: impl Iterator<Item = String>,
    ) -> Result<Self> {
        Self::with_token(None, address, hosts, Arc::default())
    }

    fn with_token(
        token: Option<&str>,
        address: SocketAddr,
        hosts: impl Iterator<Item = String>,
        metrics: Arc<Metrics>,
    ) -> Result<Self> {
        let remedy =
            format!("set {TOKEN_VARIABLE} to at least {MIN_TOKEN_LENGTH} random characters");
        ensure!(
            token.is_some() || address.ip().is_loopback(),
            BadCall(format!(
                "{address} can be reached from other machines, so it needs a bearer token; {remedy}"
            ))
        );
        ensure!(
            token.is_none_or(|it| it.len() >= MIN_TOKEN_LENGTH),
            BadCall(format!("the token is too short; {remedy}"))
        );
        let name = |host: String| {
            let authority = host.parse::<Authority>();
            let authority = authority
                .map_err(|_| BadCall(format!("--allow-host takes a bare name, not `{host}`")))?;
            Ok(authority.host().to_owned())
        };
        Ok(Self {
            token: token.map(|token| blake3::hash(token.as_bytes())),
            hosts: hosts.chain(["localhost".to_owned()]).map(name).collect::<Result<_>>()?,
            places: Semaphore::new(MAX_REQUESTS_AT_ONCE),
            metrics,
        })
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text =
            |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let is_named = |host: &str| self.hosts.iter().any(|name| name.eq_ignore_ascii_case(host));
        let address = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().ok();

        // DNS rebinding needs a name, so any address may stand in Host.
        let host = text(header::HOST).and_then(|host| host.parse::<Authority>().ok());
        host.filter(|it| is_named(it.host()) || address(it.host()).is_some())
            .ok_or(Refusal::Host)?;
        if let Some(origin) = text(header::ORIGIN) {
            let is_ours =
                |host: &str| is_named(host) || address(host).is_some_and(|it| it.is_loopback());
            origin
                .parse::<Uri>()
                .ok()
                .filter(|uri| uri.host().is_some_and(is_ours))
                .ok_or(Refusal::Origin)?;
        }
        let credentials = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let given = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let given = given.map(|(_, token)| blake3::hash(token.trim().as_bytes()));
        if self.token.is_some() && given != self.token { Err(Refusal::Token) } else { Ok(()) }
    }

    async fn pass(&self, request: Request, next: Next) -> Result<Response, Refusal> {
        self.check(request.headers())?;
        let _place = self.places.try_acquire().map_err(|_| Refusal::Busy)?;
        tokio::time::timeout(REQUEST_TIMEOUT, next.run(request)).await.map_err(|_| Refusal::Timeout)
    }
}

pub(crate) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    guard.pass(request, next).await.unwrap_or_else(|refusal| {
        let (reason, status, message) = match refusal {
            Refusal::Host => {
                ("host", StatusCode::FORBIDDEN, "unknown Host; name it with --allow-host\n")
            }
            Refusal::Origin => {
                ("origin", StatusCode::FORBIDDEN, "unknown Origin; name it with --allow-host\n")
            }
            Refusal::Token => (
                "token",
                StatusCode::UNAUTHORIZED,
                "send the header `Authorization: Bearer TOKEN`\n",
            ),
            Refusal::Busy => {
                ("busy", StatusCode::SERVICE_UNAVAILABLE, "too many requests at once; try again\n")
            }
            Refusal::Timeout => {
                ("timeout", StatusCode::REQUEST_TIMEOUT, "the request took over 60 seconds\n")
            }
        };
        guard.metrics.record_refusal(reason);
        match refusal {
            Refusal::Token => {
                (status, [(header::WWW_AUTHENTICATE, "Bearer")], message).into_response()
            }
            Refusal::Busy => (status, [(header::RETRY_AFTER, "1")], message).into_response(),
            _ => (status, message).into_response(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: &str = "0123456789abcdef";

    fn guard(token: Option<&str>, address: &str) -> Result<Guard> {
        Guard::with_token(
            token,
            address.parse()?,
            ["code.example.com:443".to_owned()].into_iter(),
            Arc::default(),
        )
    }

    #[test]
    fn only_loopback_may_do_without_a_token() {
        for (token, address, starts) in [
            (None, "127.0.0.1:1", true),
            (None, "[::1]:1", true),
            (None, "0.0.0.0:1", false),
            (None, "[::]:1", false),
            (Some(""), "0.0.0.0:1", false),
            (Some("short"), "127.0.0.1:1", false),
            (Some(TOKEN), "0.0.0.0:1", true),
        ] {
            assert_eq!(guard(token, address).is_ok(), starts, "{token:?} on {address}");
        }
    }

    #[test]
    fn host_origin_and_token_are_checked() {
        let guard = guard(Some(TOKEN), "127.0.0.1:1").unwrap();
        let bearer = format!("bearer {TOKEN}");
        for (name, value, expected) in [
            (header::HOST, "[::1]:8080", Ok(())),
            (header::HOST, "192.0.2.7", Ok(())),
            (header::HOST, "Code.example.com", Ok(())),
            (header::HOST, "localhost.example.com", Err(Refusal::Host)),
            (header::HOST, "", Err(Refusal::Host)),
            (header::ORIGIN, "http://127.0.0.1:6274", Ok(())),
            (header::ORIGIN, "https://code.example.com", Ok(())),
            (header::ORIGIN, "http://192.0.2.7", Err(Refusal::Origin)),
            (header::ORIGIN, "https://other.example.com", Err(Refusal::Origin)),
            (header::ORIGIN, "null", Err(Refusal::Origin)),
            (header::AUTHORIZATION, "Bearer 0123456789abcdeg", Err(Refusal::Token)),
            (header::AUTHORIZATION, TOKEN, Err(Refusal::Token)),
        ] {
            let headers =
                [(header::HOST, "localhost"), (header::AUTHORIZATION, &bearer), (name, value)];
            let mut map = HeaderMap::new();
            headers
                .into_iter()
                .for_each(|(name, value)| drop(map.insert(name, value.parse().unwrap())));
            assert_eq!(guard.check(&map), expected, "{value}");
        }
    }
}
