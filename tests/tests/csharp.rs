//! What answers say of C#.

use almanac_tests::{Repo, column};
use serde_json::{Value, json};

const SHOP: &str = r#"
    --- Shop/Shop.csproj
    <Project Sdk="Microsoft.NET.Sdk" />
    --- Shop/Till.cs
    namespace Shop;

    /// <summary>
    /// Adds up each <see cref="Item"/>.
    /// </summary>
    [Serializable]
    public class Till<T> : IDisposable
    {
        public int Fee(int count) => 41 * count;
        public int Fee(string code) => code.Twice();
        public int Limit { get; set; }
        public void Dispose() {}
        public override string ToString() => "till";
        private void Forgotten() {}
    }
    static class Codes { public static int Twice(this string code) => 2; }
    public class Tray { public int Limit; }
    --- Checks/Checks.csproj
    <Project Sdk="Microsoft.NET.Sdk">
      <ItemGroup>
        <PackageReference Include="xunit" Version="2.9.0" />
        <ProjectReference Include="..\Shop\Shop.csproj" />
      </ItemGroup>
    </Project>
    --- Checks/Fees.cs
    using Shop;
    public class Fees
    {
        readonly Till<int> till = new();
        [Theory, InlineData(1)]
        public void ByCount(int count) => till.Fee(count);
        [Fact]
        public void ByCode() => till.Fee("a" + till.Limit + new Tray().Limit);
    }
    "#;

fn broken(old: &str, new: &str) -> Vec<(String, Value)> {
    let repo = Repo::indexed(SHOP);
    let answer = repo.edit("Shop/Till.cs", old, new).json(&["change-risk"]);
    let each = answer["broken"].as_array().unwrap().iter();
    each.map(|it| (it["change"].as_str().unwrap().to_owned(), it["uses"][0]["line"].clone()))
        .collect()
}

#[test]
fn a_file_from_windows_reads_like_any_other() {
    let repo = Repo::indexed(SHOP);
    let calls = repo.almanac(&["export", "calls"]).json_lines();
    repo.write(
        "Shop/Till.cs",
        format!("\u{feff}{}", repo.read("Shop/Till.cs").replace('\n', "\r\n")),
    );
    repo.write("Checks/Checks.csproj", format!("\u{feff}{}", repo.read("Checks/Checks.csproj")));
    assert_eq!(repo.build()["unread"], json!([]));
    assert_eq!(repo.almanac(&["export", "calls"]).json_lines(), calls);
    let answer = repo.json(&["lookup", "Till"]);
    assert_eq!(answer["symbol"]["signature"], "public class Till<T> : IDisposable");
    assert_eq!(answer["symbol"]["doc"], "Adds up each Item.");
    assert_eq!(answer["meta"]["warnings"], json!([]));
}

#[test]
fn references_tell_namesakes_apart() {
    let answer = Repo::indexed(SHOP).json(&["refs", "Till.Limit"]);
    assert_eq!(column(&answer["references"], "confidence"), ["resolved"]);
    assert_eq!(column(&answer["references"], "id"), ["Checks/Fees.cs::Fees.ByCode"]);
}

#[test]
fn dotnet_runs_the_cases_that_reach_a_change() {
    let repo = Repo::indexed(SHOP);
    let answer = repo.edit("Shop/Till.cs", "41", "42").json(&["affected-tests"]);
    assert_eq!(answer["tests"][0]["id"], "Checks/Fees.cs::Fees.ByCount");
    let command = "dotnet test Checks/Checks.csproj '--filter=FullyQualifiedName~Fees.";
    assert!(
        answer["quick_commands"][0].as_str().unwrap().starts_with(&format!("{command}ByCount")),
        "{answer}"
    );
    assert_eq!(answer["commands"], json!([format!("{command}'")]));
}

#[test]
fn only_what_nothing_reaches_is_dead() {
    let answer = Repo::indexed(SHOP).json(&["dead-code", "--min-confidence", "0"]);
    assert_eq!(column(&answer["findings"], "id"), ["Shop/Till.cs::Till.Forgotten"]);
    assert_eq!(answer["findings"][0]["safe_to_delete"], true);
}

#[test]
fn a_change_breaks_the_uses_that_no_longer_fit() {
    let at = |change: &str, line: u32| vec![(change.to_owned(), json!(line))];
    assert_eq!(broken("Fee(int count)", "Fee(int count, bool net)"), at("signature", 6));
    assert_eq!(broken("Fee(int count)", "Fee(int count, bool net = false)"), []);
    assert_eq!(broken("int Limit { get", "int Cap { get"), at("renamed", 8));
    assert_eq!(broken("class Till<T>", "class Desk<T>")[0], at("renamed", 4)[0]);
    assert_eq!(broken("int Twice(this", "int Double(this"), at("renamed", 10));
    assert_eq!(broken("(this string code)", "(this string code, int by)"), at("signature", 10));
}
