//! Turns the credential rules into a table, so that no program parses them when it starts, and
//! computes their fingerprint.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use toml::de::{DeTable, DeValue};

const SECRETS: &str = "src/secrets";
/// Of two rules that find the same token, the earlier names it.
const RULE_FILES: &[&str] = &["rules/almanac.toml", "rules/gitleaks.toml"];
/// Their matches take in line ends, quotes or user names, which a mask must keep. So do those of
/// the rules for certain paths. Almanac's own scanners find the same credentials.
const LEFT_OUT: &[&str] = &["curl-auth-header", "curl-auth-user", "private-key"];
/// How gitleaks spells the sign between a key and its value.
const ASSIGNMENT: &str = "(?:=|>|:{1,3}=|";
/// Its `s.` and 24 characters is also how Go reads a field.
const FITS_CODE: &str = "vault-service-token";
/// What gitleaks wants after a token. That misses one before `&`, `<`, `,` or a bracket.
const NARROW_END: &str = r#"(?:[\x60'"\s;]|\\[nr]|$)"#;
const WIDE_END: &str = r#"(?:[\x60'"\s;&<>,)\]}\\]|\.\s|\.$|$)"#;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={SECRETS}");
    let mut rules = Vec::new();
    for file in RULE_FILES {
        let text = fs::read_to_string(Path::new(SECRETS).join(file))?;
        let document = DeValue::Table(DeTable::parse(&text)?.into_inner());
        for rule in list(&document, "rules") {
            if field(rule, "path").is_none() && !LEFT_OUT.contains(&string(rule, "id")) {
                rules.push(rule_source(rule)?);
            }
        }
    }
    let table = format!("static RULES: [Rule; {}] = [{}];", rules.len(), rules.join(",\n"));
    fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), &table)?;

    let mut hasher = DefaultHasher::new();
    table.hash(&mut hasher);
    let entries = fs::read_dir(SECRETS)?.map(|entry| Ok(entry?.path()));
    let mut scanners = entries.collect::<Result<Vec<_>>>()?;
    scanners.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    scanners.sort();
    for scanner in scanners {
        // By line, so that a checkout with CRLF agrees.
        fs::read_to_string(scanner)?.lines().for_each(|line| line.hash(&mut hasher));
    }
    println!("cargo::rustc-env=SECRETS_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn rule_source(rule: &DeValue) -> Result<String> {
    let id = string(rule, "id");
    let regex = string(rule, "regex");
    let mut allowlists = String::new();
    for allowlist in list(rule, "allowlists").filter(|it| field(it, "paths").is_none()) {
        let target = match string(allowlist, "regexTarget") {
            "match" => "Match",
            "line" => "Surroundings",
            _ => "Secret",
        };
        let patterns: Vec<_> = strings(allowlist, "regexes").into_iter().map(pattern).collect();
        write!(
            allowlists,
            "Allowlist {{ target: Target::{target}, patterns: &[{}], stopwords: &{:?} }},",
            patterns.join(","),
            strings(allowlist, "stopwords"),
        )?;
    }
    Ok(format!(
        "Rule {{ id: {id:?}, pattern: {}, keywords: &{:?}, group: {}, entropy: {}_f32, \
         fits_code: {}, allowlists: &[{allowlists}] }}",
        pattern(&regex.replace(NARROW_END, WIDE_END)),
        strings(rule, "keywords"),
        number(rule, "secretGroup"),
        number(rule, "entropy"),
        regex.contains(ASSIGNMENT) || id == FITS_CODE,
    ))
}

/// Go takes a brace that starts no count for itself, where Rust wants it escaped.
fn pattern(regex: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in regex.char_indices() {
        let is_bare = letter == '{'
            && !escaped.ends_with('\\')
            && !regex[at + 1..].starts_with(|next: char| next.is_ascii_digit());
        escaped.extend(is_bare.then_some('\\').into_iter().chain([letter]));
    }
    format!("{{ static IT: Pattern = LazyLock::new(|| compile({escaped:?})); &IT }}")
}

fn field<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a DeValue<'a>> {
    table.get(key).map(|value| value.get_ref())
}

fn list<'a>(table: &'a DeValue<'a>, key: &str) -> impl Iterator<Item = &'a DeValue<'a>> + use<'a> {
    let items = field(table, key).and_then(DeValue::as_array);
    items.into_iter().flat_map(|items| items.iter()).map(|item| item.get_ref())
}

fn string<'a>(table: &'a DeValue<'a>, key: &str) -> &'a str {
    field(table, key).and_then(DeValue::as_str).unwrap_or_default()
}

fn strings<'a>(table: &'a DeValue<'a>, key: &str) -> Vec<&'a str> {
    list(table, key).filter_map(DeValue::as_str).collect()
}

fn number<'a>(table: &'a DeValue<'a>, key: &str) -> &'a str {
    match field(table, key) {
        Some(DeValue::Integer(number)) => number.as_str(),
        Some(DeValue::Float(number)) => number.as_str(),
        _ => "0",
    }
}
