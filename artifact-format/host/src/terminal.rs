//! Messages for people. They quote repositories and artifacts, which must not be able to steer the
//! terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

/// Prints a line to stderr. Unlike `eprintln!`, it does not panic once nobody listens.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", without_escapes(&message.to_string()));
}

pub fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}

/// Drops control characters other than tabs and line ends, and with an escape the colour or cursor
/// code after it.
pub fn without_escapes(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| letter.is_control() && letter != '\n' && letter != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut clean = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter == '\x1b' && letters.next_if_eq(&'[').is_some() {
            while letters.next_if(|next| (' '..='?').contains(next)).is_some() {}
            letters.next_if(|next| ('@'..='~').contains(next));
        } else if !is_unsafe(letter) {
            clean.push(letter);
        }
    }
    clean.into()
}
