//! Hands an unencrypted request to a proxy whole, as curl does. ureq would ask for a tunnel, which
//! proxies commonly allow to port 443 alone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ureq::config::Config;
use ureq::http::header::{HOST, PROXY_AUTHORIZATION};
use ureq::http::{self, Request};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error, Proxy};
use url::{Position, Url};

/// Readdresses a request for `url` to the proxy, and returns an agent for that one request.
pub(super) fn divert<B>(
    request: &mut Request<B>,
    url: &Url,
    proxy: &Proxy,
    config: Config,
) -> Result<Agent, http::Error> {
    let scheme = proxy.uri().scheme_str().unwrap_or("http");
    let path = &url[Position::BeforePath..Position::AfterQuery];
    let host = &url[Position::BeforeHost..Position::AfterPort];
    *request.uri_mut() = format!("{scheme}://{}:{}{path}", proxy.host(), proxy.port()).parse()?;
    request.headers_mut().insert(HOST, host.parse()?);
    if let Some(user) = proxy.username() {
        let pair = STANDARD.encode(format!("{user}:{}", proxy.password().unwrap_or_default()));
        request.headers_mut().insert(PROXY_AUTHORIZATION, format!("Basic {pair}").parse()?);
    }
    let connector = DefaultConnector::new().chain(Destination(format!("http://{host}")));
    Ok(Agent::with_parts(config, connector, DefaultResolver::default()))
}

/// What goes before the path in the request's first line.
#[derive(Debug)]
struct Destination(String);

impl<In: Transport> Connector<In> for Destination {
    type Out = Forwarded<In>;

    fn connect(&self, _: &ConnectionDetails, to: Option<In>) -> Result<Option<Self::Out>, Error> {
        Ok(to.map(|proxy| Forwarded { proxy, unsent: Some(self.0.clone()) }))
    }
}

#[derive(Debug)]
struct Forwarded<T> {
    proxy: T,
    unsent: Option<String>,
}

impl<T: Transport> Transport for Forwarded<T> {
    fn transmit_output(&mut self, mut amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        if let Some(destination) = self.unsent.take() {
            let output = self.proxy.buffers().output();
            let path_at = memchr::memchr(b'/', &output[..amount]).unwrap_or_default();
            let head =
                [&output[..path_at], destination.as_bytes(), &output[path_at..amount]].concat();
            amount = head.len();
            output.get_mut(..amount).ok_or(Error::ConnectionFailed)?.copy_from_slice(&head);
        }
        self.proxy.transmit_output(amount, timeout)
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.proxy.buffers()
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.proxy.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.proxy.is_open()
    }

    fn is_tls(&self) -> bool {
        self.proxy.is_tls()
    }
}
