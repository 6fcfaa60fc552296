//! What `almanac ask` was asked and answered. A model's answer is no established fact, so it is
//! never recalled: it is kept beside the log, in the log's lines and under its key.

use almanac_format::secrets;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Time;
use super::log::{LogFile, line};
use super::store::{Library, Need, Store};
use super::wording::Lexicon;
use crate::answer::clip;
use crate::session::Context;

const EXTENSION: &str = "exchanges";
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
#[cfg_attr(
    not(feature = "ask"),
    expect(dead_code, reason = "a build without `ask` only reads exchanges")
)]
pub fn keep_exchange(context: &Context, exchange: Exchange) -> Result<()> {
    let storable = |text: &str| clip(&secrets::redact_text(text), MAX_TEXT_CHARS).into_owned();
    let question = storable(&exchange.question);
    let answer = exchange.answer.as_deref().map(storable);
    let exchange = Exchange { question, answer, ..exchange };
    if !context.settings()?.memory.bookkeeping {
        return Ok(());
    }
    Store::of(context)?.read(context, Need::Keys, |library| {
        let Some(file) = library.log().map(beside) else { return Ok(()) };
        let lock = file.lock()?;
        let mut lines = read(&file, library)?;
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
        Ok(read(&file, library)?.iter().rev().filter_map(|plain| line::decode(plain)).collect())
    })
}

/// Drops each exchange that has a word of a text that is being erased, since it may quote that
/// text.
pub(super) fn erase_mentions(library: &Library, text: &str) -> Result<()> {
    let Some(file) = library.log().map(beside).filter(|file| file.path().is_file()) else {
        return Ok(());
    };
    let lock = file.lock()?;
    let mut lexicon = Lexicon::new(None);
    let erased = lexicon.read(text);
    let mut lines = read(&file, library)?;
    lines.retain(|plain| {
        line::decode::<Exchange>(plain)
            .is_some_and(|it| erased.overlap(&lexicon.read(&it.text())) == 0.0)
    });
    file.replace(&lock, &line::join(lines, library.cipher())?)
}

pub(super) fn discard(log: &LogFile) {
    let _ = std::fs::remove_file(log.beside(EXTENSION));
}

fn beside(log: &LogFile) -> LogFile {
    LogFile::new(log.beside(EXTENSION))
}

/// The sound lines, unsealed, oldest first.
fn read(file: &LogFile, library: &Library) -> Result<Vec<Vec<u8>>> {
    let bytes = file.read()?;
    let lines = line::split(&bytes, library.cipher()).map_err(|error| file.unreadable(error))?;
    Ok(lines.into_iter().filter_map(|line| Some(line.plain?.into_owned())).collect())
}
