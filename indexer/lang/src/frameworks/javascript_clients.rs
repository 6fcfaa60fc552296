//! JavaScript's HTTP clients.

use almanac_resolve::framework::Arg::{At, First, Key};
use almanac_resolve::framework::{Act, Arg, Framework, Method, Routing};

const FETCHES: Act = Act::Requests { method: Method::Given(Key(1, "method")), url: At(0) };

pub static FETCH: Framework = Framework {
    name: "fetch",
    is_global: true,
    calls: &[("fetch $fetch useFetch", FETCHES)],
    ..Framework::NONE
};

pub static JAVASCRIPT_CLIENTS: Framework = Framework {
    name: "axios",
    packages: "axios ky got ofetch supertest node-fetch cross-fetch undici",
    calls: &[
        (
            "get post put patch delete head options",
            Act::Requests { method: Method::Name, url: At(0) },
        ),
        (
            "default axios request fetch ofetch $fetch node-fetch cross-fetch",
            Act::Requests {
                method: Method::Given(First(&[Key(1, "method"), Key(0, "method")])),
                url: First(&[Key(0, "url"), At(0)]),
            },
        ),
        (
            "create",
            Act::Routes(&[Routing::prefix(
                First(&[Key(0, "baseURL"), Key(0, "prefixUrl")]),
                Arg::Result,
            )]),
        ),
    ],
    ..Framework::NONE
};
