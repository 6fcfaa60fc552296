//! What Lombok adds to a class. Each method is a symbol at the line of its field or annotation.

use almanac_format::graph::reason::BY_LOMBOK;
use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclKind, Expr, ExprId};

use super::annotations::{annotation, option};
use super::classes::Class;
use super::made::Made;
use super::members::Variable;
use super::types::type_name;
use super::{Lower, has_modifier};
use crate::syntax::Node;

/// The annotations that give a class the field `log`.
const LOGGERS: [&str; 8] =
    ["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger"];

fn first_of<'t>(node: Node<'t>, names: &[&str]) -> Node<'t> {
    names.iter().fold(node.absent(), |found, name| found.or(annotation(node, name)))
}

fn capitalised(prefix: &str, name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    prefix.chars().chain(first).chain(letters).collect()
}

fn text_of<'t>(annotation: Node<'t>, key: &str) -> Option<&'t str> {
    Some(option(annotation, key).text().trim_matches('"')).filter(|text| !text.is_empty())
}

impl Lower<'_> {
    pub(super) fn lombok(&mut self, class: Class, fields: &[Variable]) {
        fields.iter().for_each(|field| self.accessors(class, field));
        let is_immutable = annotation(class.node, "Value").exists();
        let is_final = |it: &Variable| is_immutable || has_modifier(it.node, "final");
        let is_fixed = |it: &Variable| {
            is_final(it) && it.has_initializer && !annotation(it.node, "Default").exists()
        };
        let mut all = fields.to_vec();
        all.retain(|it| !has_modifier(it.node, "static") && !is_fixed(it));
        let mut required = all.clone();
        required.retain(|it| {
            !it.has_initializer && (is_final(it) || annotation(it.node, "NonNull").exists())
        });
        let kinds = [
            ("NoArgsConstructor", "", &[][..]),
            ("RequiredArgsConstructor", "Data", &required),
            ("AllArgsConstructor", "Value", &all),
        ];
        let has_own = class.members().any(|it| it.is("constructor_declaration"))
            || kinds.iter().any(|(name, ..)| annotation(class.node, name).exists());
        for (name, bundle, parameters) in kinds {
            let bundled =
                if has_own { class.node.absent() } else { annotation(class.node, bundle) };
            let asked = annotation(class.node, name).or(bundled);
            if asked.exists() {
                self.constructor(class, asked, parameters);
            }
        }
        let asked = first_of(class.node, &["Builder", "SuperBuilder"]);
        if asked.exists() {
            self.builder(class, asked, &all);
        }
        for member in class.members().filter(|it| it.is("constructor_declaration")) {
            if annotation(member, "Builder").exists() {
                let parameters = self.parameters(member.field("parameters"));
                self.builder(class, annotation(member, "Builder"), &parameters);
            }
        }
        if first_of(class.node, &LOGGERS).exists() {
            let logger = self.out.literal("Logger");
            self.out.declare_variable(Some(class.decl), "log", logger, true);
        }
    }

    fn accessors(&mut self, class: Class, field: &Variable) {
        let is_static = has_modifier(field.node, "static");
        let asks = |names: &[&str]| {
            let of_class =
                if is_static { class.node.absent() } else { first_of(class.node, names) };
            let asked = annotation(field.node, names[0]).or(of_class);
            asked.exists() && !option(asked, "value").text().ends_with("NONE")
        };
        let style = annotation(field.node, "Accessors").or(annotation(class.node, "Accessors"));
        let is_fluent = text_of(style, "fluent") == Some("true");
        let chains = text_of(style, "chain").map_or(is_fluent, |it| it == "true");
        let is_boolean = field.written.text() == "boolean";
        let name = field.name.text();
        let stem =
            name.strip_prefix("is").filter(|it| is_boolean && it.starts_with(char::is_uppercase));
        let named = |prefix| match is_fluent && prefix != "with" {
            true => name.to_owned(),
            false => capitalised(prefix, stem.unwrap_or(name)),
        };
        let itself = (class.node.field("name").text(), class.instance);
        let one = std::slice::from_ref(field);
        let getter = if is_boolean { "is" } else { "get" };
        let sets = asks(&["Setter", "Data"]) && !has_modifier(field.node, "final");
        for (is_asked, prefix, parameters, result) in [
            (
                asks(&["Getter", "Data", "Value"]),
                getter,
                &[][..],
                (field.written.text(), field.value),
            ),
            (sets, "set", one, if chains { itself } else { ("void", ExprId::NOTHING) }),
            (asks(&["With"]), "with", one, itself),
        ] {
            if is_asked && !class.declares(&named(prefix), parameters.len()) {
                let name = &named(prefix);
                let line = field.name.line();
                let result = Some(result);
                self.open_made(
                    Made { owner: class.decl, name, line, parameters, result, is_static },
                    BY_LOMBOK,
                );
                self.touch(
                    class,
                    field,
                    if parameters.is_empty() { Usage::Read } else { Usage::Write },
                );
                self.out.close();
            }
        }
    }

    /// Notes that the open method uses a field.
    fn touch(&mut self, class: Class, field: &Variable, usage: Usage) {
        let member = self.out.member(class.instance, field.name.text());
        self.out.mention(field.name.line(), field.name.text(), member, usage);
    }

    fn constructor(&mut self, class: Class, asked: Node, parameters: &[Variable]) {
        let own_name = class.node.field("name").text();
        let factory = text_of(asked, "staticName").or(text_of(asked, "staticConstructor"));
        let made = Made {
            owner: class.decl,
            name: factory.unwrap_or(own_name),
            line: asked.line(),
            parameters,
            result: factory.map(|_| (own_name, class.instance)),
            is_static: factory.is_some(),
        };
        self.open_made(made, BY_LOMBOK);
        self.out.close();
    }

    fn builder(&mut self, class: Class, asked: Node, fields: &[Variable]) {
        let own_name = class.node.field("name").text();
        let default_name = format!("{own_name}Builder");
        let name = text_of(asked, "builderClassName").unwrap_or(&default_name);
        let line = asked.line();
        let is_exported = self.out.enclosing().exported;
        self.out.open(SymbolKind::Class, name, "", line);
        self.out.enclosing().signature = self.out.name(&format!("static class {name}"));
        self.out.enclosing().exported = is_exported;
        self.out.reached_by(BY_LOMBOK);
        let owner = self.out.declare_symbol(DeclKind::Type, Some(class.decl));
        let builder = self.out.instance(owner);
        let superclass = class.node.field("superclass").first();
        if superclass.exists() && annotation(class.node, "SuperBuilder").exists() {
            let base = self.type_head(superclass);
            let base = self.out.path(base, &format!("{}Builder", type_name(superclass).text()));
            let base = self.out.typed(base, &[]);
            self.out.set_inputs(owner, &[base]);
        }
        // Each step gives the builder that it was called on, which may be a subclass's.
        let itself = self.out.expr(Expr::This(owner));
        for field in fields {
            let name = match text_of(asked, "setterPrefix") {
                Some(prefix) => capitalised(prefix, field.name.text()),
                None => field.name.text().to_owned(),
            };
            let singular = singular(field);
            for name in [Some(&name[..]), singular.as_deref()].into_iter().flatten() {
                let parameters = std::slice::from_ref(field);
                let result = Some((&default_name[..], itself));
                let line = field.name.line();
                self.open_made(
                    Made { owner, name, line, parameters, result, is_static: false },
                    BY_LOMBOK,
                );
                self.touch(class, field, Usage::Write);
                self.out.close();
            }
        }
        let add = |this: &mut Self, owner, name, result, is_static| {
            let result = Some(result);
            this.open_made(
                Made { owner, name, line, parameters: &[], result, is_static },
                BY_LOMBOK,
            );
            this.out.close();
        };
        let build = text_of(asked, "buildMethodName").unwrap_or("build");
        add(self, owner, build, (own_name, class.instance), false);
        self.out.close();
        let start = text_of(asked, "builderMethodName").unwrap_or("builder");
        add(self, class.decl, start, (name, builder), true);
        if text_of(asked, "toBuilder") == Some("true") {
            add(self, class.decl, "toBuilder", (name, builder), false);
        }
    }
}

/// The name under which a builder takes one item of a collection.
fn singular(field: &Variable) -> Option<String> {
    let asked = Some(annotation(field.node, "Singular")).filter(|it| it.exists())?;
    let plural = field.name.text();
    let by_rule = || match plural.strip_suffix("ies") {
        Some(stem) => Some(format!("{stem}y")),
        None if plural.ends_with("sses") => plural.strip_suffix("es").map(str::to_owned),
        None => plural.strip_suffix('s').map(str::to_owned),
    };
    text_of(asked, "value").map(str::to_owned).or_else(by_rule)
}
