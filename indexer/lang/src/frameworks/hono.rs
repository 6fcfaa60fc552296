//! Hono.

use almanac_resolve::framework::Arg::{At, Between, Last};
use almanac_resolve::framework::{Act, Framework, Method, Needs, Order, Routing};

use super::express::{ROUTE, USE};

pub static HONO: Framework = Framework {
    name: "hono",
    packages: "hono",
    own_types: "Hono",
    calls: &[
        ("get post put patch delete options all", ROUTE),
        ("use", USE),
        (
            "on",
            Act::Routes(&[Routing::route(Method::Given(At(0)), At(1), Last)
                .behind(Between(2))
                .needs(Needs::Path)]),
        ),
        ("route", Act::Routes(&[Routing::mount(At(0), At(1))])),
        ("basePath", Act::Routes(&[Routing::group(At(0))])),
        ("onError notFound", Act::Chains),
    ],
    order: Order::Later,
    has_bare_roots: true,
    ..Framework::NONE
};
