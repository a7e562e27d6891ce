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
