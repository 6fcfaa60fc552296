//! For which systems a file is compiled, as far as its path says.

use almanac_format::paths::split_extension;

/// A set of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Systems(u8);

const LINUX: u8 = 1;
const WINDOWS: u8 = 2;
const APPLE: u8 = 4;
const OTHER_UNIX: u8 = 8;
const OTHER: u8 = 16;

const WORDS: &[(u8, &[&str])] = &[
    (LINUX, &["linux"]),
    (LINUX | APPLE | OTHER_UNIX, &["unix", "posix"]),
    (WINDOWS, &["win", "win32", "win64", "w32", "windows", "mswin", "mingw", "msvc", "wince"]),
    (APPLE, &["darwin", "mac", "macos", "macosx", "osx", "apple"]),
    (OTHER_UNIX, &["aix", "bsd", "cygwin", "freebsd", "haiku", "hpux", "hurd", "ibmi", "netbsd"]),
    (OTHER_UNIX, &["openbsd", "os390", "qnx", "solaris", "sunos", "zos"]),
    (OTHER, &["amiga", "emscripten", "fuchsia", "msdos", "os2", "vms", "vxworks"]),
];

impl Systems {
    /// The last word of the path that names any decides.
    pub fn of(path: &str) -> Self {
        let mut words = split_extension(path).0.rsplit(['/', '_', '-', '.']);
        let named = |word: &str| {
            WORDS.iter().find(|(_, all)| all.iter().any(|it| it.eq_ignore_ascii_case(word)))
        };
        Self(words.find_map(named).map_or(u8::MAX, |&(systems, _)| systems))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the build that answers are about leaves the file out.
    pub fn is_foreign(self) -> bool {
        self.0 & LINUX == 0
    }
}
