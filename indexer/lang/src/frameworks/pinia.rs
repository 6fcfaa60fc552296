//! Pinia.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Framework, Is};

/// With an id before it, or alone.
const DEFINITION: Is = Is::First(&[Is::Argument(1), Is::Argument(0)]);
const OF_OPTIONS: Is = Is::All(&[
    Is::Member(&DEFINITION, "actions"),
    Is::Member(&DEFINITION, "getters"),
    Is::Result(&Is::Member(&DEFINITION, "state")),
]);

pub static PINIA: Framework = Framework {
    name: "pinia",
    packages: "pinia",
    // Nuxt imports them by itself.
    is_global: true,
    results: &[
        (
            "defineStore",
            Is::Of(Shape::Callable, &[Is::First(&[Is::Result(&DEFINITION), OF_OPTIONS])]),
        ),
        ("storeToRefs", Is::Argument(0)),
    ],
    ..Framework::NONE
};
