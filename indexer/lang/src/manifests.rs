//! Hands each manifest to the language that reads it.

use super::{go, javascript, python, rust};
use almanac_resolve::facts::Builder;

pub fn extract(out: &mut Builder, name: &str, text: &str) {
    let understood = match name {
        "pyproject.toml" => python::read_pyproject(out, text),
        "setup.cfg" => python::read_setup_cfg(out, text),
        "go.mod" | "go.work" => go::read_module_file(out, text),
        "package.json" => javascript::read_package(out, text),
        "Cargo.toml" => rust::read_cargo_manifest(out, text),
        _ if javascript::is_config(name, text) => javascript::read_config(out, text),
        _ => Some(()),
    };
    if understood.is_none() {
        out.report("malformed manifest: imports that depend on it stay unresolved");
    }
}
