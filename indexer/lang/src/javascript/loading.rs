//! The ways to load a file without importing it by its whole name.

use almanac_format::graph::Usage;

use super::{Lower, string_content};
use crate::syntax::Node;

impl Lower<'_> {
    /// `import.meta.glob`, `require.context`, an import of a path that is built, and
    /// `new URL("./worker.js", import.meta.url)`.
    pub(super) fn loaded_files(&mut self, function: Node, arguments: Node) {
        let first = arguments.first();
        let patterns = match function.text() {
            "import.meta.glob" | "import.meta.globEager" => {
                let items = first.children().chain([first]).filter_map(string_content);
                items.filter(|pattern| !pattern.starts_with('!')).map(str::to_owned).collect()
            }
            "require.context" | "import.meta.webpackContext" => {
                let below = if arguments.nth(1).is("false") { "*" } else { "**" };
                Vec::from_iter(string_content(first).map(|folder| format!("{folder}/{below}")))
            }
            "import" | "require" => Vec::from_iter(built_path(first)),
            "URL" if arguments.nth(1).text() == "import.meta.url" => {
                let is_script = |path: &&str| path.ends_with("js") || path.ends_with("ts");
                let path = string_content(first).filter(is_script);
                Vec::from_iter(path.map(|path| format!("./{}", path.trim_start_matches("./"))))
            }
            _ => return,
        };
        for pattern in patterns {
            let module = self.out.import(&pattern);
            self.out.import_site(false, Usage::Deferred, first.line(), &pattern, module);
        }
    }
}

/// `./pages/*.vue` for a path with a computed part, if it starts with a folder.
fn built_path(node: Node) -> Option<String> {
    fn spell(node: Node) -> String {
        match node.kind() {
            "string" | "template_string" | "binary_expression" => {
                node.children().map(spell).collect()
            }
            "string_fragment" => node.text().to_owned(),
            _ => "*".to_owned(),
        }
    }
    let pattern = spell(node).replace("**", "*");
    let (start, _) = pattern.split_once('*')?;
    start.contains('/').then_some(pattern)
}
