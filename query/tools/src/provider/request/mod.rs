//! One request to one model. [`dialect`] has what differs between the two APIs, and [`failure`]
//! what can go wrong.

mod dialect;
mod events;
mod failure;
mod overflow;
mod terms;

use std::io::{BufReader, Read};
use std::time::Duration;

use almanac_engine::leash;
use almanac_host::http::{self, Client, Patience, Response, Route, Url};
use almanac_host::settings::{ProviderApi, ProviderSettings};
pub(super) use dialect::Ending;
use failure::Refusal;
pub(super) use failure::{Failure, Fault};
use terms::Terms;
use ureq::http::Method;

/// A provider that is never silent and never ends is given up after this many timeouts.
const TIMEOUTS_PER_ANSWER: u32 = 10;
/// Each word comes in some hundred bytes of JSON, and so may a model's reasoning.
const MAX_STREAM_BYTES: u64 = 64 << 20;
/// Far more than anyone reads; a model that writes more is in a loop.
const MAX_ANSWER_BYTES: usize = 128 << 10;
/// A server may object to each of the terms in turn.
const MAX_EASINGS: usize = 2;
const NO_STREAM: &str = "check `url` and `api` in your settings";

pub(crate) struct Prompt {
    pub system: &'static str,
    pub user: String,
    /// What the user can do about a prompt that is too long for the model.
    pub if_too_long: &'static str,
}

/// How an answer came to its end.
pub(crate) struct Finish {
    pub ending: Ending,
    /// How many tokens the model read, if that was not the whole prompt.
    pub read_only: Option<u64>,
}

pub(super) struct Provider<'a> {
    client: Client,
    terms: Terms,
    api: ProviderApi,
    url: Url,
    pub model: &'a str,
    pub keys: Vec<String>,
    timeout: Duration,
}

impl<'a> Provider<'a> {
    /// The error quotes no setting, since a key may have been put in the wrong one.
    pub(super) fn new(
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
        if !keys.is_empty() && !http::is_confidential(&url) {
            return Err("a key is not sent unencrypted to another machine; use https://".into());
        }
        if settings.answer_tokens.is_some() && matches!(settings.api, ProviderApi::OpenAi) {
            return Err("`answer_tokens` is for `api = \"anthropic\"` alone; remove it".into());
        }
        let terms = Terms::new(settings.answer_tokens);
        Ok(Self { client: Client::default(), terms, api: settings.api, url, model, keys, timeout })
    }

    pub(super) fn host(&self) -> &str {
        self.url.authority()
    }

    /// What to do about an answer that reached the model's limit.
    pub(super) fn more_room(&self) -> &'static str {
        match self.api {
            ProviderApi::Anthropic => {
                "raise the provider's `answer_tokens`, or ask a narrower question"
            }
            ProviderApi::OpenAi => {
                "raise the model's limits on its server, or ask a narrower question"
            }
        }
    }

    /// Passes on the answer's text as it arrives.
    pub(super) fn stream(
        &self,
        key: Option<&str>,
        prompt: &Prompt,
        show: &mut dyn FnMut(&str),
    ) -> Result<Finish, Failure> {
        let response = self.begin(key, prompt)?;
        let mut stream = BufReader::new(response.into_body().into_reader().take(MAX_STREAM_BYTES));
        let mut ending = None;
        let mut bytes = 0;
        let mut read = 0;
        let mut is_ollama = false;
        let broken = |error| Failure::of_transport(&http::Failure::of_transfer(error));
        while let Some(data) = events::next(&mut stream).map_err(broken)? {
            leash::check();
            let event = dialect::read(self.api, &data)?;
            bytes += event.text.len();
            if bytes > MAX_ANSWER_BYTES {
                return Err(Failure::of_provider("it wrote without end; try another model"));
            }
            show(&event.text);
            // A clean end takes back no cut, and vouches for no text that follows it.
            if ending != Some(Ending::Cut) {
                ending = event.ending.or(ending.filter(|_| event.text.trim().is_empty()));
            }
            if event.prompt_tokens > 0 {
                read = event.prompt_tokens;
            }
            is_ollama |= event.is_from_ollama;
            if event.is_last {
                ending.get_or_insert(Ending::Unstated);
                break;
            }
        }
        let ending = ending.ok_or_else(|| match bytes {
            0 => Failure::of_provider(format!("its reply is no streamed answer; {NO_STREAM}")),
            _ => Failure::of_provider("the stream ended early; try again"),
        })?;
        Ok(Finish { ending, read_only: overflow::was_cut(prompt, read, is_ollama).then_some(read) })
    }

    /// Asks again for less if the server objects to the terms.
    fn begin(&self, key: Option<&str>, prompt: &Prompt) -> Result<Response, Failure> {
        let mut terms = self.terms;
        let mut easings = 0;
        loop {
            let response = self.post(key, prompt, terms)?;
            if response.status().is_success() {
                return Ok(response);
            }
            let refusal = Refusal::read(response);
            let eased = refusal.objection().map_or(terms, |words| terms.eased(&words));
            let body = |terms| dialect::body(self.api, self.model, prompt, terms);
            if easings == MAX_EASINGS || body(eased) == body(terms) {
                return Err(refusal.into());
            }
            terms = eased;
            easings += 1;
        }
    }

    /// No redirect is followed, since it would take the code and the key to a host that nobody
    /// chose.
    fn post(&self, key: Option<&str>, prompt: &Prompt, terms: Terms) -> Result<Response, Failure> {
        let patience =
            Patience { silence: self.timeout, in_all: self.timeout * TIMEOUTS_PER_ANSWER };
        // What is meant for this machine must not leave it by way of a proxy.
        let route = if http::is_loopback(&self.url) { Route::Direct } else { Route::Usual };
        let mut headers = dialect::headers(self.api, key);
        // A server may drop a kept connection just as the next attempt goes out on it, and that
        // would count against the provider.
        headers.push(("connection", "close".to_owned()));
        let body = dialect::body(self.api, self.model, prompt, terms).to_string();
        let response = self.client.send(Method::POST, &self.url, &headers, body, patience, route);
        response.map_err(|failure| Failure::of_transport(&failure))
    }
}
