//! Judges which of the files that have changed since the build could change an answer.

use almanac_format::graph::Graph;

use super::Reach;
use super::probe::Probe;
use super::subject::Subject;

/// Of the `edited` paths. One that the answer shows is left out, since it is named as stale.
pub(super) fn bearing_on<'p>(
    graph: &Graph,
    subject: &Subject,
    probe: &mut Probe,
    edited: &'p [String],
) -> Vec<&'p str> {
    let is_stale =
        |path: &str| subject.shown.is_some() && subject.shows(path) && graph.file(path).is_some();
    let paths = edited.iter().map(String::as_str).filter(|path| !is_stale(path));
    paths.filter(|path| bears(subject, probe, path)).collect()
}

fn bears(subject: &Subject, probe: &mut Probe, path: &str) -> bool {
    let is_asked = subject.asked.iter().any(|asked| asked == path)
        || subject.folders.iter().any(|folder| path.starts_with(folder));
    let has_words = !subject.names.is_empty() || !subject.prose.is_empty();
    match subject.reach {
        _ if is_asked => true,
        Reach::Own | Reach::Place if !subject.is_missed => false,
        _ if !has_words || !path.starts_with(&subject.scope) => false,
        _ => probe.on_disk(path).is_none_or(|text| {
            let prose = subject.prose.iter().filter(|word| word.occur_in(&text)).count();
            subject.names.occur_in(&text)
                || subject.further_names.occur_in(&text)
                || prose > 0 && 2 * prose >= subject.prose.len()
        }),
    }
}
