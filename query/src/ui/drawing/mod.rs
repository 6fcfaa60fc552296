//! The dashboard's pictures, as HTML and inline SVG.

pub mod call_graph;
pub mod source;
mod squarify;
mod syntax;
pub mod treemap;
