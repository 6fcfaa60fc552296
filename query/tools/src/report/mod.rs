//! `generate_insights` and `almanac report`: a period's stored records as one self-contained HTML
//! file.

mod index_health;
mod period;
mod sections;

use std::io::Write;
use std::path::{Path, PathBuf};

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::{Audience, Context};
use almanac_format::whole_file;
use almanac_host::layout;
use almanac_insight::time::date;
use almanac_memory as memory;
use anyhow::{Context as _, Result, ensure};
use maud::{PreEscaped, html};
pub use period::Period;
pub use sections::sections;
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::html::{Links, STYLESHEET, document, repository_name};
use crate::registry::{Effect, Set, Tool, parameters};

/// The file runs no script and loads nothing, wherever it is opened.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri \
    'none'; form-action 'none'";

pub const TOOL: Tool = Tool {
    name: "generate_insights",
    command: Some("report"),
    sets: &[Set::Review],
    effect: Effect::Writes,
    description: "Write an HTML report for people to read. Timeline, decisions, recurring errors, \
        activity, hotspots and index health, in .almanac/report.html.",
    returns: "`path` (of the file), `bytes`, `since` (the first day), and how many `commits`, \
              `memories`, `decisions` and `recurring_errors` the report covers. Only the command \
              has `--out FILE` and `--include-private`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(write(context, &arguments.into(), None, Audience::Others)),
};

parameters! {
    pub struct Request {
        /// Back from the indexed commit, such as 2w, 3m or 1y; or a date, such as 2024-05-31
        since: String = "90d",
    }
}

#[derive(Serialize)]
pub struct Written {
    path: String,
    #[serde(skip)]
    location: PathBuf,
    bytes: usize,
    since: String,
    commits: usize,
    memories: usize,
    decisions: usize,
    recurring_errors: usize,
}

pub fn write(
    context: &Context,
    request: &Request,
    out: Option<&Path>,
    audience: Audience,
) -> Result<Written> {
    let period = Period::since(context, &request.since, audience)?;
    let page = page(context, &period)?;
    context.intact()?;
    let location = out.map_or_else(|| own_file(context), named_file)?;
    if !period.notes.is_empty() || period.decisions().next().is_some() || !period.errors.is_empty()
    {
        memory::note_report(context, &location).unwrap_or_else(|error| {
            context.warn(format!("A hard forget will not find this report: {error:#}."))
        });
    }
    save(&page, &location).with_context(|| {
        format!("cannot write {}; name another place with --out", location.display())
    })?;
    Ok(Written {
        path: location.strip_prefix(context.root()).unwrap_or(&location).display().to_string(),
        location,
        bytes: page.len(),
        since: date(period.start),
        commits: period.commits.len(),
        memories: period.notes.len(),
        decisions: period.decisions().count() + period.documents.len(),
        recurring_errors: period.errors.len(),
    })
}

fn page(context: &Context, period: &Period) -> Result<String> {
    let name = repository_name(context);
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        (PreEscaped(memory::FENCED))
        style { (PreEscaped(STYLESHEET)) }
    };
    let body = html! {
        main.report {
            header.heading { div { h1 { (name) } p { "Almanac report, " (period.dates()) } } }
            (sections(context, period, Links::Plain)?)
        }
    };
    Ok(document(&format!("{name}: Almanac report"), head, body))
}

fn own_file(context: &Context) -> Result<PathBuf> {
    almanac_host::git::refuse_tracked_folder(context.root())?;
    let file = layout::checked_file(context.root(), memory::REPORT_FILE)?;
    layout::create_folder(context.root())?;
    Ok(file)
}

/// A slip of the shell's completion must not cost the user a source file.
fn named_file(path: &Path) -> Result<PathBuf> {
    if let Ok(existing) = path.symlink_metadata() {
        let is_page =
            path.extension().is_some_and(|extension| extension == "html" || extension == "htm");
        ensure!(
            existing.is_file(),
            "{} is not a regular file; give --out the name of one",
            path.display()
        );
        ensure!(
            is_page || existing.len() == 0,
            "{} would be lost; give --out a name that ends in .html",
            path.display()
        );
    }
    Ok(std::path::absolute(path)?)
}

fn save(page: &str, file: &Path) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let _guard = whole_file::WriteGuard::beside(file);
    let mut partial = whole_file::partial_beside(file)?;
    partial.write_all(page.as_bytes())?;
    whole_file::put_in_place(partial, file)
}

impl Answer for Written {
    fn render(&self, page: &mut Page) {
        page.text("Wrote ").path(self.location.display()).end();
        page.line(format_args!(
            "Since {}: {} and {}. In all: {} and {}.",
            self.since,
            counted(self.commits, "commit"),
            counted(self.memories, "memory"),
            counted(self.decisions, "decision"),
            counted(self.recurring_errors, "recurring error"),
        ));
    }
}
