//! Following a name: its definition, its uses, and renaming it.

use std::collections::HashMap;

use fsm_cli::editor::{Analysis, Occurrence, ROOT, check_rename, occurrences};
use fsm_dsl::source::Loader;
use lsp_types::*;

use super::Answer;
use super::lines::Lines;
use super::workspace::{Workspace, range};

const NOT_A_NAME: &str = "only a name that a `.fsm` file declares can be renamed";

pub fn definition(workspace: &Workspace, params: DefinitionParams) -> Answer<DefinitionRequest> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    let imported = || {
        let (importer, written) = (analysis.sources.path(ROOT)?, analysis.import_at(offset)?);
        let uri = workspace.uri(&workspace.identify_import(importer, &written).ok()?);
        Some(Location { uri, range: Range::default() })
    };
    let declared = analysis.definition(offset).and_then(|span| workspace.location(&analysis, span));
    Ok(declared
        .or_else(imported)
        .map(|it| DefinitionResponse::Definition(Definition::Location(it))))
}

pub fn references(workspace: &Workspace, params: ReferenceParams) -> Answer<ReferencesRequest> {
    everywhere(workspace, &params.text_document_position_params, |_, mut found| {
        found.retain(|it| params.context.include_declaration || !it.is_declaration);
        locations(workspace, &found)
    })
}

pub fn highlights(
    workspace: &Workspace,
    params: DocumentHighlightParams,
) -> Answer<DocumentHighlightRequest> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    let mut found = occurrences(&[&analysis], offset);
    found.retain(|it| Some(it.path) == analysis.sources.path(ROOT));
    let ranges = locations(workspace, &found).into_iter().map(|location| location.range);
    Ok(Some(ranges.map(|range| DocumentHighlight { range, kind: None }).collect()))
}

pub fn prepare_rename(
    workspace: &Workspace,
    params: PrepareRenameParams,
) -> Answer<PrepareRenameRequest> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    Ok(analysis.name_at(offset).map(|span| PrepareRenameResult::Range(range(&analysis, span))))
}

pub fn rename(workspace: &Workspace, params: RenameParams) -> Answer<RenameRequest> {
    let name = params.new_name.trim();
    let edit = everywhere(workspace, &params.text_document_position_params, |analyses, found| {
        check_rename(analyses, &found, name, workspace)?;
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for Location { uri, range } in locations(workspace, &found) {
            changes.entry(uri).or_default().push(TextEdit { range, new_text: name.to_owned() });
        }
        Ok(Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }))
    });
    edit?.ok_or(NOT_A_NAME)?
}

/// Finds the name at the cursor in the whole workspace. `None` if there is no name.
fn everywhere<T>(
    workspace: &Workspace,
    cursor: &TextDocumentPositionParams,
    then: impl FnOnce(&[&Analysis], Vec<Occurrence>) -> T,
) -> Result<Option<T>, String> {
    let (own, offset) = workspace.at(cursor)?;
    Ok(own.name_at(offset).map(|span| {
        let others = workspace.others_near(&own, own.sources.snippet(span));
        let analyses: Vec<&Analysis> = [&*own].into_iter().chain(&others).collect();
        then(&analyses, occurrences(&analyses, offset))
    }))
}

fn locations(workspace: &Workspace, found: &[Occurrence]) -> Vec<Location> {
    let mut locations = Vec::new();
    for of_file in found.chunk_by(|a, b| a.path == b.path) {
        let (uri, lines) = (workspace.uri(of_file[0].path), Lines::new(of_file[0].text));
        let ranges = of_file.iter().map(|it| lines.range(it.range()));
        locations.extend(ranges.map(|range| Location { uri: uri.clone(), range }));
    }
    locations
}
