//! `generate_refactoring_code`

use almanac_tests::provider::{Provider, openai};
use almanac_tests::{Repo, assert_contains, column};
use serde_json::Value;

const PLAN: &str = "group:mail.py::send";
const MAIL: &str = "def send(a, b, c, d, e, f, g):\n    return a\n";
const USER: &str = "from mail import send\n\ndef notify():\n    send(1, 2, 3, 4, 5, 6, 7)";
/// Its line numbers and counts are wrong.
const DIFF: &str = "Sure.\n```diff\n--- a/mail.py\n+++ b/mail.py\n@@ -9,9 +9,9 @@\n\
    -def send(a, b, c, d, e, f, g):\n-    return a\n+def send(options):\n+    return options[0]\n\
    --- a/user.py\n+++ b/user.py\n@@ @@\n def notify():\n\
    -    send(1, 2, 3, 4, 5, 6, 7)\n+    send([1, 2, 3, 4, 5, 6, 7])\n```";

fn repo(mail: &str) -> Repo {
    let repo = Repo::new("--- README.md\nMail.\n");
    repo.write("mail.py", mail).write("user.py", USER).commit("Add");
    repo.build();
    repo
}

fn refactor(repo: &Repo, answer: &str, ending: &str) -> (Value, String) {
    let provider = Provider::playing([openai(&[answer], ending)]);
    repo.user_settings(&provider.entry("openai"));
    let before = repo.git(&["diff"]);
    let reply = repo.json(&["refactor", PLAN]);
    assert_eq!(repo.git(&["diff"]), before);
    (reply, provider.requests()[0].body.to_string())
}

fn apply(repo: &Repo, reply: &Value) {
    let file = repo.outside("step.patch");
    std::fs::write(&file, reply["patch"].as_str().unwrap_or_else(|| panic!("{reply}"))).unwrap();
    repo.git(&["apply", file.to_str().unwrap()]);
}

#[test]
fn without_a_model_it_gives_the_plan_with_its_callers() {
    let repo = repo(MAIL);
    let reply = repo.json(&["refactor", PLAN]);
    assert_eq!(reply["plan"], repo.json(&["health"])["plans"][0]);
    assert!(reply["patch"].is_null());
    assert_eq!(column(&reply["source"], "text"), [MAIL.trim_end(), USER]);
    assert_contains(&repo.text(&["refactor", "send", "--limit", "1"]), "Showing 1 of 6 lines");
    assert_contains(&repo.almanac(&["refactor", "merge:mail.py::send"]).error(2), PLAN);
    assert_contains(&repo.almanac(&["refactor", "notify"]).error(2), "has no open plan");
}

#[test]
fn git_applies_the_patch_to_files_as_they_are_saved_now() {
    let moved = format!("# Moved down\n{MAIL}");
    for mail in [moved, MAIL.replace('\n', "\r\n"), format!("\u{feff}{MAIL}")] {
        let repo = repo(MAIL);
        repo.write("mail.py", &mail);
        apply(&repo, &refactor(&repo, DIFF, "stop").0);
        let expected =
            mail.replace("a, b, c, d, e, f, g", "options").replace("return a", "return options[0]");
        assert_eq!(repo.read("mail.py"), expected);
        assert_contains(&repo.read("user.py"), "send([1,");
    }
}

#[test]
fn what_does_not_apply_is_no_patch() {
    let repo = repo(MAIL);
    for (answer, ending, why) in [
        ("Bananas.", "stop", "it is no diff"),
        (DIFF, "length", "no model gave a whole answer"),
        (&DIFF.replace("user.py", "../user.py"), "stop", "not shown"),
        (&DIFF.replace("-    return a", "-    return z"), "stop", "does not fit"),
    ] {
        let (reply, _) = refactor(&repo, answer, ending);
        assert!(reply["patch"].is_null() && reply["source"][0].is_object());
        assert_contains(&reply["meta"]["warnings"].to_string(), why);
    }
    repo.edit("mail.py", "return a", "return b");
    assert!(refactor(&repo, DIFF, "stop").0["patch"].is_null());
}

#[test]
fn neither_a_credential_nor_its_mask_gets_into_a_patch() {
    let secret = "Xq7vTz91LmPw4Kd8";
    let repo = repo(&format!("{MAIL}\npassword = \"{secret}\"\n"));
    let (reply, sent) = refactor(&repo, DIFF, "stop");
    assert!(sent.contains("password = \\\"REDACTED") && !sent.contains(secret));
    assert!(!reply["patch"].to_string().contains("password"));
    for hunk in
        ["-password = \"REDACTED\"\n+password = None", "     return a\n+    key = \"REDACTED\""]
    {
        let (refused, _) =
            refactor(&repo, &format!("--- mail.py\n+++ mail.py\n@@\n{hunk}"), "stop");
        assert!(refused["patch"].is_null() && !refused.to_string().contains(secret));
        assert_contains(&refused["meta"]["warnings"].to_string(), "a credential");
    }
    apply(&repo, &reply);
    assert_contains(&repo.read("mail.py"), secret);
}
