//! `almanac wiki`: linked Markdown pages on a repository and its modules. It is no tool, since it
//! writes to a folder of the caller's choice.

mod author;
mod folder;
mod links;
mod pages;
mod prose;
mod sections;

use std::path::{Path, PathBuf};

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed};
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::wiki;
use anyhow::{Result, ensure};
use serde::Serialize;

use self::author::Author;
use self::folder::{Folder, Outcome};
use self::links::{DECISIONS_PAGE, FRONT_PAGE, Links};
use self::pages::Pages;
use crate::answer::{Answer, stale_note};

const NAMES_SHOWN: usize = 5;

pub struct Request<'a> {
    pub out: &'a Path,
    /// What stands before a path in a link to the source.
    pub source_url: Option<&'a str>,
    pub with_prose: bool,
    /// Gets a line before each request to a model.
    pub tell: fn(&str),
}

#[derive(Default, Serialize)]
pub struct Written {
    front_page: PathBuf,
    pages: usize,
    written: Vec<String>,
    removed: Vec<String>,
    /// How many pages have a model's summary.
    summaries: usize,
}

pub fn write(context: &Context, request: &Request) -> Result<Written> {
    let is_plain = |it: char| it.is_ascii_graphic() && !"()<>\\\"`|".contains(it);
    ensure!(
        request.source_url.is_none_or(|url| !url.is_empty() && url.chars().all(is_plain)),
        BadCall("--source-url must be an address, with blanks and brackets percent-encoded".into())
    );
    let evidence = Evidence::open(context)?;
    let files = wiki::files(&evidence)?;
    let wiki = wiki::survey(&evidence, &files)?;
    let links = Links::new(&wiki, request.source_url);
    let pages = Pages { evidence: &evidence, wiki: &wiki, links: &links };
    let mut names: Vec<_> = links.names.iter().map(String::as_str).collect();
    names.extend((!wiki.decisions.is_empty()).then_some(DECISIONS_PAGE));
    context.intact()?;
    let folder = Folder::open(request.out, &names)?;

    let mut result = Written {
        front_page: request.out.join(FRONT_PAGE),
        pages: names.len(),
        ..Written::default()
    };
    let mut author = Author::new(&evidence, request.with_prose, request.tell)?;
    for (at, &name) in names.iter().enumerate() {
        if folder.edited().any(|edited| edited == name) {
            continue;
        }
        let body = match wiki.articles.get(at) {
            Some(article) => {
                let summary = author.summary(article, folder.page(name))?;
                result.summaries += usize::from(summary.is_some());
                pages.article(at, summary.as_ref())?
            }
            None => pages.decisions(),
        };
        context.intact()?;
        result
            .written
            .extend((folder.write(name, &body)? == Outcome::Written).then(|| name.to_owned()));
    }
    result.removed = folder.remove_others(&names)?;
    author.finish(&wiki.articles);
    let edited = listed(folder.edited(), NAMES_SHOWN);
    if !edited.is_empty() {
        context.warn(format!("Edited by hand, and so left alone until you delete them: {edited}."));
    }
    let stale = context.stale(files.iter().map(|&file| evidence.path(file)))?;
    if !stale.is_empty() {
        context.warn_first(stale_note(&stale));
    }
    Ok(result)
}

impl Answer for Written {
    fn render(&self, page: &mut Page) {
        let summaries =
            (self.summaries > 0).then(|| format!(", {} with a model's summary", self.summaries));
        page.line(format_args!(
            "{}{}; {} written, {} removed. Start at {}",
            counted(self.pages, "page"),
            summaries.unwrap_or_default(),
            self.written.len(),
            self.removed.len(),
            self.front_page.display()
        ));
    }
}
