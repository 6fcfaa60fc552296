//! The standard library's modules.

use crate::word_set::WordSet;

/// Those of Python 3.13, without the ones that only it imports.
static MODULES: WordSet = WordSet::new(
    "__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar \
     cmath cmd code codecs collections colorsys concurrent configparser contextlib contextvars \
     copy csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email enum errno \
     fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob \
     graphlib grp gzip hashlib heapq hmac html http imaplib importlib inspect io ipaddress \
     itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap \
     multiprocessing netrc numbers operator optparse os pathlib pdb pickle pkgutil platform \
     plistlib poplib posixpath pprint profile pty pwd queue random re reprlib resource runpy sched \
     secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 \
     ssl stat statistics string struct subprocess sys sysconfig syslog tarfile tempfile termios \
     textwrap threading time timeit tkinter token tokenize tomllib trace traceback tty types \
     typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml \
     xmlrpc zipfile zlib zoneinfo",
);
/// Built in or frozen, so that no file can take their place.
static FIXED: WordSet =
    WordSet::new("abc atexit builtins codecs errno gc io itertools marshal os site stat sys time");

fn top(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

pub(super) fn is_standard(module: &str) -> bool {
    MODULES.contains(top(module))
}

pub(super) fn can_be_shadowed(module: &str) -> bool {
    !FIXED.contains(top(module))
}
