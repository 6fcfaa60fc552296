//! The files that Astro and Docusaurus find.

use almanac_resolve::framework::{Convention, Folder, Framework};

use super::next::HANDLERS;

const PAGES: Folder = Folder::Below("src/pages");
const OPTIONS: &str = "default getStaticPaths partial prerender ALL";

pub static ASTRO: Framework = Framework {
    name: "astro",
    packages: "astro",
    conventions: &[
        Convention::new(PAGES, "*.astro", OPTIONS).serving(&[("", "GET")]).by_name(""),
        Convention::new(PAGES, "*", OPTIONS).serving(HANDLERS).by_name(""),
        Convention::new(
            Folder::In("src src/actions src/content src/middleware"),
            "config content.config index middleware",
            "collections onRequest server",
        ),
    ],
    ..Framework::NONE
};

pub static DOCUSAURUS: Framework = Framework {
    name: "docusaurus",
    packages: "@docusaurus/core",
    conventions: &[Convention::new(Folder::Below("src/pages src/theme"), "*", "default")],
    ..Framework::NONE
};
