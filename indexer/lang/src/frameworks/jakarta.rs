//! Jakarta EE, also under its old name: JAX-RS, injection and persistence.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::Arg::{self, Application, At, Decorated, Owner};
use almanac_resolve::framework::{Act, Framework, Is, LibraryType, Method, Needs, Routing};

const VERBS: &str = "GET POST PUT PATCH DELETE HEAD OPTIONS";
const BEANS: &str = "Singleton ApplicationScoped RequestScoped SessionScoped Dependent \
    Stateless Stateful Produces Provides";

pub static JAX_RS: Framework = Framework {
    name: "jax-rs",
    packages: "jakarta.ws.rs javax.ws.rs org.eclipse.microprofile.rest.client",
    // A handler is a router, which its resource mounts, as the application does the resource.
    decorators: &[
        (VERBS, Act::Routes(&[Routing::route(Method::Name, Arg::None, Decorated).on(Decorated)])),
        (VERBS, Act::Routes(&[Routing::mount(Arg::None, Decorated).on(Owner)])),
        (
            "Path",
            Act::Routes(&[
                Routing::mount(At(0), Decorated).on(Application).needs(Needs::Type),
                Routing::prefix(At(0), Decorated),
            ]),
        ),
        ("ApplicationPath", Act::Routes(&[Routing::prefix(At(0), Application)])),
        ("RegisterRestClient", Act::Client),
        (VERBS, Act::Loads),
        ("Path ApplicationPath Provider", Act::Loads),
    ],
    has_bare_roots: true,
    ..Framework::NONE
};

pub static JAKARTA: Framework = Framework {
    name: "jakarta",
    packages: "jakarta.inject javax.inject jakarta.enterprise javax.enterprise jakarta.ejb javax.ejb \
        jakarta.annotation javax.annotation jakarta.persistence javax.persistence jakarta.servlet \
        javax.servlet com.google.inject dagger",
    decorators: &[
        (BEANS, Act::Supplies),
        (BEANS, Act::Loads),
        ("Inject Resource EJB", Act::Receives),
        (
            "Inject PostConstruct PreDestroy Entity Embeddable Converter PrePersist PostPersist \
             PreUpdate PostUpdate PreRemove PostRemove PostLoad WebServlet WebFilter WebListener",
            Act::Loads,
        ),
    ],
    results: &[
        ("EntityManager: find getReference", Is::Instance(0)),
        ("EntityManager: merge", Is::Argument(0)),
        ("Injector: getInstance", Is::Instance(0)),
    ],
    types: &[("Provider Instance Lazy", LibraryType::Of(Shape::Guard))],
    ..Framework::NONE
};
