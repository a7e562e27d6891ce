//! What the editor said that it understands. Answers are made for the most able of editors, and
//! cut down to that here.

use serde_json::{Value, json};

/// Each editor knows the kinds of symbols and of completions up to this one.
const LAST_BASIC_KIND: u64 = 18;
const SYMBOL_VARIABLE: u64 = 13;
const COMPLETION_VALUE: u64 = 12;

#[derive(Default)]
pub struct Capabilities(pub Value);

impl Capabilities {
    pub fn can_watch_files(&self) -> bool {
        self.0["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true
    }

    /// The answer to `initialize`.
    pub fn introduction(&self) -> Value {
        let rename = self.has("rename/prepareSupport").then(|| json!({ "prepareProvider": true }));
        let fixes = self.has_code_actions().then(|| json!({ "codeActionKinds": ["quickfix"] }));
        json!({
            "serverInfo": { "name": "fsm", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": {
                    "openClose": true,
                    "change": lsp_types::TextDocumentSyncKind::Incremental,
                    "save": true,
                },
                "completionProvider": { "triggerCharacters": [".", ":"] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": rename.unwrap_or(json!(true)),
                "documentSymbolProvider": true,
                "documentFormattingProvider": true,
                "codeActionProvider": fixes.unwrap_or(json!(false)),
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    pub fn fit_answer(&self, request: &lsp_server::Request, mut answer: Value) -> Value {
        match &*request.method {
            _ if answer.is_null() => {}
            "textDocument/hover" if !self.lists("hover/contentFormat", &json!("markdown")) => {
                let text = answer["contents"]["value"].as_str().unwrap_or_default();
                let text = text.replacen("```fsm\n", "", 1).replacen("\n```", "", 1);
                answer["contents"] = json!({ "kind": "plaintext", "value": text });
            }
            "textDocument/completion" => each(&mut answer).for_each(|it| self.fit_completion(it)),
            "textDocument/documentSymbol" => {
                return self
                    .symbols(answer, &request.params["textDocument"]["uri"], &Value::Null)
                    .into();
            }
            "textDocument/codeAction" if !self.has_code_actions() => return json!([]),
            "textDocument/codeAction" => each(&mut answer).for_each(|action| {
                self.keep_if("codeAction/isPreferredSupport", action, "isPreferred");
                each(&mut action["diagnostics"]).for_each(|it| self.fit_diagnostic(it));
            }),
            _ => {}
        }
        answer
    }

    pub fn fit_published(&self, mut params: Value) -> Value {
        self.keep_if("publishDiagnostics/versionSupport", &mut params, "version");
        each(&mut params["diagnostics"]).for_each(|it| self.fit_diagnostic(it));
        params
    }

    fn fit_diagnostic(&self, diagnostic: &mut Value) {
        self.keep_if("publishDiagnostics/relatedInformation", diagnostic, "relatedInformation");
        if !self.lists("publishDiagnostics/tagSupport/valueSet", &json!(1)) {
            remove(diagnostic, "tags");
        }
    }

    fn fit_completion(&self, item: &mut Value) {
        self.fit_kind(item, "completion/completionItemKind/valueSet", COMPLETION_VALUE);
        if !self.lists("completion/completionItem/documentationFormat", &json!("markdown"))
            && let Some(docs) = item.get_mut("documentation")
        {
            *docs = docs["value"].take();
        }
    }

    /// As a tree, or else as a list in which each names its `parent`.
    fn symbols(&self, mut tree: Value, uri: &Value, parent: &Value) -> Vec<Value> {
        let mut symbols = Vec::new();
        for symbol in each(&mut tree) {
            self.fit_kind(symbol, "documentSymbol/symbolKind/valueSet", SYMBOL_VARIABLE);
            let children = self.symbols(symbol["children"].take(), uri, &symbol["name"]);
            if self.has("documentSymbol/hierarchicalDocumentSymbolSupport") {
                symbol["children"] = children.into();
                symbols.push(symbol.take());
                continue;
            }
            let location = json!({ "uri": uri, "range": symbol["range"] });
            let mut flat =
                json!({ "name": symbol["name"], "kind": symbol["kind"], "location": location });
            if parent.is_string() {
                flat["containerName"] = parent.clone();
            }
            symbols.push(flat);
            symbols.extend(children);
        }
        symbols
    }

    /// An editor that lists its kinds also promises to cope with others.
    fn fit_kind(&self, thing: &mut Value, value_set: &str, basic: u64) {
        if thing["kind"].as_u64() > Some(LAST_BASIC_KIND) && !self.has(value_set) {
            thing["kind"] = basic.into();
        }
    }

    fn keep_if(&self, capability: &str, object: &mut Value, field: &str) {
        if !self.has(capability) {
            remove(object, field);
        }
    }

    fn has_code_actions(&self) -> bool {
        self.has("codeAction/codeActionLiteralSupport")
    }

    fn has(&self, path: &str) -> bool {
        self.get(path).is_some_and(|value| !matches!(value, Value::Null | Value::Bool(false)))
    }

    fn lists(&self, path: &str, element: &Value) -> bool {
        self.get(path).and_then(Value::as_array).is_some_and(|list| list.contains(element))
    }

    fn get(&self, path: &str) -> Option<&Value> {
        self.0.pointer(&format!("/textDocument/{path}"))
    }
}

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn remove(object: &mut Value, field: &str) {
    object.as_object_mut().map(|fields| fields.remove(field));
}
