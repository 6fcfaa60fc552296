use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::Value;

const POST: &str = r#"
    --- post/__init__.py
    --- post/models.py
    class Parcel:
        weight: int = 0

        def double(self):
            self.weight *= 2

    class Letter:
        weight = 1
    --- post/fees.py
    from post.models import Letter, Parcel

    def fee(parcel: Parcel, letter: Letter):
        # By weight.
        weight = letter.weight
        return parcel.weight + getattr(parcel, "weight")

    def guess(thing):
        return thing.weight
    --- templates/label.html
    <b title="weight">label</b>
    --- README.md
    The weight decides, and so does DEPOT_URL.
    --- settings.yml
    order_by: weight
"#;

fn rows(answer: &Value) -> Vec<String> {
    let text = |row: &Value, field| row[field].as_str().unwrap().to_owned();
    let row = |row: &Value| {
        format!(
            "{}:{} {} {}",
            text(row, "path"),
            row["line"],
            text(row, "confidence"),
            text(row, "kind")
        )
    };
    answer["references"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn uses_come_first_then_possible_ones_then_mentions() {
    assert_text(
        &Repo::indexed(POST).text(&["refs", "Parcel.weight"]),
        r#"
        post/models.py:2 Parcel.weight: 2 uses, 1 possible, 4 mentions. Complete; 3 more lines define it or mean something else.
        post/fees.py
          6 read: return parcel.weight + getattr(parcel, "weight")
        post/models.py
          5 write: self.weight *= 2

        Possible
        post/fees.py
          9 read: return thing.weight

        Mentions
        post/fees.py comment 4
        templates/label.html
          1 template: <b title="weight">label</b>
        README.md doc 1
        settings.yml
          1 config: order_by: weight
        "#,
    );
}

#[test]
fn all_accounts_for_every_line_that_git_grep_finds() {
    let repo = Repo::indexed(POST);
    let found = repo.git(&["grep", "-nw", "weight"]);
    let expected: Vec<_> =
        found.lines().map(|line| Vec::from_iter(line.split(':').take(2)).join(":")).collect();
    for symbol in ["Parcel.weight", "Letter.weight", "weight"] {
        let rows = rows(&repo.json(&["refs", symbol, "--all"]));
        let mut places: Vec<_> = rows.iter().map(|row| row.split(' ').next().unwrap()).collect();
        places.sort_unstable();
        assert_eq!(places, expected, "{symbol}");
    }
    let rows = rows(&repo.json(&["refs", "Parcel.weight", "--all"]));
    assert_eq!(
        rows[7..],
        [
            "post/fees.py:5 other read",
            "post/models.py:2 other definition",
            "post/models.py:8 other definition"
        ]
    );
}

#[test]
fn kind_path_and_limit_narrow_the_lines() {
    let repo = Repo::indexed(POST);
    let refs = |flags: &[&str]| repo.json(&[&["refs", "Parcel.weight"], flags].concat());
    assert_eq!(rows(&refs(&["--kind", "write"])), ["post/models.py:5 resolved write"]);
    assert_eq!(rows(&refs(&["--path", "README.md"])), ["README.md:1 mention doc"]);
    let cut = refs(&["--limit", "1"]);
    assert_eq!(column(&cut["references"], "id"), ["post/fees.py::fee"]);
    assert_eq!((&cut["total"], &cut["meta"]["truncated"]), (&7.into(), &true.into()));
    assert_contains(&repo.almanac(&["refs", "fee", "--kind", "x"]).error(2), "one of call, jsx");
}

#[test]
fn a_name_that_nothing_defines_still_gets_its_lines() {
    let answer = Repo::indexed(POST).json(&["refs", "DEPOT_URL"]);
    assert_eq!(answer["status"], "not_found");
    assert_eq!(rows(&answer), ["README.md:1 mention doc"]);
}

#[test]
fn a_use_under_another_name_is_found_and_so_are_overrides() {
    let repo = Repo::indexed(
        "
        --- base.py
        class Store:
            def __init__(self): ...
            def save(self): ...
        class Disk(Store):
            def save(self): ...
        --- app.py
        from base import Disk, Store as Shelf
        def keep(disk: Disk):
            Shelf().save()
            disk.save()
        ",
    );
    assert_eq!(
        rows(&repo.json(&["refs", "Store"])),
        ["app.py:1 resolved import", "app.py:3 resolved call", "base.py:4 resolved inheritance"]
    );
    assert_eq!(
        rows(&repo.json(&["refs", "Store.save"])),
        ["app.py:3 resolved call", "app.py:4 possible call", "base.py:5 possible override"]
    );
}

#[test]
fn it_is_not_called_complete_while_a_file_with_the_name_is_unread() {
    let repo = Repo::new(POST);
    repo.write("post/old.py", b"# caf\xe9\nparcel.weight\n").build();
    let answer = repo.json(&["refs", "Parcel.weight"]);
    assert_eq!(answer["complete"], false);
    assert_contains(answer["meta"]["warnings"][0].as_str().unwrap(), "post/old.py");
    assert_eq!(repo.json(&["refs", "Parcel.double"])["complete"], true);
}

#[test]
fn a_keyword_that_is_passed_on_may_be_the_field() {
    let repo = Repo::indexed(
        "
        --- a.py
        class Job:
            retries = 0
        def make(**options): ...
        def plan(retries):
            return make(
                retries=3,
            )
        ",
    );
    assert_eq!(rows(&repo.json(&["refs", "Job.retries"])), ["a.py:6 possible code"]);
}

#[test]
fn a_long_list_keeps_its_line_numbers() {
    let calls = "    tick()\n".repeat(14);
    let repo = Repo::indexed(&format!("--- a.py\ndef tick(): ...\ndef run():\n{calls}"));
    assert_contains(
        &repo.text(&["refs", "tick"]),
        "a.py call 3,4,5,6,7,8,9,10,11,12,13,14,15,16\n",
    );
}

#[test]
fn every_tool_takes_a_field() {
    let repo = Repo::indexed(POST);
    for command in ["lookup", "impact", "why", "risk", "context", "subgraph", "find-similar"] {
        assert_contains(&repo.text(&[command, "Parcel.weight"]), "post/models.py");
    }
    assert_eq!(column(&repo.json(&["lookup", "Parcel"])["fields"], "name"), ["weight"]);
    let fields = repo.json(&["search", "weight", "--mode", "symbol", "--symbol-kind", "field"]);
    assert_eq!(column(&fields["results"], "line"), ["2", "8"]);
}

#[test]
fn a_field_is_used_through_the_accessors_that_lombok_makes() {
    let repo = Repo::indexed(
        "
        --- Crate.java
        import lombok.Data;
        import metric.weight.Unit;
        @Data class Crate {
            private int weight;
        }
        --- Scale.java
        class Scale {
            int read(Crate it) { return it.getWeight(); }
            void reset(Crate it) { it.setWeight(0); }
        }
        ",
    );
    let uses = &repo.json(&["refs", "Crate.weight"])["references"];
    assert_eq!(column(uses, "id"), ["Scale.java::Scale.read", "Scale.java::Scale.reset"]);
    assert_eq!(column(uses, "confidence"), ["resolved", "resolved"]);
}

#[test]
fn all_of_many_namesakes_have_each_use_once() {
    let heirs = (0..70).map(|it| format!("class C{it}(Base):\n    def run(self): ...\n"));
    let repo = Repo::indexed(&format!(
        "--- base.py\nclass Base:\n    def run(self): ...\n{}\
         --- use.py\nfrom base import Base, C7\ndef go(it: Base):\n    it.run()\n    C7().run()\n",
        String::from_iter(heirs)
    ));
    let uses = &repo.json(&["refs", "run", "--all", "--path", "use.py"])["references"];
    assert_eq!(column(uses, "line"), ["3", "4"]);
    assert_eq!(column(uses, "confidence"), ["resolved", "resolved"]);
}
