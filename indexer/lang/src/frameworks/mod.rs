//! What is known of frameworks. Each has a table, and a suite of the same name.

mod actix;
mod angular;
mod aspnet;
mod axum;
mod celery;
mod chi;
mod django;
mod django_models;
mod express;
mod fastapi;
mod flask;
mod gin;
mod hono;
mod jakarta;
mod javascript_clients;
mod nest;
mod net_http;
mod next;
mod ninja;
mod pinia;
mod pytest;
mod python_clients;
mod react;
mod rest_framework;
mod rxjs;
mod sites;
mod spring;
mod sqlalchemy;
mod sveltekit;
mod vue;
mod zustand;

use std::sync::LazyLock;

use almanac_resolve::facts::Builder;
use almanac_resolve::framework::{Act, Framework};
pub use django_models::key_column;
use rustc_hash::FxHashSet;

/// Of two rows about one call, the earlier gives its type.
pub const PYTHON: &[&Framework] = &[
    &celery::CELERY,
    &django::DJANGO,
    &django_models::DJANGO_MODELS,
    &fastapi::FASTAPI,
    &flask::FLASK,
    &ninja::NINJA,
    &pytest::PYTEST,
    &python_clients::PYTHON_CLIENTS,
    &rest_framework::REST_FRAMEWORK,
    &sqlalchemy::SQLALCHEMY,
];
pub const GO: &[&Framework] = &[&chi::CHI, &gin::GIN, &net_http::NET_HTTP];
pub const JAVA: &[&Framework] = &[&jakarta::JAKARTA, &jakarta::JAX_RS, &spring::SPRING];
pub const JAVASCRIPT: &[&Framework] = &[
    &angular::ANGULAR,
    &express::EXPRESS,
    &hono::HONO,
    &javascript_clients::FETCH,
    &javascript_clients::JAVASCRIPT_CLIENTS,
    &nest::NEST,
    &next::NEXT,
    &pinia::PINIA,
    &react::REACT,
    &rxjs::RXJS,
    &sites::ASTRO,
    &sites::DOCUSAURUS,
    &sveltekit::RUNES,
    &sveltekit::SVELTEKIT,
    &vue::NUXT,
    &vue::VUE,
    &zustand::ZUSTAND,
];
pub const CSHARP: &[&Framework] = &[&aspnet::ASPNET];
pub const RUST: &[&Framework] = &[&actix::ACTIX, &axum::AXUM];

fn all() -> impl Iterator<Item = &'static Framework> {
    [CSHARP, PYTHON, GO, JAVA, JAVASCRIPT, RUST].into_iter().flatten().copied()
}

/// Whether some framework reads a named argument or an option of this name.
pub fn reads(name: &str) -> bool {
    static OPTIONS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| all().flat_map(Framework::options).collect());
    OPTIONS.contains(name)
}

fn names(does: fn(&Act) -> bool) -> FxHashSet<&'static str> {
    all().flat_map(|framework| framework.names(does)).collect()
}

/// Whether a call of this name, as a parameter's default, may say what the parameter is given.
pub fn injects(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| names(|act| matches!(act, Act::Runs(_))));
    NAMES.contains(name)
}

/// Whether a call of this name, though it changes no router, may be given a URL or a pattern of them.
pub fn takes_path(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| names(|act| matches!(act, Act::Requests { .. } | Act::Dispatches(..))));
    NAMES.contains(name)
}

/// Notes a call whose name may change a router, and says whether it is one.
pub fn note_call(out: &mut Builder, name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| names(|act| matches!(act, Act::Routes(_))));
    let may_route = NAMES.contains(name);
    if may_route {
        out.may_route();
    }
    may_route
}

#[cfg(test)]
mod tests {
    macro_rules! suites {
        ($($name:ident)+) => {$(
            #[test]
            fn $name() {
                crate::suite::check(include_str!(concat!(stringify!($name), ".md")));
            }
        )+};
    }

    suites!(
        actix angular aspnet axum celery chi django django_models express fastapi flask gin hono jakarta
        javascript_clients nest net_http next ninja pinia pytest python_clients react rest_framework
        rxjs sites spring sqlalchemy sveltekit vue zustand
    );
}
