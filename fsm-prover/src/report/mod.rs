//! Puts what was found into words.

mod hints;
mod obstacle;
mod story;
mod test;

use fsm_dsl::ir::*;
use fsm_dsl::source::{Sources, Span};
use fsm_runtime::Time;

use crate::concrete::{Call, CallKind, FRAME, Happening, Player, Record, Run, simplify};
use crate::problem::{Goal, Problem};
use crate::tasks::{Role, Task};
use crate::{Report, Verdict};

/// One call of a run, as it was played.
struct Scene<'a> {
    call: &'a Call,
    record: Record,
    now: Time,
    /// The active leaves after it.
    active: Vec<StateId>,
}

pub fn of(problems: &[Problem<'_>], mut tasks: Vec<Task<'_>>, sources: &Sources) -> Report {
    let problem = &problems[0];
    let report = |verdict, task: Option<&Task<'_>>, message| Report {
        verdict,
        message,
        span: task.and_then(|it| it.line).map_or(problem.claim.span, |line| line.span),
        notes: Vec::new(),
        helps: Vec::new(),
        test: None,
        work: 0,
    };
    let mut failures = tasks.iter_mut().filter(|it| it.role == Role::Failure);
    if let Some((task, (index, run))) =
        failures.find_map(|task| task.run.take().map(|run| (task, run)))
    {
        let mut report = report(Verdict::Refuted, Some(task), String::new());
        tell_failure(&problems[index], task, run, sources, &mut report);
        return report;
    }
    let unreachable = |role| tasks.iter().filter(move |it| it.role == role && it.is_unreachable());
    let in_any = if problems.len() > 1 { ", with the defaults or with any variant" } else { "" };
    if let Some(task) = unreachable(Role::Wish).next() {
        let states: Vec<_> =
            unreachable(Role::Wish).flat_map(|it| unentered(problem, &it.goal)).collect();
        let message = match task.goal {
            Goal::Enter(_) => format!("no run enters {}{in_any}", list(&states, "or")),
            _ => format!("no run makes this true{in_any}"),
        };
        return report(Verdict::Refuted, Some(task), message);
    }
    let is_vacuous = unreachable(Role::Premise).next().is_some();
    let open = tasks.iter().filter(|it| it.role != Role::Premise || !is_vacuous);
    let open = open.filter_map(|it| Some((it, it.obstacle()?)));
    if let Some((task, obstacle)) = open.min_by_key(|it| it.0.role == Role::Premise) {
        let question = match (&task.goal, task.role) {
            (Goal::Enter(_), _) => {
                format!("whether a run enters {}", list(&unentered(problem, &task.goal), "or"))
            }
            (Goal::TimePasses, _) => "whether the assumptions let time pass".to_owned(),
            (_, Role::Premise) => "whether the moment of this line ever comes".to_owned(),
            _ => "this line".to_owned(),
        };
        let (reason, help) = obstacle::explain(problem, &task.precision, &obstacle, sources);
        let report =
            report(Verdict::Undecided, Some(task), format!("cannot decide {question}: {reason}"));
        return Report { helps: vec![help.to_owned()], ..report };
    }
    if let Some(task) = unreachable(Role::Premise).next() {
        let message = match task.goal {
            Goal::TimePasses => {
                "the claim holds only because no run starts, or none has a step longer than `0s`"
                    .to_owned()
            }
            _ => format!("this line holds only because no run comes to its moment{in_any}"),
        };
        let help = "check that the `assume` lines and the params leave the runs that you mean";
        return Report {
            helps: vec![help.to_owned()],
            ..report(Verdict::Vacuous, Some(task), message)
        };
    }
    let failures = tasks.iter().filter(|it| it.role == Role::Failure);
    let notes = failures.filter_map(|task| hints::missing_cause(problems, &task.goal, sources));
    let notes = notes.chain(hints::blind_spots(problem)).collect();
    Report { notes, ..report(Verdict::Proved, None, "every line holds".to_owned()) }
}

fn tell_failure(
    problem: &Problem<'_>,
    task: &mut Task<'_>,
    run: Run,
    sources: &Sources,
    report: &mut Report,
) {
    let (budget, goal) = (problem.budget, &task.goal);
    let share = budget.left() / 4;
    let mut run = budget.within(share, || simplify(problem, goal, run));
    let frames =
        budget.within(share, || hints::long_frames(problem, goal, &mut task.precision, &mut run));
    let bound = budget.within(share, || {
        let mut tight_bound =
            |problem| hints::tight_bound(problem, goal, &mut task.precision, sources);
        // Long steps miss most bounds by far, which hides how near the machine comes in a game.
        let usual = Problem { longest_step: FRAME, ..problem.clone() };
        let is_usual =
            run.calls.iter().all(|it| !matches!(it.kind, CallKind::Step(dt) if dt > FRAME));
        tight_bound(problem).or_else(|| is_usual.then(|| tight_bound(&usual))?)
    });

    let mut player = Player::new(problem, run.seed);
    let scenes = run.calls.iter().map_while(|call| {
        let record = player.play(call, &[goal])?;
        Some(Scene { call, record, now: player.now(), active: player.active() })
    });
    let scenes: Vec<_> = scenes.collect();
    let Some((last, met)) = scenes.last().and_then(|it| Some((it, it.record.met.first()?))) else {
        return;
    };
    let place = match (met.happening.map(|it| &last.record.happenings[it]), &last.call.kind) {
        (Some(happening), _) => format!(" at `{}`", story::happening(problem, happening)),
        (None, CallKind::Start) => " at the start".to_owned(),
        (None, CallKind::Send(event, _)) => {
            format!(" on a `{}`", problem.machine.events[*event].name.text)
        }
        (None, CallKind::Stop) => " on a stop".to_owned(),
        (None, CallKind::Step(_)) => String::new(),
    };
    let time = if last.now.is_zero() { String::new() } else { format!(" after {}", last.now) };
    let variant =
        problem.variant.map(|_| format!(", for `{}`", subject(problem))).unwrap_or_default();
    report.message = format!("this line fails{place}{time}{variant}");
    let mut values: Vec<String> = Vec::new();
    for &(span, value) in &met.values {
        let shown = match value {
            Value::Time(Time::MAX) => "the longest time".to_owned(),
            _ if value.as_f64().is_nan() => "NaN".to_owned(),
            _ => literal(problem, value),
        };
        let text = format!("`{}` is {shown}", text(span, sources));
        values.extend(Some(text).filter(|it| !values.contains(it)));
    }
    report.notes.extend((!values.is_empty()).then(|| list(&values, "and")));
    report.notes.push(story::tell(problem, &scenes));
    report.notes.extend(bound);
    report.helps.extend(frames);
    if let [.., before, Scene { call: Call { kind: CallKind::Stop, world }, .. }] = &scenes[..]
        && (&world.inputs, &world.sensors)
            != (&before.call.world.inputs, &before.call.world.sensors)
    {
        let help = "inputs can change before a stop too, and only an `after stop assume` limits them there";
        report.helps.push(help.to_owned());
    }
    report.test = Some(test::write(problem, goal, run.seed, &scenes, &player));
}

/// The outermost states that are still to be entered.
fn unentered(problem: &Problem<'_>, goal: &Goal) -> Vec<String> {
    let Goal::Enter(states) = goal else { return Vec::new() };
    let machine = problem.machine;
    let outermost = states
        .iter()
        .filter(|&&it| machine.states[it].parent.is_none_or(|it| !states.contains(&it)));
    outermost.map(|&it| format!("`{}`", machine.path_name(it))).collect()
}

/// `Machine` or `Machine::Variant`.
fn subject(problem: &Problem<'_>) -> String {
    let machine = problem.machine;
    let variant = problem.variant.map(|it| format!("::{}", machine.variants[it].name.text));
    format!("{}{}", machine.name.text, variant.unwrap_or_default())
}

/// A piece of source on one line.
fn text(span: Span, sources: &Sources) -> String {
    sources.snippet(span).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `a, b and c`, with no more than a line's worth.
fn list(items: &[String], last_word: &str) -> String {
    const MOST: usize = 6;
    match items {
        [] | [_] => items.concat(),
        [first @ .., last] if items.len() <= MOST => {
            format!("{} {last_word} {last}", first.join(", "))
        }
        _ => {
            format!("{} {last_word} {} more", items[..MOST - 1].join(", "), items.len() - MOST + 1)
        }
    }
}

/// A value as a test would write it.
fn literal(problem: &Problem<'_>, value: Value) -> String {
    match value {
        Value::Host(TextId(0)) => "\"\"".to_owned(),
        Value::Host(TextId(handle)) => format!("\"#{handle}\""),
        Value::F32(it) if it.is_nan() => "far - far".to_owned(),
        _ => problem.program.show(value),
    }
}

/// `name(1, 2)`, or just the name if there are no arguments and `is_bare`.
fn call(problem: &Problem<'_>, name: &Symbol, arguments: &[Value], is_bare: bool) -> String {
    let arguments: Vec<_> = arguments.iter().map(|&it| literal(problem, it)).collect();
    if is_bare && arguments.is_empty() {
        name.text.clone()
    } else {
        format!("{}({})", name.text, arguments.join(", "))
    }
}

impl Scene<'_> {
    fn actions(&self) -> impl Iterator<Item = &Happening> {
        self.record.happenings.iter().filter(|it| matches!(it, Happening::Action(..)))
    }
}
