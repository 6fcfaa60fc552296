//! Flask.

use almanac_resolve::framework::Arg::{At, Decorated, Either, Named, Wrappers};
use almanac_resolve::framework::{
    Act, Arg, Assumed, Convention, Folder, Framework, Method, Needs, Routing,
};

const RULE: Arg = Either(0, "rule");
const METHODS: Method = Method::Given(Named("methods"));
const BLUEPRINT: Arg = Either(0, "blueprint");

pub static FLASK: Framework = Framework {
    name: "flask",
    packages: "flask quart",
    own_types: "Flask Blueprint",
    assumed: Assumed::Imported,
    calls: &[
        ("Blueprint", Act::Routes(&[Routing::prefix(Named("url_prefix"), Arg::Result)])),
        (
            "register_blueprint",
            Act::Routes(&[
                Routing::remount(Named("url_prefix"), BLUEPRINT).needs(Needs::Given),
                Routing::mount(Arg::None, BLUEPRINT),
            ]),
        ),
        ("add_url_rule", Act::Routes(&[Routing::route(METHODS, RULE, Either(2, "view_func"))])),
        (
            "test_client FlaskClient: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: At(0) },
        ),
    ],
    decorators: &[
        ("route", Act::Routes(&[Routing::route(METHODS, RULE, Decorated).behind(Wrappers)])),
        (
            "get post put patch delete",
            Act::Routes(&[Routing::route(Method::Name, RULE, Decorated).behind(Wrappers)]),
        ),
        ("before_request", Act::Routes(&[Routing::middleware(Arg::None, Decorated)])),
    ],
    bases: &[("MethodView", Act::Serves("")), ("View MethodView", Act::Hooks("dispatch_request"))],
    conventions: &[Convention::new(Folder::Any, "app wsgi", "app application create_app make_app")],
    ..Framework::NONE
};
