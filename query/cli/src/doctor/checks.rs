//! The checks of Almanac's own parts: the programs, the settings, the artifact and the memory log.

use std::sync::Arc;

use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, Session, short_commit};
use almanac_format::manifest::Manifest;
use almanac_memory as memory;
use anyhow::Result;

use super::{Check, Fix};
use crate::setup::Indexing;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUILD: &str = "run `almanac-index build`";

/// Of the checks that a build would fix, the one that needs the most thorough build comes first.
pub(super) fn examine(session: &Arc<Session>) -> Vec<Check> {
    let context = Context::new(session);
    // An artifact that was named by `--index` may be anyone's, and of another checkout.
    let fix = |indexing| session.options().index.is_none().then_some(Fix::Index(indexing));
    let mut checks = vec![programs(), settings(session)];
    match verified(&context) {
        Ok(manifest) => {
            let files = manifest.counts.files as usize;
            let symbols = manifest.counts.symbols as usize;
            let detail = format!(
                "intact, with {} and {}",
                counted(files, "file"),
                counted(symbols, "symbol")
            );
            checks.extend([
                Check::ok("artifact", detail),
                model(manifest, fix(Indexing::Complete)),
                freshness(&context, fix(Indexing::Refresh)),
            ]);
        }
        Err(error) => {
            let remedy = "run `almanac pull` or `almanac-index build --clean`";
            checks.push(
                Check::error("artifact", format!("{error:#}"), remedy)
                    .fixed_by(fix(Indexing::Obtain)),
            );
        }
    }
    checks.push(log(&context));
    checks
}

fn programs() -> Check {
    let remedy = "put almanac-index of the same release beside almanac";
    match almanac_host::indexer::version() {
        Some(version) if version == VERSION => {
            Check::ok("programs", format!("almanac and almanac-index {VERSION}"))
        }
        Some(other) => Check::warning(
            "programs",
            format!("almanac is {VERSION}, but almanac-index {other}"),
            remedy,
        ),
        None => Check::warning(
            "programs",
            "no almanac-index, so the index can be pulled but not refreshed",
            remedy,
        ),
    }
}

fn settings(session: &Session) -> Check {
    match session.settings().map(|settings| &settings.warnings[..]) {
        Ok([]) => Check::ok("settings", "valid"),
        Ok(warnings) => {
            Check::warning("settings", warnings.join(" "), "correct or remove those keys")
        }
        Err(error) => Check::error("settings", error.to_string(), "correct that setting"),
    }
}

fn verified(context: &Context) -> Result<&Manifest> {
    let artifact = context.artifact()?;
    artifact.verify()?;
    Ok(artifact.manifest())
}

fn model(manifest: &Manifest, fix: Option<Fix>) -> Check {
    match &manifest.model {
        Some(model) if manifest.vectors.present => Check::ok("model", model),
        _ if manifest.options.no_vectors || manifest.vectors.note.contains("--model none") => {
            Check::ok("model", "switched off, so search goes by words alone")
        }
        _ => Check::warning(
            "model",
            "no vectors, so search goes by words alone",
            &manifest.vectors.note,
        )
        .fixed_by(fix),
    }
}

fn freshness(context: &Context, fix: Option<Fix>) -> Check {
    let stale = |detail: String| Check::warning("freshness", detail, BUILD).fixed_by(fix);
    match context.drift() {
        Ok(None) => Check::ok("freshness", "there is no checkout to compare with"),
        Ok(Some(drift)) => match (&drift.differing[..], &drift.head) {
            ([only], _) => stale(format!("{only} differs from the index")),
            ([first, rest @ ..], _) => {
                stale(format!("{first} and {} more differ from the index", rest.len()))
            }
            ([], Some(head)) if drift.head != drift.indexed_commit => stale(format!(
                "the files are as indexed, but the history is not that of {}",
                short_commit(head)
            )),
            ([], _) => Check::ok("freshness", "the checkout is as indexed"),
        },
        Err(error) => stale(format!("{error:#}")),
    }
}

/// `--fix` never compacts, because that discards damaged lines which their owner might still mend.
fn log(context: &Context) -> Check {
    let counts = match memory::counts(context) {
        Ok(counts) => counts,
        Err(error) => {
            return Check::error(
                "log",
                format!("{error:#}"),
                "mend that, or name another log with --memory",
            );
        }
    };
    let place = counts.log.as_deref().unwrap_or("no file");
    if counts.damaged > 0 {
        let detail = format!(
            "{} in {place}; the others are read",
            counted(counts.damaged, "damaged record")
        );
        Check::warning("log", detail, "`almanac memory compact` drops what is damaged")
    } else if counts.unknown > 0 {
        let detail = format!("{} of a newer version in {place}", counted(counts.unknown, "record"));
        Check::warning("log", detail, "upgrade Almanac")
    } else {
        Check::ok("log", format!("{} in {place}", counted(counts.memories, "memory")))
    }
}
