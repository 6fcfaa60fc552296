//! FastAPI, and Starlette beneath it.

use almanac_resolve::framework::Arg::{All, At, Decorated, Either, Named, Wrappers};
use almanac_resolve::framework::{
    Act, Arg, Assumed, Convention, Folder, Framework, Is, Method, Routing,
};

const PATH: Arg = Either(0, "path");
const METHODS: Method = Method::Given(Named("methods"));
const DEPENDENCIES: Arg = Named("dependencies");

const fn decorated(method: Method) -> Routing {
    Routing::route(method, PATH, Decorated).behind(All(&[DEPENDENCIES, Wrappers]))
}

pub static FASTAPI: Framework = Framework {
    name: "fastapi",
    packages: "fastapi starlette",
    own_types: "FastAPI APIRouter",
    assumed: Assumed::Imported,
    calls: &[
        (
            "FastAPI APIRouter",
            Act::Routes(&[Routing::prefix(Named("prefix"), Arg::Result).behind(DEPENDENCIES)]),
        ),
        (
            "include_router",
            Act::Routes(&[
                Routing::mount(Named("prefix"), Either(0, "router")).behind(DEPENDENCIES)
            ]),
        ),
        ("mount", Act::Routes(&[Routing::mount(PATH, Either(1, "app"))])),
        ("add_middleware", Act::Routes(&[Routing::middleware(Arg::None, At(0))])),
        (
            "add_api_route add_route",
            Act::Routes(&[
                Routing::route(METHODS, PATH, Either(1, "endpoint")).behind(DEPENDENCIES)
            ]),
        ),
        ("Depends Security", Act::Runs(Either(0, "dependency"))),
        (
            "TestClient: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: Either(0, "url") },
        ),
    ],
    decorators: &[
        ("get post put patch delete head options trace", Act::Routes(&[decorated(Method::Name)])),
        ("route api_route websocket", Act::Routes(&[decorated(METHODS)])),
        ("middleware", Act::Routes(&[Routing::middleware(Arg::None, Decorated)])),
    ],
    bases: &[
        ("BaseHTTPMiddleware", Act::Hooks("dispatch")),
        ("APIRoute", Act::Hooks("get_route_handler")),
    ],
    results: &[("Depends Security", Is::First(&[Is::Instance(0), Is::Result(&Is::Argument(0))]))],
    conventions: &[Convention::new(Folder::Any, "main app asgi", "app application create_app")],
    ..Framework::NONE
};
