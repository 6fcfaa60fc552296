use almanac_tests::{Output, Repo, assert_contains, column, program};

use crate::SHOP;

const PARAPHRASES: [(&str, &str); 2] = [
    ("verify credentials when signing on", "shop/login.py"),
    ("write a letter to an inbox", "shop/mail.py"),
];

#[test]
fn the_real_model_finds_code_that_shares_no_word_with_the_query() {
    let with = Repo::indexed_with_vectors(SHOP);
    let without = Repo::indexed(SHOP);
    for (query, path) in PARAPHRASES {
        assert_eq!(column(&with.json(&["search", query])["results"], "path")[0], path, "{query}");
        let answer = without.json(&["search", query]);
        assert_eq!(answer["results"], serde_json::json!([]));
        assert_contains(&answer["meta"]["warnings"].to_string(), "No vectors");
    }
}

#[test]
fn a_build_with_a_base_needs_neither_the_model_nor_its_runtime() {
    let repo = Repo::indexed_with_vectors(SHOP);
    repo.write("shop/photo.py", "def resize_image(picture): ...\n");
    // The repository's own cache folder is empty.
    repo.indexer(&["build"]).text();
    assert_eq!(
        column(&repo.json(&["search", "shrink a photograph"])["results"], "path")[0],
        "shop/photo.py"
    );
}

#[test]
fn a_packaged_table_serves_the_default_model_alone() {
    let repo = Repo::new(SHOP);
    let indexer = repo.outside("bin/almanac-index");
    let table = repo.outside("share/almanac/almanac-words.alm");
    for file in [&indexer, &table] {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    }
    Output::of(repo.isolated("cp").arg(program("almanac-index")).arg(&indexer)).text();
    std::fs::copy(Repo::indexed_with_vectors("--- a.md\n").index_path(), &table).unwrap();
    let build = |flags: &[&str]| {
        let mut build = repo.isolated(&indexer);
        Output::of(build.env("HF_HUB_OFFLINE", "1").args(["build", "--clean"]).args(flags)).error(0)
    };

    assert_eq!(build(&[]), "");
    let (query, path) = PARAPHRASES[0];
    assert_eq!(column(&repo.json(&["search", query])["results"], "path")[0], path);
    assert_contains(&build(&["--model", "some/other"]), "without vectors");
    std::fs::write(&table, "cut short").unwrap();
    assert_contains(&build(&[]), "almanac-words.alm is damaged");
}

#[test]
fn without_the_runtime_or_the_model_the_build_says_how_to_get_vectors() {
    let repo = Repo::new(SHOP);
    let library = repo.outside("libonnxruntime.so");
    std::fs::write(&library, "not a library").unwrap();
    let mut broken_runtime = repo.command("almanac-index");
    broken_runtime.arg("build").env("ALMANAC_ONNXRUNTIME", &library);
    let mut no_runtime = repo.command("almanac-index");
    no_runtime.arg("build");
    let mut no_model = repo.command("almanac-index");
    no_model.args(["build", "--model"]).arg(repo.home());

    for (mut command, remedy) in
        [(broken_runtime, "pip download"), (no_runtime, "pip download"), (no_model, "--model DIR")]
    {
        let output = Output::of(&mut command);
        assert_contains(&format!("{}{}", output.stdout, output.stderr), remedy);
        assert_contains(&output.error(0), "without vectors");
        assert_contains(&repo.text(&["status"]), remedy);
        assert_eq!(column(&repo.json(&["search", "smtp"])["results"], "path"), ["shop/mail.py"]);
    }
}

#[test]
fn a_large_repository_is_searched_through_lists_of_vectors() {
    const TOPICS: &str = "apple bridge cloud desert engine forest garden harbour island jungle \
        kitchen ladder market needle ocean pencil river saddle tunnel valley window yellow";
    let repo = Repo::indexed_with_vectors(SHOP);
    let topics = Vec::from_iter(TOPICS.split_whitespace());
    let count = topics.len();
    for number in 0..count.pow(3) {
        let [folder, first, second] =
            [1, count, count * count].map(|it| topics[number / it % count]);
        repo.write(&format!("{folder}/{first}_{second}.md"), format!("# {first}\n"));
    }
    repo.indexer(&["build"]).text();
    let artifact = almanac_format::Artifact::open(&repo.index_path()).unwrap();
    let query = artifact.words().unwrap().unwrap().vector("river").unwrap().normalised();
    let near = artifact.vectors().unwrap().unwrap().near(&query, |_| false).unwrap().unwrap();
    let headings = near.len() - artifact.graph().unwrap().files.len();
    assert!((100..count.pow(3) / 3).contains(&headings), "{headings} are scanned");
    for (query, path) in PARAPHRASES {
        let paths = column(&repo.json(&["search", query])["results"], "path");
        assert_eq!(paths[0], path, "{query}");
    }
}

#[test]
fn a_subject_that_names_a_file_is_not_called_absent() {
    let repo = Repo::indexed_with_vectors(SHOP);
    let is_absent = |query| repo.text(&["pack", query]).contains("seems not to be");
    assert!(!is_absent("cart storage and persistence"));
    assert!(is_absent("shader storage and persistence"));
}
