//! Tools that search.

use crate::registry::Tool;

pub const TOOLS: &[Tool] = &[];
