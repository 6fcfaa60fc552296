//! Measures a function's body.

use std::hash::Hasher;

use almanac_resolve::facts::Symbol;
use rustc_hash::FxHasher;

use super::syntax::Node;

/// Smaller bodies, such as accessors and plain forwarding, are alike by chance.
const MIN_NODES_TO_COMPARE: u32 = 40;

/// What a kind of node means for the measures.
pub enum Flow {
    Plain,
    /// One more path, such as a case or a short-circuit operator.
    Fork,
    /// One more path, and one level deeper.
    Branch,
    /// One level deeper; its cases count the paths.
    Nest,
    /// A definition that is measured by itself.
    Apart,
    /// Its parts say nothing of the code's shape.
    Literal,
}

pub fn measure(symbol: &mut Symbol, body: Node, flow: fn(Node) -> Flow) {
    let mut complexity = 1;
    let mut nesting = 0;
    let mut size = 0;
    let mut shape = FxHasher::default();
    let mut levels: Vec<Node> = Vec::new();
    let mut skipped = body.absent();
    for node in body.descendants() {
        if skipped.contains(node) || node.is_comment() {
            continue;
        }
        size += 1;
        let flow = flow(node);
        shape.write_u16(if matches!(flow, Flow::Literal) { 0 } else { node.kind_id() });
        match flow {
            Flow::Plain => {}
            Flow::Fork => complexity += 1,
            Flow::Apart | Flow::Literal => skipped = node,
            Flow::Branch | Flow::Nest => {
                complexity += u32::from(matches!(flow, Flow::Branch));
                while levels.pop_if(|level| !level.contains(node)).is_some() {}
                levels.push(node);
                nesting = nesting.max(levels.len() as u32);
            }
        }
    }
    (symbol.complexity, symbol.nesting) = (complexity, nesting);
    symbol.shape = if size < MIN_NODES_TO_COMPARE { 0 } else { (shape.finish() as u32).max(1) };
}

/// An `if` is no deeper for following an `else`.
pub fn flow_of_if(node: Node) -> Flow {
    if node.preceding().next().is_some_and(|before| before.is("else")) {
        Flow::Fork
    } else {
        Flow::Branch
    }
}
