// The command "Show Diagram".

import * as vscode from "vscode";

import { diagramPage } from "./diagram";

const panels = new Map<string, vscode.WebviewPanel>();

export async function showDiagram(command: () => string | undefined): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "fsm") return;
  if (editor.document.uri.scheme !== "file") {
    void vscode.window.showInformationMessage("Save the file first: the diagram is drawn from disk.");
    return;
  }
  const machine = await chooseMachine(editor);
  if (machine === undefined) return;
  const file = editor.document.uri.fsPath;
  const key = `${machine} ${file}`;
  const open = panels.get(key);
  if (open) {
    open.reveal(undefined, true);
    return;
  }

  const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel("fsm.diagram", machine, place);
  panels.set(key, panel);
  let latest = 0;
  const draw = async () => {
    const own = ++latest;
    const found = command();
    if (found === undefined) return;
    const html = await diagramPage(found, file, machine);
    if (own === latest) panel.webview.html = html;
  };
  // Any file may be one that this one imports.
  const saves = vscode.workspace.onDidSaveTextDocument(async (document) => {
    if (document.languageId === "fsm") await draw();
  });
  panel.onDidDispose(() => {
    latest++;
    saves.dispose();
    panels.delete(key);
  });
  await draw();
}

/** The machine at the cursor, or the only one, or the user's pick. */
async function chooseMachine(editor: vscode.TextEditor): Promise<string | undefined> {
  const outline = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    "vscode.executeDocumentSymbolProvider",
    editor.document.uri,
  );
  const machines = (outline ?? []).filter((symbol) => symbol.kind === vscode.SymbolKind.Module);
  const names = machines.map((machine) => machine.name);
  if (names.length === 0) {
    void vscode.window.showInformationMessage("There is no machine in this file, or the server is not running.");
  }
  const atCursor = machines.find((machine) => machine.range.contains(editor.selection.active));
  if (atCursor || names.length <= 1) return atCursor?.name ?? names[0];
  return vscode.window.showQuickPick(names, { title: "The machine to draw" });
}
