//! The language server: the protocol's side of [`fsm_cli::editor`].

mod diagnostics;
mod lines;
mod names;
mod uri;
mod views;
mod workspace;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::*;
use serde_json::{Value, json};

use crate::Verdict;
use diagnostics::Published;
use workspace::Workspace;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A request's result, or why there is none.
type Answer<R> = Result<<R as Request>::Result, String>;

struct Server {
    connection: Connection,
    workspace: Workspace,
    published: Published,
    /// Whether the editor can be asked to report changes on disk.
    can_watch: bool,
    has_news: bool,
    is_shut_down: bool,
}

/// Returns when the editor leaves; it is at fault if it did not ask for a shutdown first.
pub fn serve() -> Fallible<Verdict> {
    let (connection, threads) = Connection::stdio();
    let Ok((id, options)) = connection.initialize_start() else {
        hang_up(connection, threads)?;
        return Err("it left before `initialize`".into());
    };
    connection.sender.send(Response::new_ok(id, introduction()).into())?;
    let watching = &options["capabilities"]["workspace"]["didChangeWatchedFiles"];
    let folders = options["workspaceFolders"].as_array().into_iter().flatten();
    let roots = folders.map(|folder| &folder["uri"]).chain([&options["rootUri"]]);
    let mut server = Server {
        connection,
        workspace: Workspace::new(roots.filter_map(|uri| uri::to_path(uri.as_str()?))),
        published: Published::default(),
        can_watch: watching["dynamicRegistration"] == true,
        has_news: false,
        is_shut_down: false,
    };
    server.run()?;
    hang_up(server.connection, threads)?;
    Ok(if server.is_shut_down { Verdict::Fine } else { Verdict::Faulty })
}

/// Lets the last messages out, and reports one that could not be read.
fn hang_up(connection: Connection, threads: lsp_server::IoThreads) -> Fallible<()> {
    drop(connection);
    Ok(threads.join()?)
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "fsm", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": TextDocumentSyncKind::Incremental,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": [".", ":"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

impl Server {
    fn run(&mut self) -> Fallible<()> {
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) => {
                    let response = self.respond(request);
                    self.send(response)?;
                }
                Message::Notification(note) if note.is::<ExitNotification>() => break,
                Message::Notification(note) => self.take_note(&note)?,
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    /// Diagnostics wait until the editor is quiet, so that a burst of keystrokes is checked once.
    fn next_message(&mut self) -> Fallible<Option<Message>> {
        if let Ok(message) = self.connection.receiver.try_recv() {
            return Ok(Some(message));
        }
        if std::mem::take(&mut self.has_news) && !self.is_shut_down {
            let update = AssertUnwindSafe(|| self.published.update(&self.workspace));
            for params in catch_unwind(update).unwrap_or_default() {
                let method = PublishDiagnosticsNotification::METHOD.as_str().to_owned();
                self.send(lsp_server::Notification::new(method, params))?;
            }
        }
        Ok(self.connection.receiver.recv().ok())
    }

    fn respond(&mut self, request: lsp_server::Request) -> Response {
        let call = Call { request: &request, workspace: &self.workspace };
        let outcome = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
        } else if request.method == ShutdownRequest::METHOD.as_str() {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            let unknown = || (ErrorCode::MethodNotFound, format!("no method `{}`", request.method));
            (call.answer::<CompletionRequest>(views::completion))
                .or_else(|| call.answer::<HoverRequest>(views::hover))
                .or_else(|| call.answer::<DocumentSymbolRequest>(views::outline))
                .or_else(|| call.answer::<DocumentFormattingRequest>(views::formatting))
                .or_else(|| call.answer::<DefinitionRequest>(names::definition))
                .or_else(|| call.answer::<ReferencesRequest>(names::references))
                .or_else(|| call.answer::<DocumentHighlightRequest>(names::highlights))
                .or_else(|| call.answer::<PrepareRenameRequest>(names::prepare_rename))
                .or_else(|| call.answer::<RenameRequest>(names::rename))
                .or_else(|| call.answer::<CodeActionRequest>(diagnostics::quick_fixes))
                .unwrap_or_else(|| Err(unknown()))
        };
        match outcome {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        }
    }

    fn take_note(&mut self, note: &lsp_server::Notification) -> Fallible<()> {
        if note.is::<InitializedNotification>() && self.can_watch {
            self.watch_files()?;
        } else if let Some(params) = note.read::<DidOpenTextDocumentNotification>() {
            self.workspace.open(params.text_document);
        } else if let Some(params) = note.read::<DidChangeTextDocumentNotification>() {
            self.workspace.change(params);
        } else if let Some(params) = note.read::<DidCloseTextDocumentNotification>() {
            self.workspace.close(&params.text_document.uri);
        } else if let Some(params) = note.read::<DidChangeWorkspaceFoldersNotification>() {
            self.workspace.change_roots(&params.event);
        }
        // Whatever else it says, such as that a file was saved, the disk may have changed.
        self.has_news |= !note.method.starts_with("$/");
        Ok(())
    }

    fn watch_files(&self) -> Fallible<()> {
        let registration = json!({
            "id": "fsm-files",
            "method": DidChangeWatchedFilesNotification::METHOD.as_str(),
            "registerOptions": { "watchers": [{ "globPattern": "**/*.fsm" }] },
        });
        let method = RegistrationRequest::METHOD.as_str().to_owned();
        let params = json!({ "registrations": [registration] });
        self.send(lsp_server::Request::new(0.into(), method, params))
    }

    fn send(&self, message: impl Into<Message>) -> Fallible<()> {
        Ok(self.connection.sender.send(message.into())?)
    }
}

struct Call<'a> {
    request: &'a lsp_server::Request,
    workspace: &'a Workspace,
}

impl Call<'_> {
    /// `None` if the request is of another kind.
    fn answer<R: Request>(
        &self,
        handler: fn(&Workspace, R::Params) -> Answer<R>,
    ) -> Option<Result<Value, (ErrorCode, String)>> {
        (self.request.method == R::METHOD.as_str()).then(|| {
            let params = serde_json::from_value(self.request.params.clone())
                .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
            // A bug must cost one answer, not the editor's whole session.
            let answer = catch_unwind(AssertUnwindSafe(|| handler(self.workspace, params)))
                .map_err(|_| (ErrorCode::InternalError, "this is a bug in `fsm`".to_owned()))?;
            answer.map(|result| json!(result)).map_err(|why| (ErrorCode::RequestFailed, why))
        })
    }
}

trait TypedNotification {
    fn is<N: Notification>(&self) -> bool;
    fn read<N: Notification>(&self) -> Option<N::Params>;
}

impl TypedNotification for lsp_server::Notification {
    fn is<N: Notification>(&self) -> bool {
        self.method == N::METHOD.as_str()
    }

    fn read<N: Notification>(&self) -> Option<N::Params> {
        let params = self.is::<N>().then(|| serde_json::from_value(self.params.clone()))?;
        params.inspect_err(|error| eprintln!("ignoring `{}`: {error}", self.method)).ok()
    }
}
