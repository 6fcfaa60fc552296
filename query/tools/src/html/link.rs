//! Addresses within the dashboard. Users' text only ever stands in the query of one, never in its
//! scheme or path.

use almanac_format::paths::prefix_of;
use almanac_memory::MemoryId;
use maud::{Markup, html};

/// Whether names lead anywhere. A report on the disk has no server behind it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links<'a> {
    /// With the folder that the visitor has chosen, which stays chosen for the code within it.
    Live {
        folder: &'a str,
    },
    Plain,
}

impl Links<'_> {
    /// The address of a symbol's id, a file's path, or a folder's path with its closing `/`.
    pub fn to_code(self, id: &str) -> Option<String> {
        if id.ends_with('/') && !id.contains("::") {
            self.to("/", &[("path", id)])
        } else {
            self.about("/code", id)
        }
    }

    /// The address of a page about a symbol or a file.
    pub fn about(self, route: &'static str, id: &str) -> Option<String> {
        let folder = match self {
            Self::Live { folder } if id.starts_with(folder) => folder,
            _ => "",
        };
        self.to(route, &[("path", folder), ("id", id)])
    }

    pub fn to_line(self, id: &str, line: u32) -> Option<String> {
        self.to_code(id).map(|address| format!("{address}#L{line}"))
    }

    pub(crate) fn to_memory(self, id: MemoryId) -> Option<String> {
        self.to("/memories", &[("id", &id.to_string())])
    }

    fn to(self, route: &'static str, query: &[(&str, &str)]) -> Option<String> {
        (self != Self::Plain).then(|| address(route, query))
    }

    /// A path or an id, with what leads up to its last part subdued.
    pub fn code(self, id: &str) -> Markup {
        html! { a.path href=[self.to_code(id)] { (subdued(id)) } }
    }

    /// `path:line`
    pub fn line(self, path: &str, line: u32) -> Markup {
        html! { a.path href=[self.to_line(path, line)] { (subdued(path)) span.dim { ":" (line) } } }
    }
}

/// It may wrap after each folder.
pub fn subdued(id: &str) -> Markup {
    let lead =
        id.find("::").map_or(prefix_of(id.trim_end_matches('/')).len(), |at| at + "::".len());
    let (lead, name) = id.split_at(lead);
    html! {
        span.dim { @for folder in lead.split_inclusive('/') { (folder) wbr; } }
        (name)
    }
}

/// Leaves out empty values, and keeps `/` and `:` readable for those who share the address.
pub fn address(route: &'static str, query: &[(&str, &str)]) -> String {
    let pairs = query.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() {
        route.into()
    } else {
        format!("{route}?{}", query.replace("%2F", "/").replace("%3A", ":"))
    }
}

#[test]
fn any_name_stays_inside_the_query() {
    for (id, expected) in [
        ("src/app.py::App.run", "/code?id=src/app.py::App.run"),
        ("src/", "/?path=src/"),
        ("a b&c=%2F#2", "/code?id=a+b%26c%3D%252F%232"),
        ("javascript:x", "/code?id=javascript:x"),
    ] {
        assert_eq!(Links::Live { folder: "" }.to_code(id).as_deref(), Some(expected));
        assert_eq!(Links::Plain.to_code(id), None);
    }
}
