//! gin.

use almanac_resolve::framework::Arg::{At, Between, From, Last};
use almanac_resolve::framework::{Act, Arg, Framework, Method, Order, Routing};

pub static GIN: Framework = Framework {
    name: "gin",
    packages: "github.com/gin-gonic/gin",
    own_types: "RouterGroup IRoutes",
    calls: &[
        (
            "GET POST PUT PATCH DELETE HEAD OPTIONS Any",
            Act::Routes(&[Routing::route(Method::Name, At(0), Last).behind(Between(1))]),
        ),
        (
            "Handle",
            Act::Routes(&[Routing::route(Method::Given(At(0)), At(1), Last).behind(Between(2))]),
        ),
        ("Group", Act::Routes(&[Routing::group(At(0)).behind(From(1))])),
        ("Use", Act::Routes(&[Routing::middleware(Arg::None, From(0))])),
    ],
    order: Order::Later,
    handler_method: "ServeHTTP",
    ..Framework::NONE
};
