//! What a framework loads though no code names it.

/// Files that it finds by their place, and what it takes from them.
#[derive(Clone, Copy)]
pub struct Convention {
    pub folder: Folder,
    /// Their names, with or without the last extension.
    pub files: &'static str,
    pub exports: &'static str,
    /// Exports that answer requests at the file's path below the folder, each with its HTTP method.
    /// An empty name is the file itself.
    pub routes: &'static [(&'static str, &'static str)],
    /// Whether the file's name is the end of that path, unless it is `index`.
    pub is_named_route: bool,
    /// What that path starts with.
    pub prefix: &'static str,
}

/// One of several folders.
#[derive(Clone, Copy)]
pub enum Folder {
    Any,
    /// Directly in one whose path ends so.
    Named(&'static str),
    /// Directly in one of the package that depends on the framework; `.` is the package's own.
    In(&'static str),
    /// At any depth below one of that package.
    Below(&'static str),
}

impl Convention {
    pub const fn new(folder: Folder, files: &'static str, exports: &'static str) -> Self {
        Self { folder, files, exports, routes: &[], is_named_route: false, prefix: "" }
    }

    /// Its folder is the route.
    pub const fn serving(self, routes: &'static [(&'static str, &'static str)]) -> Self {
        Self { routes, ..self }
    }

    /// Its folder and its name are the route.
    pub const fn by_name(self, prefix: &'static str) -> Self {
        Self { is_named_route: true, prefix, ..self }
    }
}

/// How to find the modules whose constants a framework reads as its settings.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The variable of the environment that names one.
    pub variable: &'static str,
    /// A constant that only they define.
    pub marker: &'static str,
}
