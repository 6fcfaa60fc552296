//! Next.js, whose routes are files.

use almanac_resolve::framework::{Convention, Folder, Framework, Is};

const APP: Folder = Folder::Below("app src/app");
const PAGES: Folder = Folder::Below("pages src/pages");
const TOP: Folder = Folder::In(". src");
const SEGMENT: &str = "default metadata viewport generate* dynamic dynamicParams revalidate fetchCache runtime \
    preferredRegion maxDuration experimental_ppr alt size contentType";
const PAGE: &str =
    "default config getStaticProps getStaticPaths getServerSideProps reportWebVitals";
pub(super) const HANDLERS: &[(&str, &str)] = &[
    ("GET", "GET"),
    ("POST", "POST"),
    ("PUT", "PUT"),
    ("PATCH", "PATCH"),
    ("DELETE", "DELETE"),
    ("HEAD", "HEAD"),
    ("OPTIONS", "OPTIONS"),
];

pub static NEXT: Framework = Framework {
    name: "next",
    packages: "next",
    results: &[(
        "dynamic: default",
        Is::First(&[
            Is::Member(&Is::Result(&Is::Argument(0)), "default"),
            Is::Result(&Is::Argument(0)),
        ]),
    )],
    conventions: &[
        Convention::new(APP, "page", SEGMENT).serving(&[("default", "GET")]),
        Convention::new(APP, "route", SEGMENT).serving(HANDLERS),
        Convention::new(
            APP,
            "layout template default loading error global-error not-found global-not-found forbidden unauthorized sitemap robots manifest icon* apple-icon* opengraph-image twitter-image",
            SEGMENT,
        ),
        Convention::new(Folder::Below("pages/api src/pages/api"), "*", PAGE)
            .serving(&[("default", "ANY")])
            .by_name("api"),
        Convention::new(PAGES, "*", PAGE).serving(&[("default", "GET")]).by_name(""),
        Convention::new(TOP, "middleware proxy", "default middleware proxy config"),
        Convention::new(
            TOP,
            "instrumentation instrumentation-client",
            "register onRequestError onRouterTransitionStart",
        ),
        Convention::new(TOP, "mdx-components next.config", "default useMDXComponents"),
    ],
    ..Framework::NONE
};
