//! Markdown, for those who read it line by line.

/// The run of backticks or tildes with which a line opens or closes a block of code. It may follow
/// the marks of lists and quotations.
pub fn fence(line: &str) -> Option<&str> {
    let code = line.trim_start_matches(|it: char| it.is_ascii_digit() || "-*+.)> \t".contains(it));
    let marks = &line[..line.len() - code.len()];
    let mark = code.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (run, rest) = code.split_at(code.len() - code.trim_start_matches(mark).len());
    let stands_apart = marks.is_empty() || marks.ends_with([' ', '\t', '>']);
    (stands_apart && run.len() >= 3 && !rest.contains('`')).then_some(run)
}

#[test]
fn a_fence_may_follow_a_list_marker_or_a_quotation_mark() {
    for line in ["```", "  ~~~ sh", "- ```sh", "12. ```", "> * ```"] {
        assert_eq!(fence(line).map(str::len), Some(3), "{line}");
    }
    for line in ["``", "```inline```", "- text ```", "*~~~"] {
        assert_eq!(fence(line), None, "{line}");
    }
}
