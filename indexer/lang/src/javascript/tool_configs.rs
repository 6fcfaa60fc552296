//! Reads aliases and the places of tests from the configuration of a bundler or a test runner.
//!
//! Such a file is a program, so only what is written out in the usual ways is found.

use almanac_format::graph::Role;
use almanac_resolve::facts::{Builder, Key};

use super::{key, string_content, unwrapped};
use crate::syntax::Node;

/// How many variables may lead to a path.
const MAX_INDIRECTIONS: usize = 4;
/// The keys that hold patterns of tests and of what sets them up.
const TEST_KEYS: [&str; 6] =
    ["testMatch", "specPattern", "setupFiles", "setupFilesAfterEnv", "globalSetup", "supportFile"];

pub(super) fn is_tool_config(name: &str) -> bool {
    name.contains(".conf") || name.starts_with("webpack.") || name.starts_with(".babelrc")
}

pub(super) fn read(out: &mut Builder, root: Node) {
    let declarators = root.descendants().filter(|node| node.is("variable_declarator"));
    let variables = declarators.map(|it| (it.field("name").text(), it.field("value"))).collect();
    let mut reader = Reader { out, variables };
    for node in root.descendants() {
        let left = node.field("left");
        let object = left.field("object").text();
        match node.kind() {
            "pair" => reader.entry(key(node.field("key")), node.field("value")),
            "shorthand_property_identifier" => reader.entry(node.text(), node),
            "assignment_expression" if object.ends_with(".alias") => {
                reader.alias(left.field("property").or(left.field("index")), node.field("right"));
            }
            "assignment_expression" => {
                reader.entry(left.field("property").text(), node.field("right"));
            }
            "call_expression" if is_chained_alias(node.field("function")) => {
                reader.alias(node.field("arguments").first(), node.field("arguments").nth(1));
            }
            _ => {}
        }
    }
}

/// `config.resolve.alias.set`, perhaps after other such calls.
fn is_chained_alias(callee: Node) -> bool {
    let object = callee.field("object");
    callee.field("property").text() == "set"
        && (object.field("property").text() == "alias"
            || is_chained_alias(object.field("function")))
}

struct Reader<'o, 't> {
    out: &'o mut Builder,
    variables: rustc_hash::FxHashMap<&'t str, Node<'t>>,
}

impl<'t> Reader<'_, 't> {
    fn entry(&mut self, name: &str, value: Node<'t>) {
        let value = unwrapped(*self.variables.get(value.text()).unwrap_or(&value));
        match name {
            "alias" | "entries" => {
                for item in value.children() {
                    match item.kind() {
                        "pair" => self.alias(item.field("key"), item.field("value")),
                        _ => self.alias(field(item, "find"), field(item, "replacement")),
                    }
                }
            }
            "moduleNameMapper" => {
                for item in value.children() {
                    self.mapping(key(item.field("key")), item.field("value"));
                }
            }
            "modules" | "modulePaths" | "moduleDirectories" => {
                for folder in self.paths(value).iter().filter(|it| !it.contains("node_modules")) {
                    self.out.setting(Key::Alias, "*", &format!("{folder}/*"));
                }
            }
            "srcDir" => self.option(name, value),
            "files" => self.option("lib", field(value, "lib")),
            "testDir" => self.tests(value, "/**"),
            "test" => self.tests(field(value, "include"), ""),
            _ if TEST_KEYS.contains(&name) => self.tests(value, ""),
            _ => {}
        }
    }

    fn option(&mut self, name: &str, value: Node<'t>) {
        self.paths(value).iter().for_each(|path| self.out.setting(Key::Option, name, path));
    }

    fn tests(&mut self, value: Node<'t>, below: &str) {
        for path in self.paths(value) {
            self.out.setting(Key::Role, Role::Test.name(), &format!("{path}{below}"));
        }
    }

    /// A name stands for a module and for all below it, unless it ends in `$` as webpack allows.
    fn alias(&mut self, name: Node<'t>, value: Node<'t>) {
        if name.is("regex") {
            return self.mapping(name.field("pattern").text(), value);
        }
        let name = key(name).trim_end_matches("/*").trim_end_matches('/');
        if name.starts_with('^') {
            return self.mapping(name, value);
        }
        for path in self.paths(value).iter().filter(|_| !name.is_empty()) {
            let path = path.trim_end_matches("/*");
            self.out.setting(Key::Alias, name.trim_end_matches('$'), path);
            if !name.ends_with('$') {
                self.out.setting(Key::Alias, &format!("{name}/*"), &format!("{path}/*"));
            }
        }
    }

    /// A regular expression, if it says no more than a pattern can.
    fn mapping(&mut self, expression: &str, value: Node<'t>) {
        let mut pattern = expression.trim_start_matches('^').trim_end_matches('$').to_owned();
        for group in ["(.*)", "(.+)", "(.*?)", "(.+?)"] {
            pattern = pattern.replace(group, "*");
        }
        let pattern = pattern.replace('\\', "");
        if pattern.contains(['(', '[', '|', '+', '?', '{']) {
            return;
        }
        // What follows the match stays as it is.
        let rest = if expression.ends_with('$') || pattern.contains('*') { "" } else { "*" };
        for path in self.paths(value) {
            let path = path.replace("$1", "*");
            let slash = if pattern.ends_with('/') { "/" } else { "" };
            self.out.setting(
                Key::Alias,
                &[&pattern, rest].concat(),
                &[&path, slash, rest].concat(),
            );
        }
    }

    fn paths(&self, node: Node<'t>) -> Vec<String> {
        let items = if node.is("array") { node.children().collect() } else { vec![node] };
        items.into_iter().filter_map(|item| self.path(item, MAX_INDIRECTIONS)).collect()
    }

    /// From the configuration's folder. Any function is taken to join its arguments.
    fn path(&self, node: Node<'t>, depth: usize) -> Option<String> {
        let node = unwrapped(node);
        let all = |nodes: Vec<Node<'t>>, between: &str| {
            let parts = nodes.into_iter().map(|part| self.path(part, depth));
            parts.collect::<Option<Vec<_>>>().map(|parts| parts.join(between))
        };
        let arguments = node.field("arguments");
        match node.kind() {
            _ if matches!(node.text(), "__dirname" | "import.meta.dirname" | "process.cwd()") => {
                Some(".".to_owned())
            }
            _ if matches!(node.text(), "__filename" | "import.meta.url") => Some("_".to_owned()),
            "string" => Some(string_content(node)?.replace("<rootDir>", ".")),
            "string_fragment" => Some(node.text().to_owned()),
            "identifier" => self.path(*self.variables.get(node.text())?, depth.checked_sub(1)?),
            "template_string" | "template_substitution" | "binary_expression" => {
                all(node.children().collect(), "")
            }
            "member_expression" if node.field("property").text() == "pathname" => {
                self.path(node.field("object"), depth)
            }
            "new_expression" => self.path(arguments.first(), depth),
            "call_expression" if node.field("function").text().ends_with("dirname") => {
                Some(self.path(arguments.first(), depth)? + "/..")
            }
            "call_expression" if arguments.first().exists() => {
                all(arguments.children().collect(), "/")
            }
            _ => None,
        }
    }
}

/// The value of a key in an object literal.
pub(super) fn field<'t>(object: Node<'t>, name: &str) -> Node<'t> {
    let pair = object.children().find(|pair| key(pair.field("key")) == name);
    pair.map_or(object.absent(), |pair| pair.field("value"))
}
