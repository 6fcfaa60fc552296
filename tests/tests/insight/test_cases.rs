use almanac_tests::{Repo, column};

const POST: &str = r#"
    --- src/fee.ts
    export function fee(grams: number) { return grams * 2 }
    function test(name: string, rule: () => boolean) { return rule() }
    test("is no case", () => true)
    --- src/fee.test.ts
    import { fee } from "./fee"

    describe("fee", () => {
      beforeEach(() => fee(0))
      it.only('doesn\'t round', () => { const twice = () => fee(1); twice() })
      describe.each([1, 2])("of %i g", (grams) => {
        test(`is ${grams}`, { timeout: 5 }, async function () { fee(grams) })
      })
      it.todo("has no body")
    })
    "#;

#[test]
fn suites_and_cases_are_symbols_and_no_rivals_to_what_they_test() {
    let repo = Repo::indexed(POST);
    let symbols = repo.almanac(&["export", "symbols"]).json_lines().into();
    let found = column(&symbols, "kind").into_iter().zip(column(&symbols, "id"));
    let found: Vec<_> = found
        .filter(|(kind, _)| kind != "function")
        .map(|(kind, id)| format!("{kind} {id}"))
        .collect();
    let expected = [
        "suite src/fee.test.ts::fee",
        "test src/fee.test.ts::fee > doesn't round",
        "suite src/fee.test.ts::fee > of %i g",
        "test src/fee.test.ts::fee > of %i g > is ${grams}",
    ];
    assert_eq!(found, expected);
    let mut tests = column(&repo.json(&["impact", "fee"])["tests"], "id");
    tests.sort();
    assert_eq!(tests, [0, 1, 3].map(|at| expected[at].split_once(' ').unwrap().1));
    for id in tests {
        almanac_tests::assert_contains(&repo.text(&["lookup", &id]), "src/fee.test.ts");
    }
}
