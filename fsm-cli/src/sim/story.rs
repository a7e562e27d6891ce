//! What happened during one statement, as lines for people.

use std::mem::take;

use fsm_runtime::Time;
use fsm_runtime::trace::{Kind, Trace, Tracer, Verdict};

use crate::console::{FAINT, GOOD, counted};
use crate::report::reasons::Reasons;

/// Past this many, the steps of a `run` are only counted, but for its last.
const MOST_LINES: usize = 100;

/// The last step is told in full. Of those before it only the news is, and repeats are folded.
pub struct Story {
    home: String,
    now: Time,
    end: Time,
    reasons: Reasons,
    /// The lines of the current step, and of the last one that was told.
    current: Vec<String>,
    previous: Vec<String>,
    repeats: u64,
    left_out: u64,
    told: Vec<String>,
}

impl Story {
    pub fn new(home: String, now: Time, end: Time) -> Self {
        let (current, previous, told) = Default::default();
        let reasons = Reasons::default();
        Self { home, now, end, reasons, current, previous, repeats: 0, left_out: 0, told }
    }

    pub fn finish(mut self) -> String {
        self.end_repeats();
        if self.left_out > 0 {
            self.aside(&format!("... and news of {}", counted(self.left_out, "more step")));
        }
        self.tell_current();
        self.told.concat()
    }

    fn end_step(&mut self) {
        if self.current.is_empty() {
            return;
        }
        if self.told.len() >= MOST_LINES {
            self.left_out += 1;
        } else if self.current == self.previous {
            self.repeats += 1;
        } else {
            self.end_repeats();
            self.tell_current();
            self.previous = take(&mut self.current);
        }
        self.current.clear();
    }

    fn end_repeats(&mut self) {
        let repeats = take(&mut self.repeats);
        if repeats > 0 {
            self.aside(&format!("... the same on {}", counted(repeats, "more step")));
        }
    }

    fn tell_current(&mut self) {
        let mut time = self.now.to_string();
        self.told
            .extend(self.current.iter().map(|line| format!("{:>8}  {line}\n", take(&mut time))));
    }

    fn aside(&mut self, text: &str) {
        self.told.push(format!("{:8}  {FAINT}{text}{FAINT:#}\n", ""));
    }
}

impl Tracer for Story {
    fn trace(&mut self, trace: &Trace<'_>) {
        if let Kind::Step { dt, .. } = trace.kind {
            self.end_step();
            self.now += dt;
        }
        if self.now < self.end && !trace.is_news() {
            return;
        }
        let line = match (self.reasons.follow(trace, &self.home), trace.kind) {
            (Some(line), Kind::Tried { verdict: Verdict::Fired, .. }) => {
                format!("{GOOD}{line}{GOOD:#}")
            }
            (Some(line), _) => format!("{FAINT}{line}{FAINT:#}"),
            (None, kind) if trace.is_news() => kind.to_string(),
            (None, _) => return,
        };
        self.current.push(line);
    }
}
