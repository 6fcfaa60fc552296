//! Leaves the words of a Javadoc comment.

use std::sync::LazyLock;

use almanac_resolve::facts::Builder;
use regex::Regex;

use crate::excerpt::doc_text;

/// The tags that say nothing of what the code does.
const CREDITS: [&str; 3] = ["@author", "@since", "@version"];

/// Rewrites the open definition's comment.
pub(super) fn plain(out: &mut Builder) {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let inline = r"\{@(?:code|link|linkplain|literal|value)\s+#?([^{}]*)\}";
        let html = r"</?(?:a|b|br|code|em|h\d|i|li|ol|p|pre|strong|tt|ul)(?: [^<>]*)?/?>";
        Regex::new(&format!("{inline}|{html}")).expect("the pattern is valid")
    });
    let doc = out.enclosing().doc;
    if out.text(doc).contains(['<', '@']) {
        let text = MARKUP.replace_all(out.text(doc), "$1");
        let lines = text.lines().filter(|line| !CREDITS.iter().any(|tag| line.starts_with(tag)));
        out.enclosing().doc = out.name(&doc_text(lines));
    }
}
