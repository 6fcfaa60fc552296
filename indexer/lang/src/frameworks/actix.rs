//! actix-web.

use almanac_resolve::framework::Arg::{At, Callback, Decorated, Named};
use almanac_resolve::framework::{Act, Arg, Framework, Is, Method, Needs, Routing};

pub static ACTIX: Framework = Framework {
    name: "actix",
    packages: "actix_web",
    calls: &[
        ("web: scope resource", Act::Routes(&[Routing::prefix(At(0), Arg::Result)])),
        ("service", Act::Routes(&[Routing::mount(Arg::None, At(0))])),
        (
            "route",
            Act::Routes(&[
                Routing::mount(At(0), At(1)).needs(Needs::Arguments(2)),
                Routing::mount(Arg::None, At(0)).needs(Needs::Arguments(1)),
            ]),
        ),
        ("to", Act::Routes(&[Routing::route(Method::Owner, Arg::None, At(0))])),
        (
            "scope resource name get post put patch delete: get post put patch delete",
            Act::Routes(&[Routing::route(Method::Name, Arg::None, At(0))]),
        ),
        ("configure", Act::Routes(&[Routing::mount(Arg::None, Callback)])),
        ("wrap wrap_fn", Act::Routes(&[Routing::middleware(Arg::None, At(0))])),
        ("app_data guard name default_service", Act::Chains),
    ],
    // Such a function is a router, which `service` mounts.
    decorators: &[
        (
            "get post put patch delete head options trace",
            Act::Routes(&[Routing::route(Method::Name, At(0), Decorated).on(Decorated)]),
        ),
        (
            "route",
            Act::Routes(&[
                Routing::route(Method::Given(Named("method")), At(0), Decorated).on(Decorated)
            ]),
        ),
    ],
    fields: &[("Json Query Form: .0", Is::Held)],
    results: &[("Data ReqData Json Path Query Form: deref into_inner get_ref as_ref", Is::Held)],
    ..Framework::NONE
};
