import { readFileSync } from "node:fs";
import { readRecordings } from "../../../fsm-record/page/recording.js";

/** The recording in the page of the first argument, and the JSON in the file of the second. */
export function readArguments() {
  const [page, json] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
  const [recording] = readRecordings(/id="recording">([^<]*)</.exec(page)?.[1] ?? "");
  return { recording, json: JSON.parse(json) };
}
