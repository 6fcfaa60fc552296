//! Runs one tool for another, whose answer then carries its warnings.

use almanac_engine::session::{Audience, Context};
use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use crate::answer::{Part, part};
use crate::registry::{Arguments, Tool, question};

/// `audience` is who will see the memories that the tool brings up.
pub(crate) fn delegate(
    context: &Context,
    tool: &Tool,
    arguments: Map<String, Value>,
    audience: Audience,
) -> Result<Part> {
    // The members' contexts would not know the audience.
    ensure!(!context.is_about_all(), "{} is used for one repository at a time", tool.name);
    let arguments = Arguments::check(tool, arguments)?;
    let inner = Context::within(context.scope().clone())
        .asking(question::of(tool, &arguments))
        .shown_to(audience);
    part(&inner, |inner| (tool.run)(inner, &arguments))
}
