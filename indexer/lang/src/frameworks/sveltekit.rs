//! SvelteKit, whose routes are files, and the stores of Svelte.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Convention, Folder, Framework, Is};

use super::next::HANDLERS;

const ROUTES: Folder = Folder::Below("src/routes");
const OPTIONS: &str = "load actions prerender ssr csr trailingSlash config entries fallback";
const HOOKS: &str = "handle handleError handleFetch handleValidationError init reroute transport";

pub static SVELTEKIT: Framework = Framework {
    name: "sveltekit",
    packages: "@sveltejs/kit svelte",
    results: &[
        (
            "writable readable",
            Is::Holding("svelte/store Writable", &Is::First(&[Is::Given, Is::Argument(0)])),
        ),
        ("store: get", Is::Inside(&Is::Argument(0))),
        ("getContext", Is::Given),
    ],
    callbacks: &[("subscribe update", Is::Of(Shape::Callable, &[Is::Unknown, Is::Held]))],
    conventions: &[
        Convention::new(ROUTES, "+server", OPTIONS).serving(HANDLERS),
        Convention::new(ROUTES, "+page.server", OPTIONS)
            .serving(&[("load", "GET"), ("actions", "POST")]),
        Convention::new(ROUTES, "+page.svelte +page@*", "snapshot").serving(&[("", "GET")]),
        Convention::new(ROUTES, "+page +layout* +error", OPTIONS),
        Convention::new(
            Folder::In("src"),
            "hooks hooks.* service-worker instrumentation.server",
            HOOKS,
        ),
        Convention::new(Folder::In("src/params"), "*", "match"),
        Convention::new(Folder::In("."), "svelte.config", "default"),
    ],
    ..Framework::NONE
};

/// The compiler provides them.
pub static RUNES: Framework = Framework {
    name: "svelte",
    is_global: true,
    results: &[("$state $derived", Is::Argument(0))],
    ..Framework::NONE
};
