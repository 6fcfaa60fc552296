//! The code cells of a Jupyter notebook, as one module.

use std::sync::LazyLock;

use jsonc_parser::ast::{Object, Value};
use regex::Regex;

use crate::templates::lines::Lines;

static KERNEL_LANGUAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""kernelspec"\s*:\s*\{[^{}]*"language"\s*:\s*"([^"]*)""#)
        .expect("the pattern is valid")
});
/// A line that IPython reads itself: a magic, a shell command or a request for help.
static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\s*)(?:(?:[\w, ]+=\s*)?[%!][A-Za-z./]|\?|[\w.]+\?+\s*$)")
        .expect("the pattern is valid")
});
/// The magics that run the code after them.
const TIMERS: [&str; 4] = ["timeit", "time", "prun", "capture"];

pub(crate) fn is_in_python(text: &str) -> bool {
    KERNEL_LANGUAGE.captures(text).is_none_or(|it| it[1].to_ascii_lowercase().starts_with("python"))
}

/// The code, and the notebook's line for each of its lines. `None` if it is no notebook.
pub(super) fn code(text: &str) -> Option<(String, Vec<u32>)> {
    let tree = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?;
    let cells = tree.value.as_ref()?.as_object()?.get_array("cells")?;
    let lines = Lines::new(text, 1);
    let mut code = String::new();
    let mut origins = Vec::new();
    for cell in cells.elements.iter().filter_map(Value::as_object).filter(|cell| is_code(cell)) {
        let Some(source) = cell.get("source").map(|source| &source.value) else { continue };
        let pieces = source.as_array().map_or(std::slice::from_ref(source), |it| &it.elements);
        let pieces = pieces.iter().filter_map(Value::as_string_lit);
        let written = pieces.flat_map(|it| it.value.lines().map(|line| (it.range.start, line)));
        let mut is_continued = false;
        for (position, (offset, line)) in written.enumerate() {
            let is_timed = |magic: &str| TIMERS.iter().any(|timer| magic.starts_with(timer));
            match (line.strip_prefix("%%").filter(|_| position == 0), MAGIC.captures(line)) {
                (Some(magic), _) if !is_timed(magic) => break,
                (Some(_), _) => {}
                _ if is_continued => is_continued = line.ends_with('\\'),
                (None, Some(magic)) => {
                    let timed =
                        line.trim_start().strip_prefix("%time").and_then(|it| it.split_once(' '));
                    let timed = timed.map(|(_, code)| code).filter(|code| !code.starts_with('-'));
                    code.extend([&magic[1], timed.unwrap_or("pass")]);
                    is_continued = line.ends_with('\\');
                }
                (None, None) => code.push_str(line),
            }
            code.push('\n');
            origins.push(lines.at(offset));
        }
    }
    Some((code, origins))
}

fn is_code(cell: &Object) -> bool {
    cell.get_string("cell_type").is_some_and(|kind| kind.value == "code")
}
