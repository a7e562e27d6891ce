//! Why a rule did or did not fire, on one line.

use fsm_runtime::trace::{Kind, Rule, Trace, Value, Verdict};

use crate::console::printable;

/// Holds the values that guards have used until their verdicts come.
#[derive(Default)]
pub struct Reasons {
    /// The rule's id, what it read, and the value.
    reads: Vec<(u32, String, String)>,
}

impl Reasons {
    /// Gives a line for each verdict. Lines of the file `home` go without its name.
    pub fn follow(&mut self, trace: &Trace<'_>, home: &str) -> Option<String> {
        match trace.kind {
            Kind::Read { rule, text, value, .. } => self.note(&rule, text, value),
            Kind::Tried { rule, verdict, .. } => return Some(self.line(&rule, verdict, home)),
            Kind::PassedOver { .. } => return Some(trace.kind.to_string()),
            _ => {}
        }
        None
    }

    fn note(&mut self, rule: &Rule<'_>, text: &str, value: Value<'_>) {
        let read = (rule.id, text.to_owned(), value.to_string());
        if !self.reads.contains(&read) {
            self.reads.push(read);
        }
    }

    fn line(&mut self, rule: &Rule<'_>, verdict: Verdict<'_>, home: &str) -> String {
        let reads = self.reads.extract_if(.., |(id, ..)| *id == rule.id);
        let is_said = |read: &str| matches!(verdict, Verdict::False { part, .. } if part == read);
        let reads = reads.filter(|(_, text, _)| !is_said(text));
        let values: Vec<_> = reads.map(|(_, text, value)| format!("{text} = {value}")).collect();
        let values =
            if values.is_empty() { String::new() } else { format!(", with {}", values.join(", ")) };
        // Rules that were not tried get no line of their own.
        let outcome = match verdict {
            Verdict::Held => {
                "; its target is active already, so no later `when` beside it can leave"
            }
            _ => "",
        };
        let verdict = match verdict {
            Verdict::Fired if rule.is_branch => "taken".to_owned(),
            _ => verdict.to_string(),
        };
        format!("`{}` ({}): {verdict}{values}{outcome}", rule.text, place(rule, home))
    }
}

pub fn place(rule: &Rule<'_>, home: &str) -> String {
    if rule.file == home {
        format!("line {}", rule.line)
    } else {
        format!("{}:{}", printable(rule.file), rule.line)
    }
}
