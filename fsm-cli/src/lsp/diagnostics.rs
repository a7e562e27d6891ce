//! Diagnostics, and the quick fixes that they suggest.

use std::collections::BTreeMap;

use fsm_cli::editor::{Analysis, ROOT};
use fsm_dsl::diagnostic as dsl;
use lsp_types::*;

use super::Answer;
use super::lines::Lines;
use super::workspace::Workspace;

/// What the editor was last told, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// What is new about the open documents and all that they import.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut found: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for document in workspace.documents() {
            found.entry(document.uri.0.clone()).or_default();
            let analysis = workspace.analysis(document);
            let sources = &analysis.sources;
            for of_file in analysis.diagnostics.chunk_by(|a, b| a.span.file == b.span.file) {
                let file = of_file[0].span.file;
                let Some(path) = sources.path(file) else { continue };
                let lines = Lines::new(sources.text(file));
                let known = found.entry(workspace.uri(path).0).or_default();
                let converted = of_file.iter().map(|it| convert(it, &lines, &analysis, workspace));
                // A file that several others import is checked with each of them.
                let new: Vec<_> = converted.filter(|it| !known.contains(it)).collect();
                known.extend(new);
            }
        }
        let mut old = std::mem::take(&mut self.0);
        let mut news = Vec::new();
        for (uri, diagnostics) in found {
            let uri = Uri(uri);
            let version = workspace.document(&uri).ok().map(|document| document.version);
            let params = PublishDiagnosticsParams { uri, version, diagnostics };
            if old.remove(&params.uri.0).as_ref() != Some(&params) {
                news.push(params.clone());
            }
            self.0.insert(params.uri.0.clone(), params);
        }
        let cleared =
            |uri| PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
        old.into_values().map(|params| cleared(params.uri)).chain(news).collect()
    }
}

fn convert(
    diagnostic: &dsl::Diagnostic,
    lines: &Lines,
    analysis: &Analysis,
    workspace: &Workspace,
) -> Diagnostic {
    let dsl::Diagnostic { code, label, notes, help, .. } = diagnostic;
    let mut message = vec![diagnostic.message.clone()];
    message.extend((!label.is_empty()).then(|| label.clone()));
    message.extend(notes.iter().map(|note| format!("note: {note}")));
    message.extend(help.iter().map(|help| format!("help: {help}")));
    let related = diagnostic.related.iter().filter_map(|(span, message)| {
        let location = workspace.location(analysis, *span)?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    });
    let is_needless = matches!(code, dsl::Code::Unused | dsl::Code::UnreachableState);
    Diagnostic {
        range: lines.range(diagnostic.span.range()),
        severity: Some(match diagnostic.severity {
            dsl::Severity::Error => DiagnosticSeverity::Error,
            dsl::Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(code.name().to_owned())),
        source: Some("fsm".to_owned()),
        message: Message::String(message.join("\n")),
        tags: is_needless.then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
        ..Diagnostic::default()
    }
}

/// Those of the diagnostics on the lines of the range.
pub fn quick_fixes(workspace: &Workspace, params: CodeActionParams) -> Answer<CodeActionRequest> {
    if params.context.only.is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix)) {
        return Ok(None);
    }
    let analysis = workspace.analysis(workspace.document(&params.text_document.uri)?);
    let lines = Lines::new(analysis.sources.text(ROOT));
    let is_near = |diagnostic: &&dsl::Diagnostic| {
        let Range { start, end } = lines.range(diagnostic.span.range());
        start.line <= params.range.end.line && params.range.start.line <= end.line
    };
    let action = |diagnostic: &dsl::Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let Location { uri, range } = workspace.location(&analysis, fix.span)?;
        let is_crlf = analysis.sources.text(fix.span.file).contains("\r\n");
        let new_text = fix.replacement.replace('\n', if is_crlf { "\r\n" } else { "\n" });
        let changes = Some([(uri, vec![TextEdit { range, new_text }])].into());
        Some(CodeActionResponse::CodeAction(CodeAction {
            title: title(analysis.sources.snippet(fix.span), &fix.replacement),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(diagnostic, &lines, &analysis, workspace)]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        }))
    };
    let own = analysis.diagnostics.iter().filter(|it| it.span.file == ROOT);
    Ok(Some(own.filter(is_near).filter_map(action).collect()))
}

fn title(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    match (&*old, &*new) {
        ("", "") => "Mend the spacing".to_owned(),
        ("", _) => format!("Insert `{new}`"),
        (_, "") => format!("Remove `{old}`"),
        _ => format!("Change to `{new}`"),
    }
}
