//! Spring: its container, MVC and WebFlux, Spring Data's repositories, and its clients.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::Arg::{Application, At, Decorated, First, Inputs, Named, Owner};
use almanac_resolve::framework::{Act, Arg, Framework, Is, Method, Needs, Routing};

const PATH: Arg = First(&[At(0), Named("value"), Named("path")]);
const COMPONENTS: &str = "Component Service Repository Controller RestController Configuration \
    AutoConfiguration TestConfiguration TestComponent ControllerAdvice RestControllerAdvice \
    SpringBootApplication ConfigurationProperties Bean";
const CALLED: &str = "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping \
    ExceptionHandler ModelAttribute InitBinder MessageMapping Scheduled EventListener \
    TransactionalEventListener KafkaListener RabbitListener JmsListener Autowired";

const fn route(method: Method) -> Routing {
    Routing::route(method, PATH, Decorated).on(Owner)
}

const fn request(method: &'static str) -> Act {
    Act::Requests { method: Method::Fixed(method), url: At(0) }
}

pub static SPRING: Framework = Framework {
    name: "spring",
    packages: "org.springframework org.aspectj",
    calls: &[
        (
            "MockMvcRequestBuilders: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: At(0) },
        ),
        ("getForObject getForEntity", request("GET")),
        ("postForObject postForEntity postForLocation", request("POST")),
        ("patchForObject", request("PATCH")),
        (
            "RestTemplate TestRestTemplate: put delete",
            Act::Requests { method: Method::Name, url: At(0) },
        ),
        ("exchange", Act::Requests { method: Method::Given(At(1)), url: At(0) }),
        ("get post put patch delete: uri", Act::Requests { method: Method::Owner, url: At(0) }),
        ("publishEvent", Act::Emits(At(0))),
    ],
    // A controller is a router, which the application mounts.
    decorators: &[
        ("GetMapping", Act::Routes(&[route(Method::Fixed("GET"))])),
        ("PostMapping", Act::Routes(&[route(Method::Fixed("POST"))])),
        ("PutMapping", Act::Routes(&[route(Method::Fixed("PUT"))])),
        ("PatchMapping", Act::Routes(&[route(Method::Fixed("PATCH"))])),
        ("DeleteMapping", Act::Routes(&[route(Method::Fixed("DELETE"))])),
        (
            "RequestMapping",
            Act::Routes(&[
                Routing::mount(PATH, Decorated).on(Application).needs(Needs::Type),
                route(Method::Listed(Named("method"))),
            ]),
        ),
        ("FeignClient", Act::Client),
        (COMPONENTS, Act::Supplies),
        (COMPONENTS, Act::Loads),
        (CALLED, Act::Loads),
        ("Aspect Pointcut Before After AfterReturning AfterThrowing Around", Act::Loads),
        ("Autowired", Act::Receives),
        (
            "EventListener TransactionalEventListener",
            Act::Listens { channel: Inputs, handler: Decorated },
        ),
    ],
    bases: &[(
        "Repository CrudRepository ListCrudRepository PagingAndSortingRepository JpaRepository \
         MongoRepository ReactiveCrudRepository",
        Act::Loads,
    )],
    results: &[
        (
            "save saveAndFlush getById getOne getReferenceById getBody getObject getIfAvailable",
            Is::Held,
        ),
        ("findById findOne", Is::Of(Shape::Optional, &[Is::Held])),
        ("findAll findAllById saveAll getContent toList", Is::Of(Shape::List, &[Is::Held])),
        ("Page Slice: stream iterator", Is::Of(Shape::Stream, &[Is::Held])),
        ("getBean", Is::First(&[Is::Instance(1), Is::Instance(0)])),
        ("getForObject", Is::Instance(1)),
        ("postForObject", Is::Instance(2)),
    ],
    ..Framework::NONE
};
