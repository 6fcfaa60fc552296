//! Puts the sections together into the repository's page, a module's, and that of all decisions.

use almanac_engine::phrase::{clip, counted, listed};
use almanac_engine::place::by_file;
use almanac_engine::session::short_commit;
use almanac_format::graph::Level;
use almanac_format::manifest::Manifest;
use almanac_insight::Evidence;
use almanac_insight::model_summary::Summary;
use almanac_insight::wiki::Wiki;
use anyhow::Result;

use super::links::{DECISIONS_PAGE, Links};
use super::prose;
use super::sections::{Sections, bullets, decision, labelled, paragraph};
use crate::markdown::{code, link, text};

const MAX_PURPOSE: usize = 900;
const MAX_FOLDERS_NAMED: usize = 12;

pub(super) struct Pages<'a> {
    pub evidence: &'a Evidence<'a>,
    pub wiki: &'a Wiki<'a>,
    pub links: &'a Links<'a>,
}

/// Blocks of Markdown.
#[derive(Default)]
struct Sheet(Vec<String>);

impl Sheet {
    fn add(&mut self, block: String) {
        self.0.extend((!block.trim().is_empty()).then(|| block.trim_end().to_owned()));
    }

    fn section(&mut self, title: &str, blocks: impl IntoIterator<Item = String>) {
        let start = self.0.len();
        blocks.into_iter().for_each(|block| self.add(block));
        if self.0.len() > start {
            self.0.insert(start, format!("## {title}"));
        }
    }

    fn finish(self) -> String {
        format!("\n{}\n", self.0.join("\n\n"))
    }
}

impl Pages<'_> {
    pub(super) fn article(&self, at: usize, summary: Option<&Summary>) -> Result<String> {
        let article = &self.wiki.articles[at];
        let parts = Sections { graph: &self.evidence.graph, links: self.links, article };
        let is_front = at == 0;
        let mut sheet = Sheet::default();
        sheet.add(format!("# {}", self.title(at)));
        let around = self.around(at).into_iter().map(|it| self.links.article(&self.title(it), it));
        sheet.add(Vec::from_iter(around).join(" › "));
        sheet.add(self.purpose(at));
        sheet.add(self.size(at));
        sheet.section("Summary by a model", summary.into_iter().flat_map(|it| self.summary(it)));
        sheet.section(
            "Modules",
            [parts.modules(), self.left_out().filter(|_| is_front).unwrap_or_default()],
        );
        sheet.section("Entry points", [parts.entry_points()]);
        sheet.section("Key symbols", [parts.key_symbols()]);
        sheet.section("Dependencies", parts.dependencies());
        sheet.section("Routes", [parts.routes(), self.routes_below(at)]);
        sheet.section("Files", [parts.files()]);
        sheet.section("Decisions", [if is_front { self.records() } else { parts.decisions() }]);
        sheet.section("Documents", [parts.documents()]);
        sheet.section("Tests that use it most", (!is_front).then(|| parts.tests()));
        sheet.section("Owners", parts.owners());
        if is_front {
            sheet.section("All pages", [self.contents()]);
            sheet.section(
                "About these pages",
                [self.origin(self.evidence.context.artifact()?.manifest())],
            );
        }
        Ok(summary.map(prose::record).transpose()?.unwrap_or_default() + &sheet.finish())
    }

    pub(super) fn decisions(&self) -> String {
        let mut sheet = Sheet::default();
        sheet.add("# Decisions".to_owned());
        sheet.add(self.links.article(&self.title(0), 0));
        for (path, decisions) in by_file(&self.wiki.decisions, |decision| &decision.path) {
            sheet.section(
                &code(path),
                [bullets(decisions.iter().map(|it| decision(self.links, it)))],
            );
        }
        sheet.finish()
    }

    fn title(&self, at: usize) -> String {
        match at {
            0 if self.wiki.title.is_empty() => "The repository".to_owned(),
            0 => text(&self.wiki.title),
            _ => code(self.wiki.articles[at].entry.part.path),
        }
    }

    /// The articles that hold one, from the outside in.
    fn around(&self, at: usize) -> Vec<usize> {
        let parent = |&inner: &usize| self.wiki.articles[inner].parent;
        let mut around = Vec::from_iter(std::iter::successors(parent(&at), parent));
        around.reverse();
        around
    }

    fn purpose(&self, at: usize) -> String {
        let entry = &self.wiki.articles[at].entry;
        let Some(purpose) = &entry.purpose else { return String::new() };
        let of = entry.spokesman.map(|it| code(self.evidence.graph.symbols.name.get(it)) + " in ");
        format!(
            "> {}\n>\n> — {}{}",
            paragraph(&clip(&purpose.text, MAX_PURPOSE)),
            of.unwrap_or_default(),
            self.links.line(self.evidence.path(purpose.file), purpose.line)
        )
    }

    fn size(&self, at: usize) -> String {
        let article = &self.wiki.articles[at];
        let part = article.entry.part;
        if part.files.is_empty() {
            return "The index has no source files of a product.".to_owned();
        }
        let lines = counted(article.entry.lines as usize, "line");
        let languages = listed(&article.languages, usize::MAX);
        let folder = (at == 0 && !part.path.is_empty()).then(|| format!(" in {}", code(part.path)));
        let files = counted(part.files.len(), "source file");
        format!("{files}{}, {lines} ({languages}).", folder.unwrap_or_default())
    }

    fn summary(&self, summary: &Summary) -> [String; 2] {
        let cited = summary.citations.iter().map(|span| self.links.line(&span.path, span.line));
        let note = format!(
            "Written by {}. The lines that it cites exist and were shown to it, but nobody has \
             checked what it says: {}.",
            text(&summary.by),
            listed(cited, usize::MAX)
        );
        [text(&summary.text), note]
    }

    fn left_out(&self) -> Option<String> {
        let folders = listed(self.wiki.other_folders.iter().map(|it| code(it)), MAX_FOLDERS_NAMED);
        (!folders.is_empty()).then(|| format!("Not the product's code: {folders}."))
    }

    fn routes_below(&self, at: usize) -> String {
        let below = self.wiki.articles.iter().enumerate();
        let below = below
            .filter(|(it, article)| !article.routes.is_empty() && self.around(*it).contains(&at));
        let routes = below.map(|(position, article)| {
            let page = self.links.article(&self.title(position), position);
            format!("{page}: {}", counted(article.routes.len(), "route"))
        });
        bullets(routes)
    }

    fn records(&self) -> String {
        let records = by_file(&self.wiki.decisions, |decision| &decision.path);
        let paths =
            listed(records.iter().map(|(path, _)| self.links.file(path)), MAX_FOLDERS_NAMED);
        let count = counted(self.wiki.decisions.len(), "decision");
        labelled(&format!("{}, from", link(&count, DECISIONS_PAGE)), paths)
    }

    /// Only where some are not in the table of modules.
    fn contents(&self) -> String {
        let articles = &self.wiki.articles;
        let item = |at: usize| {
            let indent = "  ".repeat(self.around(at).len() - 1);
            format!("{indent}- {}\n", self.links.article(&self.title(at), at))
        };
        let is_deep = articles.iter().any(|article| article.parent > Some(0));
        (1..articles.len()).filter(|_| is_deep).map(item).collect()
    }

    fn origin(&self, manifest: &Manifest) -> String {
        let commit =
            manifest.commit.as_deref().map(|it| format!(" of commit {}", code(short_commit(it))));
        let edits = if manifest.dirty && commit.is_some() { " with local changes" } else { "" };
        let outlined = self.wiki.articles[0]
            .languages
            .iter()
            .filter(|&&it| self.evidence.context.level(it) != Level::Full);
        let history = match self.evidence.horizon() {
            Some(time) => {
                format!("Owners count the commits since {}.", almanac_insight::time::date(time))
            }
            None if manifest.history.present => "Owners count all indexed commits.".to_owned(),
            None => "The index has no history, so there are no owners.".to_owned(),
        };
        bullets([
            format!(
                "`almanac wiki` wrote them from the index{}{edits}.",
                commit.unwrap_or_default()
            ),
            "Descriptions are quoted from the repository. Tests, examples, and generated and \
             vendored code are left out."
                .to_owned(),
            "Only the routes of frameworks that Almanac knows are listed.".to_owned(),
            labelled(
                "Imports are not resolved, and so not counted, in",
                listed(outlined, usize::MAX),
            ),
            history,
        ])
    }
}
