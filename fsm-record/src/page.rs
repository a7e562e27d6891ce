//! Puts the files of `page/` and the recordings together.

use std::collections::BTreeSet;
use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::chunk::Chunk;

/// Each after those that it imports.
const MODULES: [&str; 19] = [
    include_str!("../page/dom.js"),
    include_str!("../page/bytes.js"),
    include_str!("../page/records.js"),
    include_str!("../page/machine.js"),
    include_str!("../page/recording.js"),
    include_str!("../page/player.js"),
    include_str!("../page/address.js"),
    include_str!("../page/untried.js"),
    include_str!("../page/reasons.js"),
    include_str!("../page/story.js"),
    include_str!("../page/source.js"),
    include_str!("../page/inspector.js"),
    include_str!("../page/diagram.js"),
    include_str!("../page/world.js"),
    include_str!("../page/search.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/splitters.js"),
    include_str!("../page/controls.js"),
    include_str!("../page/main.js"),
];

pub struct Recording<'a> {
    /// The type `Head` of `page/recording.js`.
    pub head: Value,
    pub chunks: Vec<&'a Chunk>,
}

/// The data is a line of JSON for each machine, recording and chunk, so that no more than one of
/// them is in memory twice.
pub fn write(recordings: &[Recording<'_>], output: &mut dyn Write) -> io::Result<()> {
    write!(
        output,
        "{}<style>\n{}</style>\n<script type=\"application/jsonl\" id=\"recording\">",
        include_str!("../page/index.html"),
        include_str!("../page/style.css"),
    )?;
    // Without a `<`, no text can end the element or begin a comment in it.
    let mut line = |json: Value| writeln!(output, "{}", json.to_string().replace('<', "\\u003c"));
    let mut described = BTreeSet::new();
    for Recording { head, chunks } in recordings {
        line(json!({ "head": head }))?;
        for chunk in chunks {
            for machine in chunk.machines.iter().filter(|it| described.insert(&it.fingerprint)) {
                line(json!({ "machine": machine.to_json() }))?;
            }
            line(json!({ "chunk": {
                "times": chunk.times.iter().map(|time| time.as_units()).collect::<Vec<_>>(),
                "machines": chunk.machines.iter().map(|it| &it.fingerprint).collect::<Vec<_>>(),
                "changes": STANDARD.encode(&chunk.changes),
                "frames": STANDARD.encode(&chunk.frames),
            }}))?;
        }
    }
    write!(output, "</script>\n<script type=\"module\">\n{}</script>\n", script())
}

/// The modules as one. They have one-line imports, and no two declare the same name.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(str::lines).filter(|it| !it.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
