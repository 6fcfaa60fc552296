//! Tools that read history.

use crate::registry::Tool;

pub const TOOLS: &[Tool] = &[];
