//! Turns a machine's traces into an account of what it did and why.

use fsm_lang::Time;
use fsm_lang::trace::{Kind, Trace, Tracer, Value, Verdict};

#[derive(Default)]
pub struct Narrator {
    pub lines: Vec<String>,
    now: Time,
    /// What the guard that is being tried has read.
    readings: Vec<String>,
    /// The rule that fired last in this step or event.
    reason: String,
}

impl Narrator {
    pub fn say(&mut self, text: &str) {
        self.lines.push(format!("{:6.2}  {text}", self.now).trim_end().to_owned());
    }

    fn explain(&mut self, deed: &str) {
        self.say(&format!("  {deed:<16}{}", self.reason));
    }
}

impl Tracer for Narrator {
    fn trace(&mut self, trace: &Trace<'_>) {
        match trace.kind {
            Kind::Step { dt, .. } => {
                self.now += dt;
                self.reason.clear();
            }
            Kind::Read { text, value: Value::F32(value), .. } => {
                self.readings.push(format!("{text} = {value:.1}"))
            }
            Kind::Read { text, value, .. } => self.readings.push(format!("{text} = {value}")),
            Kind::Tried { rule, verdict, .. } => {
                let readings = std::mem::take(&mut self.readings).join(", ");
                let with = if readings.is_empty() { "" } else { " with " };
                let reason = format!("`{}`{with}{readings}", rule.text);
                if verdict == Verdict::Fired {
                    self.reason = reason;
                } else if rule.text.starts_with("on ") {
                    self.say(&format!("  {:<16}{reason}", "ignores it"));
                }
            }
            Kind::Entered { state, .. } => {
                let name = state.path.rsplit('.').next().unwrap_or_default();
                self.explain(&format!("enters {name}"));
            }
            // It walks on every frame, which is no news.
            Kind::Action { name, .. } if name != "walk" => self.explain(&format!("{name}s")),
            _ => {}
        }
    }
}
