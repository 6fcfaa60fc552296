//! `almanac-index broken`: what a change broke. It reads both sides of the change itself, so the
//! answer does not depend on when the artifact was built.

mod parsed;

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::Path;

use almanac_format::Artifact;
use almanac_format::graph::Language;
use almanac_format::secrets::redact;
use almanac_host::breakage::{Broken, Change, Changed, Findings, Question, Use};
use almanac_resolve::Input;
use almanac_resolve::breakage::{self, Casualty, Edit, Edits, Fate};
use anyhow::{Context, Result};
use parsed::{Parsed, Stored};
use rayon::prelude::*;

use crate::build::{STACK_BYTES, root_of};
use crate::git::Git;
use crate::select::{Selection, Side, Source};

/// A changed file of code, on each side on which it exists.
struct Versions<'a> {
    path: &'a str,
    language: Language,
    before: Option<Parsed<'a>>,
    after: Option<Parsed<'a>>,
}

pub(crate) fn run(root: &Path) -> Result<()> {
    let question = serde_json::from_reader(BufReader::new(std::io::stdin()));
    let question =
        question.context("the question is malformed; install both programs of one release")?;
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    threads.install(|| answer(&root_of(root)?, &question))
}

fn answer(root: &Path, question: &Question) -> Result<()> {
    let git = Git::around(root)?;
    let side = |commit: Option<&str>, otherwise| match commit {
        Some(id) => Side::of_commit(git.as_ref().context("this is no git checkout")?, id),
        None => Ok(otherwise),
    };
    let before = side(question.from.as_deref(), Side::Nothing)?;
    let after = side(question.to.as_deref(), Side::WorkingTree(root))?;
    let changed = question.files.par_iter().map(|file| versions(file, &before, &after));
    let mut changed: Vec<_> = changed.filter_map(Result::transpose).collect::<Result<_>>()?;
    let unjudged = changed.extract_if(.., |file| file.new_problem().is_some());
    let unjudged =
        unjudged.filter_map(|it| Some((it.path.to_owned(), it.new_problem()?.to_owned())));
    let mut findings = Findings { broken: Vec::new(), unjudged: unjudged.collect() };
    let edits = Edits::new(changed.iter().map(Versions::edit));
    if edits.are_harmless() {
        return print(&findings);
    }

    let artifact = question.index.as_deref().and_then(|index| Artifact::open_edited(index).ok());
    let stored = artifact.as_ref().and_then(Stored::of);
    let families = Vec::from_iter(changed.iter().map(|file| file.language.family()));
    let selection;
    let files = match stored.zip(question.differing.as_deref()) {
        Some((stored, differing)) => parsed::all_but(stored, differing, &after, &families)?,
        None => {
            selection = select(root, git.as_ref(), question.to.as_deref())?;
            parsed::all(&*selection.tree, stored, &families)?
        }
    };
    let mut old = BTreeMap::from_iter(files.iter().map(|file| (file.row.path, file.input())));
    let mut new = old.clone();
    for file in &changed {
        let is_left_out =
            file.after.is_some() && new.get(file.path).is_none_or(|it| it.facts.is_none());
        if !is_left_out {
            replace(&mut old, file.path, file.before.as_ref());
            replace(&mut new, file.path, file.after.as_ref());
        }
    }
    let [old, new] = [old, new].map(|files| Vec::from_iter(files.into_values()));
    let found = breakage::find(&edits, &old, &new, &almanac_lang::RULES);
    findings.broken.extend(found.into_iter().map(|(casualty, uses)| {
        let uses = uses.into_iter().map(|(path, line)| Use { path: path.to_owned(), line });
        describe(casualty, uses.collect())
    }));
    print(&findings)?;
    // The caller waits for the end, and freeing every file's facts would take a while.
    std::process::exit(0)
}

/// The files of a commit, or else of the working tree.
fn select<'a>(root: &Path, git: Option<&'a Git>, commit: Option<&str>) -> Result<Selection<'a>> {
    match git.zip(commit).and_then(|(git, id)| Some((git, git.commit(id)?))) {
        Some((git, commit)) => Selection::of_commit(git, &commit),
        None => Selection::of_working_tree(root, git, None, &[]),
    }
}

fn print(findings: &Findings) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(findings)?)?)
}

/// `None` unless it is code, and can be read on each side on which it exists.
fn versions<'a>(file: &'a Changed, before: &Side, after: &Side) -> Result<Option<Versions<'a>>> {
    let path = file.path.as_str();
    if !parsed::may_be_code(path) {
        return Ok(None);
    }
    let old =
        file.before.as_deref().map_or_else(|| before.read(path), |it| Ok(Side::given(path, it)));
    let (Ok(old), Ok(new)) = (old?.transpose(), after.read(path)?.transpose()) else {
        return Ok(None);
    };
    let language = new.as_ref().or(old.as_ref()).map(|source| source.language);
    let Some(language) = language.filter(|it| it.has_definitions()) else { return Ok(None) };
    let parse = |source: Option<Source>| source.map(|source| Parsed::of(path, &source, None));
    let (before, after) = rayon::join(|| parse(old), || parse(new));
    let is_parsed = before.iter().chain(&after).all(|side| side.facts.is_some());
    Ok(is_parsed.then_some(Versions { path, language, before, after }))
}

impl Versions<'_> {
    fn edit(&self) -> Edit<'_> {
        Edit {
            path: self.path,
            language: self.language,
            before: self.before.as_ref().and_then(|it| it.facts.as_ref()),
            after: self.after.as_ref().and_then(|it| it.facts.as_ref()),
        }
    }

    /// What a syntax error hides would seem to have been removed.
    fn new_problem(&self) -> Option<&str> {
        let Edit { before, after, .. } = self.edit();
        let was_whole = before.is_some_and(|facts| facts.text(facts.problem).is_empty());
        after.map(|facts| facts.text(facts.problem)).filter(|it| was_whole && !it.is_empty())
    }
}

fn replace<'a>(files: &mut BTreeMap<&'a str, Input<'a>>, path: &'a str, file: Option<&'a Parsed>) {
    match file {
        Some(file) => files.insert(path, file.input()),
        None => files.remove(path),
    };
}

fn describe(Casualty { path, qualified, fate }: Casualty, uses: Vec<Use>) -> Broken {
    let (change, now) = match fate {
        Fate::Removed => (Change::Removed, None),
        Fate::Moved(to) => (Change::Removed, Some(format!("{to}::{qualified}"))),
        Fate::Renamed(to) => (Change::Renamed, Some(format!("{path}::{to}"))),
        Fate::Reshaped(signature) => (Change::Signature, Some(redact(&path, &signature).into())),
    };
    let id = if qualified.is_empty() { path } else { format!("{path}::{qualified}") };
    Broken { id, change, now, uses }
}
