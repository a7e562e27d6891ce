use serde_json::{Value, json};

use crate::client::{Client, edited, marked};

const PART: &str = "machine Part { input health: i32; state A { when health < 1 -> A; } }";
const SIBLING: &str = "import \"../part.fsm\";
machine Sibling { state S = Part { when health > 2 -> S; } }
machine Unrelated { input health: i32; state S; }";
const MAIN: &str = "import \"part.fsm\"; // health
machine M { /* 🦀 */ input health: i32; state P = Part { when hea$lth > 2 -> P; } }";

fn rename(client: &mut Client, text: &str, name: &str) -> Result<Value, String> {
    let mut params = client.open("main.fsm", text);
    params["newName"] = json!(name);
    let edit = client.request("textDocument/rename", params).map_err(|error| error.message)?;
    Ok(edit["changes"].clone())
}

#[test]
fn definitions_respect_scopes() {
    let mut client = Client::new(&[]);
    for expected in [
        "machine M { var x: u32; state A { var [x]: u32; tick { $x = 1; } } }",
        "machine M { event E(x: u32); var x: u32; state A { on E([x]) if x$ > 1 {} } }",
        "machine M { action [a](); state A; } claim \"c\" for M { on $a never since(a) < 1s; }",
        "machine M { event [E]; state A; } claim \"c\" for M { never held(count($E) > 1) > 1s; }",
        "machine M { action a(x: i32); state A; } claim \"c\" for M { on a([x]) always $x > 1; }",
        "machine M { param [p]: i32 = 1; state A; } claim \"c\" for M { set $p = 2; can done; }",
        "machine M { state A { state I; } state B { state [I]; } initial B.$I; }",
        "enum E { /* 🦀 */ [Ä] } machine M { var e: E = E::$Ä; state A; }",
        "machine M {\n  input [a]: u32;\n  state A {\n    when $a >\n    tick {}\n  }\n}",
        "machine M {\n  state A {\n    after 1s -> $B;\n  state [B];\n}",
    ] {
        let text = expected.replace(['[', ']'], "");
        assert_eq!(marked(&text, &[client.ask("definition", &text)]), expected.replace('$', ""));
    }
}

#[test]
fn definitions_lead_into_imports() {
    let mut client = Client::new(&[("part.fsm", PART)]);
    let found = client.ask("definition", "import \"part.fsm\"; machine M { state P = $Part; }");
    assert_eq!(found["uri"], client.uri("part.fsm"));
    assert_eq!(marked(PART, &[found]), PART.replace("Part", "[Part]"));
    assert_eq!(client.ask("definition", "import \"pa$rt.fsm\";")["uri"], client.uri("part.fsm"));
}

#[test]
fn references_reach_closed_files_through_joined_declarations() {
    let mut client = Client::new(&[("part.fsm", PART), ("deep/sibling.fsm", SIBLING)]);
    let mut params = client.open("main.fsm", MAIN);
    for (with_declarations, count) in [(true, 5), (false, 3)] {
        params["context"] = json!({ "includeDeclaration": with_declarations });
        let found = client.request("textDocument/references", params.clone()).unwrap();
        assert_eq!(found.as_array().unwrap().len(), count);
        assert_eq!(found[0]["uri"], client.uri("deep/sibling.fsm"));
    }
    let highlights = client.ask("documentHighlight", MAIN);
    let expected = MAIN.replace("hea$lth", "[health]").replace("health:", "[health]:");
    assert_eq!(marked(MAIN, highlights.as_array().unwrap()), expected);
}

#[test]
fn a_rename_changes_every_use_and_nothing_else() {
    let mut client = Client::new(&[("part.fsm", PART), ("deep/sibling.fsm", SIBLING)]);
    let changes = rename(&mut client, MAIN, "leben").unwrap();
    let after = |name, text| edited(text, &changes[client.uri(name)]);
    assert_eq!(after("part.fsm", PART), PART.replace("health", "leben"));
    assert_eq!(after("deep/sibling.fsm", SIBLING), SIBLING.replacen("health", "leben", 1));
    assert_eq!(
        after("main.fsm", MAIN),
        MAIN.replace("hea$lth", "leben").replace("health:", "leben:")
    );
}

#[test]
fn a_rename_reaches_half_typed_lines() {
    let mut client = Client::new(&[]);
    let text = "machine M {\n  input $hp: u32;\n  state A {\n    when hp <\n    tick { nothing(r#hp); }\n  }\n}";
    let changes = rename(&mut client, text, "life").unwrap();
    let expected = text.replace("r#", "").replace('$', "").replace("hp", "life");
    assert_eq!(edited(text, &changes[client.uri("main.fsm")]), expected);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut client = Client::new(&[]);
    let text = "machine M { var $a: u32; var b: u32; state S { var c: u32; tick { a = c; } } }";
    for (name, why) in [
        ("b", "`b` is declared twice"),
        ("c", "`c` already means something else"),
        ("far", "reserved"),
        ("two words", "is not a name"),
        ("", "is not a name"),
    ] {
        let refusal = rename(&mut client, text, name).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
    let on_keyword = "machine M { sta$te S; }";
    assert!(rename(&mut client, on_keyword, "x").unwrap_err().contains("only a name"));
    assert_eq!(client.ask("prepareRename", on_keyword), Value::Null);
    assert_eq!(client.ask("prepareRename", text)["start"]["character"], 16);
}

#[test]
fn a_rename_that_would_miss_a_use_behind_a_syntax_error_is_refused() {
    let text = "machine M {\n  input $hp: u32;\n  state A {\n    when < 3 && hp > 1 -> A;\n  }\n}";
    let refusal = rename(&mut Client::new(&[]), text, "life").unwrap_err();
    assert!(refusal.contains("syntax error") && refusal.contains("line 4"), "{refusal}");
}
