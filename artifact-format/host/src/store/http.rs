//! A store that any HTTP server serves as static files.

use std::io::Read;

use ureq::http::StatusCode;
use url::Url;

use super::backend::Backend;
use super::{Result, StoreError};
use crate::http::{Client, Patience, is_confidential};
use crate::settings::StoreSettings;

pub(super) struct Server {
    client: Client,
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
        if token.is_some() && !is_confidential(&base) {
            return Err(StoreError::new(format!(
                "the token for {} is not sent unencrypted; use https://",
                base.authority()
            )));
        }
        Ok(Self { client: Client::default(), token: token.map(|(_, token)| token.clone()), base })
    }
}

impl Backend for Server {
    fn address(&self) -> String {
        self.base.as_str().trim_end_matches('/').to_owned()
    }

    fn get(&self, key: &str, bytes: u64) -> Result<Option<Box<dyn Read>>> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{key}", self.base.path()));
        let response = self.client.get(&url, self.token.as_deref(), Patience::for_bytes(bytes))?;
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
        Err(StoreError::of_response(&response, format!("{host} answered {status}; {remedy}")))
    }
}
