//! One request for a page, and its way to the tools.

use std::sync::Arc;

use almanac_engine::session::{Context, Session};
use almanac_engine::target::Place;
use almanac_tools::REGISTRY;
use almanac_tools::html::address;
use almanac_tools::registry::Arguments;
use anyhow::Result;
use axum::http::Uri;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) struct Visit {
    pub context: Context,
    pub route: String,
    query: Vec<(String, String)>,
}

impl Visit {
    pub(super) fn new(session: &Arc<Session>, uri: &Uri) -> Self {
        let query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .into_owned()
            .collect();
        Self { context: Context::new(session), route: uri.path().to_owned(), query }
    }

    /// A value of the address's query; empty if there is none.
    pub(super) fn get(&self, name: &str) -> &str {
        self.query.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// The address of `route` with this visit's query, in which one value is replaced.
    pub(super) fn with(&self, route: &'static str, name: &str, value: &str) -> String {
        let others = self
            .query
            .iter()
            .filter(|(key, _)| key != name)
            .map(|(key, value)| (key.as_str(), value.as_str()));
        address(route, &others.chain([(name, value)]).collect::<Vec<_>>())
    }

    /// The part of the repository that the address names with `path`; all of it by default.
    pub(super) fn scope(&self) -> Result<Place> {
        Ok(self
            .context
            .targets()?
            .place(Some(self.get("path")).filter(|path| !path.is_empty()).unwrap_or("."))?)
    }

    /// Calls a tool as an agent would, and reads the fields of its JSON that `T` names.
    pub(super) fn call<T: DeserializeOwned>(&self, tool: &str, arguments: Value) -> Result<T> {
        let tool = REGISTRY.named(tool)?;
        let arguments = Arguments::check(tool, serde_json::from_value(arguments)?)?;
        Ok(serde_json::from_value((tool.run)(&self.context, &arguments)?.to_value()?)?)
    }
}
