//! Ties an Angular class to its template and styles, and offers it to other templates.

use almanac_format::paths::join;
use almanac_resolve::facts::DeclId;

use super::markup::Names;
use super::tool_configs::field;
use super::{Lower, string_content};
use crate::syntax::Node;
use crate::templates::{Registered, angular};

impl Lower<'_> {
    /// Runs while the class is the open definition.
    pub(super) fn angular_class(&mut self, node: Node, statement: Node, class: DeclId) {
        let outer = statement.fields("decorator").filter(|_| statement != node);
        for decorator in outer.chain(node.fields("decorator")) {
            let options = decorator.first().field("arguments").first();
            let string = |name| string_content(field(options, name));
            let itself = self.out.refer_to(class);
            match decorator.first().field("function").text() {
                "Pipe" => {
                    Registered::Pipe(string("name").unwrap_or_default()).offer(self.out, itself);
                }
                "Component" | "Directive" => {
                    let selectors = string("selector").unwrap_or_default().split(',');
                    selectors.filter_map(selected).for_each(|it| it.offer(self.out, itself));
                    self.view(options, class);
                }
                _ => {}
            }
        }
    }

    fn view(&mut self, options: Node, class: DeclId) {
        let instance = self.out.instance(class);
        let files = ["templateUrl", "styleUrl", "styleUrls"].map(|name| field(options, name));
        for file in files.into_iter().flat_map(|it| it.children().chain([it])) {
            string_content(file).into_iter().for_each(|path| self.import_file(file.line(), path));
        }
        if let Some(path) = string_content(files[0]).and_then(|path| join(&self.folder, path)) {
            Registered::Owner(&path).offer(self.out, instance);
        }
        let inline = field(options, "template");
        if let Some(text) = string_content(inline) {
            self.template(&angular::translate(text, inline.line()), Names::MembersOf(instance));
        }
        // `host: { "(click)": "close()" }` binds as attributes do.
        for pair in field(options, "host").children() {
            let [name, code] = ["key", "value"].map(|role| string_content(pair.field(role)));
            if let Some((name, code)) = name.zip(code).filter(|(_, code)| !code.contains('"')) {
                let tag = format!("<a {name}=\"{code}\"/>");
                self.template(&angular::translate(&tag, pair.line()), Names::MembersOf(instance));
            }
        }
    }
}

/// `app-card`, or `button[appSave]`, of which the last attribute decides.
fn selected(selector: &str) -> Option<Registered<'_>> {
    let selector = selector.split(":not").next()?.trim();
    match selector.rsplit_once('[') {
        Some((_, attribute)) => Some(Registered::Attribute(attribute.split([']', '=']).next()?)),
        None => (!selector.is_empty()).then_some(Registered::Element(selector)),
    }
}
