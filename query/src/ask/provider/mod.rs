//! One request to one model. [`dialect`] has what differs between the two APIs, and [`failure`]
//! what can go wrong.

mod dialect;
mod events;
mod failure;

use std::io::{BufReader, Read};
use std::time::Duration;

use almanac_format::settings::{ProviderApi, ProviderSettings};
use almanac_format::store::{http_agent, is_loopback};
pub use dialect::Ending;
pub use failure::{Failure, Fault};
use ureq::Body;
use ureq::http::Response;
use url::Url;

/// A provider that is never silent and never ends is given up after this many timeouts.
const TIMEOUTS_PER_ANSWER: u32 = 10;
/// Each word comes in some hundred bytes of JSON, and so may a model's reasoning.
const MAX_STREAM_BYTES: u64 = 64 << 20;
/// Far more than anyone reads; a model that writes more is in a loop.
const MAX_ANSWER_BYTES: usize = 128 << 10;
const NO_STREAM: &str = "check `url` and `api` in your settings";

pub struct Prompt {
    pub system: &'static str,
    pub user: String,
}

pub struct Provider<'a> {
    api: ProviderApi,
    url: Url,
    pub model: &'a str,
    pub keys: Vec<String>,
    timeout: Duration,
}

impl<'a> Provider<'a> {
    /// The error quotes no setting, since a key may have been put in the wrong one.
    pub fn new(
        settings: &ProviderSettings,
        model: &'a str,
        timeout: Duration,
    ) -> Result<Self, String> {
        let url =
            Url::parse(&settings.url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url =
            url.ok_or("its `url` must be an address that starts with https:// or http://")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("its `url` may hold no user or password; set `keys` instead".into());
        }
        url.set_path(&dialect::path(settings.api, url.path()));

        let from_variables =
            settings.key_variables.iter().filter_map(|name| std::env::var(name).ok());
        let keys =
            settings.keys.iter().cloned().chain(from_variables).map(|key| key.trim().to_owned());
        let keys: Vec<_> = keys.filter(|key| !key.is_empty()).collect();
        if keys.is_empty() && !settings.key_variables.is_empty() {
            return Err("none of its `key_variables` is set; export one".into());
        }
        if !keys.iter().all(|key| key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(
                "one of its keys has a space or another character that no key has; copy it again"
                    .into(),
            );
        }
        if !keys.is_empty() && url.scheme() != "https" && !is_loopback(&url) {
            return Err("a key is not sent unencrypted to another machine; use https://".into());
        }
        Ok(Self { api: settings.api, url, model, keys, timeout })
    }

    pub fn host(&self) -> &str {
        self.url.authority()
    }

    /// Passes on the answer's text as it arrives.
    pub fn stream(
        &self,
        key: Option<&str>,
        prompt: &Prompt,
        show: &mut dyn FnMut(&str),
    ) -> Result<Ending, Failure> {
        let response = self.post(key, prompt).map_err(Failure::of_transport)?;
        if !response.status().is_success() {
            return Err(Failure::of_status(response));
        }
        let mut stream = BufReader::new(response.into_body().into_reader().take(MAX_STREAM_BYTES));
        let mut ending = None;
        let mut bytes = 0;
        while let Some(data) =
            events::next(&mut stream).map_err(|error| Failure::of_transport(error.into()))?
        {
            let event = dialect::read(self.api, &data)?;
            bytes += event.text.len();
            if bytes > MAX_ANSWER_BYTES {
                return Err(Failure::of_provider("it wrote without end; try another model"));
            }
            show(&event.text);
            ending = event.ending.or(ending);
            if event.is_last {
                return Ok(ending.unwrap_or(Ending::Whole));
            }
        }
        ending.ok_or_else(|| match bytes {
            0 => Failure::of_provider(format!("its reply is no streamed answer; {NO_STREAM}")),
            _ => Failure::of_provider("the stream ended early; try again"),
        })
    }

    fn post(&self, key: Option<&str>, prompt: &Prompt) -> Result<Response<Body>, ureq::Error> {
        // A redirect would take the code, and a key in any header but `Authorization`, to a host
        // that nobody chose.
        let config = http_agent()
            .post(self.url.as_str())
            .config()
            .max_redirects(0)
            .http_status_as_error(false);
        let config =
            config.timeout_per_read(Some(self.timeout)).timeout_per_write(Some(self.timeout));
        let config = config.timeout_global(Some(self.timeout * TIMEOUTS_PER_ANSWER));
        // What is meant for this machine must not leave it by way of a proxy.
        let mut request = if is_loopback(&self.url) { config.proxy(None) } else { config }.build();
        for (name, value) in dialect::headers(self.api, key) {
            request = request.header(name, value);
        }
        request.send(dialect::body(self.api, self.model, prompt).to_string())
    }
}
