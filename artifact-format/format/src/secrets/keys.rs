//! Finds the names that credentials go by, such as `DB_PASSWORD` and `apiKey`, and judges what
//! they are given.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::files::Syntax;
use super::values::{self, Proof};
use super::{Scan, Secret, assignments, is_among, line_before, lines, range_in, source};

/// Every name below holds one of these.
const STEMS: &str = "auth credential getConnection key login pass pw secret token";
/// How the name of a credential ends.
const ENDINGS: &[&str] = &["apikey", "passphrase", "passwd", "password", "secret", "secretkey"];
/// Last words that name a credential only after one of the words beside them: a lexer has tokens
/// too, and a compiler passes.
const QUALIFIED: &[(&str, &str)] = &[
    ("key", "access account api app auth client encryption license master private secret signing"),
    ("token", "access admin api auth bearer bot github private refresh secret slack vault"),
    ("pass pwd pw", "admin db database ftp key mail mysql redis root smtp store user"),
];
/// Last words that name a credential only if the value looks like one.
const VAGUE: &str = "auth authorization credential credentials pass pw pwd token";
/// Those of them that a config file uses for little else.
const PLAIN_IN_CONFIG: &str = "pass pwd token";
/// Servers' directives that are written as one word.
const DIRECTIVES: &str = "authtoken dbpass keypass masterauth requirepass rootpw sshpass storepass";
/// Words that may follow a credential's name.
const SUFFIXES: &str = "b base default dev local prod production staging test value";
/// A name with one of these is that of an action, a switch, a label or a reference.
const OTHER_WORDS: &str = "allow change confirm enable enter err error existing field forgot gen \
    generate has header hide id incorrect invalid is label missing msg prompt pull require reset \
    show type update use wrong";
/// These take a user and a password.
const LOGINS: &str = "auth credential credentials login connection";
/// Names are short. The bound keeps a huge word from costing quadratic time.
const MAX_KEY_BYTES: usize = 80;

/// Three spellings of each stem: ignoring case would rule out the vectorised search.
static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let spellings = STEMS.split(' ').flat_map(|stem| {
        [stem.to_owned(), stem.to_uppercase(), stem[..1].to_uppercase() + &stem[1..]]
    });
    AhoCorasick::new(spellings).expect("the stems are few")
});

pub(super) struct Key<'a> {
    pub range: Range<usize>,
    pub name: &'a str,
    /// What a literal value needs in order to count.
    pub proof: Proof,
}

/// What a key is given.
pub(super) struct Value<'a> {
    pub text: &'a str,
    pub proof: Proof,
}

pub(super) fn find(scan: &Scan, secrets: &mut Vec<Secret>) {
    let text = scan.text;
    let mut done = 0;
    for stem in FINDER.find_iter(text) {
        if stem.start() < done {
            continue;
        }
        let range = name_around(text.as_bytes(), stem.range());
        done = range.end;
        let name = &text[range.clone()];
        let Some(last) = words(name).next() else { continue };
        let mut given = Vec::new();
        if let Some(proof) = proof(name, matches!(scan.syntax, Syntax::Config(_))) {
            let proof = if scan.has_other_keys { Proof::Random } else { proof };
            let key = Key { range: range.clone(), name, proof };
            given = source::values(scan, &key).unwrap_or_else(|| assignments::values(scan, &key));
        }
        if is_among(last, LOGINS) {
            given.extend(source::last_argument(scan, range.end));
        }
        for value in given {
            let credential = values::narrowed(value.text);
            // Base64 may lack digits, but no word after `Basic` has a capital inside it.
            let lead = line_before(text, range_in(text, credential).start);
            let is_encoded =
                lead.ends_with("Basic ") && credential.chars().skip(1).any(char::is_uppercase);
            let proof = if is_encoded { Proof::None } else { value.proof };
            if values::is_credential(credential, name, proof) {
                push_lines(text, credential, secrets);
                done = done.max(range_in(text, credential).end);
            }
        }
    }
}

/// Each line apart and without its indentation, so that the mask keeps both.
pub(super) fn push_lines(text: &str, value: &str, secrets: &mut Vec<Secret>) {
    secrets.extend(lines(value).map(|(_, line)| Secret {
        kind: "a password or token",
        range: range_in(text, line.trim()),
    }));
}

fn name_around(bytes: &[u8], stem: Range<usize>) -> Range<usize> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let is_dotted_part = |byte: &&u8| is_part(byte) || **byte == b'.';
    let before = bytes[..stem.start].iter().rev().take(MAX_KEY_BYTES).take_while(is_dotted_part);
    let after = bytes[stem.end..].iter().take(MAX_KEY_BYTES).take_while(is_part);
    stem.start - before.count()..stem.end + after.count()
}

/// The words of a name in any style, the last first, without their digits.
pub(super) fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let name = rest.trim_end_matches(|it: char| !it.is_ascii_alphabetic());
        let stem = name.trim_end_matches(|it: char| it.is_ascii_lowercase());
        rest = if stem.len() == name.len() {
            name.trim_end_matches(|it: char| it.is_ascii_uppercase())
        } else {
            stem.strip_suffix(|it: char| it.is_ascii_uppercase()).unwrap_or(stem)
        };
        Some(&name[rest.len()..]).filter(|word| !word.is_empty())
    })
}

/// `None` if it is no name of a credential.
fn proof(name: &str, is_config: bool) -> Option<Proof> {
    let mut parts = words(name).skip_while(|word| is_among(word, SUFFIXES));
    let last = parts.next()?;
    let qualifier = parts.next().unwrap_or("?");
    let has_ending = |ending: &&str| {
        last.len()
            .checked_sub(ending.len())
            .is_some_and(|at| last[at..].eq_ignore_ascii_case(ending))
    };
    let is_plain = ENDINGS.iter().any(has_ending)
        || is_among(last, DIRECTIVES)
        || (is_config && is_among(last, PLAIN_IN_CONFIG))
        || QUALIFIED.iter().any(|(it, after)| is_among(last, it) && is_among(qualifier, after));
    let own_name = name.rsplit('.').next().unwrap_or(name);
    if is_plain && !words(own_name).any(|word| is_among(word, OTHER_WORDS)) {
        Some(Proof::None)
    } else {
        (is_plain || is_among(last, VAGUE)).then_some(Proof::Random)
    }
}
