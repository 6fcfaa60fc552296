//! ASP.NET Core, with the container and the HTTP client of .NET.

use almanac_resolve::framework::Arg::{At, Either, Last};
use almanac_resolve::framework::{
    Act, Arg, Assumed, Controllers, Framework, Mark, Method, Routing,
};

const CONTROLLERS: Controllers = Controllers {
    class: ("controller", "Controller"),
    action: ("action", "Async"),
    open: "public",
    closed: "abstract static override internal private",
};
const PATTERN: Arg = Either(0, "pattern");
const TEMPLATE: Arg = Either(0, "template");

const fn map(method: &'static str) -> Routing {
    Routing::route(Method::Fixed(method), PATTERN, Last)
}

const fn verb(method: &'static str) -> Act {
    Act::Marks(Mark::Verb(Method::Fixed(method), TEMPLATE))
}

const fn request(method: &'static str) -> Act {
    Act::Requests { method: Method::Fixed(method), url: At(0) }
}

pub static ASPNET: Framework = Framework {
    name: "aspnet",
    packages: "Microsoft.AspNetCore Microsoft.Extensions System.Web",
    // Most projects have its namespaces without a `using`.
    is_global: true,
    assumed: Assumed::Named("*"),
    calls: &[
        ("MapGet", Act::Routes(&[map("GET")])),
        ("MapPost", Act::Routes(&[map("POST")])),
        ("MapPut", Act::Routes(&[map("PUT")])),
        ("MapPatch", Act::Routes(&[map("PATCH")])),
        ("MapDelete", Act::Routes(&[map("DELETE")])),
        ("MapMethods", Act::Routes(&[Routing::route(Method::Given(At(1)), PATTERN, Last)])),
        ("MapGroup", Act::Routes(&[Routing::group(Either(0, "prefix"))])),
        (
            "AddEndpointFilter AllowAnonymous DisableAntiforgery HasApiVersion MapToApiVersion Produces ProducesProblem \
          RequireAuthorization RequireCors RequireHost RequireRateLimiting WithApiVersionSet WithDescription WithGroupName WithMetadata WithName \
 WithOpenApi WithSummary WithTags",
            Act::Chains,
        ),
        ("MapControllerRoute", Act::Dispatches("", Either(1, "pattern"))),
        ("MapRoute", Act::Dispatches("", Either(1, "template"))),
        (
            "MapDefaultControllerRoute UseMvcWithDefaultRoute",
            Act::Dispatches("{controller=Home}/{action=Index}/{id?}", Arg::None),
        ),
        (
            "AddScoped AddSingleton AddTransient TryAddScoped TryAddSingleton TryAddTransient AddKeyedScoped AddKeyedSingleton \
          AddKeyedTransient AddHttpClient AddDbContext AddHostedService",
            Act::Registers(""),
        ),
        ("UseMiddleware", Act::Registers("Invoke InvokeAsync")),
        ("UseStartup", Act::Registers("Configure*")),
        ("GetAsync GetStringAsync GetFromJsonAsync", request("GET")),
        ("PostAsync PostAsJsonAsync", request("POST")),
        ("PutAsync PutAsJsonAsync", request("PUT")),
        ("PatchAsync PatchAsJsonAsync", request("PATCH")),
        ("DeleteAsync DeleteFromJsonAsync", request("DELETE")),
    ],
    decorators: &[
        ("ApiControllerAttribute ControllerAttribute", Act::Controls(&CONTROLLERS)),
        ("RouteAttribute RoutePrefixAttribute", Act::Marks(Mark::Path(TEMPLATE))),
        ("HttpGetAttribute", verb("GET")),
        ("HttpPostAttribute", verb("POST")),
        ("HttpPutAttribute", verb("PUT")),
        ("HttpPatchAttribute", verb("PATCH")),
        ("HttpDeleteAttribute", verb("DELETE")),
        ("HttpHeadAttribute", verb("HEAD")),
        ("HttpOptionsAttribute", verb("OPTIONS")),
        ("AreaAttribute", Act::Marks(Mark::Value("area", At(0)))),
        ("ActionNameAttribute", Act::Marks(Mark::Value("action", At(0)))),
        ("NonActionAttribute NonControllerAttribute", Act::Marks(Mark::Hidden)),
        ("AuthorizeAttribute", Act::Marks(Mark::Guard("Authorize"))),
        ("AllowAnonymousAttribute", Act::Marks(Mark::Guard("AllowAnonymous"))),
        ("ValidateAntiForgeryTokenAttribute", Act::Marks(Mark::Guard("ValidateAntiForgeryToken"))),
    ],
    bases: &[
        ("Controller ControllerBase ApiController", Act::Controls(&CONTROLLERS)),
        ("PageModel ViewComponent TagHelper Hub Migration ModelSnapshot", Act::Loads),
        ("PageModel", Act::Hooks("OnGet* OnPost* OnPut* OnDelete*")),
        ("ViewComponent", Act::Hooks("Invoke InvokeAsync")),
        ("Hub", Act::Hooks("*")),
    ],
    has_bare_roots: true,
    ..Framework::NONE
};
