//! The string that source code gives to a key.

use super::files::Syntax;
use super::keys::{self, Key, Value};
use super::literals::{Family, Literal};
use super::values::Proof;
use super::{MAX_CONTEXT_BYTES, Scan, is_among, line_before};

/// What may stand between a key and its value, without spaces.
const OPERATORS: &str = "= := => <- == === != !== || ?? ?: or ||= ??= ={ {get;set;}= .equals(";
/// What may stand between the operator and the quote, without spaces. Longer ones come first.
const WRAPPERS: &[&str] = &[
    "String::from(",
    "newString(",
    "SecretStr(",
    "[]byte(",
    "Buffer.from(",
    "Some(",
    "=(",
    "u8",
    "rb",
    "br",
    "r#",
    "b",
    "r",
    "u",
    "f",
    "L",
    "@",
];
/// A type that a declared key may have holds one of these.
const TYPES: &[&str] = &["str", "Str", "bytes", "char", "u8", "Final", "[]"];
/// What precedes a default in a call.
const DEFAULTS: &[&str] = &["default=", "default =", "default:", "unwrap_or(", "orElse("];
/// The last word of a function that takes a name and then its value or default.
const PAIR_TAKERS: &str = "add append config default define env fetch get getenv header property \
    put set setdefault setenv";

/// `None` if the key is not part of a program, but of some text.
pub(super) fn values<'a>(scan: &Scan<'a>, key: &Key) -> Option<Vec<Value<'a>>> {
    let literals = scan.literals()?;
    let outer = match scan.literal_at(key.range.start) {
        None => key.range.clone(),
        Some(literal) if literal.inside == key.range && !literal.is_comment => {
            literal.whole.clone()
        }
        Some(_) => return None,
    };
    let following = literals.from(outer.end);
    let is_given = |first: &&Literal| {
        (outer.end..outer.end + MAX_CONTEXT_BYTES).contains(&first.whole.start)
            && is_assignment(
                scan.syntax,
                line_before(scan.text, outer.start).trim_end(),
                key,
                outer != key.range,
                &scan.text[outer.end..first.whole.start],
            )
    };
    let Some(first) = following.first().filter(is_given) else {
        let fallback = fallback(scan, outer.end, following);
        let proof = key.proof.at_least(Proof::Mixed);
        return Some(fallback.map(|text| Value { text, proof }).into_iter().collect());
    };
    // A long value is often written in pieces.
    let is_joined = |pair: &&[Literal]| {
        let between = &scan.text[pair[0].whole.end..pair[1].whole.start];
        !between.contains("\n\n")
            && pair.iter().all(|it| it.inside.start - it.whole.start == 1)
            && !scan.text[pair[1].whole.end..].starts_with(':')
            && ["", "+", "\\"].contains(&between.trim())
    };
    let more = following.windows(2).take_while(is_joined).map(|pair| &pair[1]);
    let pieces = [first].into_iter().chain(more).take_while(|piece| is_closed_string(piece));
    Some(pieces.map(|it| Value { text: &scan.text[it.inside.clone()], proof: key.proof }).collect())
}

/// The string that is used when a setting is missing, as in `password = getenv("PW", "...")`.
fn fallback<'a>(scan: &Scan<'a>, key_end: usize, following: &[Literal]) -> Option<&'a str> {
    let line = super::near(&scan.text[key_end..]).split('\n').next()?;
    if !line.trim_start().starts_with(['=', ':', ',']) {
        return None;
    }
    let on_line = |it: &&Literal| (key_end..key_end + line.len()).contains(&it.whole.start);
    let is_fallback = |literal: &&Literal| {
        let lead = line[..literal.whole.start - key_end].trim_end();
        let depth = lead.matches('(').count() as isize - lead.matches(')').count() as isize;
        let reads_setting = keys::words(lead).any(|word| is_among(word, "env environ getenv"));
        is_closed_string(literal)
            && (DEFAULTS.iter().any(|it| lead.ends_with(it))
                || (reads_setting && depth == 1 && lead.ends_with(','))
                || (reads_setting && ["||", "??", " or"].iter().any(|it| lead.ends_with(it))))
    };
    Some(&scan.text[following.iter().take_while(on_line).find(is_fallback)?.inside.clone()])
}

fn is_closed_string(literal: &Literal) -> bool {
    !literal.is_comment && literal.whole.end > literal.inside.end
}

fn is_assignment(syntax: Syntax, before: &str, key: &Key, is_quoted: bool, gap: &str) -> bool {
    let tight: String = gap.split_whitespace().collect();
    let is_operator = |sign: &str| {
        let sign = sign.trim_start_matches([']', ')']);
        let is_typed = sign.strip_suffix('=').is_some_and(|name| {
            TYPES.iter().any(|it| name.contains(it))
                && gap.trim_start_matches(' ').starts_with(|it| it != '\n')
                && !name.contains([',', '(', ')', ';', '=', '{'])
                && !gap.split('=').next().is_some_and(|it| it.contains('\n'))
        });
        match sign {
            // Not the two results of a condition, nor a Python type in quotes.
            ":" => {
                !before.ends_with('?')
                    && !before.ends_with("case")
                    && (is_quoted || syntax != Syntax::Code(Family::Python))
            }
            "," => {
                let callee = before.strip_suffix('(').and_then(|it| keys::words(it).next());
                is_quoted
                    && !tight.starts_with([']', ')'])
                    && callee.is_some_and(|it| is_among(it, PAIR_TAKERS))
            }
            "(" => {
                let method = key.name.rsplit('.').next().unwrap_or(key.name);
                keys::words(method).last().is_some_and(|it| is_among(it, "password set with"))
                    && !is_quoted
            }
            // `#define`, and Gradle's and Ruby's calls without brackets. In Go it is an import.
            "" => {
                gap.starts_with([' ', '\t'])
                    && !gap.contains('\n')
                    && !is_quoted
                    && syntax != Syntax::Code(Family::Go)
            }
            _ => is_among(sign, OPERATORS) || is_typed,
        }
    };
    is_operator(&tight)
        || WRAPPERS.iter().any(|wrapper| match tight.strip_suffix(wrapper) {
            // Brackets around a long value.
            Some("") if *wrapper == "=(" => gap.contains('\n'),
            rest => rest.is_some_and(is_operator),
        })
}

/// The password in `login(user, "password")` or `auth=("user", "password")`.
pub(super) fn last_argument<'a>(scan: &Scan<'a>, name_end: usize) -> Option<Value<'a>> {
    let rest = super::near(&scan.text[name_end..]).trim_start_matches([' ', '=']);
    let (arguments, _) = rest.strip_prefix('(')?.split_once(')')?;
    let last = arguments.rsplit_once(',')?.1.trim().strip_prefix(['"', '\''])?;
    let text = last.strip_suffix(['"', '\'']).filter(|it| !it.contains(['"', '\'']))?;
    (!arguments.contains('(')).then_some(Value { text, proof: Proof::Mixed })
}
