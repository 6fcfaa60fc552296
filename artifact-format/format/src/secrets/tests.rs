use super::{find, indexed_text, is_secret_file, redact};
use crate::decode::ContentHash;

/// `«` and `»` enclose what must be masked, and `§` is a password that must be. A `¦` is dropped:
/// it keeps secret scanners from flagging this file.
fn check(path: &str, marked: &str) {
    let marked = marked.replace('§', "«Zq7h¦unter¦2Lm9x»").replace('¦', "");
    let text = marked.replace(['«', '»'], "");
    let parts = marked.split(['«', '»']).enumerate();
    let expected: String =
        parts.map(|(index, part)| if index % 2 == 1 { "REDACTED" } else { part }).collect();
    assert_eq!(redact(path, &text), expected, "{path}");
    assert_eq!(redact(path, &expected), expected, "a second pass changes nothing");
    let on_disk = text.replace('\n', "\r\n").into_bytes();
    assert_eq!(indexed_text(path, on_disk, ContentHash::of(&expected).as_bytes()), Some(expected));
}

#[test]
fn config_values_are_masked_by_their_key() {
    check("a.yml", "db:\n  password: «correct horse» # note\n  user: app\n  API_KEY: '«k1x»'\n");
    check("a.yml", "- secret: |\n    «one»\n\n    «two»\n  name: x\n");
    check("a.json", r#"{"clientSecret": "«a\"b»", "name": "x", "authToken":"«aé1»"}"#);
    check("a.ini", "db.pass = «hunter2»\nbypass = 1\n");
    check("a.xml", "<password>«hunter2»</password><name>x</name>");
    check("run.sh", "DB_PASSWORD=«hunter2» ./start --fast\n");
    check(
        "run.sh",
        "curl -H \"Authorization: Basic «dXNl¦cjpwdzE»\" -H \"Authorization: Bearer $token\" \
         host\n",
    );
    check(".npmrc", "//example.org/:_authToken=«abc»\n");
}

#[test]
fn references_and_switches_are_kept() {
    check(
        "ci.yml",
        "token: ${{ secrets.TOKEN }}\nid-token: write\npassword:\npersist-credentials: false\n",
    );
    check("run.sh", "TOKEN=$1\nPASSWORD=\"${PASSWORD:-}\"\n");
    check("package.json", r#"{"jsonwebtoken": "^9.0.2", "token": {"a": 1}, "max_tokens": 5}"#);
    check(
        "a.py",
        "password = read_password()\nnpm_config_user_agent_for_the_current_process = 1\n",
    );
    check(
        "jsr.json",
        r#"{"./basic-auth": "./src/auth.ts", "broker": "amqp://guest:guest@localhost"}"#,
    );
    check("a.go", "url := fmt.Sprintf(\"redis://%s:%s@host\", user, password)");
}

#[test]
fn tokens_are_masked_in_any_file() {
    check("a.py", "KEY = '«AK¦IA0123456789ABCDEF»'\nURL = 'postgres://app:«hunter2»@db/app'\n");
    check("a.md", "Use «gh¦p_0123456789abcdefghijABCDEFGHIJ012345».");
    check("a.js", "f('«ey¦JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.c2lnbmF0dXJl»')");
}

/// Each line is a file's name and its text, in which `↵` ends a line.
fn check_each(cases: &str) {
    let cases = cases.trim().lines().map(|case| case.trim().split_once(' ').unwrap());
    let fails = |(path, text): &(&str, &str)| {
        std::panic::catch_unwind(|| check(path, &text.replace('↵', "\n"))).is_err()
    };
    assert_eq!(cases.filter(fails).collect::<Vec<_>>(), []);
}

#[test]
fn passwords_in_source_code_are_masked() {
    check_each(include_str!("cases/source.txt"));
}

#[test]
fn passwords_in_config_files_and_scripts_are_masked() {
    check_each(include_str!("cases/config.txt"));
}

#[test]
fn code_versions_references_and_labels_are_kept() {
    check_each(include_str!("cases/kept.txt"));
}

#[test]
fn a_token_is_masked_whatever_stands_around_it() {
    let tokens = [
        format!("gh¦p_{}", "Ab3".repeat(12)),
        format!("AK¦IA{}", "Q7RT".repeat(4)),
        format!("do¦p_v1_{}", "0f9e8d7c6b5a4321".repeat(4)),
        format!("sk¦_live_{}", "a1B2c3D4".repeat(3)),
        format!("np¦m_{}", "aB3dE6gH9".repeat(4)),
    ];
    let escapes = r"- \n \t \x20 \u0020 \040 %3D %253D =3D ${A:- \u001b[32m \e[1;31m > é";
    for token in tokens {
        for before in escapes.split(' ') {
            for after in ["", "&a=1", "}", "</a>", r"\n", ", and", ". Then"] {
                check("a.py", &format!("a = \"{before}«{token}»{after}\""));
                check("a.md", &format!("{before}«{token}»{after}"));
            }
        }
    }
}

#[test]
fn no_cut_of_a_case_panics_or_moves_a_line() {
    let all = [include_str!("cases/source.txt"), include_str!("cases/config.txt")].concat();
    for (path, case) in all.lines().filter_map(|case| case.split_once(' ')) {
        let text = case.replace('↵', "\n");
        for (at, _) in text.char_indices() {
            for part in [&text[..at], &text[at..]] {
                assert_eq!(redact(path, part).lines().count(), part.lines().count(), "{part}");
            }
        }
    }
}

#[test]
fn private_keys_lose_their_body() {
    let begin = "-----BEGIN RSA PRI¦VATE KEY-----";
    let end = "-----END RSA PRI¦VATE KEY-----";
    let line = "«MIIEowIBAAKCAQEA0123456789+/abcdefghijklmnopqrstuvwxyzABCDEFGHIJ»";
    check("a.go", &format!("const key = `{begin}\n{line}\n{line}\n{end}`\n"));
    check("a.js", &format!("key = \"{begin}\\n{line}\\n{line}\\n{end}\""));
    check(
        "a.py",
        &format!(
            "if text.startswith('{begin}'):\n    load()\n    parsePkcs8PrivateKeyFromText()\n"
        ),
    );
}

#[test]
fn prose_needs_a_value_that_looks_like_a_credential() {
    assert_eq!(find("The lexer's token: whatever comes next. Set password=changeme"), []);
    assert_eq!(find("Auth: OAuth2 via Keycloak. The password: bcrypt, in auth.py"), []);
    assert_eq!(find("log in with password: hunter22 on staging")[0].range, 22..30);
}

#[test]
fn files_are_known_by_name() {
    for path in
        [".env", "app/.env.production", "prod.env", "tls/Server.KEY", "id_rsa", ".aws/credentials"]
    {
        assert!(is_secret_file(path), "{path}");
    }
    for path in [".env.example", "env.py", "id_rsa.pub", "credentials.go", "key", ".environment"] {
        assert!(!is_secret_file(path), "{path}");
    }
}
