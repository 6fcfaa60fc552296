//! pytest: fixtures and hooks.

use almanac_resolve::framework::Arg::{From, Named};
use almanac_resolve::framework::{Act, Convention, Folder, Framework, Injection};

const FIXTURES: Injection = Injection {
    kind: "pytest fixture",
    name: Named("name"),
    automatic: Named("autouse"),
    consumers: "test*",
    shared: "conftest.py",
};

pub static PYTEST: Framework = Framework {
    name: "pytest",
    packages: "pytest pytest_asyncio",
    decorators: &[("fixture", Act::Provides(&FIXTURES)), ("usefixtures", Act::Uses(From(0)))],
    conventions: &[Convention::new(Folder::Any, "conftest", "pytest_* collect_ignore*")],
    ..Framework::NONE
};
