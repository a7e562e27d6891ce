//! Puts the files of `page/` and a recording together.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fsm_runtime::Time;
use serde_json::{Value, json};

use crate::chunk::Chunk;
use crate::shape::Bounds;

/// Each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("../page/dom.js"),
    include_str!("../page/bytes.js"),
    include_str!("../page/records.js"),
    include_str!("../page/recording.js"),
    include_str!("../page/player.js"),
    include_str!("../page/reasons.js"),
    include_str!("../page/inspector.js"),
    include_str!("../page/diagram.js"),
    include_str!("../page/world.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/main.js"),
];

pub struct Page<'a> {
    pub title: &'a str,
    pub is_y_down: bool,
    pub first_frame: u64,
    pub scenery: &'a [u8],
    pub scenery_bounds: Bounds,
    pub chunks: Vec<&'a Chunk>,
}

impl Page<'_> {
    pub fn to_html(&self) -> String {
        // Without a `<`, no text can end the element or begin a comment in it.
        let data = self.to_json().to_string().replace('<', "\\u003c");
        format!(
            "{}<style>\n{}</style>\n\
             <script type=\"application/json\" id=\"recording\">{data}</script>\n\
             <script type=\"module\">\n{}</script>\n",
            include_str!("../page/index.html"),
            include_str!("../page/style.css"),
            script(),
        )
    }

    /// The type `Saved` of `page/recording.js`.
    fn to_json(&self) -> Value {
        let mut bounds = self.scenery_bounds;
        let mut machines = BTreeMap::new();
        let mut chunks = Vec::new();
        for chunk in self.chunks.iter().filter(|chunk| !chunk.times.is_empty()) {
            bounds.include(chunk.bounds);
            for machine in &chunk.machines {
                machines.entry(&machine.fingerprint).or_insert_with(|| machine.to_json());
            }
            chunks.push(json!({
                "times": chunk.times.iter().map(|time| time.as_units()).collect::<Vec<_>>(),
                "machines": chunk.machines.iter().map(|it| &it.fingerprint).collect::<Vec<_>>(),
                "changes": STANDARD.encode(&chunk.changes),
                "frames": STANDARD.encode(&chunk.frames),
            }));
        }
        let mut json = json!({
            "title": self.title,
            "isYDown": self.is_y_down,
            "firstFrame": self.first_frame,
            "unitsPerSecond": Time::UNITS_PER_SEC,
            "bounds": (!bounds.is_empty()).then(|| bounds.0.map(|it| it.clamp(f32::MIN, f32::MAX))),
            "scenery": STANDARD.encode(self.scenery),
            "machines": machines,
        });
        json["chunks"] = chunks.into();
        json
    }
}

/// The modules as one. They have one-line imports, and no two declare the same name.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(str::lines).filter(|it| !it.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
