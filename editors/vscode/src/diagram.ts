// The page that shows a machine. Nothing here needs VS Code.

import { execFile } from "node:child_process";
import { basename, dirname } from "node:path";

const STYLE = `
  img { display: block; margin-top: 1em; background: white; }
  input:checked ~ img { max-width: 100%; }
  pre { white-space: pre-wrap; }`;

/** The diagram, or why there is none. */
export function diagramPage(command: string, file: string, machine: string): Promise<string> {
  const args = ["graph", "--format=svg", `--machine=${machine}`, "--", basename(file)];
  const options = { cwd: dirname(file), maxBuffer: 1 << 28, timeout: 60_000 };
  return new Promise((resolve) => {
    execFile(command, args, options, (error, svg, complaint) => {
      resolve(page(error ? `<pre>${escaped(complaint || error.message)}</pre>` : picture(svg, machine)));
    });
  });
}

// As an image, the drawing can run no script, whatever the file's text holds.
function picture(svg: string, machine: string): string {
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  return `<input id="fit" type="checkbox" checked> <label for="fit">Fit to width</label>
    <img alt="The states of ${escaped(machine)}" src="${source}">`;
}

function page(body: string): string {
  return `<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
    <style>${STYLE}</style>
    ${body}
    </html>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${String(mark.charCodeAt(0))};`);
}
