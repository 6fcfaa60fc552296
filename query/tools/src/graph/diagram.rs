//! Mermaid and DOT. Nodes are numbered and names appear only inside quoted labels, so a name stays
//! text.

use std::fmt::Display;

use almanac_format::graph::EdgeKind;

/// Between two positions in the list of labels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Arrow<Label = EdgeKind> {
    pub from: usize,
    pub kind: Label,
    pub to: usize,
}

pub(crate) fn mermaid<T: Display>(title: &str, labels: &[&str], arrows: &[Arrow<T>]) -> String {
    let escape = |letter: char| match letter {
        '.' | '/' | '_' | '-' | ' ' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    let quoted = |label: &str| label.chars().map(escape).collect::<String>();
    let nodes = labels
        .iter()
        .enumerate()
        .map(|(node, label)| format!("  n{node}[\"{}\"]\n", quoted(label)));
    let edges =
        arrows.iter().map(|Arrow { from, kind, to }| format!("  n{from} -->|\"{kind}\"| n{to}\n"));
    format!("flowchart LR\n  %% {title}\n{}", nodes.chain(edges).collect::<String>())
}

pub(super) fn dot(title: &str, labels: &[&str], arrows: &[Arrow]) -> String {
    let quoted = |label: &str| {
        label.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;").replace('\n', " ")
    };
    let nodes = labels
        .iter()
        .enumerate()
        .map(|(node, label)| format!("  n{node} [label=\"{}\"];\n", quoted(label)));
    let edges = arrows
        .iter()
        .map(|Arrow { from, kind, to }| format!("  n{from} -> n{to} [label=\"{kind}\"];\n"));
    let body: String = nodes.chain(edges).collect();
    format!("digraph {{\n  // {title}\n  rankdir=LR;\n  node [shape=box];\n{body}}}\n")
}

#[test]
fn a_name_cannot_end_its_label() {
    let labels = [r#"a"] <b>\"#];
    assert_eq!(
        mermaid::<EdgeKind>("t", &labels, &[]).lines().last(),
        Some(r#"  n0["a#34;#93; #60;b#62;#92;"]"#)
    );
    assert!(dot("t", &labels, &[]).contains(r#"  n0 [label="a\"] <b>\\"];"#));
}
