use serde_json::json;

use crate::client::{Client, edited, marked};

const USER: &str = "import \"a b/é.fsm\";\nmachine M { state A = Part; }";

#[test]
fn they_follow_edits_at_the_right_columns() {
    let mut client = Client::new(&[]);
    let text = "\u{FEFF}machine M { /* 🦀é */ state 𝒜 { after 1s -> B; } }\r\n";
    client.open("untitled:1", text);
    let errors = client.errors("untitled:1", &["unknown_name"]);
    assert_eq!(marked(text, &errors), text.replace('B', "[B]"));

    let at = |character| json!({ "line": 0, "character": character });
    let end = errors[0]["range"]["end"]["character"].as_u64().unwrap();
    let replace = json!({ "range": errors[0]["range"], "text": "𝒜x" });
    let delete = json!({ "range": { "start": at(end + 1), "end": at(end + 2) }, "text": "" });
    client.change("untitled:1", json!([replace, delete]));
    client.errors("untitled:1", &[]);
}

#[test]
fn an_unsaved_import_counts_until_it_is_closed() {
    let mut client = Client::new(&[("a b/é.fsm", "machine Other { state A; }")]);
    client.open("main.fsm", USER);
    client.errors("main.fsm", &["unknown_name"]);
    client.open("a b/é.fsm", "machine Part { state A; }");
    client.errors("main.fsm", &[]);
    client.close("a b/é.fsm");
    client.errors("main.fsm", &["unknown_name"]);
}

#[test]
fn an_import_need_never_have_been_saved() {
    let mut client = Client::new(&[]);
    client.open("main.fsm", USER);
    client.errors("main.fsm", &["import"]);
    client.open("a b/é.fsm", "machine Part { state A; }");
    client.errors("main.fsm", &[]);
}

#[test]
fn an_import_on_disk_is_watched_and_cleared_with_its_user() {
    let mut client = Client::new(&[("a b/é.fsm", "machine Part { state A; state A; }")]);
    client.open("main.fsm", USER);
    let errors = client.errors("a b/é.fsm", &["duplicate_name"]);
    assert_eq!(errors[0]["relatedInformation"][0]["message"], "first declared here");
    assert_eq!(client.server_requests[0].method, "client/registerCapability");

    client.save("a b/é.fsm", "machine Part { state A }");
    let changes = json!([{ "uri": client.uri("a b/é.fsm"), "type": 2 }]);
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    client.errors("a b/é.fsm", &["syntax"]);
    client.close("main.fsm");
    client.errors("a b/é.fsm", &[]);
}

#[test]
fn quick_fixes_mend_what_they_say() {
    let mut client = Client::new(&[]);
    let mended = "machine M {\r\n    state Idle { after 1s -> Idle; }\r\n}";
    for (broken, title) in [
        (mended.replace("-> Idle", "-> $Idel"), "Change to `Idle`"),
        (mended.replace("Idle;", "Idle$"), "Insert `;`"),
        (mended.replace("1s", "$1sec"), "Change to `1s`"),
        (mended.replace("M {", "M ${").replace("\r\n}", ""), "Insert `}`"),
    ] {
        let mut params = client.open("main.fsm", &broken);
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "diagnostics": [] });
        let actions = client.request("textDocument/codeAction", params).unwrap();
        assert_eq!(actions[0]["title"], title);
        assert_eq!(edited(&broken, &actions[0]["edit"]["changes"][client.uri("main.fsm")]), mended);
    }
}
