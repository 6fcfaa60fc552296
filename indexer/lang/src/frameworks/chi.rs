//! chi.

use almanac_resolve::framework::Arg::{At, Callback, From};
use almanac_resolve::framework::{Act, Arg, Framework, Method, Needs, Order, Routing};

pub static CHI: Framework = Framework {
    name: "chi",
    packages: "github.com/go-chi/chi",
    calls: &[
        (
            "Get Post Put Patch Delete Head Options Trace",
            Act::Routes(&[Routing::route(Method::Name, At(0), At(1))]),
        ),
        (
            "Handle HandleFunc",
            Act::Routes(&[
                Routing::mount(Arg::None, At(1)).needs(Needs::Router),
                Routing::route(Method::InPath, At(0), At(1)),
            ]),
        ),
        ("Method MethodFunc", Act::Routes(&[Routing::route(Method::Given(At(0)), At(1), At(2))])),
        ("Mount", Act::Routes(&[Routing::mount(At(0), At(1))])),
        ("Route", Act::Routes(&[Routing::mount(At(0), Callback)])),
        ("Group", Act::Routes(&[Routing::mount(Arg::None, Callback)])),
        ("With", Act::Routes(&[Routing::group(Arg::None).behind(From(0))])),
        ("Use", Act::Routes(&[Routing::middleware(Arg::None, From(0))])),
    ],
    order: Order::Later,
    handler_method: "ServeHTTP",
    ..Framework::NONE
};
