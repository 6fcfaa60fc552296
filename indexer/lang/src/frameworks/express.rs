//! Express.

use almanac_resolve::framework::Arg::{At, Between, From, Last};
use almanac_resolve::framework::{Act, Arg, Assumed, Framework, Method, Needs, Order, Routing};

pub(super) const ROUTE: Act = Act::Routes(&[
    Routing::route(Method::Name, At(0), Last).behind(Between(1)).needs(Needs::Path),
    // After `.route("/path")`.
    Routing::route(Method::Name, Arg::None, Last).behind(Between(0)).needs(Needs::Chain),
]);
pub(super) const USE: Act = Act::Routes(&[
    Routing::middleware(At(0), From(1)).needs(Needs::Word),
    Routing::middleware(Arg::None, From(0)),
]);

pub static EXPRESS: Framework = Framework {
    name: "express",
    packages: "express router",
    // Routers are mostly passed around untyped.
    assumed: Assumed::Named("app *router *Router"),
    calls: &[
        ("get post put patch delete head options trace all", ROUTE),
        ("use", USE),
        ("route", Act::Routes(&[Routing::group(At(0)).needs(Needs::Arguments(1))])),
    ],
    order: Order::Later,
    has_bare_roots: true,
    ..Framework::NONE
};
