use almanac_format::graph::Language;

fn outline(text: &str) -> String {
    let facts = crate::extract(Language::Sql, "a.sql", text);
    let symbols = facts.symbols[1..].iter();
    let spans =
        symbols.map(|it| format!("{} {}-{}", facts.text(it.qualified), it.line, it.end_line));
    let problem = Some(facts.text(facts.problem).to_owned()).filter(|it| !it.is_empty());
    spans.chain(problem).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_dialect_quotes_and_ends_statements_in_its_way() {
    for (text, expected) in [
        (
            "# it's MySQL\nCREATE TABLE `a` (x text DEFAULT 'it\\'s');\nDELIMITER //\n\
             /*!50003 CREATE*/ /*!50017 DEFINER=`u`@`h`*/ /*!50003 TRIGGER t BEFORE INSERT ON a\n\
             BEGIN SET x = 1;\nEND */ //\nDELIMITER ;\nCREATE VIEW v AS SELECT 1;",
            "a 2-2, t 4-6, v 8-8",
        ),
        (
            "CREATE TABLE [dbo].[Order Lines] (x int)\r\nCREATE TABLE b (p text DEFAULT 'C:\\')\r\n\
             GO\r\nCREATE OR ALTER PROC p AS\r\nSELECT 1;\r\nCREATE TABLE c (x int);\r\nGO\r\n",
            "dbo.Order Lines 1-1, b 2-2, p 4-6",
        ),
        (
            "CREATE PROCEDURE p IS\nx text := q'[it's]';\nBEGIN NULL;\nEND;\n/\nCREATE TYPE t;",
            "p 1-4, t 6-6",
        ),
        (
            "CREATE TRIGGER t AFTER INSERT ON a BEGIN\nSELECT CASE WHEN 1 THEN 2 END;\nEND;\nSELECT 1;",
            "t 1-3",
        ),
        (
            "COPY a FROM stdin;\nit's\n\\.\nCREATE FUNCTION f() AS $$ # it's Python\n$$;\n\
             SELECT E'\\'', $x$\nCREATE TABLE no ();$x$;\nCREATE PUBLICATION p FOR TABLE a;",
            "f 4-5",
        ),
        ("CREATE TABLE a (x int);\nSELECT 'é", "a 1-1, a quotation or a comment is not closed"),
    ] {
        assert_eq!(outline(text), expected, "{text}");
    }
}

#[test]
fn a_definition_has_its_comment_and_signature() {
    let text = "SELECT 1; -- No.\n-- Adds up\n-- an order.\nCREATE FUNCTION f(a int)\nRETURNS int AS $$ $$;";
    let facts = crate::extract(Language::Sql, "a.sql", text);
    let function = facts.symbols[1];
    assert_eq!(facts.text(function.doc), "Adds up\nan order.");
    assert_eq!(facts.text(function.signature), "CREATE FUNCTION f(a int) RETURNS int");
    assert_eq!(function.start_line, 2);
}

#[test]
fn a_file_may_end_anywhere() {
    let text = include_str!("../by_query/fixtures/shop.sql");
    for (end, _) in text.char_indices() {
        assert!(outline(&text[..end]).matches(", ").count() <= 6);
    }
}
