//! `almanac doctor`: checks all that an agent's answers depend on, and names the remedy for what is
//! wrong.

mod checks;
mod clients;

use std::process::ExitCode;
use std::sync::Arc;

use almanac_engine::page::Page;
use almanac_engine::session::{Options, Session};
use almanac_tools::answer::{Answer, Outcome, answer, reply};
use anyhow::Result;
use serde::Serialize;

use crate::command::{self, Command, Invocation};
use crate::setup::{Indexing, Launch, Part};

pub(crate) const COMMAND: Command = Command {
    name: "doctor",
    define: |command| {
        let fix =
            "Pull, build or refresh the index, and mend clients' entries; nothing is discarded";
        command
            .about(
                "Check the index, the memory log, the model and the clients' files, and name \
                    each remedy",
            )
            .arg(command::switch("fix", fix))
    },
    run,
};

#[derive(Serialize)]
struct Diagnosis {
    checks: Vec<Check>,
    fixed: Vec<String>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Status,
    detail: String,
    remedy: Option<String>,
    #[serde(rename = "fixable", serialize_with = "is_some")]
    fix: Option<Fix>,
}

almanac_format::vocabulary! {
    enum Status {
        Ok = 0 as "ok",
        /// Answers come, but are poorer than they could be.
        Warning = 1 as "warning",
        Error = 2 as "error",
    }
}

#[derive(Clone, Copy)]
enum Fix {
    Index(Indexing),
    File(Part),
}

fn is_some<S: serde::Serializer>(fix: &Option<Fix>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(fix.is_some())
}

impl Check {
    fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Ok, detail: detail.into(), remedy: None, fix: None }
    }

    fn warning(name: &'static str, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: Status::Warning, remedy: Some(remedy.into()), ..Self::ok(name, detail) }
    }

    fn error(name: &'static str, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: Status::Error, ..Self::warning(name, detail, remedy) }
    }

    fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }
}

fn run(Invocation { options, format, arguments }: Invocation) -> Result<ExitCode> {
    let mut fixed = Vec::new();
    if arguments.get_flag("fix") {
        // A new session for each examination, since a session holds on to the artifact that it
        // opened.
        let session = || Session::new(options.clone());
        let files = clients::examine(session()?.root());
        apply(&session()?, files.iter().filter_map(|check| check.fix), &mut fixed);
        // One build serves all the checks that ask for one, and takes in the mended files.
        apply(
            &session()?,
            checks::examine(&session()?).iter().find_map(|check| check.fix),
            &mut fixed,
        );
    }
    let session = Session::new(options.clone())?;
    let checks =
        checks::examine(&session).into_iter().chain(clients::examine(session.root())).collect();
    // Damage that the examination has touched would fail the reply itself.
    command::print(&reply(&Session::new(options)?, format, |_| {
        answer(Ok(Diagnosis { checks, fixed }))
    })?)
}

fn apply(session: &Arc<Session>, fixes: impl IntoIterator<Item = Fix>, fixed: &mut Vec<String>) {
    let mend = |part: Part| -> Result<String> {
        let launch = Launch::new(&Options::default(), None, false)?;
        part.addition(session.root(), &launch)?.map(|change| change.apply()).transpose()?;
        Ok(format!("Mended {}.", part.file))
    };
    for fix in fixes {
        let result = match fix {
            Fix::Index(indexing) => indexing.run(session),
            Fix::File(part) => mend(part),
        };
        result
            .map_or_else(|error| command::complain(&format!("{error:#}")), |done| fixed.push(done));
    }
}

impl Answer for Diagnosis {
    fn render(&self, page: &mut Page) {
        self.fixed.iter().for_each(|done| page.line(done));
        page.gap();
        for Check { name, status, detail, remedy, .. } in &self.checks {
            let mark = format!("{:<9}", status.name());
            if *status == Status::Ok {
                page.dim(mark)
            } else {
                page.caution(mark)
            };
            page.strong(format_args!("{name:<11}")).line(detail);
            remedy.iter().for_each(|remedy| page.line(format_args!("{:20}remedy: {remedy}", "")));
        }
        let fixable: Vec<_> = self
            .checks
            .iter()
            .filter(|check| check.fix.is_some())
            .map(|check| check.name)
            .collect();
        if !fixable.is_empty() && self.fixed.is_empty() {
            page.gap().line(format_args!(
                "`almanac doctor --fix` takes care of: {}.",
                fixable.join(", ")
            ));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.checks.iter().any(|check| check.status == Status::Error) {
            Outcome::Failed
        } else {
            Outcome::Answered
        }
    }
}
