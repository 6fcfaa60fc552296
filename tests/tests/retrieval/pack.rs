use std::collections::HashSet;

use almanac_tests::{Repo, assert_contains, column};
use serde_json::Value;

use crate::SHOP;

/// Checks that the spans are exactly the numbered lines of the text, that each is the file's own,
/// and that none repeats.
#[track_caller]
fn shown_lines(repo: &Repo, pack: &Value) -> Vec<String> {
    let mut shown = Vec::new();
    let mut seen = HashSet::new();
    for span in pack["spans"].as_array().unwrap() {
        let path = span["path"].as_str().unwrap();
        let source = repo.read(path);
        for line in span["line"].as_u64().unwrap()..=span["end_line"].as_u64().unwrap() {
            assert!(seen.insert((path, line)), "{path}:{line} is shown twice");
            shown.push(format!("{line}\t{}", source.lines().nth(line as usize - 1).unwrap()));
        }
    }
    let is_numbered = |line: &&str| {
        line.split_once('\t').is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    };
    assert_eq!(
        pack["text"].as_str().unwrap().lines().filter(is_numbered).collect::<Vec<_>>(),
        shown
    );
    shown
}

#[test]
fn a_pack_shows_a_definition_with_its_caller() {
    let repo = Repo::indexed(SHOP);
    let pack = repo.json(&["pack", "apply_discount"]);
    let shown = shown_lines(&repo, &pack);
    assert_eq!(shown[0], "1\tdef apply_discount(amount):");
    assert!(shown.iter().any(|line| line.starts_with("11\t")), "{shown:?}");
    assert_eq!(pack["confidence"], "high");
    assert_contains(pack["text"].as_str().unwrap(), "Cart.total -> apply_discount");
    assert_eq!(repo.text(&["pack", "apply_discount"]), pack["text"]);
}

#[test]
fn a_long_body_is_cut_to_its_relevant_lines_and_says_so() {
    let filler = |from: usize| {
        (from..from + 150).map(|n| format!("    value_{n} = compute({n})\n")).collect::<String>()
    };
    let repo = Repo::indexed(&format!(
        "--- job.py\ndef run():\n{}    renew_lease(timeout)\n{}",
        filler(0),
        filler(200)
    ));
    let pack = repo.json(&["pack", "where is the lease renewed", "--max-tokens", "300"]);
    let shown = shown_lines(&repo, &pack);
    assert_eq!(shown[0], "1\tdef run():");
    assert!(shown.contains(&"152\t    renew_lease(timeout)".to_owned()), "{shown:?}");
    assert_contains(pack["text"].as_str().unwrap(), "... to 302");
    assert_contains(pack["text"].as_str().unwrap(), "lookup_symbol");
    assert_eq!(pack["meta"]["truncated"], true);
}

#[test]
fn in_a_small_pack_a_short_best_hit_leaves_its_room_to_the_next() {
    let steps: String = (0..16).map(|n| format!("    total = add(total, {n})\n")).collect();
    let others: String =
        (0..12).map(|n| format!("--- m{n}.py\ndef renew_lease_{n}():\n    return {n}\n")).collect();
    let repo = Repo::indexed(&format!(
        "--- lease.py\ndef renew_lease():\n    return renew_all_leases()\n\ndef \
         renew_all_leases():\n{steps}{others}"
    ));
    let pack = repo.json(&["pack", "how is a lease renewed", "--max-tokens", "500"]);
    assert_eq!(pack["symbols"][0], "lease.py::renew_lease");
    assert_contains(pack["text"].as_str().unwrap(), "20\t    total = add(total, 15)");
}

#[test]
fn confidence_is_low_when_nothing_matches_well() {
    let repo = Repo::indexed(SHOP);
    let pack = repo.json(&["pack", "quantum teleportation of a customer through wormholes"]);
    assert_eq!(pack["confidence"], "low");
    assert_contains(pack["text"].as_str().unwrap(), "Confidence: low");
    assert_eq!(repo.json(&["pack", "wormhole"])["spans"], serde_json::json!([]));
}

#[test]
fn an_edited_file_is_shown_as_indexed_and_marked_stale() {
    let repo = Repo::indexed(SHOP);
    repo.write("shop/mail.py", "# moved\n");
    let pack = repo.json(&["pack", "send_email"]);
    assert_contains(pack["text"].as_str().unwrap(), "1\tdef send_email(recipient, subject):");
    assert_eq!(pack["meta"]["stale"], serde_json::json!(["shop/mail.py"]));
}

#[test]
fn a_pack_keeps_to_its_budget_as_real_tokenizers_count() {
    let alphabets: [(&str, Vec<char>); 8] = [
        ("han", ('\u{4e00}'..='\u{9fff}').collect()),
        ("japanese", "これは設定を読み込む関数です。、".chars().collect()),
        ("hangul", ('\u{ac00}'..='\u{d7a3}').collect()),
        ("cyrillic", ('а'..='я').chain([' '; 6]).collect()),
        ("emoji", ('\u{1f600}'..='\u{1f64f}').collect()),
        ("base64", ('a'..='z').chain('A'..='Z').chain('0'..='9').collect()),
        ("dense", "abxy01+-*/%&|^<>=!?:;,.()[]{}".chars().collect()),
        ("syllables", "aaeeiioouubdklmnprst _".chars().collect()),
    ];
    let repo = Repo::new("--- README.md\nA fixture.\n");
    let mut random = fastrand::Rng::with_seed(7);
    for (name, letters) in &alphabets {
        let mut line = || {
            format!(
                "    x = \"{}\"\n",
                (0..50).map(|_| letters[random.usize(..letters.len())]).collect::<String>()
            )
        };
        let functions = (0..20)
            .map(|n| format!("def widget_{n}():\n{}", (0..25).map(|_| line()).collect::<String>()));
        repo.write(&format!("{name}/code.py"), functions.collect::<String>());
    }
    repo.build();

    let tokenizers = [tiktoken_rs::cl100k_base_singleton(), tiktoken_rs::o200k_base_singleton()];
    for (name, _) in &alphabets {
        for budget in [100, 500, 2000, 6000] {
            let text = repo.text(&[
                "pack",
                "the widget",
                "--path",
                name,
                "--max-tokens",
                &budget.to_string(),
            ]);
            let tokens = tokenizers
                .map(|tokenizer| tokenizer.encode_ordinary(&text).len())
                .into_iter()
                .max()
                .unwrap();
            assert!(
                tokens * 100 <= budget * 105,
                "{name}: {tokens} tokens for a budget of {budget}"
            );
            assert!(
                budget < 500 || tokens * 3 >= budget,
                "{name}: only {tokens} tokens of {budget} were used"
            );
        }
    }
}

#[test]
fn matches_that_do_not_fit_are_named() {
    let files: String = (0..30)
        .map(|n| format!("--- m{n}.py\ndef flush_cache_{n}():\n    return cache.flush()\n"))
        .collect();
    let pack = Repo::indexed(&files).json(&["pack", "flush the cache", "--max-tokens", "500"]);
    let left_out = pack["left_out"][0].as_str().unwrap();
    assert_contains(pack["text"].as_str().unwrap(), &format!("Left out: {left_out}"));
    assert!(!column(&pack["spans"], "path").iter().any(|path| left_out.starts_with(path)));
}

#[test]
fn a_telling_word_that_occurs_nowhere_is_named() {
    let repo = Repo::indexed("--- sync.py\ndef sync_parcels(depot):\n    return depot\n");
    for (question, absent) in [
        ("how are parcels synced to Zeppelin", Some("`Zeppelin`.")),
        ("are parcels synced through kafka or zookeeper", Some("`kafka`, `zookeeper`.")),
        ("does syncing call flushQueue or `drain`", Some("`flushQueue`, `drain`.")),
        ("Explain how parcels are gracefully reconciled. Which Depots retried syncing?", None),
        ("How Parcels Get Synced Today", None),
    ] {
        for command in ["pack", "search"] {
            let text = repo.text(&[command, question]);
            let said = text.lines().find_map(|line| line.strip_prefix("No indexed file has "));
            assert_eq!(said, absent, "{text}");
        }
    }
}

#[test]
fn a_component_brings_its_markup_and_styles() {
    let repo = Repo::indexed(
        "
        --- rack.ts
        @Component({ templateUrl: './view.html', styleUrl: './look.css' })
        export class Rack { sortBottles() {} }
        --- view.html
        <b class='handle'></b>
        --- look.css
        b { cursor: grab }
        --- Door.vue
        <script setup>
        function unlatchHinge() {}
        </script>
        <template><i class='knob' /></template>
        <style>i { color: teal }</style>
        ",
    );
    for (query, parts) in [("sortBottles", ["handle", "grab"]), ("unlatchHinge", ["knob", "teal"])]
    {
        let text = repo.text(&["pack", query]);
        parts.iter().for_each(|part| assert!(text.contains(part), "{text}"));
    }
}

#[test]
fn a_pack_stops_when_it_has_answered_and_names_the_rest() {
    let steps: String = (0..25).map(|n| format!("    total = add(total, {n})\n")).collect();
    let others: String =
        (0..14).map(|n| format!("--- m{n}.py\ndef lease_{n}():\n{steps}")).collect();
    let repo = Repo::indexed(&format!("--- lease.py\ndef renew_lease():\n{steps}{others}"));
    let pack = repo.json(&["pack", "where is a lease renewed"]);
    assert_eq!(
        pack["spans"][0],
        serde_json::json!({"path": "lease.py", "line": 1, "end_line": 26})
    );
    assert_eq!(shown_lines(&repo, &pack).len(), 26 + pack["named"].as_array().unwrap().len());
    assert!(pack["tokens"].as_u64().unwrap() < 600, "{pack}");
    assert_eq!(pack["confidence"], "high");

    let open = repo.json(&["pack", "where is the total added"]);
    assert_eq!(open["confidence"], "low");
    assert_contains(open["text"].as_str().unwrap(), "Also, by one line each:\nm");
}

#[test]
fn a_question_on_what_is_not_there_gets_a_few_lines() {
    let text = Repo::indexed(SHOP).text(&["pack", "how is the discount sent to Kafka"]);
    assert_contains(&text, "seems not to be in the repository");
    assert_contains(&text, "No indexed file has `Kafka`.");
    assert!(!text.contains("return") && text.lines().count() <= 12, "{text}");
}

#[test]
fn the_note_on_stale_files_comes_first() {
    let repo = Repo::indexed(SHOP);
    repo.write("shop/mail.py", "# moved\n");
    assert!(repo.text(&["pack", "send_email"]).starts_with("Stale"));
}

#[test]
fn a_likely_file_that_is_not_worth_a_body_gets_a_glimpse() {
    let steps = |word: &str| -> String {
        (0..30).map(|n| format!("    {word} = add({word}, {n})\n")).collect()
    };
    let filler = steps("total");
    let repo = Repo::indexed(&format!(
        "--- a.py\ndef first(lease):\n    renew(lease)\n    renew(lease)\n\
         --- b.py\ndef second(x):\n{filler}    renew(lease)\n    renew(lease)\n{filler}\
         --- c.py\ndef third(x):\n{filler}{filler}"
    ));
    let pack = repo.json(&["pack", "renew lease"]);
    let shown = shown_lines(&repo, &pack);
    assert_eq!(pack["symbols"][0], "a.py::first");
    assert!(shown.contains(&"32\t    renew(lease)".to_owned()), "{pack}");
    assert!(shown.len() < 15, "{pack}");
}
