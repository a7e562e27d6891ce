use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn it_ends_well_only_after_a_shutdown() {
    let mut client = Client::new(&[]);
    assert_eq!(client.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(client.request("textDocument/hover", json!({})).unwrap_err().code, -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));

    let mut client = Client::new(&[]);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));
    assert_eq!(Client::new(&[]).exit_status(), Some(1));
}

#[test]
fn wrong_messages_get_errors_and_the_session_goes_on() {
    let mut client = Client::new(&[]);
    let mut cursor = client.open("main.fsm", "machine $M { state A; }");
    client.notify("textDocument/didChange", json!({ "nonsense": 1 }));
    client.change("never_opened.fsm", json!([{ "text": "" }]));
    assert_eq!(client.request("no/such", Value::Null).unwrap_err().code, -32601);
    assert_eq!(client.request("textDocument/hover", json!(7)).unwrap_err().code, -32602);
    assert!(client.request("textDocument/hover", cursor.clone()).unwrap().is_object());

    cursor["position"] = json!({ "line": 99, "character": 99 });
    assert_eq!(client.request("textDocument/hover", cursor.clone()).unwrap(), Value::Null);
    client.close("main.fsm");
    assert!(client.request("textDocument/hover", cursor).unwrap_err().message.contains("not open"));
}

#[test]
fn text_that_is_not_the_protocol_ends_it_with_the_cause() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
    let mut server =
        command.arg("lsp").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    server.stdin.take().unwrap().write_all(b"hello\n").unwrap();
    let output = server.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("malformed header"));
}

#[test]
fn a_message_that_cannot_be_read_gets_an_error_and_half_a_character_is_kept_in_its_place() {
    let open = r#"{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a",
        "languageId":"fsm","version":1,
        "text":"/*\ud83d \ud83d\ude00 \udc00 \\ud83d*/machine M{final A;}"}}}"#;
    let format = r#"{"id":1,"method":"textDocument/formatting","params":{
        "textDocument":{"uri":"untitled:a"},"options":{"tabSize":4,"insertSpaces":true}}}"#;
    let messages: [&[u8]; 8] = [
        br#"{"id":0,"method":"initialize","params":{"capabilities":{}}}"#,
        br#"{"id":"#,
        b"\xFF",
        b"[7]",
        open.as_bytes(),
        format.as_bytes(),
        br#"{"id":2,"method":"shutdown"}"#,
        br#"{"method":"exit"}"#,
    ];
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
    let mut server =
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for message in messages {
        let header = format!("Content-Length: {}\r\n\r\n", message.len());
        server.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), message].concat()).unwrap();
    }
    let output = server.wait_with_output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(0), "{said}");
    assert_eq!(["-32700", "-32600"].map(|code| said.matches(code).count()), [2, 1], "{said}");
    assert!(said.contains("/*\u{FFFD} 😀 \u{FFFD} \\\\ud83d*/"), "{said}");
}

#[test]
fn an_editor_gets_only_what_it_said_it_understands() {
    let mut client = Client::with_capabilities(&[], json!({}));
    assert_eq!(client.offers["renameProvider"], true);
    assert_eq!(client.offers["codeActionProvider"], false);
    let text =
        "machine M {\n/// Loud.\nevent Bang; state A { on $Bang -> Bee; } state Be; state Be; }";
    let hover = &client.ask("hover", text)["contents"];
    assert_eq!(*hover, json!({ "kind": "plaintext", "value": "event Bang\n\nLoud." }));

    let items = client.ask("completion", text);
    let item = items.as_array().unwrap().iter().find(|it| it["label"] == "Bang").unwrap();
    assert_eq!((&item["kind"], &item["documentation"]), (&json!(12), &json!("Loud.")));

    let symbols = client.ask("documentSymbol", text);
    assert_eq!(symbols[0].get("children"), None);
    assert_eq!((&symbols[1]["kind"], &symbols[1]["containerName"]), (&json!(13), &json!("M")));
    assert_eq!(symbols[1]["location"]["uri"], client.uri("main.fsm"));

    let mut params = client.open("main.fsm", text);
    params["range"] = json!({ "start": params["position"], "end": params["position"] });
    params["context"] = json!({ "diagnostics": [] });
    assert_eq!(client.request("textDocument/codeAction", params).unwrap(), json!([]));

    client.open("twins.fsm", "machine M { state A; state A; }");
    assert_eq!(client.errors("twins.fsm", &["duplicate_name"])[0].get("relatedInformation"), None);
    assert!(client.server_requests.is_empty());
}

#[cfg(unix)]
#[test]
fn files_behind_a_link_keep_the_editors_names_and_each_tab_its_own_text() {
    const PART: &str = "machine $Part { state Idle; }";
    let real = tempfile::tempdir().unwrap();
    std::fs::write(real.path().join("part.fsm"), PART.replace('$', "")).unwrap();
    let mut client = Client::new(&[]);
    client.link("game", real.path());
    client.link("other", real.path());
    let cursor = client.open("game/a.fsm", "import \"part.fsm\"; machine M { state S = $Part; }");
    let found = client.request("textDocument/definition", cursor).unwrap();
    assert_eq!(found["uri"], client.uri("game/part.fsm"));

    let first = client.open("game/part.fsm", PART);
    let second = client.open("other/part.fsm", &format!("\n\n{}", PART.replace(';', "")));
    for cursor in [first, second] {
        let hover = client.request("textDocument/hover", cursor.clone()).unwrap();
        assert_eq!(hover["range"]["start"], cursor["position"]);
    }
    client.errors("other/part.fsm", &["syntax"]);
}

#[test]
fn opening_the_saved_text_again_keeps_the_unsaved_one() {
    const SAVED: &str = "machine M { state A; }";
    let mut client = Client::new(&[("a.fsm", SAVED)]);
    let cursor = client.open("a.fsm", "\n\nmachine $M { state A; }");
    let item =
        json!({ "uri": client.uri("a.fsm"), "languageId": "fsm", "version": 1, "text": SAVED });
    client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    assert!(client.request("textDocument/hover", cursor).unwrap().is_object());
}
