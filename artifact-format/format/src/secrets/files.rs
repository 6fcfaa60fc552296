//! What a file's name says about the credentials in it.

use super::literals::Family;
use crate::paths::{file_name, split_extension};

const SECRET_NAMES: &[&str] = &[
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".vault-token",
    "_netrc",
    "credentials",
    "credentials.json",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "kubeconfig",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
];
const SECRET_EXTENSIONS: &[&str] = &[
    "env", "jks", "kdbx", "key", "keystore", "keytab", "ovpn", "p12", "p8", "pem", "pfx", "ppk",
    "tfstate",
];
/// `.env.example` documents a project's settings, and `.env.ts` is code.
const SHAREABLE_ENV_EXTENSIONS: &[&str] =
    &["dist", "example", "js", "md", "mjs", "py", "sample", "template", "ts"];

/// The extensions of each syntax. A file with any other is read as prose.
const SYNTAXES: &[(Syntax, &str)] = &[
    (Syntax::Code(Family::Python), "py pyi pyw pyx"),
    (Syntax::Code(Family::JavaScript), "js jsx mjs cjs ts tsx mts cts"),
    (Syntax::Code(Family::Go), "go"),
    (Syntax::Code(Family::Rust), "rs"),
    (Syntax::Code(Family::Ruby), "rb rake gemspec ru ex exs pl pm r jl cr"),
    (Syntax::Code(Family::Php), "php phtml"),
    (Syntax::Code(Family::C), "c h cc cpp cxx hh hpp hxx m mm cs java kt kts scala swift"),
    (Syntax::Code(Family::C), "dart groovy gradle proto zig"),
    (Syntax::Config(Dialect::Yaml), "yaml yml"),
    (Syntax::Config(Dialect::Typed), "json json5 jsonc jsonl toml tf tfvars hcl nix bicep"),
    (Syntax::Config(Dialect::Shell), "sh bash zsh ksh fish bat cmd ps1 mk dockerfile"),
    (Syntax::Config(Dialect::Plain), "cfg cnf conf config ini properties vars service"),
    (Syntax::Config(Dialect::Plain), "xml plist csproj props pubxml"),
];
/// `settings.py.example` is written as `settings.py` is.
const COPY_ENDINGS: &[&str] =
    &[".bak", ".dist", ".erb", ".example", ".in", ".j2", ".sample", ".template", ".tmpl", ".tpl"];
/// Their keys name packages and scripts, and the graph depends on their values.
const MANIFESTS: &[&str] =
    &["cargo.toml", "composer.json", "deno.json", "jsr.json", "package.json", "pyproject.toml"];
/// The folders of translations, whose keys name labels.
const LOCALE_FOLDERS: &[&str] = &["i18n", "l10n", "lang", "locale", "locales", "translations"];

/// How a file gives a value to a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// Only in a string or a comment.
    Code(Family),
    Config(Dialect),
    Prose,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// A value runs to the end of its line.
    Plain,
    Yaml,
    /// A value is one word.
    Shell,
    /// What has no quotes is an expression.
    Typed,
}

/// Whether a file exists to hold credentials, and so is never indexed.
pub fn is_secret_file(path: &str) -> bool {
    let (name, extension) = name_and_extension(path);
    SECRET_NAMES.contains(&name.as_str())
        || SECRET_EXTENSIONS.contains(&extension.as_str())
        || name.ends_with(".tfstate.backup")
        || (is_dotenv(&name) && !SHAREABLE_ENV_EXTENSIONS.contains(&extension.as_str()))
}

pub(super) fn syntax(path: &str, text: &str) -> Syntax {
    let original = COPY_ENDINGS.iter().find_map(|ending| path.strip_suffix(ending));
    let (name, extension) = name_and_extension(original.unwrap_or(path));
    let known = SYNTAXES.iter().find(|(_, all)| all.split(' ').any(|it| it == extension));
    let shebang = text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let runs = |programs: &[&str]| programs.iter().any(|it| shebang.unwrap_or("").contains(it));
    let is_notice = !file_name(path).contains(char::is_lowercase);
    match known {
        Some(&(syntax, _)) => syntax,
        None if runs(&["python", "uv "]) => Syntax::Code(Family::Python),
        None if runs(&["node", "deno", "bun", "tsx"]) => Syntax::Code(Family::JavaScript),
        None if runs(&["ruby", "perl"]) => Syntax::Code(Family::Ruby),
        None if runs(&["php"]) => Syntax::Code(Family::Php),
        None if ["gemfile", "rakefile"].contains(&name.as_str()) => Syntax::Code(Family::Ruby),
        None if shebang.is_some() || name.starts_with("dockerfile") || name.ends_with("file") => {
            Syntax::Config(Dialect::Shell)
        }
        None if name.starts_with('.') || (extension.is_empty() && !is_notice) => {
            Syntax::Config(Dialect::Plain)
        }
        None => Syntax::Prose,
    }
}

/// Whether a key such as `password` is here more likely the name of something else.
pub(super) fn has_other_keys(path: &str) -> bool {
    let (name, _) = name_and_extension(path);
    MANIFESTS.contains(&name.as_str())
        || name == "strings.xml"
        || name.starts_with("messages")
        || path.split('/').any(|folder| LOCALE_FOLDERS.contains(&folder))
}

fn is_dotenv(name: &str) -> bool {
    name.strip_prefix(".env").is_some_and(|rest| rest.starts_with(['.', '-', '_']))
}

fn name_and_extension(path: &str) -> (String, String) {
    let name = file_name(path).to_ascii_lowercase();
    let extension = split_extension(&name).1.to_owned();
    (name, extension)
}
