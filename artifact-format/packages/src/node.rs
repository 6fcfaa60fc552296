//! `package.json`, and the files that list a workspace's packages.

use jsonc_parser::ast;

use crate::value::{at, entries, json, pairs, strings, text};
use crate::{Dependency, Mapping, Package, Purpose, Source};

const DEPENDENCIES: [(&str, Purpose); 4] = [
    ("dependencies", Purpose::Runtime),
    ("devDependencies", Purpose::Other),
    ("peerDependencies", Purpose::Other),
    ("optionalDependencies", Purpose::Other),
];
/// What names a package's first file where `exports` does not, each with the condition under which
/// it counts.
const MAIN_FIELDS: [(&str, Option<&str>); 5] = [
    ("source", None),
    ("types", Some("types")),
    ("typings", Some("types")),
    ("main", None),
    ("module", None),
];

pub(crate) fn package(source: &str) -> Option<Package> {
    let manifest = json(source)?;
    let name = text(&manifest["name"]);
    let sole = manifest["bin"].as_str().map(|path| (name.clone(), path.to_owned()));
    let listed = DEPENDENCIES.into_iter().flat_map(|(field, purpose)| {
        entries(&manifest[field]).map(move |(name, range)| dependency(name, &text(range), purpose))
    });
    let members =
        strings(&manifest["workspaces"]).chain(strings(at(&manifest, "workspaces.packages")));
    let mut package = Package {
        name,
        description: text(&manifest["description"]),
        is_private: manifest["private"] == true,
        dependencies: listed.collect(),
        programs: pairs(&manifest["bin"]).chain(sole).collect(),
        members: members.map(str::to_owned).collect(),
        tests: strings(at(&manifest, "jest.testMatch"))
            .map(|pattern| pattern.trim_start_matches("<rootDir>/").to_owned())
            .collect(),
        ..Package::default()
    };
    // Conditions count in the order in which they are written, which only the syntax tree keeps.
    let tree = jsonc_parser::parse_to_ast(source, &Default::default(), &Default::default()).ok()?;
    let fields = tree.value.as_ref().and_then(ast::Value::as_object);
    for (field, mappings) in [("exports", &mut package.exports), ("imports", &mut package.imports)]
    {
        if let Some(field) = fields.and_then(|fields| fields.get(field)) {
            add_targets(mappings, ".", &[], &field.value);
        }
    }
    for (field, condition) in MAIN_FIELDS {
        package.exports.extend(manifest[field].as_str().map(|target| Mapping {
            specifier: ".".to_owned(),
            conditions: condition.into_iter().map(str::to_owned).collect(),
            target: target.to_owned(),
        }));
    }
    let shipped = package.exports.iter().map(|mapping| &mapping.target);
    let shipped = shipped.chain(package.programs.iter().map(|(_, path)| path));
    package.product = shipped.filter(|path| !path.contains('*')).cloned().collect();
    Some(package)
}

fn add_targets(all: &mut Vec<Mapping>, specifier: &str, conditions: &[&str], value: &ast::Value) {
    match value {
        ast::Value::Array(list) => {
            list.elements.iter().for_each(|item| add_targets(all, specifier, conditions, item));
        }
        ast::Value::Object(table) => {
            for ast::ObjectProp { name, value, .. } in &table.properties {
                match name.as_str() {
                    path if path.starts_with(['.', '#']) => add_targets(all, path, &[], value),
                    "default" => add_targets(all, specifier, conditions, value),
                    more => add_targets(all, specifier, &[conditions, &[more]].concat(), value),
                }
            }
        }
        _ => all.push(Mapping {
            specifier: specifier.to_owned(),
            conditions: conditions.iter().map(|&condition| condition.to_owned()).collect(),
            target: value.as_string_lit().map(|it| it.value.to_string()).unwrap_or_default(),
        }),
    }
}

fn dependency(name: &str, range: &str, purpose: Purpose) -> Dependency {
    let (protocol, rest) = range.split_once(':').unwrap_or(("", range));
    let source = match protocol {
        "file" | "link" | "portal" => Source::Folder(rest.to_owned()),
        "" | "workspace" if rest.starts_with('.') => Source::Folder(rest.to_owned()),
        "workspace" => Source::Workspace,
        _ => Source::Registry,
    };
    // `npm:other@1` and `workspace:other@*` give a package another name.
    let other = rest.rsplit_once('@').map_or("", |(other, _)| other);
    let package = match protocol {
        "npm" | "workspace" if !other.is_empty() => other,
        "npm" if rest.starts_with(|first: char| first == '@' || first.is_alphabetic()) => rest,
        _ => name,
    };
    Dependency { package: package.to_owned(), ..Dependency::new(name, purpose, source) }
}

pub(crate) fn lerna(source: &str) -> Option<Package> {
    let members = strings(&json(source)?["packages"]).map(str::to_owned).collect();
    Some(Package { members, ..Package::default() })
}

/// The list under `packages`, in either of YAML's styles.
pub(crate) fn pnpm_workspace(source: &str) -> Option<Package> {
    let mut lines = source.lines().skip_while(|line| !line.starts_with("packages:"));
    let inline = lines.next().map_or("", |line| &line["packages:".len()..]);
    let below = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    let code = [inline].into_iter().chain(below).filter_map(|line| line.split('#').next());
    let items = code.flat_map(|line| match line.trim().strip_prefix("- ") {
        Some(item) => vec![item],
        None => line.split(['[', ',', ']']).collect(),
    });
    let members = items.map(|item| item.trim().trim_matches(['"', '\'']));
    let members = members.filter(|member| !member.is_empty()).map(str::to_owned).collect();
    Some(Package { members, ..Package::default() })
}
