//! Tells a credential from what else a key such as `password` is given: a reference, a
//! placeholder, a version or a label.

use super::is_among;
use super::keys::words;

/// Values that switch something, or name a type.
const SWITCHES: &str = "auto bool boolean default disabled enabled false hashed include inherit \
    nil no none null nullable number object off omit on optional read required str string text \
    true undefined varchar write yes";
/// A value that is made of these and of its key's own words describes a credential.
const FILLERS: &str = "a access api change client current db goes here is it key me my new old \
    pass password the this to token user value x";
/// A value with one of these is to be replaced.
const STAND_INS: &str = "changeme dummy example fake placeholder redacted replace todo your";
/// A phrase with one of these speaks of a credential.
const TOPICS: &str = "key passphrase password passwords secret token";
/// Names whose digits are no sign of chance.
const NUMBERED_NAMES: &[&str] = &[
    "argon2", "auth0", "base64", "ed25519", "k8s", "md5", "oauth1", "oauth2", "pbkdf2", "sha1",
    "sha256", "sha512", "utf8", "x509",
];
/// What precedes the credential in an `Authorization` header.
pub(super) const SCHEMES: &str = "basic bearer token";
/// How a reference to a value that is kept elsewhere starts.
const REFERENCES: &[&str] =
    &["./", "../", "~/", "$(", "`", "ENC[", "arn:", "env:", "file:", "npm:", "workspace:"];
const FILE_EXTENSIONS: &str = "crt env html js json key p12 pem py sh ts txt yaml yml";
/// Shorter values are counts and flags.
const MIN_BYTES: usize = 3;
const MIN_MIXED_BYTES: usize = 6;
const MIN_RANDOM_BYTES: usize = 8;
/// A `%s` in a longer word is chance, as it is in the keys that Django generates.
const MAX_FORMAT_BYTES: usize = 24;

/// What a value must show in order to count as a credential.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Proof {
    /// Its key and its place say what it is.
    None,
    /// It could be the next word of a sentence, so it needs a digit or a sign.
    Mixed,
    Random,
}

impl Proof {
    pub(super) fn at_least(self, other: Self) -> Self {
        if self < other { other } else { self }
    }
}

/// The part that may be secret: the default in `${NAME:-default}`, the token after `Bearer`.
pub(super) fn narrowed(value: &str) -> &str {
    let default = || {
        let inside = value.strip_prefix("${")?.strip_suffix('}')?;
        let rest = inside.trim_start_matches(|it: char| it.is_alphanumeric() || "_.".contains(it));
        let default = [":-", ":=", ":"].iter().find_map(|sign| rest.strip_prefix(sign))?;
        (!default.starts_with(['?', '+'])).then(|| default.trim_matches(['"', '\'']))
    };
    let token =
        || value.split_once(' ').filter(|it| is_among(it.0, SCHEMES) && !it.1.contains(' '));
    default().or_else(|| Some(token()?.1)).unwrap_or(value)
}

pub(super) fn is_credential(value: &str, key: &str, proof: Proof) -> bool {
    let value = value.trim();
    let is_proved = match proof {
        Proof::None => value.len() >= MIN_BYTES && value.contains(char::is_alphanumeric),
        Proof::Mixed => is_mixed(value),
        Proof::Random => looks_random(value),
    };
    is_proved && !is_no_secret(value) && !is_label(value, key)
}

/// Whether a value is something else, whatever its key.
pub(super) fn is_no_secret(value: &str) -> bool {
    // A column's type or a form's rules, as in `varchar(64)` and `required|min:8`.
    let first = value.split(['|', '(']).next().unwrap_or(value);
    is_among(first, SWITCHES) || is_placeholder(value) || is_version(value) || is_reference(value)
}

fn is_mixed(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let bare = NUMBERED_NAMES.iter().fold(lower, |bare, name| bare.replace(name, ""));
    let has_sign = bare.trim_end_matches('!').contains(['!', '@', '#', '$', '%', '^']);
    value.len() >= MIN_MIXED_BYTES
        && !value.contains(char::is_whitespace)
        && bare.contains(|it: char| it.is_ascii_alphabetic())
        && (has_sign || bare.contains(|it: char| it.is_ascii_digit()) || is_jumbled(value))
}

pub(super) fn looks_random(value: &str) -> bool {
    value.len() >= MIN_RANDOM_BYTES && is_mixed(value)
}

/// Whether capitals come more often than they do in a name.
fn is_jumbled(value: &str) -> bool {
    let pairs = value.as_bytes().windows(2);
    let humps = pairs.filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase()).count();
    humps >= 3 && humps * 5 >= value.len()
}

/// Whether a value only says where the real one comes from, or what it looks like.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_name =
        |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.:".contains(&it));
    let is_variable = |word: &str| {
        word.strip_prefix('$').is_some_and(|name| name.len() == 1 || name.split('$').all(is_name))
            && !word.starts_with("$2")
            || word == "$2"
    };
    let is_enclosed = |(open, close)| value.starts_with(open) && value.ends_with(close);
    let is_format = value.len() <= MAX_FORMAT_BYTES
        && ["%s", "%v", "%q", "%d"]
            .iter()
            .any(|verb| value.ends_with(verb) || value.starts_with(verb));
    let has_hole = |(open, close)| value.split_once(open).is_some_and(|it| it.1.contains(close));
    [("<", ">"), ("[", "]"), ("%", "%"), ("@", "@"), ("__", "__")].into_iter().any(is_enclosed)
        || [("{", "}"), ("%(", ")s"), ("\\(", ")")].into_iter().any(has_hole)
        || ["${", "{{", "<%", "***", "...", "…"].iter().any(|it| value.contains(it))
        || ["xxx", "XXX"].iter().any(|it| value.ends_with(it))
        || is_format
        || value.rsplit([' ', '/', '-']).next().is_some_and(is_variable)
        || (!is_mixed(value) && words(value).any(|word| is_among(word, STAND_INS)))
}

fn is_version(value: &str) -> bool {
    let number = value.trim_start_matches(['^', '~', '>', '<', '=', 'v', ' ']);
    let rest = number.trim_start_matches(|it: char| it.is_ascii_digit());
    let digits = number.len() - rest.len();
    let minor = rest.strip_prefix('.');
    (1..=4).contains(&digits)
        && minor.map_or(rest.is_empty() && digits < 4, |it| {
            it.starts_with(|next: char| next.is_ascii_digit() || "x*".contains(next))
        })
}

/// A path, a URL, a variable of the environment or a dotted name.
fn is_reference(value: &str) -> bool {
    let is_tame =
        |signs: &str| value.chars().all(|it| it.is_ascii_alphanumeric() || signs.contains(it));
    let has_capital = value.contains(|it: char| it.is_ascii_uppercase());
    let has_small = value.contains(|it: char| it.is_ascii_lowercase());
    let is_wordy = || {
        let pairs = value.as_bytes().windows(2);
        pairs.filter(|it| it[0].is_ascii_digit() && it[1].is_ascii_alphabetic()).count() == 0
            && !is_jumbled(value)
    };
    let is_file = value.rsplit_once('.').is_some_and(|it| is_among(it.1, FILE_EXTENSIONS));
    let is_path =
        value.contains('/') && is_tame("/_.-:@") && !value[1..].contains('@') && is_wordy();
    let is_variable =
        value.contains('_') && has_capital && !has_small && is_tame("_") && is_wordy();
    let is_dotted =
        value.trim_end_matches('.').contains('.') && is_tame("_.:-") && !is_mixed(value);
    let is_member = ["self.", "this.", "var.", "local.", "data.", "module.", "process."]
        .iter()
        .any(|owner| value.starts_with(owner));
    REFERENCES.iter().any(|start| value.starts_with(start))
        || value.contains("://")
        || value.ends_with("()")
        || is_file
        || is_path
        || is_variable
        || is_dotted
        || is_member
}

/// Text for people, or the key's own name again.
fn is_label(value: &str, key: &str) -> bool {
    let is_phrase = value.contains(' ');
    let has_digit = value.contains(|it: char| it.is_ascii_digit());
    let is_sentence = is_phrase
        && !value.contains('\n')
        && (words(value).any(|word| is_among(word, TOPICS))
            || value.split(' ').any(|word| word.starts_with('-') || is_reference(word))
            || (!has_digit && value.starts_with(char::is_uppercase)));
    is_sentence || is_echo(value, key)
}

/// Whether a value only repeats what its key says.
pub(super) fn is_echo(value: &str, key: &str) -> bool {
    let is_own = |word: &str| words(key).any(|own| own.eq_ignore_ascii_case(word));
    value.chars().all(|it| it.is_ascii_alphabetic() || " _-.:*?".contains(it))
        && words(value).all(|word| is_own(word) || is_among(word, FILLERS))
}
