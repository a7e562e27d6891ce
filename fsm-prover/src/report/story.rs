//! The story of a run: a line for each thing that happens, and one for each stretch between.

use std::fmt::Write;

use fsm_runtime::Time;

use super::test::Settings;
use super::{Scene, call};
use crate::concrete::{CallKind, Happening};
use crate::problem::Problem;

/// A longer story loses its middle.
const MOST_LINES: usize = 16;

struct Line {
    /// What the game did: what it changed, and then its call.
    changes: Vec<String>,
    kind: CallKind,
    /// What the machine did.
    effects: Vec<String>,
}

pub fn tell(problem: &Problem<'_>, scenes: &[Scene<'_>]) -> String {
    let mut settings = Settings::new(problem);
    // Each with the time at its end, and how often it happens in a row.
    let mut lines: Vec<(Line, Time, usize)> = Vec::new();
    let mut active: &[_] = &[];
    for scene in scenes {
        let mut effects: Vec<_> = scene.actions().map(|it| happening(problem, it)).collect();
        if effects.len() > 6 {
            effects.splice(3..effects.len() - 2, ["…".to_owned()]);
        }
        let entered: Vec<_> = scene.record.entered().collect();
        let new = scene.active.iter().filter(|&it| !active.contains(it) || entered.contains(it));
        let new: Vec<_> = new.map(|&it| problem.machine.path_name(it)).collect();
        effects.extend((!new.is_empty()).then(|| format!("enters {}", new.join(", "))));
        active = &scene.active;
        let line =
            Line { changes: settings.change_to(scene), kind: scene.call.kind.clone(), effects };
        match lines.last_mut() {
            Some((last, now, times)) if line.repeats(last) => {
                (*now, *times) = (scene.now, *times + 1)
            }
            _ => lines.push((line, scene.now, 1)),
        }
    }
    let width = lines.iter().map(|it| it.1.to_string().len()).max().unwrap_or(0);
    let mut story = String::from("the run:");
    let left_out = 4..lines.len().saturating_sub(MOST_LINES - 5);
    for (index, (line, now, times)) in lines.iter().enumerate() {
        if lines.len() <= MOST_LINES || !left_out.contains(&index) {
            _ = write!(story, "\n{now:>width$}  {}", line.show(problem, *times));
        } else if index == left_out.start {
            _ = write!(
                story,
                "\n{:>width$}  … and {} more lines, which the test has",
                "",
                left_out.len()
            );
        }
    }
    story
}

pub fn happening(problem: &Problem<'_>, happening: &Happening) -> String {
    let machine = problem.machine;
    match happening {
        Happening::Action(action, arguments) => {
            call(problem, &machine.actions[*action].name, arguments, false)
        }
        Happening::Event(event, fields) => {
            call(problem, &machine.events[*event].name, fields, true)
        }
        Happening::Entered(state) => machine.path_name(*state),
    }
}

impl Line {
    fn repeats(&self, last: &Self) -> bool {
        self.changes.is_empty() && (&self.kind, &self.effects) == (&last.kind, &last.effects)
    }

    fn show(&self, problem: &Problem<'_>, times: usize) -> String {
        let done = match (&self.kind, times) {
            (CallKind::Start, _) => "start".to_owned(),
            (CallKind::Stop, _) => "stop".to_owned(),
            (CallKind::Step(dt), 1) => format!("a step of {dt}"),
            (CallKind::Step(dt), _) => format!("{times} steps of {dt}"),
            (CallKind::Send(event, fields), _) => {
                let event = call(problem, &problem.machine.events[*event].name, fields, true);
                if times == 1 {
                    format!("send {event}")
                } else {
                    format!("send {event} {times} times")
                }
            }
        };
        let changes = if self.changes.is_empty() {
            String::new()
        } else {
            format!(", with {}", self.changes.join(", "))
        };
        let each = if times > 1 { "each time " } else { "" };
        let effects = if self.effects.is_empty() {
            String::new()
        } else {
            format!(": {each}{}", self.effects.join(", "))
        };
        format!("{done}{changes}{effects}")
    }
}
