//! Django Ninja.

use almanac_resolve::framework::Arg::{Decorated, Either, Wrappers};
use almanac_resolve::framework::{Act, Framework, Method, Routing};

pub static NINJA: Framework = Framework {
    name: "django-ninja",
    packages: "ninja",
    own_types: "NinjaAPI",
    calls: &[
        ("add_router", Act::Routes(&[Routing::mount(Either(0, "prefix"), Either(1, "router"))])),
        ("urls", Act::Chains),
    ],
    decorators: &[
        (
            "get post put patch delete",
            Act::Routes(&[
                Routing::route(Method::Name, Either(0, "path"), Decorated).behind(Wrappers)
            ]),
        ),
        (
            "api_operation",
            Act::Routes(&[Routing::route(
                Method::Given(Either(0, "methods")),
                Either(1, "path"),
                Decorated,
            )
            .behind(Wrappers)]),
        ),
    ],
    bases: &[("Schema ModelSchema", Act::Hooks("Meta Config resolve_*"))],
    ..Framework::NONE
};
