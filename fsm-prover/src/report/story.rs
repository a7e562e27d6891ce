//! The story of a run: a line for each thing that happens, and one for each stretch between.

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
    let mut rows = folded(problem, &lines);
    if rows.len() > MOST_LINES {
        let left_out = 4..rows.len() - (MOST_LINES - 5);
        let note = format!("… and {} more lines, which the test has", left_out.len());
        rows.splice(left_out, [(String::new(), note)]);
    }
    let width = rows.iter().map(|it| it.0.len()).max().unwrap_or(0);
    rows.iter().fold("the run:".to_owned(), |story, (now, text)| {
        format!("{story}\n  {now:>width$}  {text}")
    })
}

/// The time and the text of each line, where a few lines that come again and again stand once.
fn folded(problem: &Problem<'_>, lines: &[Line]) -> Vec<(String, String)> {
    let texts: Vec<_> = lines.iter().map(|line| line.show(problem)).collect();
    let (mut rows, mut next) = (Vec::new(), 0);
    while let Some(text) = texts.get(next) {
        let repeats = |length: usize| {
            let round = texts.get(next.checked_sub(length)?..next)?;
            let times = texts[next..].chunks(length).take_while(|it| *it == round).count();
            (times > 1).then_some((length, times))
        };
        let (count, text) = match (2..=6).find_map(repeats) {
            Some((length, times)) => {
                (length * times, format!("the last {length} lines, {times} more times"))
            }
            None => (1, text.clone()),
        };
        next += count;
        rows.push((lines[next - 1].now.to_string(), text));
    }
    rows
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
