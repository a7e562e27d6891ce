use serde_json::{Value, json};

use crate::client::{Client, edited};

const FILE: &str = "enum Side { /** Port. */ Left, Right }
machine M {
    /// Hit points.
    ///
    /// Never *negative*.
    #[allow(unused)]
    pushed input health: i32 // of 100
        in 0..=100;
    event Hit(/** In points. */ damage: u32);
    state Alive {
        state Patrol {
            on Hit(amount) if health > 1 { let side = Side::Left; let twice = amount * 2; }
        }
        choice Decide { else -> Patrol; }
    }
}
test \"it runs\" for M { expect true; }";

#[test]
fn hover_shows_types_ranges_and_docs() {
    let mut client = Client::new(&[]);
    for (place, signature, docs) in [
        (
            "health > 1",
            "pushed input health: i32 in 0..=100",
            "\n\nHit points.\n\nNever *negative*.",
        ),
        ("Hit(amount", "event Hit(damage: u32)", ""),
        ("damage", "damage: u32", "\n\nIn points."),
        ("amount * 2", "let amount: u32", ""),
        ("side =", "let side: Side", ""),
        ("Side::", "enum Side { Left, Right }", ""),
        ("Left;", "Side::Left", "\n\nPort."),
        ("Patrol;", "state Alive.Patrol", ""),
        ("u32", "u32", "\n\nA whole number that stops at zero."),
    ] {
        let hover = client.ask("hover", &FILE.replace(place, &format!("${place}")));
        let shown = hover["contents"]["value"].as_str().unwrap_or(place);
        assert_eq!(shown.trim_end(), format!("```fsm\n{signature}\n```{docs}"));
    }
    assert_eq!(client.ask("hover", &FILE.replace("of 100", "$health")), Value::Null);
}

fn names(symbols: &Value) -> String {
    let name = |symbol: &Value| {
        format!("{}({})", symbol["name"].as_str().unwrap(), names(&symbol["children"]))
    };
    symbols.as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ").replace("()", "")
}

#[test]
fn the_outline_survives_missing_and_extra_braces() {
    let mut client = Client::new(&[]);
    let expected = "Side(Left Right) M(health Hit Alive(Patrol Decide)) \"it runs\"";
    for text in [
        FILE,
        &FILE.replace("2; }", "2;"),
        &FILE.replace("        }\n", ""),
        &FILE.replace(
            "on Hit(amount) if health > 1 {",
            "tick {}\n            }\n            enter {",
        ),
        &FILE.replace("u32);", ""),
    ] {
        assert_eq!(names(&client.ask("documentSymbol", text)), expected, "{text}");
    }
}

#[test]
fn formatting_edits_only_a_file_that_parses_and_needs_it() {
    let mut client = Client::new(&[]);
    let mut format = |text: &str| {
        let mut params = client.open("main.fsm", text);
        params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
        client.request("textDocument/formatting", params).unwrap()
    };
    let (messy, tidy) =
        ("machine M{\r\nstate A;}//🦀", "machine M {\r\n    state A;\r\n} //🦀\r\n");
    assert_eq!(edited(messy, &format(messy)), tidy);
    assert_eq!(format(tidy), json!([]));
    assert_eq!(format("machine M{"), Value::Null);
}
