// Where the `fsm` command is. Nothing here needs VS Code.

import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, extname, isAbsolute, join } from "node:path";

/**
 * The absolute path of the program that `setting` names, if there is one. A bare name is never left
 * to the system: Windows would look in the working folder first, which may be anyone's project.
 */
export function findCommand(setting: string, path = "", platform = process.platform): string | undefined {
  const name = platform === "win32" && extname(setting) === "" ? `${setting}.exe` : setting;
  // Windows allows quotes around an entry.
  const folders = path.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  const candidates = name === basename(name) ? folders.map((folder) => join(folder, name)) : [name];
  return candidates.filter((file) => isAbsolute(file)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
