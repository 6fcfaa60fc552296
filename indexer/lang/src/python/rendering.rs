//! What Python code offers to templates, and which of them it renders.

use std::sync::LazyLock;

use almanac_format::graph::Usage;
use almanac_format::paths::{file_name, folder_of};
use almanac_resolve::facts::{Builder, DeclId, Expr, ExprId};
use regex::Regex;

use super::{Lower, keyword, last_name, string_content};
use crate::syntax::Node;
use crate::templates::Registered;
use crate::word_set::WordSet;

static RENDERING: WordSet = WordSet::new(
    "render render_template render_to_string render_to_response stream_template get_template \
     TemplateResponse inclusion_tag",
);
static EXTENDING: WordSet = WordSet::new(
    "filter simple_tag inclusion_tag simple_block_tag tag template_filter template_global \
     template_test app_template_filter app_template_global app_template_test",
);
static ROUTING: WordSet = WordSet::new("route get post put patch delete");
/// What puts a prefix before the names of a module's views.
static NAMESPACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:\napp_name\s*=|\bBlueprint\()\s*["']([\w-]+)"#).expect("the pattern is valid")
});

/// Offers a module of Django's tags, and gives the prefix of its views' names.
pub(super) fn start(out: &mut Builder, path: &str, text: &str) -> String {
    if file_name(folder_of(path)) == "templatetags" {
        let itself = out.refer_to(DeclId::ROOT);
        Registered::Library(file_name(path).trim_end_matches(".py")).offer(out, itself);
    }
    NAMESPACE.captures(text).map(|found| format!("{}:", &found[1])).unwrap_or_default()
}

impl Lower<'_> {
    /// `values` are those of all arguments.
    pub(super) fn call_for_templates(&mut self, name: &str, list: Node, values: &[ExprId]) {
        let arguments = || list.children().zip(values.iter().copied());
        if RENDERING.contains(name) {
            let mut written = list.children().map(|argument| argument.field("value").or(argument));
            let Some(template) = written.find_map(|argument| self.template(argument)) else {
                return;
            };
            for (argument, value) in arguments() {
                self.offer_context(template, argument, value);
            }
        } else if let ("path" | "re_path" | "url", Some(&view)) = (name, values.get(1))
            && let Some(name) = string_content(keyword(list, "name"))
        {
            // `Page.as_view()` stands for `Page`.
            let view = match self.out.get(view) {
                Expr::Call(callee, _) if let Expr::Member(class, _) = self.out.get(callee) => class,
                _ => view,
            };
            Registered::View(&format!("{}{name}", self.view_prefix)).offer(self.out, view);
        } else if let (true, Some(name), &[_, function]) =
            (EXTENDING.contains(name), string_content(list.first()), values)
        {
            Registered::Extension(name).offer(self.out, function);
        }
    }

    fn offer_context(&mut self, template: &str, argument: Node, value: ExprId) {
        let written = argument.field("value").or(argument);
        if argument.is("keyword_argument") {
            Registered::Variable(template, argument.field("name").text()).offer(self.out, value);
        }
        for pair in written.children().filter(|it| it.field("value").is("identifier")) {
            if let Some(name) = string_content(pair.field("key")) {
                let (value, _) = self.callee(pair.field("value"));
                Registered::Variable(template, name).offer(self.out, value);
            }
        }
    }

    /// Notes the use of a template, if a node is the name of one.
    fn template<'t>(&mut self, node: Node<'t>) -> Option<&'t str> {
        let name =
            string_content(node).filter(|it| it.contains('.') && !it.contains([' ', '{']))?;
        let module = Registered::Template(name).find(self.out);
        self.out.import_site(false, Usage::Deferred, node.line(), name, module);
        Some(name)
    }

    /// `template_name = "page.html"`, or `env.filters["name"] = function`.
    pub(super) fn assignment_for_templates(&mut self, target: Node, right: Node, value: ExprId) {
        if last_name(target).ends_with("template_name") {
            self.template(right);
        } else if matches!(last_name(target.field("value")), "filters" | "globals" | "tests")
            && let Some(name) = string_content(target.field("subscript"))
        {
            Registered::Extension(name).offer(self.out, value);
        }
    }

    pub(super) fn decorated_for_templates(&mut self, name: &str, decorator: Node, value: ExprId) {
        let list = decorator.first().field("arguments");
        let given = |key| string_content(keyword(list, key));
        match last_name(decorator) {
            verb if EXTENDING.contains(verb) => {
                let first = string_content(list.first()).filter(|_| verb != "inclusion_tag");
                Registered::Extension(given("name").or(first).unwrap_or(name))
                    .offer(self.out, value);
            }
            verb if ROUTING.contains(verb) => {
                let name = format!("{}{}", self.view_prefix, given("endpoint").unwrap_or(name));
                Registered::View(&name).offer(self.out, value);
            }
            _ => {}
        }
    }
}
