//! What files offer under a name to all others, such as a filter to templates.

use almanac_format::graph::{FileId, Role};
use almanac_format::paths::ancestors;
use rustc_hash::FxHashMap;

use super::value::{Meaning, Space, Value};
use super::{DeclRef, Evaluator, Project};
use crate::facts::DeclKind;

/// Of more offers than this that are as near as each other, none is known to be meant.
const MAX_OFFERS: usize = 16;

/// By name, in the order of their paths.
pub(crate) struct Registry<'a>(FxHashMap<&'a str, Vec<DeclRef>>);

impl<'a> Registry<'a> {
    pub(crate) fn new(project: &Project<'a>) -> Self {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, facts) in project.indexed() {
            for offer in facts.of_kind(DeclKind::Registration).map(|decl| DeclRef { file, decl }) {
                all.entry(project.name(offer)).or_default().push(offer);
            }
        }
        Self(all)
    }

    /// Those in the smallest folder around a file that has any. A test's serve only tests.
    fn nearest(&self, project: &Project, user: FileId, name: &str) -> Option<Vec<DeclRef>> {
        let all = self.0.get(name)?;
        let is_test = |file| project.role(file) == Role::Test;
        ancestors(project.folder(user)).find_map(|folder| {
            let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let first = all.partition_point(|offer| project.path(offer.file) < &*start);
            let below =
                all[first..].iter().take_while(|it| project.path(it.file).starts_with(&start));
            let visible = below.filter(|offer| is_test(user) || !is_test(offer.file));
            Some(Vec::from_iter(visible.copied().take(MAX_OFFERS + 1))).filter(|it| !it.is_empty())
        })
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn registered(
        &mut self,
        user: FileId,
        name: &str,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let offers = self.world.registry.nearest(self.project, user, name)?;
        if offers.len() > MAX_OFFERS {
            return Some(Value::Unknown.into());
        }
        let meanings: Vec<_> =
            offers.into_iter().map(|offer| self.declared(offer, space)).collect();
        let values: Vec<_> = meanings.iter().map(|meaning| meaning.value).collect();
        Some(Meaning { value: self.union(&values), decl: meanings[0].decl })
    }
}
