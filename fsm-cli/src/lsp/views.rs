//! What the editor shows of one file: completion, hover, the outline, and the formatted text.

use fsm_cli::editor::{Analysis, Declaration, Description, Kind, ROOT};
use fsm_cli::format::format;
use lsp_types::*;

use super::Answer;
use super::lines::Lines;
use super::workspace::{Workspace, range};

pub fn completion(workspace: &Workspace, params: CompletionParams) -> Answer<CompletionRequest> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    let item = |(rank, Description { name, kind, signature, docs })| CompletionItem {
        label: name,
        kind: Some(icons(kind).0),
        detail: Some(signature),
        documentation: (!docs.is_empty()).then(|| Documentation::MarkupContent(markdown(docs))),
        sort_text: Some(format!("{rank:05}")),
        ..CompletionItem::default()
    };
    let items = analysis.completions(offset, workspace).into_iter().enumerate().map(item);
    Ok(Some(CompletionResponse::CompletionItemList(items.collect())))
}

pub fn hover(workspace: &Workspace, params: HoverParams) -> Answer<HoverRequest> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    Ok(analysis.hover(offset).map(|(span, Description { signature, docs, .. })| {
        let text = format!("```fsm\n{signature}\n```\n\n{docs}").trim_end().to_owned();
        Hover {
            contents: Contents::MarkupContent(markdown(text)),
            range: Some(range(&analysis, span)),
        }
    }))
}

pub fn outline(
    workspace: &Workspace,
    params: DocumentSymbolParams,
) -> Answer<DocumentSymbolRequest> {
    let analysis = workspace.analysis(workspace.document(&params.text_document.uri)?);
    let lines = Lines::new(analysis.sources.text(ROOT));
    Ok(Some(DocumentSymbolResponse::DocumentSymbolList(symbols(
        &analysis,
        analysis.outline(),
        &lines,
    ))))
}

/// A file with syntax errors gets no edit, and no complaint: its diagnostics say why.
pub fn formatting(
    workspace: &Workspace,
    params: DocumentFormattingParams,
) -> Answer<DocumentFormattingRequest> {
    let old = &workspace.document(&params.text_document.uri)?.text;
    let new = format("", old.as_bytes()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    Ok(new.map(|new_text| {
        let edit = TextEdit { range: Lines::new(old).range(0..old.len()), new_text };
        if edit.new_text == *old { Vec::new() } else { vec![edit] }
    }))
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn symbols(
    analysis: &Analysis,
    declarations: &[Declaration],
    lines: &Lines,
) -> Vec<DocumentSymbol> {
    let symbol = |it: &Declaration| DocumentSymbol {
        name: it.name.clone(),
        detail: Some(analysis.detail(it)).filter(|detail| !detail.is_empty()),
        kind: icons(it.kind).1,
        tags: None,
        deprecated: None,
        range: lines.range(it.span.range()),
        selection_range: lines.range(it.name_span.range()),
        children: Some(symbols(analysis, &it.children, lines)),
    };
    declarations.iter().filter(|it| it.kind != Kind::Field).map(symbol).collect()
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn icons(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Enum => (Item::Enum, Symbol::Enum),
        Kind::EnumVariant | Kind::Variant => (Item::EnumMember, Symbol::EnumMember),
        Kind::HostType => (Item::Struct, Symbol::Struct),
        Kind::Machine => (Item::Module, Symbol::Module),
        Kind::Interface => (Item::Interface, Symbol::Interface),
        Kind::Test | Kind::Claim | Kind::Action | Kind::Function => {
            (Item::Function, Symbol::Function)
        }
        Kind::Param | Kind::Const => (Item::Constant, Symbol::Constant),
        Kind::Input | Kind::Sensor => (Item::Property, Symbol::Property),
        Kind::Event => (Item::Event, Symbol::Event),
        Kind::Field => (Item::Field, Symbol::Field),
        Kind::Timer | Kind::Var | Kind::Local => (Item::Variable, Symbol::Variable),
        Kind::State => (Item::Class, Symbol::Class),
        Kind::Choice => (Item::Operator, Symbol::Operator),
        Kind::Word => (Item::Keyword, Symbol::Key),
    }
}
