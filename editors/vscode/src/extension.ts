import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findCommand } from "./command";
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

/** Tells the user if there is none. */
function command(): string | undefined {
  const setting = vscode.workspace.getConfiguration("fsm").inspect<string>("path")?.globalValue || "fsm";
  const found = findCommand(setting, process.env.PATH);
  if (found === undefined) {
    void vscode.window.showErrorMessage(
      `Cannot find "${setting}". Install the package fsm-cli with cargo, or set "fsm.path" to an absolute path in your user settings.`,
    );
  }
  return found;
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "fsm" }));
  const found = command();
  if (found === undefined) return;
  const server = { command: found, args: ["lsp"] };
  client = new LanguageClient("fsm", "FSM", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${found} lsp". The output channel FSM says why.`);
  }
}
