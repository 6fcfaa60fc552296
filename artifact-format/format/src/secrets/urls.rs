//! Credentials before the `@` of a URL or a connection string.

use super::{Secret, line_before, range_in, values};

/// What documentation puts where a URL's password goes. Masking these would only hide the URL's
/// form.
const STAND_INS: &str = "guest mypassword pass passwd password pw pwd";
/// A user name as long as this, which looks random and has no password, is a token.
const MIN_TOKEN_BYTES: usize = 20;

pub(super) fn find(text: &str, secrets: &mut Vec<Secret>) {
    let is_outside = |letter: char| letter.is_whitespace() || "\"'`<>".contains(letter);
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        let url = line_before(text, at).rsplit(is_outside).next().unwrap_or_default();
        let found = password(url, &text[at + 1..]).map(values::narrowed).filter(|password| {
            !values::is_echo(password, STAND_INS)
                && !values::is_placeholder(password)
                && !password.contains(['{', '}', '[', ']', '\\'])
        });
        secrets.extend(
            found.map(|it| Secret { kind: "a password in a URL", range: range_in(text, it) }),
        );
    }
}

fn password<'a>(before: &'a str, host: &str) -> Option<&'a str> {
    if let Some((_, login)) = before.split_once("jdbc:oracle:") {
        return Some(login.split_once('/')?.1);
    }
    // The form that Go's MySQL driver takes.
    if host.starts_with("tcp(") || host.starts_with("unix(") {
        let login = before.rsplit("://").next()?;
        return Some(login.split_once(':')?.1);
    }
    let (_, login) = before.rsplit_once("://").or_else(|| before.rsplit_once(r":\/\/"))?;
    let Some((user, password)) = login.split_once(':') else {
        let is_token = login.len() >= MIN_TOKEN_BYTES && !login.contains(['/', '.']);
        return (is_token && values::looks_random(login)).then_some(login);
    };
    // As in `localhost:80/@me`.
    let after_port = password.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_port = after_port.starts_with(['/', '?', '#', ','])
        || (password.contains('/') && password.starts_with(['$', '%', ':']));
    (!user.contains(['/', '?', '[']) && !is_port).then_some(password)
}
