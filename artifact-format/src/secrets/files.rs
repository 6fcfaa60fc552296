//! What a file's name says about the credentials in it.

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

const CONFIG_EXTENSIONS: &[&str] = &[
    "bash",
    "cfg",
    "cnf",
    "conf",
    "config",
    "dist",
    "example",
    "hcl",
    "ini",
    "json",
    "json5",
    "jsonc",
    "properties",
    "sample",
    "sh",
    "template",
    "tf",
    "tfvars",
    "toml",
    "xml",
    "yaml",
    "yml",
    "zsh",
];

/// Whether a file exists to hold credentials, and so is never indexed.
pub fn is_secret_file(path: &str) -> bool {
    let (name, extension) = name_and_extension(path);
    SECRET_NAMES.contains(&name.as_str())
        || SECRET_EXTENSIONS.contains(&extension.as_str())
        || name.ends_with(".tfstate.backup")
        || (is_dotenv(&name) && !SHAREABLE_ENV_EXTENSIONS.contains(&extension.as_str()))
}

/// Whether a file is made of keys and literal values, so that a key's name tells what its value is.
pub(super) fn is_config(path: &str) -> bool {
    let (name, extension) = name_and_extension(path);
    CONFIG_EXTENSIONS.contains(&extension.as_str())
        || name.starts_with("dockerfile")
        || (name.starts_with('.') && name.ends_with("rc"))
}

fn is_dotenv(name: &str) -> bool {
    name.strip_prefix(".env").is_some_and(|rest| rest.starts_with(['.', '-', '_']))
}

fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned();
    (name, extension)
}
