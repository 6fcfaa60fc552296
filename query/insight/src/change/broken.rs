//! What a change broke. The indexer works that out, since it takes a parser.

use almanac_engine::phrase::listed;
use almanac_engine::session::Context;
use almanac_host::breakage::{self, Broken, Question};
use anyhow::Result;

const UNJUDGED_NAMED: usize = 3;

/// The question gets the context's artifact. The definition with the most uses comes first.
pub fn broken(context: &Context, question: Question) -> Result<Vec<Broken>> {
    let index = context.artifact().is_ok().then(|| context.session().index_path());
    let mut findings = breakage::ask(context.root(), &Question { index, ..question })?;
    if !findings.unjudged.is_empty() {
        let files = findings.unjudged.iter().map(|(path, why)| format!("{path} ({why})"));
        context
            .warn_first(format!("Not checked for what broke: {}.", listed(files, UNJUDGED_NAMED)));
    }
    findings.broken.sort_by_key(|broken| std::cmp::Reverse(broken.uses.len()));
    Ok(findings.broken)
}
