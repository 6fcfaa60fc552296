//! Python's HTTP clients.

use almanac_resolve::framework::Arg::{Either, Named};
use almanac_resolve::framework::{Act, Arg, Framework, Method, Routing};

pub static PYTHON_CLIENTS: Framework = Framework {
    name: "requests",
    packages: "requests httpx aiohttp",
    calls: &[
        (
            "get post put patch delete head options",
            Act::Requests { method: Method::Name, url: Either(0, "url") },
        ),
        (
            "request stream",
            Act::Requests { method: Method::Given(Either(0, "method")), url: Either(1, "url") },
        ),
        (
            "Client AsyncClient ClientSession",
            Act::Routes(&[Routing::prefix(Named("base_url"), Arg::Result)]),
        ),
        ("__enter__ __aenter__", Act::Chains),
    ],
    ..Framework::NONE
};
