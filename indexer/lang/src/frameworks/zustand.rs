//! Zustand.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Framework, Is};

/// What the store is made with, and the type that is written out for it.
const STATE: Is = Is::All(&[Is::Result(&Is::Argument(0)), Is::Given]);
const SELECTOR: Is = Is::Of(Shape::Callable, &[Is::Unknown, Is::Given]);

pub static ZUSTAND: Framework = Framework {
    name: "zustand",
    packages: "zustand",
    results: &[
        (
            "create createStore createWithEqualityFn default",
            Is::Curried(&Is::Holding("zustand Store", &STATE)),
        ),
        ("persist devtools immer subscribeWithSelector useShallow", Is::Argument(0)),
        ("Store UseBoundStore", Is::First(&[Is::Result(&Is::Argument(0)), Is::Given])),
        ("getState getInitialState", Is::Held),
        ("useStore", Is::First(&[Is::Result(&Is::Argument(1)), Is::Inside(&Is::Argument(0))])),
    ],
    callbacks: &[
        // Its parameters are `set` and `get`.
        (
            "create createStore createWithEqualityFn default",
            Is::Of(Shape::Callable, &[Is::Given, Is::Library, Is::Of(Shape::Callable, &[STATE])]),
        ),
        ("Store UseBoundStore", SELECTOR),
        ("setState subscribe", Is::Of(Shape::Callable, &[Is::Unknown, Is::Held])),
        ("useStore", Is::Of(Shape::Callable, &[Is::Unknown, Is::Inside(&Is::Argument(0))])),
    ],
    ..Framework::NONE
};
