//! What MSBuild's project files say. Their conditions are not evaluated.

use almanac_format::graph::{Language, Role};
use almanac_format::paths::{file_name, split_extension};
use almanac_resolve::facts::{Builder, DeclId, DeclKind, ExprId, Flags, Key};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// The option of a project that may see more than its references show.
pub(super) const OPEN: &str = "open";
/// By how the SDK's name ends. They matter where the repository adds to these namespaces.
const IMPLICIT_USINGS: &[(&str, &str)] = &[
    (
        "",
        "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks",
    ),
    (
        ".Web",
        "System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing",
    ),
    (".Web", HOSTING),
    (".Worker", HOSTING),
    (".BlazorWebAssembly", HOSTING),
];
const HOSTING: &str = "Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging";
/// The packages and SDKs that make a project one of tests, in lower case.
const TEST_RUNNERS: &[&str] =
    &["microsoft.net.test.sdk", "mstest", "mstest.sdk", "nunit", "xunit", "xunit.v3"];

pub(crate) fn is_project_file(name: &str) -> bool {
    name.ends_with(".csproj") || matches!(name, "Directory.Build.props" | "Directory.Build.targets")
}

struct Project<'b> {
    out: &'b mut Builder,
    /// The scope of its `Using`s.
    scope: DeclId,
    seen: Vec<ExprId>,
    sdk: String,
    has_implicit_usings: bool,
    has_tests: bool,
}

/// `None` if the text is malformed.
pub(crate) fn read(out: &mut Builder, path: &str, text: &str) -> Option<()> {
    let is_project = path.ends_with(".csproj");
    if is_project {
        out.setting(Key::Package, split_extension(file_name(path)).0, "");
    }
    out.setting(Key::Embeds, Language::CSharp.name(), "");
    let scope = out.scope(DeclId::ROOT, &[]);
    out.decl(scope).flags.set(Flags::GLOBAL, true);
    out.decl(scope).flags.set(Flags::SHALLOW, true);
    let mut project = Project {
        out,
        scope,
        seen: Vec::new(),
        sdk: String::new(),
        has_implicit_usings: true,
        has_tests: false,
    };
    let outcome = project.elements(text);
    let Project { out, mut seen, sdk, has_implicit_usings, has_tests, .. } = project;
    if outcome.is_none() {
        out.setting(Key::Option, OPEN, "");
    }
    let applies = |(ending, _): &&(&str, &str)| {
        has_implicit_usings && !sdk.is_empty() && sdk.ends_with(ending)
    };
    let namespaces =
        IMPLICIT_USINGS.iter().filter(applies).flat_map(|(_, all)| all.split_whitespace());
    seen.extend(namespaces.map(|namespace| out.import(namespace)));
    out.set_inputs(scope, &seen);
    if is_project && has_tests && path.contains('/') {
        out.setting(Key::Role, Role::Test.name(), "**/*.cs");
    }
    outcome
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
}

impl Project<'_> {
    fn elements(&mut self, text: &str) -> Option<()> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<String> = Vec::new();
        loop {
            match reader.read_event().ok()? {
                Event::Start(tag) => {
                    self.element(&tag);
                    open.push(tag.local_name().into_inner().to_owned());
                }
                Event::Text(value) => {
                    match (open.last().map(String::as_str), value.xml10_content().trim()) {
                        (Some("ImplicitUsings"), "disable" | "false") => {
                            self.has_implicit_usings = false
                        }
                        (Some("IsTestProject"), "true") => self.has_tests = true,
                        _ => {}
                    }
                }
                Event::End(_) => _ = open.pop(),
                Event::Eof => return open.is_empty().then_some(()),
                _ => {}
            }
        }
    }

    fn element(&mut self, tag: &BytesStart) {
        let included = attribute(tag, "Include").unwrap_or_default().replace('\\', "/");
        let items = included.split(';').map(str::trim).filter(|it| !it.is_empty());
        let is_runner = |name: &str| TEST_RUNNERS.contains(&&*name.to_ascii_lowercase());
        match tag.local_name().into_inner() {
            "Project" => {
                self.sdk = attribute(tag, "Sdk")
                    .unwrap_or_default()
                    .split('/')
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                self.has_tests |= is_runner(&self.sdk);
            }
            "ProjectReference" => {
                items.for_each(|path| self.out.setting(Key::LocalDependency, "", path))
            }
            "PackageReference" => {
                self.has_tests |= is_runner(&included);
                items.for_each(|name| self.out.setting(Key::Dependency, name, name));
            }
            "Using" => items.for_each(|path| self.using(tag, path)),
            "Import" => self.out.setting(Key::Option, OPEN, ""),
            "Compile" | "Reference" if !included.is_empty() => {
                self.out.setting(Key::Option, OPEN, "")
            }
            _ => {}
        }
    }

    fn using(&mut self, tag: &BytesStart, path: &str) {
        let named = self.out.import(path);
        match attribute(tag, "Alias") {
            Some(alias) => _ = self.out.declare(DeclKind::Link, Some(self.scope), &alias, named),
            None => self.seen.push(named),
        }
    }
}
