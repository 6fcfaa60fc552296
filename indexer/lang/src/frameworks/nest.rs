//! NestJS.

use almanac_resolve::framework::Arg::{Application, At, Decorated, First, From, Key, Owner};
use almanac_resolve::framework::{Act, Arg, Framework, Is, Method, Routing};

const PATH: Arg = First(&[Key(0, "path"), At(0)]);
const LIFECYCLE: &str = "onModule* onApplication* beforeApplicationShutdown";

pub static NEST: Framework = Framework {
    name: "nestjs",
    packages: "@nestjs",
    calls: &[
        ("setGlobalPrefix", Act::Routes(&[Routing::prefix(At(0), Application)])),
        (
            "useGlobalGuards useGlobalInterceptors useGlobalPipes",
            Act::Routes(&[Routing::middleware(Arg::None, From(0)).on(Application)]),
        ),
        ("emit emitAsync", Act::Emits(At(0))),
        ("ClientProxy: send", Act::Emits(At(0))),
    ],
    // A handler is a router, which its controller mounts, as the application does the controller.
    decorators: &[
        (
            "Get Post Put Patch Delete Head Options All",
            Act::Routes(&[Routing::route(Method::Name, At(0), Decorated).on(Decorated)]),
        ),
        (
            "Get Post Put Patch Delete Head Options All",
            Act::Routes(&[Routing::mount(Arg::None, Decorated).on(Owner)]),
        ),
        ("Controller", Act::Routes(&[Routing::mount(PATH, Decorated).on(Application)])),
        (
            "UseGuards UseInterceptors UsePipes",
            Act::Routes(&[Routing::middleware(Arg::None, From(0)).on(Decorated)]),
        ),
        (
            "OnEvent EventPattern MessagePattern",
            Act::Listens { channel: At(0), handler: Decorated },
        ),
        ("Controller Injectable Module WebSocketGateway", Act::Hooks(LIFECYCLE)),
        ("Injectable", Act::Hooks("canActivate intercept transform use validate")),
        ("Module", Act::Hooks("configure")),
        ("Catch", Act::Hooks("catch")),
        ("WebSocketGateway", Act::Hooks("afterInit handleConnection handleDisconnect")),
    ],
    results: &[("get resolve", Is::First(&[Is::Instance(0), Is::Given]))],
    has_bare_roots: true,
    ..Framework::NONE
};
