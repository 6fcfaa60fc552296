//! What a file's place and past say for it, apart from its text.

use almanac_format::graph::FileId;
use almanac_format::history::{CommitId, History};
use almanac_format::{terms, text};
use anyhow::Result;

use super::hits::{greatest, share};
use super::{LineMatcher, Search};

/// For a file whose name is all words of the query.
const FILE_NAME_BONUS: f32 = 0.1;
/// For a file in a folder that the query names, as "daemon/cluster: close the stream" does.
const AREA_BONUS: f32 = 0.2;
/// The share of that for a file further below the folder.
const SUBFOLDER_SHARE: f32 = 0.6;
/// For the most changed file: what people worked on before is what they ask about.
const CHURN_BONUS: f32 = 0.12;
/// For the file whose past commits are most like the query. They describe it in the words that
/// people use.
const SUBJECT_BONUS: f32 = 0.12;
/// Older commits describe code that is gone.
const RECENT_COMMITS: usize = 30;

/// A bonus for each file. `terms` are the query's, each with what a match of it says.
pub(super) fn bonuses(
    search: &Search,
    files: &[FileId],
    terms: &[(String, f32)],
) -> Result<Vec<f32>> {
    let areas = areas(search);
    let by_path = |&file: &FileId| {
        let path = search.graph.files.path.get(file);
        FILE_NAME_BONUS * file_name_share(search, path) + AREA_BONUS * area_share(&areas, path)
    };
    let mut bonuses: Vec<_> = files.iter().map(by_path).collect();

    if let Some(history) = History::open(search.artifact.container())? {
        let matcher = LineMatcher::new(terms);
        let touches = |file| {
            let hidden = history
                .touches(file)
                .take_while(|touch| touch.commit.0 < search.hidden_commits)
                .count();
            history.touches(file).skip(hidden)
        };
        let churn: Vec<_> =
            files.iter().map(|&file| (touches(file).len() as f32).ln_1p()).collect();
        let recent = |&file: &FileId| touches(file).take(RECENT_COMMITS).map(|touch| touch.commit);
        let commits = Vec::from_iter(files.iter().map(|file| Vec::from_iter(recent(file))));
        let likeness = likeness_of_commits(&history, &commits, &matcher);
        for (values, bonus) in [(churn, CHURN_BONUS), (likeness, SUBJECT_BONUS)] {
            let best = greatest(values.iter().copied());
            bonuses
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += bonus * share(value, best));
        }
    }
    Ok(bonuses)
}

fn file_name_share(search: &Search, path: &str) -> f32 {
    let weight = |word: &str| {
        let position = search.query.vocabulary.position(&terms::stem(word));
        position.map_or(0.0, |position| search.query.vocabulary.terms[position].weight.min(1.0))
    };
    let words: Vec<_> =
        terms::tokens(text::path_fields(path).1).into_iter().flat_map(terms::words).collect();
    share(words.iter().map(|word| weight(word)).sum(), words.len() as f32)
}

/// In lower case, each after a `/`.
pub(super) fn areas(search: &Search) -> Vec<String> {
    search.query.areas().map(|area| format!("/{}", area.to_lowercase())).collect()
}

pub(super) fn area_share(areas: &[String], path: &str) -> f32 {
    if areas.is_empty() {
        return 0.0;
    }
    let path = format!("/{}", path.to_lowercase());
    let is_at = |area: &str, end| {
        path.rsplit_once(end).is_some_and(|(start, _): (&str, _)| start.ends_with(area))
    };
    greatest(areas.iter().map(|area| match is_at(area, '/') || is_at(area, '.') {
        true => 1.0,
        false => SUBFOLDER_SHARE * f32::from(path.contains(&format!("{area}/"))),
    }))
}

/// Cubes let one close subject outweigh many that share a word. A commit of many files says less
/// about each.
fn likeness_of_commits(
    history: &History,
    of_files: &[Vec<CommitId>],
    matcher: &LineMatcher,
) -> Vec<f32> {
    let subjects = history.commits.subject.gather(of_files.iter().flatten().copied());
    let mut scores = subjects.into_iter().map(|subject| matcher.score(subject));
    let likeness = |(&commit, score): (&CommitId, f32)| match score > 0.0 {
        true => score.powi(3) / (history.commits.breadth.get(commit).max(1) as f32).sqrt(),
        false => 0.0,
    };
    let of_file = |commits: &Vec<_>| commits.iter().zip(&mut scores).map(likeness).sum::<f32>();
    of_files.iter().map(of_file).map(f32::cbrt).collect()
}
