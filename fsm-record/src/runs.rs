//! Several recordings on one page, each with a clock of its own. The `fsm` command uses this for
//! tests.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use fsm_runtime::Time;
use serde_json::json;

use crate::description::Descriptions;
use crate::recorder::MEMORY_LIMIT;
use crate::{Recorder, page};

/// Enough for the end of a run, however long those before it were.
const LEAST_MEMORY: usize = 256 << 10;

#[derive(Default)]
pub struct Runs {
    runs: Vec<(Recorder, Option<Mark>)>,
    memory_used: usize,
    descriptions: Arc<Mutex<Descriptions>>,
}

/// What went wrong in a run.
pub struct Mark {
    pub time: Time,
    pub title: String,
    /// A file and a line.
    pub place: String,
    /// Lines of source: before the part that is wrong, that part, and the rest.
    pub source: [String; 3],
    pub notes: Vec<String>,
}

impl Runs {
    /// A recorder for the next run, which leaves some memory for those after it.
    pub fn recorder(&self, title: &str) -> Recorder {
        let memory = MEMORY_LIMIT.saturating_sub(self.memory_used) / 4 * 3;
        let mut recorder =
            Recorder::new(title).keep(Time::MAX).memory_limit(memory.max(LEAST_MEMORY));
        recorder.descriptions = self.descriptions.clone();
        recorder
    }

    pub fn add(&mut self, recorder: Recorder, mark: Option<Mark>) {
        self.memory_used += recorder.memory_used();
        self.runs.push((recorder, mark));
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let runs = self.runs.iter().map(|(recorder, mark)| {
            let mut recording = recorder.recording();
            recording.head["isTest"] = true.into();
            if let Some(Mark { time, title, place, source, notes }) = mark {
                recording.head["mark"] = json!({
                    "time": time.as_units(),
                    "title": title,
                    "place": place,
                    "source": source,
                    "notes": notes,
                });
            }
            recording
        });
        let runs: Vec<_> = runs.collect();
        crate::file::write_with(path, &|output| page::write(&runs, output))
    }
}
