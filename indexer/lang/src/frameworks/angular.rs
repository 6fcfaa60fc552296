//! Angular.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::Arg::At;
use almanac_resolve::framework::{Act, Convention, Folder, Framework, Is, Method};

const fn signal(of: &'static Is) -> Is {
    Is::Holding("@angular/core Signal", of)
}

const INITIAL: Is = Is::First(&[Is::Given, Is::Argument(0)]);
const TOKEN: Is = Is::First(&[Is::Given, Is::Instance(0)]);
const LIFECYCLE: Act = Act::Hooks("ngOn* ngAfter* ngDoCheck ngDoBootstrap");

pub static ANGULAR: Framework = Framework {
    name: "angular",
    packages: "@angular",
    calls: &[
        (
            "HttpClient: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: At(0) },
        ),
        ("HttpClient: request", Act::Requests { method: Method::Given(At(0)), url: At(1) }),
        (
            "provideRouter forRoot",
            Act::Pages {
                tree: At(0),
                views: "component loadComponent",
                children: "children loadChildren",
            },
        ),
    ],
    decorators: &[
        ("Component Directive Injectable NgModule Pipe", LIFECYCLE),
        ("Component Directive", Act::Hooks("writeValue registerOn* setDisabledState validate")),
        (
            "Injectable",
            Act::Hooks("intercept canActivate* canDeactivate canMatch canLoad resolve handleError"),
        ),
        ("Pipe", Act::Hooks("transform")),
    ],
    bases: &[("OnInit OnDestroy OnChanges AfterViewInit AfterContentInit DoCheck", LIFECYCLE)],
    results: &[
        ("inject", TOKEN),
        ("TestBed Injector injector EnvironmentInjector: get", TOKEN),
        ("createComponent", Is::Holding("@angular/core ComponentRef", &TOKEN)),
        ("signal input model", signal(&INITIAL)),
        ("input model: required", signal(&Is::Given)),
        ("computed linkedSignal", signal(&Is::First(&[Is::Given, Is::Result(&Is::Argument(0))]))),
        ("viewChild contentChild required", signal(&TOKEN)),
        ("viewChildren contentChildren", signal(&Is::Of(Shape::List, &[TOKEN]))),
        ("toSignal", signal(&Is::Inside(&Is::Argument(0)))),
        ("asReadonly", signal(&Is::Held)),
        ("Signal WritableSignal InputSignal ModelSignal", Is::Given),
        ("untracked", Is::Result(&Is::Argument(0))),
        (
            "HttpClient: get post put patch delete request",
            Is::Holding("rxjs Observable", &Is::Given),
        ),
        ("QueryList: get find", Is::Held),
        ("QueryList: toArray filter", Is::Of(Shape::List, &[Is::Held])),
    ],
    fields: &[
        ("ComponentFixture ComponentRef: componentInstance instance", Is::Held),
        ("QueryList: first last", Is::Held),
    ],
    callbacks: &[(
        "update forEach find filter map some",
        Is::Of(Shape::Callable, &[Is::Unknown, Is::Held]),
    )],
    conventions: &[
        // `angular.json` puts one in the place of another.
        Convention::new(Folder::Named("environments"), "environment.*", "environment"),
        Convention::new(Folder::In("src"), "main main.server polyfills server", "default"),
    ],
    ..Framework::NONE
};
