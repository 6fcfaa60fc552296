//! One request for a page, and its way to the tools.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use almanac_engine::session::{Context, Question, Reach, Session, Shown};
use almanac_engine::target::Place;
use almanac_tools::REGISTRY;
use almanac_tools::answer::stale_note;
use almanac_tools::html::{Links, address};
use almanac_tools::registry::Arguments;
use anyhow::Result;
use axum::http::Uri;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) struct Visit {
    pub context: Context,
    pub route: String,
    query: Vec<(String, String)>,
    /// The files that the page rests on, and that differ on the disk.
    stale: RefCell<BTreeSet<String>>,
}

impl Visit {
    /// `reach` is what the page rests on, if that is code.
    pub(super) fn new(session: &Arc<Session>, uri: &Uri, reach: Option<Reach>) -> Self {
        let query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .into_owned()
            .collect();
        let visit = Self {
            context: Context::new(session),
            route: uri.path().to_owned(),
            query,
            stale: RefCell::default(),
        };
        let question = reach.map(|reach| visit.question(reach));
        Self { context: visit.context.asking(question), ..visit }
    }

    fn question(&self, reach: Reach) -> Question {
        let given = |name| Some(self.get(name).to_owned()).filter(|value| !value.is_empty());
        let (target, within) = match reach {
            Reach::Place => (None, given("path")),
            Reach::Words => (given("q"), None),
            _ => (given("id"), None),
        };
        Question { reach, targets: target.into_iter().collect(), within }
    }

    pub(super) fn links(&self) -> Links<'_> {
        Links::Live { folder: self.get("path") }
    }

    /// The page will name those of these files that differ on the disk.
    pub(super) fn rests_on<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
        self.stale.borrow_mut().extend(self.context.stale(BTreeSet::from_iter(paths))?);
        Ok(())
    }

    /// What a command would say above its answer: the stale files, and what was not read.
    pub(super) fn doubts(&self) -> Result<Vec<String>> {
        let stale = Vec::from_iter(self.stale.take());
        let shown = Shown { paths: stale.iter().map(String::as_str).collect(), ..Shown::default() };
        let unread = self.context.blind_note(Some(&BTreeMap::from([(None, shown)])))?;
        Ok((!stale.is_empty()).then(|| stale_note(&stale)).into_iter().chain(unread).collect())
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
