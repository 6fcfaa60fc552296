//! axum.

use almanac_resolve::framework::Arg::At;
use almanac_resolve::framework::{Act, Arg, Framework, Is, Method, Order, Routing};

pub static AXUM: Framework = Framework {
    name: "axum",
    packages: "axum",
    // `get(handler)` is a router too, which `route` mounts.
    calls: &[
        (
            "routing MethodRouter get post put patch delete head options trace any layer route_layer: get post put patch delete head options trace any",
            Act::Routes(&[Routing::route(Method::Name, Arg::None, At(0))]),
        ),
        ("route nest nest_service", Act::Routes(&[Routing::mount(At(0), At(1))])),
        ("merge", Act::Routes(&[Routing::mount(Arg::None, At(0))])),
        ("layer route_layer", Act::Routes(&[Routing::middleware(Arg::None, At(0))])),
        ("with_state fallback fallback_service route_service clone", Act::Chains),
        ("from_fn", Act::Runs(At(0))),
        ("from_fn_with_state", Act::Runs(At(1))),
    ],
    fields: &[("State Extension Json Path Query Form: .0", Is::Held)],
    results: &[("State Extension Json Path Query Form: deref", Is::Held)],
    order: Order::Earlier,
    has_bare_roots: true,
    ..Framework::NONE
};
