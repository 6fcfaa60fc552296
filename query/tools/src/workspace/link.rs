//! `link_repos`

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::session::Context;
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "link_repos",
    command: None,
    sets: &[Set::Workspace],
    effect: Effect::Writes,
    description: "Record that one repository depends on another, where code and manifests do not \
        show it.",
    returns: "\
`from`, `to`, `relationship`, which is null after `remove`. The link is kept with the list of members, in place of any
earlier one from `src_repo` to `dst_repo`. Where an import or a request could mean several repositories, it decides.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(link(context, arguments.into())),
};

/// It is shown on one line, beside the two aliases.
const MAX_RELATIONSHIP_CHARS: usize = 80;

parameters! {
    struct Request {
        /// The alias of the one that depends
        src_repo: String,
        dst_repo: String,
        /// Such as calls_api, imports or shares_schema
        relationship: String = "depends_on",
        /// Take the link away
        remove: bool = false,
    }
}

#[derive(Serialize)]
struct Linked {
    from: String,
    to: String,
    relationship: Option<String>,
}

fn link(
    context: &Context,
    Request { src_repo: from, dst_repo: to, relationship, remove }: Request,
) -> Result<Linked> {
    let workspace = &context.members()?.workspace;
    let is_same = workspace.position(&from)? == workspace.position(&to)?;
    ensure!(!is_same, BadCall("`src_repo` and `dst_repo` must be two repositories".into()));
    let relationship = relationship.split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(
        (1..=MAX_RELATIONSHIP_CHARS).contains(&relationship.chars().count()),
        BadCall(format!("`relationship` must have from 1 to {MAX_RELATIONSHIP_CHARS} characters"))
    );
    let relationship = (!remove).then_some(relationship);
    workspace.declare(&from, &to, relationship.as_deref())?;
    Ok(Linked { from, to, relationship })
}

impl Answer for Linked {
    fn render(&self, page: &mut Page) {
        let Self { from, to, .. } = self;
        match &self.relationship {
            Some(relationship) => {
                page.line(format_args!("Linked {from} -> {to}: \"{relationship}\"."))
            }
            None => page.line(format_args!("No link from {from} to {to} is recorded now.")),
        }
    }
}
