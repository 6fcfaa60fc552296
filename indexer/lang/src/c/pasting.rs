//! The names that macros paste together, themselves or through the macros that they call.
//!
//! A pattern is such a name, with `{0}` for the macro's first argument.

use almanac_format::graph::FileId;
use almanac_resolve::facts::Key;
use almanac_resolve::{DeclRef, Project, unordered};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lower;
use super::macros::MAX_NAME_BYTES;
use super::preprocess::{Kind, Token};

/// So many macros are followed from one use, since they may call each other without end.
const MAX_EXPANSIONS: usize = 64;

impl Lower<'_> {
    /// Notes what a macro's body pastes and which calls it passes its arguments on to, and says
    /// whether there is either.
    pub(super) fn note_pasting(&mut self, name: &str, parameters: &[&str], body: &[Token]) -> bool {
        let runs = Vec::from_iter(body.chunk_by(|one, next| one.text == "##" || next.text == "##"));
        let pasted = runs.iter().filter(|run| run.len() > 2);
        let pasted = pasted.filter_map(|run| pattern(run, parameters)).collect();
        let mut has_any = false;
        for (key, mut values) in [(Key::Pastes, pasted), (Key::Forwards, calls(&runs, parameters))]
        {
            values.sort_unstable();
            values.dedup();
            values.iter().for_each(|value| self.out.setting(key, name, value));
            has_any |= !values.is_empty();
        }
        has_any
    }
}

/// `run` is one token, or several with `##` between them.
fn pattern(run: &[Token], parameters: &[&str]) -> Option<String> {
    let piece = |token: &Token| match parameters.iter().position(|&it| it == token.text) {
        Some(position) => Some(format!("{{{position}}}")),
        None if token.text == "##" => Some(String::new()),
        None => matches!(token.kind, Kind::Word | Kind::Number).then(|| token.text.to_owned()),
    };
    run.iter().map(piece).collect()
}

/// Each call that gets a parameter, as [`Key::Forwards`] has it.
fn calls(runs: &[&[Token]], parameters: &[&str]) -> Vec<String> {
    let mut calls = Vec::new();
    // For each open bracket, the call so far and where its present argument starts.
    let mut open: Vec<(Option<String>, usize)> = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        match run[0].text {
            "(" => {
                let called = match runs[..at].last() {
                    Some([it]) if it.is_word() && !parameters.contains(&it.text) => Some(it.text),
                    _ => None,
                };
                open.push((called.map(str::to_owned), at + 1));
            }
            mark @ ("," | ")") => {
                if let Some((Some(call), start)) = open.last_mut() {
                    call.push(',');
                    call.extend(
                        (at == *start + 1).then(|| pattern(runs[*start], parameters)).flatten(),
                    );
                    *start = at + 1;
                }
                let closed = open.pop_if(|_| mark == ")").and_then(|(call, _)| call);
                calls.extend(closed.filter(|call| call.contains('{')));
            }
            _ => {}
        }
    }
    calls
}

/// The file and name of a macro.
type Macro<'a> = (FileId, &'a str);

#[derive(Default)]
pub(super) struct Pastings<'a> {
    patterns: FxHashMap<Macro<'a>, Vec<&'a str>>,
    /// The name and arguments of each call that may lead to a pasting.
    forwards: FxHashMap<Macro<'a>, Vec<(&'a str, &'a str)>>,
}

impl<'a> Pastings<'a> {
    pub fn new(project: &Project<'a>, files: &[FileId]) -> Self {
        let mut pastings = Self::default();
        let mut callers: FxHashMap<&str, Vec<(Macro, &str)>> = FxHashMap::default();
        for &file in files {
            let facts = project.facts(file);
            for (name, pattern) in facts.settings(Key::Pastes) {
                pastings.patterns.entry((file, name)).or_default().push(pattern);
            }
            for (name, call) in facts.settings(Key::Forwards) {
                let (called, arguments) = call.split_once(',').unwrap_or_default();
                callers.entry(called).or_default().push(((file, name), arguments));
            }
        }
        let mut pasting = Vec::from_iter(pastings.patterns.keys().map(|&(_, name)| name));
        while let Some(called) = pasting.pop() {
            for (caller, arguments) in callers.remove(called).unwrap_or_default() {
                pastings.forwards.entry(caller).or_default().push((called, arguments));
                pasting.push(caller.1);
            }
        }
        pastings.forwards.values_mut().for_each(|calls| calls.sort_unstable());
        pastings
    }

    /// A use depends on macros that its file never names.
    pub fn digest(&self) -> u64 {
        unordered(
            [(0, unordered(self.patterns.iter())), (1, unordered(self.forwards.iter()))].iter(),
        )
    }

    /// The names that a use of a macro makes. `definitions` finds the macros of a name.
    pub fn names(
        &self,
        used: Macro<'a>,
        arguments: &[Option<&str>],
        definitions: impl Fn(&'a str) -> Vec<DeclRef>,
    ) -> Vec<String> {
        let mut names = Vec::new();
        let mut seen = FxHashSet::default();
        let mut uses =
            vec![(used, Vec::from_iter(arguments.iter().map(|it| it.map(str::to_owned))))];
        for _ in 0..MAX_EXPANSIONS {
            let Some((used, arguments)) = uses.pop() else { break };
            let patterns = self.patterns.get(&used).into_iter().flatten();
            names.extend(patterns.filter_map(|pattern| filled(pattern, &arguments)));
            for &(called, patterns) in self.forwards.get(&used).into_iter().flatten() {
                let passed = Vec::from_iter(patterns.split(',').map(|it| filled(it, &arguments)));
                let next = definitions(called).into_iter();
                let next = next.map(|it| ((it.file, called), passed.clone()));
                uses.extend(next.filter(|it| seen.insert(it.clone())));
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// `None` if it takes an argument that is no name, or grows longer than any name.
fn filled(pattern: &str, arguments: &[Option<String>]) -> Option<String> {
    let mut name = String::new();
    for (at, piece) in pattern.split(['{', '}']).enumerate() {
        name += match at % 2 {
            0 => piece,
            _ => arguments.get(piece.parse::<usize>().ok()?)?.as_deref()?,
        };
    }
    (1..=MAX_NAME_BYTES).contains(&name.len()).then_some(name)
}
