//! The language server: the protocol's side of [`fsm_cli::editor`].

mod capabilities;
mod diagnostics;
mod lines;
mod names;
mod transport;
mod uri;
mod views;
mod workspace;

use std::error::Error;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;

use lsp_server::{ErrorCode, Message, Response};
use lsp_types::*;
use serde_json::{Value, json};

use crate::Verdict;
use capabilities::Capabilities;
use diagnostics::Published;
use workspace::Workspace;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A request's result, or why there is none.
type Answer<R> = Result<<R as Request>::Result, String>;

#[derive(Default)]
struct Server {
    workspace: Workspace,
    published: Published,
    capabilities: Capabilities,
    is_initialized: bool,
    has_news: bool,
    is_shut_down: bool,
}

/// Returns when the editor leaves; it is at fault if it did not ask for a shutdown first.
pub fn serve() -> Fallible<Verdict> {
    let (mut server, messages) = (Server::default(), transport::listen());
    while let Some(text) = server.next_message(&messages)? {
        match serde_json::from_str(&text) {
            Ok(Message::Request(request)) => send(server.respond(request))?,
            Ok(Message::Notification(note)) if note.is::<ExitNotification>() => break,
            Ok(Message::Notification(note)) if server.is_initialized => server.take_note(&note)?,
            Ok(_) => {}
            Err(cause) => {
                let code =
                    if cause.is_data() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
                let error = json!({ "code": code as i32, "message": cause.to_string() });
                transport::send(json!({ "id": null, "error": error }))?;
            }
        }
    }
    if !server.is_initialized {
        return Err("it left before `initialize`".into());
    }
    Ok(if server.is_shut_down { Verdict::Fine } else { Verdict::Faulty })
}

fn send(message: impl Into<Message>) -> Fallible<()> {
    Ok(transport::send(json!(message.into()))?)
}

impl Server {
    /// Diagnostics wait until the editor is quiet, so that a burst of keystrokes is checked once.
    fn next_message(
        &mut self,
        messages: &Receiver<io::Result<String>>,
    ) -> Fallible<Option<String>> {
        if let Ok(message) = messages.try_recv() {
            return Ok(Some(message?));
        }
        if std::mem::take(&mut self.has_news) && !self.is_shut_down {
            let update = AssertUnwindSafe(|| self.published.update(&self.workspace));
            for params in catch_unwind(update).unwrap_or_default() {
                let method = PublishDiagnosticsNotification::METHOD.as_str().to_owned();
                let params = self.capabilities.fit_published(json!(params));
                send(lsp_server::Notification { method, params })?;
            }
        }
        Ok(messages.recv().ok().transpose()?)
    }

    fn initialize(&mut self, options: &Value) -> Value {
        let folders = options["workspaceFolders"].as_array().into_iter().flatten();
        let roots = folders.map(|folder| &folder["uri"]).chain([&options["rootUri"]]);
        let roots = roots.filter_map(|uri| uri::to_path(uri.as_str()?));
        self.workspace = Workspace::new(roots.chain(options["rootPath"].as_str().map(Into::into)));
        self.capabilities = Capabilities(options["capabilities"].clone());
        self.is_initialized = true;
        self.capabilities.introduction()
    }

    fn respond(&mut self, request: lsp_server::Request) -> Response {
        let outcome = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
        } else if !self.is_initialized && request.method == InitializeRequest::METHOD.as_str() {
            Ok(self.initialize(&request.params))
        } else if !self.is_initialized {
            Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()))
        } else if request.method == ShutdownRequest::METHOD.as_str() {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            let call = Call { request: &request, workspace: &self.workspace };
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
                .map(|answer| self.capabilities.fit_answer(&request, answer))
        };
        match outcome {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        }
    }

    fn take_note(&mut self, note: &lsp_server::Notification) -> Fallible<()> {
        if note.is::<InitializedNotification>() && self.capabilities.can_watch_files() {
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
        send(lsp_server::Request::new(0.into(), method, params))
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
