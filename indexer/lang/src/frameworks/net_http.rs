//! Go's `net/http`.

use almanac_resolve::framework::Arg::At;
use almanac_resolve::framework::{Act, Arg, Framework, Method, Needs, Routing};

pub static NET_HTTP: Framework = Framework {
    name: "net/http",
    packages: "net/http",
    calls: &[
        (
            "Handle HandleFunc",
            Act::Routes(&[
                Routing::mount(Arg::None, At(1)).needs(Needs::Router),
                Routing::route(Method::InPath, At(0), At(1)),
            ]),
        ),
        ("StripPrefix", Act::Routes(&[Routing::mount(At(0), At(1)).on(Arg::Result)])),
    ],
    handler_method: "ServeHTTP",
    ..Framework::NONE
};
