//! Which source sets of a Kotlin Multiplatform build see each other, judged by their usual names.

/// How the names of the source sets for the JVM begin.
const JVM: [&str; 4] = ["jvm", "android", "desktop", "java"];
/// And those that share no code with them.
const OTHERS: [&str; 14] = [
    "js",
    "wasm",
    "web",
    "native",
    "androidNative",
    "nonJvm",
    "apple",
    "ios",
    "macos",
    "tvos",
    "watchos",
    "linux",
    "mingw",
    "unix",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Platform {
    Common,
    Jvm,
    Other,
    /// A source set with a name of the project's own.
    Unknown,
}

impl Platform {
    pub(super) fn of(path: &str) -> Self {
        let mut sets = path.split('/').skip_while(|&folder| folder != "src");
        let set = sets.find(|folder| folder.ends_with("Main") || folder.ends_with("Test"));
        let starts =
            |names: &[&str]| names.iter().any(|it| set.is_some_and(|set| set.starts_with(it)));
        match set {
            Some("commonMain" | "commonTest") => Self::Common,
            _ if starts(&OTHERS) => Self::Other,
            Some(_) if !starts(&JVM) => Self::Unknown,
            _ => Self::Jvm,
        }
    }

    pub(super) fn sees(self, other: Self) -> bool {
        match (self, other) {
            (_, Self::Common) | (Self::Unknown, _) => true,
            (Self::Common, _) => false,
            _ => other == self || other == Self::Unknown,
        }
    }
}
