//! The story of a run: a line for each thing that happens, and one for each stretch between.

use std::fmt::Write;

use fsm_dsl::ir::{Machine, StateId};
use fsm_runtime::Time;

use super::test::Settings;
use super::{Scene, call};
use crate::concrete::{CallKind, Happening};
use crate::problem::Problem;

/// A longer story loses its middle.
const MOST_LINES: usize = 16;

struct Line {
    /// The time at its end.
    now: Time,
    /// What the game did: what it changed, and then its call, so many times in a row.
    changes: Vec<String>,
    kind: CallKind,
    times: usize,
    /// What the machine did each time, or else only the last time.
    effects: Vec<String>,
    is_each_time: bool,
}

pub fn tell(problem: &Problem<'_>, scenes: &[Scene<'_>]) -> String {
    let mut settings = Settings::new(problem);
    let mut lines: Vec<Line> = Vec::new();
    let mut active: &[_] = &[];
    for scene in scenes {
        let mut effects: Vec<_> = scene.actions().map(|it| happening(problem, it)).collect();
        if effects.len() > 6 {
            effects.splice(3..effects.len() - 2, ["…".to_owned()]);
        }
        let entered: Vec<_> = scene.record.entered().collect();
        let new = scene.active.iter().filter(|&it| !active.contains(it) || entered.contains(it));
        let new: Vec<_> = new.map(|&it| short_name(problem.machine, it)).collect();
        effects.extend((!new.is_empty()).then(|| format!("enters {}", new.join(", "))));
        active = &scene.active;
        let (now, changes, kind) = (scene.now, settings.change_to(scene), scene.call.kind.clone());
        match lines.last_mut().filter(|last| changes.is_empty() && last.kind == kind) {
            Some(last)
                if last.is_each_time && (last.effects == effects || last.effects.is_empty()) =>
            {
                last.is_each_time = last.effects == effects;
                (last.now, last.times, last.effects) = (now, last.times + 1, effects);
            }
            _ => lines.push(Line { now, changes, kind, times: 1, effects, is_each_time: true }),
        }
    }
    let width = lines.iter().map(|it| it.now.to_string().len()).max().unwrap_or(0);
    let mut story = String::from("the run:");
    let left_out = 4..lines.len().saturating_sub(MOST_LINES - 5);
    for (index, line) in lines.iter().enumerate() {
        if lines.len() <= MOST_LINES || !left_out.contains(&index) {
            _ = write!(story, "\n  {:>width$}  {}", line.now, line.show(problem));
        } else if index == left_out.start {
            _ = write!(
                story,
                "\n  {:>width$}  … and {} more lines, which the test has",
                "",
                left_out.len()
            );
        }
    }
    story
}

/// The state's own name, unless another has that too.
fn short_name(machine: &Machine, id: StateId) -> String {
    let state = &machine.states[id];
    if state.unique_name == state.name.text {
        state.unique_name.clone()
    } else {
        machine.path_name(id)
    }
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
    fn show(&self, problem: &Problem<'_>) -> String {
        let times = self.times;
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
        let each = match (times, self.is_each_time) {
            (1, _) => "",
            (_, true) => "each time ",
            (_, false) => "at the last, ",
        };
        let effects = if self.effects.is_empty() {
            String::new()
        } else {
            format!(": {each}{}", self.effects.join(", "))
        };
        format!("{done}{changes}{effects}")
    }
}
