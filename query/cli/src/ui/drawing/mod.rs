//! The dashboard's pictures, as HTML and inline SVG.

pub(super) mod call_graph;
pub(super) mod source;
mod squarify;
mod syntax;
pub(super) mod treemap;
