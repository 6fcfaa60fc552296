//! The history of a symbol and of `file:line`, read from git when it is asked for.

use almanac_tests::{assert_contains, column};
use serde_json::json;

use crate::{CLAMP, STAMP, WEIGH, desk, reasons};

#[test]
fn each_tool_answers_for_the_lines() {
    let repo = desk();
    repo.build();
    assert_eq!(reasons(&repo, "weigh"), [CLAMP, "Add scales"]);
    let origin = &repo.json(&["why", "weigh"])["origins"][0];
    assert_eq!(json!([origin["scope"], origin["created"]]), json!(["lines", true]));

    let risk = &repo.json(&["risk", "weigh"])["files"][0];
    assert_eq!(json!([risk["commits"], risk["fixes"]]), json!([2, 1]));
    assert_eq!(column(&risk["owners"], "name"), ["Author Two"]);
    let mended = &repo.json(&["risk", "desk.py"])["files"][0]["fixed_functions"];
    assert_eq!(column(mended, "id"), ["desk.py::weigh"]);
    let calm = &repo.json(&["risk", "stamp"])["files"][0];
    assert!(calm["score"].as_f64() < risk["score"].as_f64());

    let briefing = &repo.json(&["context", "weigh"])["targets"][0];
    assert_eq!(briefing["last_change"]["subject"], CLAMP);
    let recent = repo.call("explain_change", json!({"target": "stamp"}));
    assert_eq!(column(&recent["commits"], "subject"), ["Raise postage", "Start the desk"]);
}

#[test]
fn a_line_stands_for_itself_unless_it_names_a_definition() {
    let repo = desk();
    repo.build();
    assert_eq!(reasons(&repo, "desk.py:6"), ["Add scales"]);
    assert_eq!(reasons(&repo, "desk.py:7:5"), [CLAMP, "Add scales"]);
    assert_eq!(reasons(&repo, "desk.py:5"), [CLAMP, "Add scales"]);
    assert_eq!(reasons(&repo, "desk.py:2-6"), ["Raise postage", "Add scales", "Start the desk"]);
    assert_contains(&repo.almanac(&["why", "desk.py:70"]).error(2), "desk.py has 7 lines");
    assert_contains(&repo.almanac(&["why", "nowhere.py:7"]).error(1), "nowhere.py");
}

#[test]
fn a_function_is_followed_into_another_file_a_class_and_a_new_name() {
    let repo = desk();
    let method = WEIGH.replace("return grams", "return max(grams, 20)").replace("\n ", "\n     ");
    repo.write("desk.py", STAMP).write("scales.py", format!("class Scales:\n    {method}"));
    repo.commit("Split the desk");
    repo.git(&["mv", "scales.py", "balance.py"]);
    repo.commit("Rename the file");
    repo.edit("balance.py", "def weigh", "def heft").remove("desk.py").commit("Call it heft");
    repo.build();
    assert_eq!(reasons(&repo, "heft"), ["Call it heft", "Split the desk", CLAMP, "Add scales"]);
    let origin = &repo.json(&["why", "--targets", "heft"])["origins"][0];
    assert_eq!(column(&origin["renames"], "from"), ["desk.py", "scales.py"]);
}

#[test]
fn both_sides_of_a_merge_count() {
    let repo = desk();
    repo.git(&["switch", "--quiet", "--create", "side"]);
    repo.edit("desk.py", "grams, 20", "grams, 25").commit("Raise the minimum");
    repo.git(&["switch", "--quiet", "main"]);
    repo.edit("desk.py", "def stamp", "import post\n\n\ndef stamp").commit("Import the post");
    repo.git(&["merge", "--quiet", "--no-edit", "side"]);
    repo.build();
    assert_eq!(reasons(&repo, "weigh"), ["Raise the minimum", CLAMP, "Add scales"]);
    assert_eq!(reasons(&repo, "desk.py:1"), ["Import the post"]);
}

#[test]
fn uncommitted_lines_do_not_shift_the_answer_onto_other_code() {
    let repo = desk();
    repo.build();
    let sort = "def sort(mail):\n    mail.shuffle()\n    return None\n\n\n";
    repo.write("desk.py", format!("{sort}{}", repo.read("desk.py")));
    repo.edit("desk.py", "gross - ", "gross - 2 * ");
    for is_rebuilt in [false, true] {
        if is_rebuilt {
            repo.build();
            assert_contains(&repo.text(&["why", "--targets", "weigh"]), "not committed");
        }
        assert_eq!(reasons(&repo, "weigh"), [CLAMP, "Add scales"]);
        assert_eq!(reasons(&repo, "desk.py:7"), ["Raise postage", "Start the desk"]);
        assert_eq!(reasons(&repo, "desk.py:2"), [""; 0]);
        assert_contains(&repo.text(&["why", "desk.py:2"]), "No commit has changed desk.py:2");
    }
}

#[test]
fn lines_older_than_the_stored_commits_are_asked_of_git() {
    let repo = desk();
    repo.build_with(&["--history", "1"]);
    assert_eq!(reasons(&repo, "weigh"), [CLAMP, "Add scales"]);
}

#[test]
fn a_commit_is_found_by_its_hash_whether_or_not_it_is_stored() {
    let repo = desk();
    repo.build();
    let later = repo.write("desk.py", STAMP).commit("Drop the scales\n\nThe carrier weighs.");
    let stored = repo.git(&["rev-parse", "--short", "HEAD~2"]);
    assert_eq!(reasons(&repo, &stored), [CLAMP]);
    assert_eq!(reasons(&repo, "HEAD~2"), [CLAMP]);
    let commit = &repo.json(&["why", &later])["commits"][0];
    assert_eq!(
        json!([commit["excerpt"], commit["files"]]),
        json!(["The carrier weighs.", ["desk.py"]])
    );
    assert_eq!(column(&repo.json(&["risk", &stored])["files"], "path"), ["desk.py"]);
    assert_eq!(repo.call("explain_change", json!({"target": stored}))["commits"][0]["fix"], true);
    assert_contains(&repo.almanac(&["risk", "0123456789"]).error(1), "no single commit");
}

#[test]
fn an_id_may_hold_spaces_and_a_comma() {
    let repo = desk();
    repo.write("desk.test.js", "test('weighs, then stamps', () => {\n  weigh(1)\n})\n")
        .commit("Test");
    repo.build();
    let id = "desk.test.js::weighs, then stamps";
    assert_eq!(reasons(&repo, id), ["Test"]);
    assert_eq!(repo.json(&["why", id])["origins"][0]["target"], id);
}

#[test]
fn a_cherry_pick_is_named_with_its_original() {
    let repo = desk();
    let text = format!("{}\n\ndef sort(mail):\n    mail.shuffle()\n", repo.read("desk.py"));
    repo.git(&["switch", "--quiet", "--create", "side"]);
    repo.write("desk.py", &text).commit("Sort the mail");
    repo.git(&["switch", "--quiet", "main"]);
    repo.write("desk.py", format!("import post\n{text}")).commit("Sort the mail");
    repo.git(&["merge", "--quiet", "--no-edit", "side"]);
    repo.build();
    assert_eq!(reasons(&repo, "sort"), ["Sort the mail"; 2]);
}
