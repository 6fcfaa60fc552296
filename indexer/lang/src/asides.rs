//! Finds a file's comments and strings.

use almanac_format::graph::Aside;
use almanac_resolve::facts::Builder;

use crate::syntax::Node;

/// `text` is the file, of which the tree may be of a respelling with the same lines.
pub fn note(out: &mut Builder, root: Node, text: &str) {
    let parsed = root.source();
    let starts = |text: &str| -> Vec<_> {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        std::iter::once(0).chain(ends).chain([text.len()]).collect()
    };
    let lines = (!std::ptr::eq(parsed, text)).then(|| (starts(parsed), starts(text)));
    let in_file = |at: usize| {
        let Some((from, to)) = &lines else { return at };
        let line = from.partition_point(|&start| start <= at) - 1;
        let start = |line: usize| to.get(line).copied().unwrap_or(text.len());
        (start(line) + at - from[line]).min(start(line + 1))
    };
    let mut nodes = root.descendants().filter(|node| node.is_aside()).peekable();
    while let Some(node) = nodes.next() {
        let mut bytes = node.bytes();
        let continues = |end: usize, next: &Node| {
            let gap = parsed.get(end..next.bytes().start);
            next.bytes().start < end
                || node.is_comment()
                    && next.is_comment()
                    && gap.is_some_and(|it| it.trim_ascii().is_empty())
        };
        while let Some(next) = nodes.next_if(|next| continues(bytes.end, next)) {
            bytes.end = bytes.end.max(next.bytes().end);
        }
        let bytes = in_file(bytes.start)..in_file(bytes.end);
        out.aside(Aside { bytes, is_comment: node.is_comment() });
    }
}
