//! On random machines, coverage and the trace tell the same story.

use std::collections::{BTreeMap, HashMap};

use fsm_chart::{Arrow, Chart, Shape};
use fsm_dsl::ir::{Field, Machine, Program, SiteId, StateId, StatementKind, Type};
use fsm_dsl::source::{Sources, Span};
use fsm_interpreter::testing::{Counts, Session, run_test_counted, run_test_traced};
use fsm_interpreter::{Interpreter, Point};
use fsm_random::{Knobs, MACHINE, Rng};
use fsm_runtime::trace::{Kind, Trace, Tracer, Verdict};
use fsm_test_support::patch::subject;
use fsm_test_support::{compile_text, setting};

use crate::Project;

/// How often a trace has said each thing.
#[derive(Default)]
struct Told {
    entered: HashMap<u32, u64>,
    /// By site, and by whether it fired or was false.
    verdicts: HashMap<(u32, bool), u64>,
    deferred: HashMap<(u32, String), u64>,
    suspended: HashMap<u32, u64>,
}

impl Tracer for Told {
    fn trace(&mut self, trace: &Trace<'_>) {
        *match trace.kind {
            Kind::Entered { state, .. } => self.entered.entry(state.id).or_default(),
            Kind::Tried {
                rule, verdict: it @ (Verdict::Fired | Verdict::False { .. }), ..
            } => self.verdicts.entry((rule.id, it == Verdict::Fired)).or_default(),
            Kind::Deferred { name, state, .. } => {
                self.deferred.entry((state.id, name.to_owned())).or_default()
            }
            Kind::PassedOver { state, .. } => self.suspended.entry(state.id).or_default(),
            _ => return,
        } += 1;
    }
}

impl Told {
    fn verdict(&self, site: SiteId, is_fired: bool) -> u64 {
        self.verdicts.get(&(site.0, is_fired)).copied().unwrap_or(0)
    }

    /// For each point of which a trace says how often it was reached.
    fn counts(&self, machine: &Machine) -> Counts {
        let mut counts = Counts::new();
        let mut add =
            |point, count: Option<u64>| *counts.entry(point).or_default() += count.unwrap_or(0);
        for id in machine.written_states().skip(1) {
            let state = &machine.states[id];
            add(Point::Part(state.name.span), self.entered.get(&id.0).copied());
            for it in &state.deferrals {
                let key = (id.0, machine.events[it.event].name.text.clone());
                add(Point::Part(it.span), self.deferred.get(&key).copied());
            }
        }
        for rule in machine.rules.values().filter(|rule| !rule.is_tick()) {
            add(Point::Part(rule.span), Some(self.verdict(rule.site(), true)));
        }
        for branch in machine.choices.values().flat_map(|choice| &choice.branches) {
            add(Point::Part(branch.heading()), Some(self.verdict(branch.site, true)));
        }
        machine.visit_statements(&mut |statement| {
            let StatementKind::If { arms, .. } = &statement.kind else { return };
            let sites: Vec<_> = arms.iter().filter_map(|arm| arm.site).collect();
            let taken = sites.iter().map(|&site| self.verdict(site, true));
            let otherwise = sites.last().map(|&site| self.verdict(site, false));
            for (index, count) in taken.chain(otherwise).enumerate() {
                add(Point::Arm(statement.span, index), Some(count));
            }
        });
        counts
    }

    /// The rule by which a replay lights an arrow.
    fn lights(&self, arrow: &Arrow, chart: &Chart) -> bool {
        let fired = |it: &Arrow| it.rule.is_some_and(|id| self.verdicts.contains_key(&(id, true)));
        let target = &chart.nodes[arrow.to];
        let state = target.parent.filter(|_| target.shape == Shape::History).unwrap_or(arrow.to);
        let is_reached = self.entered.contains_key(&(state as u32))
            || target.shape == Shape::Choice
                && chart.arrows.iter().any(|it| it.from == arrow.to && fired(it));
        let is_next = arrow.after.iter().any(|it| self.verdicts.contains_key(it));
        fired(arrow) && is_reached && (arrow.after.is_empty() || is_next)
    }
}

/// Each is a random machine with one random test.
fn sources() -> impl Iterator<Item = String> {
    (0..24 * setting("FSM_EFFORT", 1)).map(|seed| {
        let text = fsm_random::source(seed, &Knobs::EVERYTHING);
        let steps = random_steps(&compile_text(&text).0, &Rng::new(seed));
        format!("{text}test \"seed {seed}\" for {MACHINE} {{\n{steps}expect true;\n}}\n")
    })
}

fn random_steps(program: &Program, rng: &Rng) -> String {
    let value = |ty: Type| match ty {
        Type::Bool => rng.chance(50).to_string(),
        Type::Time => format!("{}ms", rng.below(3000)),
        Type::Percent => format!("{}%", rng.below(101)),
        Type::Host(_) => format!("\"{}\"", rng.below(2)),
        Type::Enum(id) => {
            let (name, variants) = (&program.enums[id].name.text, &program.enums[id].variants);
            format!("{name}::{}", variants[rng.below(variants.len())].text)
        }
        _ => rng.pick(&[0, 1, 2, 3, 5, 10, 50, 100]).to_string(),
    };
    let values = |fields: &[Field]| match fields {
        [] => String::new(),
        _ => format!("({})", fields.iter().map(|it| value(it.ty)).collect::<Vec<_>>().join(", ")),
    };
    let Machine { inputs, sensors, events, .. } = subject(program);
    let settings = (inputs.values().map(|it| (&it.name.text, it.ty)))
        .chain(sensors.values().map(|it| (&it.name.text, it.ty)));
    let mut text = String::new();
    for _ in 0..80 {
        for (name, ty) in settings.clone().filter(|_| rng.chance(20)) {
            text += &format!("set {name} = {};\n", value(ty));
        }
        for event in events.values().filter(|it| !it.is_private && rng.chance(20)) {
            text += &format!("send {}{};\n", event.name.text, values(&event.fields));
        }
        text += &format!("step {}ms;\n", rng.pick(&[0, 16, 100, 500, 2000]));
    }
    text
}

/// The counts of the functions and the branches on each line.
fn by_line(lcov: &str) -> BTreeMap<usize, Vec<u64>> {
    let (mut lines, mut functions) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
    for record in lcov.lines() {
        match record.split([':', ',']).collect::<Vec<_>>()[..] {
            ["FN", line, name] => _ = functions.insert(name, line),
            ["FNDA", count, name] => lines
                .entry(functions[name].parse().unwrap())
                .or_default()
                .push(count.parse().unwrap()),
            ["BRDA", line, _, _, count] => {
                lines.entry(line.parse().unwrap()).or_default().push(count.parse().unwrap())
            }
            _ => {}
        }
    }
    lines
}

#[test]
fn the_counts_are_those_of_the_trace() {
    let mut reached = 0;
    for text in sources() {
        let (program, sources) = compile_text(&text);
        let (machine, test, mut told) = (subject(&program), &program.tests[0], Told::default());
        assert!(run_test_traced(&program, test, &sources, &mut told).is_ok());
        let (_, counts) = run_test_counted(&program, test);
        let project = Project::with(&[("a.fsm", &text)]);
        assert_eq!(project.fsm(&["test", "a.fsm", "--lcov", "a.info"]).status, 0);
        let mut written = by_line(&project.read("a.info"));

        for (point, count) in told.counts(machine) {
            assert_eq!(counts.get(&point).unwrap_or(&0), &count, "{point:?} in\n{text}");
            reached += usize::from(count > 0);
            if let Point::Part(span) | Point::Arm(span, 0) = point {
                let line = written.entry(sources.line_column(span).0).or_default();
                let found = line.iter().position(|it| *it == count);
                line.remove(found.unwrap_or_else(|| panic!("no {count} for {point:?} in\n{text}")));
            }
        }
        for &state in told.suspended.keys() {
            let mut conditions = machine.states[StateId(state)].suspensions.iter();
            assert!(conditions.any(|it| counts.contains_key(&Point::Part(it.span))), "{text}");
        }
    }
    assert!(reached > 300, "the tests reach only {reached} points");
}

/// The arrows that stand for what is written at `span`.
fn arrows_at(span: Span, machine: &Machine, sources: &Sources) -> Vec<usize> {
    let Chart { arrows, .. } = fsm_dsl::chart::marked(machine, sources, &|it, _| it == span);
    (0..arrows.len()).filter(|&it| arrows[it].is_missed && arrows[it].rule.is_some()).collect()
}

#[test]
fn a_trace_lights_the_jumps_that_were_taken_and_no_others() {
    let mut checked = 0;
    for text in sources() {
        let (program, sources) = compile_text(&text);
        let (machine, test) = (subject(&program), &program.tests[0]);
        let chart = fsm_dsl::chart::of(machine, &sources);
        let (mut jumps, mut fallbacks) = (HashMap::new(), Vec::new());
        for rule in machine.rules.values().filter(|rule| rule.effect.target().is_none()) {
            let spans = rule.effect.jumps().into_iter().map(|jump| jump.span);
            jumps.extend(spans.map(|span| (span, arrows_at(span, machine, &sources))));
            let all = rule.effect.jumps();
            let mut rest = &all[..];
            while let Some(jump) = rest.split_off_first() {
                let later = rest.iter().filter(|_| machine.can_fail(jump.target));
                fallbacks.extend(later.map(|it| (jump.span, it.span)));
            }
        }
        let interpreter = Interpreter::traceable(&program, machine, &sources);
        let mut session = Session::new(interpreter, &program, test.machine, None, 0);
        session.start_counting();
        for step in &test.steps {
            let mut told = Told::default();
            assert!(session.perform(&program, step, Some(&mut told)).is_ok());
            let counts = session.start_counting();
            for (&span, arrows) in &jumps {
                let is_lit = arrows.iter().any(|&it| told.lights(&chart.arrows[it], &chart));
                // A wait is also come to from the start of its `do`, which has no rule.
                let is_wait = machine.states.values().any(|it| it.name.span == span);
                let is_taken = counts.contains_key(&Point::Part(span));
                // A trace cannot tell a choice from its fallback, if both lead to the same place.
                let mut firsts = fallbacks.iter().filter(|(_, fallback)| *fallback == span);
                if is_lit && firsts.any(|(first, _)| counts.contains_key(&Point::Part(*first))) {
                    continue;
                }
                let lines = [span, step.span].map(|it| sources.line_column(it).0);
                assert!(
                    is_lit == is_taken || is_wait && is_taken,
                    "{is_lit} at {lines:?} of\n{text}"
                );
                checked += usize::from(is_lit);
            }
        }
    }
    assert!(checked > 100, "only {checked} jumps were taken");
}
