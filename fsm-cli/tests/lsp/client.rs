//! Speaks to the real binary as an editor does.

use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

pub struct Client {
    folder: tempfile::TempDir,
    server: Child,
    messages: Receiver<Message>,
    /// The latest diagnostics by URI, until they are taken.
    published: HashMap<String, Value>,
    pub server_requests: Vec<Request>,
    /// The server's capabilities.
    pub offers: Value,
    counter: i32,
}

impl Client {
    /// Starts a server on a new folder that holds `files`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let (kinds, markdown) = (json!({ "valueSet": Vec::from_iter(1..=25) }), ["markdown"]);
        let literals = json!({ "codeActionKind": { "valueSet": ["quickfix"] } });
        let capabilities = json!({
            "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } },
            "textDocument": {
                "codeAction": { "codeActionLiteralSupport": literals, "isPreferredSupport": true },
                "completion": {
                    "completionItem": { "documentationFormat": markdown },
                    "completionItemKind": kinds,
                },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
                "hover": { "contentFormat": markdown },
                "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
                "rename": { "prepareSupport": true },
            },
        });
        Self::with_capabilities(files, capabilities)
    }

    pub fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let (folder, published) = (tempfile::tempdir().unwrap(), HashMap::new());
        let mut client = Self {
            folder,
            server,
            messages,
            published,
            server_requests: Vec::new(),
            offers: Value::Null,
            counter: 0,
        };
        files.iter().for_each(|(name, text)| client.save(name, text));
        let options = json!({ "rootUri": client.uri(""), "capabilities": capabilities });
        client.offers = client.request("initialize", options).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.to_owned();
        }
        let path = self.folder.path().canonicalize().unwrap().join(name);
        url::Url::from_file_path(path).unwrap().into()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &std::path::Path) {
        std::os::unix::fs::symlink(target, self.folder.path().join(name)).unwrap();
    }

    pub fn save(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Opens `text` without its `$`, and gives the place of that as a request's parameters.
    pub fn open(&mut self, name: &str, text: &str) -> Value {
        self.counter += 1;
        let (uri, plain) = (self.uri(name), text.replace('$', ""));
        let item =
            json!({ "uri": uri, "languageId": "fsm", "version": self.counter, "text": plain });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        let before = text.split('$').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        json!({ "textDocument": { "uri": uri }, "position": position })
    }

    pub fn change(&mut self, name: &str, changes: Value) {
        self.counter += 1;
        let document = json!({ "uri": self.uri(name), "version": self.counter });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.to_owned(), params).into());
        loop {
            if let Some(response) = self.receive() {
                assert_eq!(response.id, self.counter.into());
                return response.response_result;
            }
        }
    }

    /// Opens `text`, and asks about the place of its `$`.
    pub fn ask(&mut self, method: &str, text: &str) -> Value {
        let cursor = self.open("main.fsm", text);
        self.request(&format!("textDocument/{method}"), cursor).unwrap()
    }

    /// Waits until the file's errors have exactly these codes, and gives them.
    pub fn errors(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        loop {
            if let Some(Value::Array(mut found)) = self.published.remove(&self.uri(name)) {
                found.retain(|it| it["severity"] == 1);
                if found.iter().map(|it| &it["code"]).eq(codes) {
                    return found;
                }
                eprintln!("not yet {codes:?}: {found:#?}");
            }
            self.receive();
        }
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        match self.messages.recv_timeout(Duration::from_secs(60)).expect("the server is silent") {
            Message::Response(response) => return Some(response),
            Message::Request(request) => self.server_requests.push(request),
            Message::Notification(Notification { params, .. }) => {
                let uri = params["uri"].as_str().unwrap().to_owned();
                self.published.insert(uri, params["diagnostics"].clone());
            }
        }
        None
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its input, which must be enough to end it.
        _ = self.server.wait();
    }
}

/// The offset of a position.
fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

/// `text`, without any `$`, after the edits.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut text = text.replace('$', "");
    for edit in edits.as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|end| offset(&text, &edit["range"][end]));
        text.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    text
}

/// `text`, without any `$`, with the `range` of each of `things` in square brackets.
pub fn marked(text: &str, things: &[Value]) -> String {
    let mut text = text.replace('$', "");
    for thing in things.iter().rev() {
        for (end, mark) in [("end", ']'), ("start", '[')] {
            text.insert(offset(&text, &thing["range"][end]), mark);
        }
    }
    text
}
