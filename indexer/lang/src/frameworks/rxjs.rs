//! RxJS, as far as a value can be followed through it.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Framework, Is};

const fn observable(of: &'static Is) -> Is {
    Is::Holding("rxjs Observable", of)
}

const LISTENER: Is = Is::Of(Shape::Callable, &[Is::Unknown, Is::Held]);
const CALLBACK_RESULT: Is = Is::Result(&Is::Argument(0));

pub static RXJS: Framework = Framework {
    name: "rxjs",
    packages: "rxjs @angular/core",
    results: &[
        ("pipe", observable(&Is::Piped("Passing"))),
        (
            "filter first last take takeUntil takeUntilDestroyed takeWhile skip tap delay debounceTime throttleTime distinctUntilChanged share shareReplay finalize catchError retry startWith",
            Is::Holding("rxjs Passing", &Is::Unknown),
        ),
        ("rxjs operators: map", observable(&CALLBACK_RESULT)),
        ("switchMap mergeMap concatMap exhaustMap", observable(&Is::Inside(&CALLBACK_RESULT))),
        ("of", observable(&Is::Argument(0))),
        ("asObservable", observable(&Is::Held)),
        ("getValue toPromise", Is::Held),
        ("firstValueFrom lastValueFrom", Is::Inside(&Is::Argument(0))),
    ],
    fields: &[("BehaviorSubject: value", Is::Held), ("Observer: next", LISTENER)],
    callbacks: &[("subscribe", Is::All(&[Is::Holding("rxjs Observer", &Is::Held), LISTENER]))],
    ..Framework::NONE
};
