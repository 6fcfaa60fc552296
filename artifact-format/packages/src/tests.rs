use crate::{Format, Package, Source};

fn read(path: &str, source: &str) -> Package {
    (Format::of(path).unwrap().read)(source).unwrap()
}

fn pair(name: &str, value: &str) -> (String, String) {
    (name.to_owned(), value.to_owned())
}

#[test]
fn only_what_is_needed_to_run_is_needed() {
    for (path, source) in [
        ("package.json", r#"{"dependencies": {"a": "1",}, /* c */ "devDependencies": {"b": "1"}}"#),
        ("pyproject.toml", "[project]\ndependencies = ['a[b]>=1; os_name == \"nt\"']"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npython = '3'\na = '1'"),
        ("setup.py", "setup(install_requires=[\n  # it's 'b'\n  'a[x]>=1',\n], name='c')"),
        ("setup.cfg", "[options]\ninstall_requires =\n  a>=1\n\nzip_safe = no"),
        ("requirements.txt", "# note\n-r other.txt\na==1\n"),
        ("go.mod", "module m\nrequire (\n\ta v1\n\tc v1 // indirect\n)\nexclude b v1\n"),
        ("Cargo.toml", "[dependencies]\na = { path = '..' }\n[dev-dependencies]\nb = '1'"),
    ] {
        assert_eq!(read(path, source).needs().collect::<Vec<_>>(), ["a"], "{source}");
    }
    assert!((Format::of("Cargo.toml").unwrap().read)("not toml [").is_none());
}

#[test]
fn programs_and_roots() {
    let script = "setup(package_dir={'': 'lib'}, entry_points={'console_scripts': ['x = a:b']})";
    let ini =
        "[options]\npackage_dir =\n  =lib\n[options.entry_points]\nconsole_scripts =\n x = a:b";
    let toml = "[project.scripts]\nx = 'a:b'\n[tool.setuptools]\npackage-dir = {'' = 'lib'}";
    for package in [read("setup.py", script), read("setup.cfg", ini), read("pyproject.toml", toml)]
    {
        assert_eq!(package.programs, [pair("x", "a:b")]);
        assert_eq!(package.roots, [pair("", "lib")]);
    }
    assert_eq!(read("package.json", r#"{"name": "x", "bin": "a"}"#).programs, [pair("x", "a")]);
}

#[test]
fn conditions_keep_their_order() {
    let source = r#"{"main": "m", "exports": {"node": {"require": "r"}, "default": "d"}}"#;
    let exports = read("package.json", source).exports;
    let exports: Vec<_> = exports.iter().map(|it| (it.conditions.join(" "), &*it.target)).collect();
    assert_eq!(exports, [("node require".into(), "r"), (String::new(), "d"), (String::new(), "m")]);
}

#[test]
fn where_dependencies_and_members_are() {
    let source = r#"{"dependencies": {"a": "file:../a", "b": "npm:@c/d@1", "e": "workspace:*"}}"#;
    let all = read("package.json", source).dependencies;
    let all: Vec<_> = all.iter().map(|it| (&*it.package, &it.source)).collect();
    let folder = Source::Folder("../a".to_owned());
    assert_eq!(all, [("a", &folder), ("@c/d", &Source::Registry), ("e", &Source::Workspace)]);
    for yaml in ["packages:\n  - 'a/*' # c\n  - \"!b\"\ncatalog:\n  - c", "packages: [a/*, '!b']"] {
        assert_eq!(read("pnpm-workspace.yaml", yaml).members, ["a/*", "!b"]);
    }
    assert_eq!(read("go.work", "use ./a\nuse (\n\t./b\n)\n").members, ["./a", "./b"]);
}
