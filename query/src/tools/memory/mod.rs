//! Tools that store and recall memories.

use crate::registry::Tool;

pub const TOOLS: &[Tool] = &[];
