//! Vue, with Vue Router, and the files that Nuxt finds.

use almanac_resolve::framework::Arg::Key;
use almanac_resolve::framework::{Act, Convention, Folder, Framework, Is};

const fn reference(of: &'static Is) -> Is {
    Is::Holding("vue Ref", of)
}

const INITIAL: Is = Is::First(&[Is::Given, Is::Argument(0)]);

pub static VUE: Framework = Framework {
    name: "vue",
    packages: "vue vue-router",
    // Nuxt imports them by itself.
    is_global: true,
    calls: &[(
        "createRouter",
        Act::Pages { tree: Key(0, "routes"), views: "component", children: "children" },
    )],
    results: &[
        ("ref shallowRef useTemplateRef", reference(&INITIAL)),
        ("computed", reference(&Is::First(&[Is::Given, Is::Result(&Is::Argument(0))]))),
        ("reactive shallowReactive readonly markRaw toRaw", INITIAL),
        ("unref toValue", Is::Inside(&Is::Argument(0))),
        ("inject", Is::First(&[Is::Given, Is::Instance(0)])),
    ],
    fields: &[("value", Is::Held)],
    ..Framework::NONE
};

pub static NUXT: Framework = Framework {
    name: "nuxt",
    packages: "nuxt",
    conventions: &[
        Convention::new(Folder::Below("pages app/pages"), "*.vue", "default")
            .serving(&[("", "GET")])
            .by_name(""),
        Convention::new(
            Folder::Below(
                "layouts middleware plugins server modules app/layouts app/middleware app/plugins",
            ),
            "*",
            "default",
        ),
        Convention::new(
            Folder::In(". app"),
            "app error app.config nuxt.config router.options",
            "default",
        ),
    ],
    ..Framework::NONE
};
