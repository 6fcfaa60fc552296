//! The one HTTP client, for stores, the model hub and providers: its proxies, time limits,
//! redirects and retries.

mod failure;
mod forwarding;
mod proxy;
mod retry;

use std::sync::Arc;
use std::time::{Duration, Instant};

use almanac_format::secrets;
pub use failure::{Failure, Kind};
pub use retry::{stated_wait, with_retries};
use ureq::config::Config;
use ureq::http::header::LOCATION;
use ureq::http::{Method, Request};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, ProxyProtocol};
use url::Host;
pub use url::Url;

pub type Response = ureq::http::Response<ureq::Body>;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const TRANSFER_SILENCE: Duration = Duration::from_secs(60);
/// Below a poor mobile connection, and enough to end a server that only drips.
const SLOWEST_BYTES_PER_SECOND: u64 = 16 << 10;
/// As long as a hosted CI job may run.
const LONGEST_TRANSFER: Duration = Duration::from_secs(6 * 60 * 60);
/// The hub takes three to reach a renamed model's file.
const MAX_REDIRECTS: usize = 10;

/// How long one request may take.
#[derive(Clone, Copy)]
pub struct Patience {
    pub silence: Duration,
    pub in_all: Duration,
}

impl Patience {
    /// For a transfer of at most this size.
    pub fn for_bytes(bytes: u64) -> Self {
        let in_all = TRANSFER_SILENCE + Duration::from_secs(bytes / SLOWEST_BYTES_PER_SECOND);
        Self { silence: TRANSFER_SILENCE, in_all: in_all.min(LONGEST_TRANSFER) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Through the proxy that the environment names for the address, if it names one.
    Usual,
    Direct,
}

/// Keeps its connections between requests.
pub struct Client(Agent);

impl Default for Client {
    /// It trusts the system's certificates, since bundled ones fail behind a proxy that has its own
    /// authority.
    #[expect(
        deprecated,
        reason = "the provider with post-quantum key exchange needs a far heavier C build"
    )]
    fn default() -> Self {
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .root_certs(RootCerts::PlatformVerifier)
            .build();
        let config = Config::builder()
            .tls_config(tls)
            .user_agent(concat!("almanac/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT));
        Self(config.build().new_agent())
    }
}

impl Client {
    /// One request, whatever its status. A redirect is not followed.
    pub fn send(
        &self,
        method: Method,
        url: &Url,
        headers: &[(&str, String)],
        body: impl AsSendBody,
        patience: Patience,
        route: Route,
    ) -> Result<Response, Failure> {
        let request = Request::builder().method(&method).uri(url.as_str());
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let mut request = request
            .body(body)
            .map_err(|error| Failure::new(format!("cannot form the request: {error}")))?;
        let mut proxy = match route {
            Route::Usual => proxy::for_url(url, &|name| std::env::var(name).ok())?,
            Route::Direct => None,
        };
        let is_proxied = proxy.is_some();
        let unanswered = |error| Failure::unanswered(&error, url, is_proxied);
        let forwarder = proxy.take_if(|proxy| {
            url.scheme() == "http"
                && matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)
        });
        let agent = match forwarder {
            Some(proxy) => forwarding::divert(&mut request, url, &proxy, self.0.config().clone())
                .map_err(|error| unanswered(error.into()))?,
            None => self.0.clone(),
        };
        let request = agent
            .configure_request(request)
            .proxy(proxy)
            .timeout_per_read(Some(patience.silence))
            .timeout_per_write(Some(patience.silence))
            .timeout_global(Some(patience.in_all))
            .build();
        let started = Instant::now();
        let outcome = agent.run(request).map_err(unanswered);
        tracing::info!(
            address = without_credentials(url),
            is_proxied,
            status = outcome.as_ref().ok().map(|response| response.status().as_u16()),
            failure = outcome.as_ref().err().map(|failure| failure.message.as_str()),
            took = ?started.elapsed(),
            "{method}"
        );
        outcome
    }

    /// Follows redirects, each through its own proxy. The bearer token goes no further than the
    /// first that leaves the address's scheme, host or port.
    pub fn get(
        &self,
        url: &Url,
        token: Option<&str>,
        patience: Patience,
    ) -> Result<Response, Failure> {
        let mut headers =
            Vec::from_iter(token.map(|token| ("authorization", format!("Bearer {token}"))));
        let mut place = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send(Method::GET, &place, &headers, (), patience, Route::Usual)?;
            let Some(next) = redirection(&response, &place) else { return Ok(response) };
            if next.origin() != url.origin() {
                headers.clear();
            }
            place = next;
        }
        Err(Failure::new(format!("{} redirects without end; check the address", url.authority())))
    }
}

/// Without the user and the query, which in a presigned address is the signature.
fn without_credentials(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), secrets::redact_text(url.path()))
}

fn redirection(response: &Response, from: &Url) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
    let mut next = from.join(location?.to_str().ok()?).ok()?;
    next.set_fragment(None);
    ["http", "https"].contains(&next.scheme()).then_some(next)
}

/// Whether an address is on this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// Whether a credential may go to an address.
pub fn is_confidential(url: &Url) -> bool {
    url.scheme() == "https" || is_loopback(url)
}

#[test]
fn a_logged_address_has_no_user_and_no_query() {
    let url = Url::parse("https://me:hunter2@example.com:8443/a/b?X-Amz-Signature=1f#c").unwrap();
    assert_eq!(without_credentials(&url), "https://example.com:8443/a/b");
}
