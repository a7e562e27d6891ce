import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { showDiagram } from "./preview";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("FSM", { log: true });
  // One at a time, so that two quick restarts leave one server.
  let starting = Promise.resolve();
  const restart = () => (starting = starting.then(deactivate).then(() => start(log)));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("fsm.showDiagram", () => showDiagram(command)),
    vscode.commands.registerCommand("fsm.restartServer", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("fsm.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has already died cannot be stopped, and need not be.
  await old?.stop().catch(() => undefined);
}

function command(): string {
  return vscode.workspace.getConfiguration("fsm").get<string>("path") || "fsm";
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "fsm" }));
  const server = { command: command(), args: ["lsp"] };
  client = new LanguageClient("fsm", "FSM", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot start "${server.command} lsp". Install the package fsm-cli with cargo, or set "fsm.path".`,
    );
  }
}
