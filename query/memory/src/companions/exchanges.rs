//! What `almanac ask` was asked and answered. A model's answer is no established fact, so it is
//! never recalled: it is kept beside the log, in the log's lines and under its key.

use almanac_engine::phrase::clip;
use almanac_engine::session::Context;
use almanac_format::secrets;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::log::sealing::EXCHANGES;
use crate::log::{LogFile, line};
use crate::record::Time;
use crate::store::{Library, Need, Store, may_write_in_passing};

/// Each new exchange rewrites the file, which these keep to a few megabytes at the worst.
const KEPT: usize = 200;
const MAX_TEXT_CHARS: usize = 16_000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exchange {
    pub at: Time,
    pub question: String,
    pub tier: String,
    /// The tool that answered, or that gathered the code for a model.
    pub tool: String,
    pub provider: Option<String>,
    pub model: Option<String>,
    /// Only a model's. A tool's is better asked for again.
    pub answer: Option<String>,
    /// The answer's verified citations.
    pub sources: Vec<String>,
}

impl Exchange {
    /// The question and the answer.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.question, self.answer.as_deref().unwrap_or_default())
    }
}

/// Stamps it with the time, and masks its credentials.
pub fn keep_exchange(context: &Context, exchange: Exchange) -> Result<()> {
    let storable = |text: &str| clip(&secrets::redact_text(text), MAX_TEXT_CHARS).into_owned();
    let question = storable(&exchange.question);
    let answer = exchange.answer.as_deref().map(storable);
    let exchange = Exchange { question, answer, ..exchange };
    if !context.settings()?.memory.bookkeeping || !may_write_in_passing(context) {
        return Ok(());
    }
    Store::of(context)?.read(context, Need::Keys, |library| {
        let Some(file) = library.log().map(beside) else { return Ok(()) };
        let lock = file.lock()?;
        library.allow_writing()?;
        let mut lines = file.plain_lines(library.cipher())?;
        lines.push(line::encode(&Exchange { at: library.now, ..exchange.clone() })?);
        file.replace(
            &lock,
            &line::join(&lines[lines.len().saturating_sub(KEPT)..], library.cipher())?,
        )
    })
}

/// Newest first.
pub fn exchanges(context: &Context) -> Result<Vec<Exchange>> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        let Some(file) = library.log().map(beside) else { return Ok(Vec::new()) };
        let lines = file.plain_lines(library.cipher())?;
        Ok(lines.iter().rev().filter_map(|plain| line::decode(plain)).collect())
    })
}

/// Drops the exchanges whose text `must_go`. Returns their number, and the others.
pub(crate) fn drop_where(
    library: &Library,
    must_go: impl Fn(&str) -> bool,
) -> Result<(usize, Vec<Exchange>)> {
    let Some(file) = library.log().map(beside).filter(|file| file.path().is_file()) else {
        return Ok((0, Vec::new()));
    };
    let lock = file.lock()?;
    let lines = file.plain_lines(library.cipher())?;
    let all = lines.iter().filter_map(|plain| Some((plain, line::decode::<Exchange>(plain)?)));
    let (gone, kept): (Vec<_>, Vec<_>) = all.partition(|(_, exchange)| must_go(&exchange.text()));
    let (lines, kept): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
    file.replace(&lock, &line::join(lines, library.cipher())?)?;
    Ok((gone.len(), kept))
}

fn beside(log: &LogFile) -> LogFile {
    log.companion(EXCHANGES)
}
