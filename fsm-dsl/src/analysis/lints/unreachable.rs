//! `unreachable_state`.
//!
//! Guards are ignored, so the walk reaches every state that a run can reach, and perhaps more. A
//! rule whose guard is never true has a warning of its own, and so has dead code.

use std::collections::{HashMap, HashSet};

use super::context::LintContext;
use super::never::Closed;
use super::votes::Votes;
use super::wording::MOST_LISTED;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

/// Returns which states can be active.
pub fn check(
    context: &LintContext,
    named: &HashSet<Span>,
    Closed { branches: closed, statements }: &Closed,
    votes: &mut Votes,
) -> Table<StateId, bool> {
    let machine = context.machine;
    let none = machine.states.map(|_| false);
    let mut walk = Walk {
        context,
        machine,
        named,
        closed,
        waiting: vec![Task::Start(StateId::ROOT)],
        followed: HashSet::new(),
        reached: none.clone(),
        started: none.clone(),
        recalled: none.clone(),
        done: none,
    };
    context.budget.refill();
    statements.iter().for_each(|&dead| walk.follow_names_in(dead));
    while let Some(task) = walk.waiting.pop() {
        if !context.budget.spend(1) {
            return machine.states.map(|_| true);
        }
        walk.perform(task);
    }
    let reached = walk.reached;
    let mut arrows = arrows_to_unreached(context, &reached, closed);
    for (id, state) in machine.states.iter() {
        if !state.is_hidden && state.parent.is_some_and(|parent| reached[parent]) {
            let warning = (!reached[id])
                .then(|| warning(context, id, arrows.remove(&id).unwrap_or_default()));
            votes.cast(state.name.span, warning);
        }
    }
    reached
}

enum Task {
    /// The state is entered with nothing inside it aimed at.
    Start(StateId),
    /// A rule or an `initial` of the state leads to the target.
    Follow(StateId, Target),
}

struct Walk<'a> {
    context: &'a LintContext<'a>,
    machine: &'a Machine,
    named: &'a HashSet<Span>,
    closed: &'a HashSet<Span>,
    waiting: Vec<Task>,
    followed: HashSet<(StateId, ChoiceId)>,
    reached: Table<StateId, bool>,
    started: Table<StateId, bool>,
    /// The target of a `history`, which starts whichever child was active.
    recalled: Table<StateId, bool>,
    done: Table<StateId, bool>,
}

impl Walk<'_> {
    /// Goes by the text, since the IR of a `do` has no dead statements.
    fn follow_names_in(&mut self, dead: Span) {
        let (machine, references) = (self.machine, &self.context.program.references);
        let before = |it: &Reference| (it.used_at.file, it.used_at.start) < (dead.file, dead.start);
        let references = references[references.partition_point(before)..].iter();
        for name in references.take_while(|it| dead.contains(it.used_at)).map(|it| it.declared_at) {
            if !self.context.budget.spend(machine.states.len() + machine.choices.len()) {
                return;
            }
            let states = machine.states.iter().filter(|(_, it)| it.name.span == name);
            let states = states.map(|(id, _)| Target::State(ResolvedTarget::at(id)));
            let choices = machine.choices.iter().filter(|(_, it)| it.name.span == name);
            let targets = states.chain(choices.map(|(id, _)| Target::Choice(id)));
            self.waiting.extend(targets.map(|target| Task::Follow(StateId::ROOT, target)));
        }
    }

    fn perform(&mut self, task: Task) {
        let machine = self.machine;
        match task {
            Task::Start(id) if !std::mem::replace(&mut self.started[id], true) => {
                self.reach(id);
                match machine.states[id].initial {
                    Some(initial) => self.waiting.push(Task::Follow(id, initial)),
                    None if machine.states[id].sequence.is_some() => {
                        self.waiting
                            .extend(machine.states[id].first_waits().into_iter().map(Task::Start));
                    }
                    None => self.start_children(id, &|_| true),
                }
            }
            Task::Follow(from, Target::Choice(choice)) if self.followed.insert((from, choice)) => {
                let branches = machine.choices[choice].branches.iter();
                let branches = branches.filter(|branch| !self.closed.contains(&branch.span));
                self.waiting.extend(branches.map(|branch| Task::Follow(from, branch.jump.target)));
            }
            Task::Follow(from, Target::State(ResolvedTarget { state, history })) => {
                self.waiting.push(Task::Start(state));
                for inner in machine.path_up(state).take_while(|&it| !machine.is_within(from, it)) {
                    self.reach(inner);
                    let outer = machine.states[inner].parent.unwrap_or(inner);
                    if machine.is_region(inner) && !machine.is_within(from, outer) {
                        self.start_children(outer, &|region| region != inner);
                    }
                }
                if history == History::Shallow
                    && !std::mem::replace(&mut self.recalled[state], true)
                {
                    let children =
                        machine.states[state].children.iter().filter(|&&it| self.reached[it]);
                    self.waiting.extend(children.map(|&child| Task::Start(child)));
                }
            }
            _ => {}
        }
    }

    fn start_children(&mut self, state: StateId, wanted: &dyn Fn(StateId) -> bool) {
        let children = &self.machine.states[state].children;
        self.context.budget.spend(children.len());
        let children = children.iter().filter(|&&child| !self.started[child] && wanted(child));
        self.waiting.extend(children.map(|&child| Task::Start(child)));
    }

    fn reach(&mut self, id: StateId) {
        if std::mem::replace(&mut self.reached[id], true) {
            return;
        }
        let (machine, state) = (self.machine, &self.machine.states[id]);
        let waits = machine.has_on_done(id) && machine.can_be_done(id);
        self.follow_rules(id, &|timing| !(waits && matches!(timing, Timing::Completion)));
        // An unused choice has a warning of its own.
        for &choice in
            state.choices.iter().filter(|&&it| !self.named.contains(&machine.choices[it].name.span))
        {
            self.waiting.push(Task::Follow(id, Target::Choice(choice)));
        }
        if state.parent.is_some_and(|parent| self.recalled[parent]) {
            self.waiting.push(Task::Start(id));
        }
        for outer in machine.completed_by(id).filter(|_| state.kind == StateKind::Final) {
            let State { kind, children, .. } = &machine.states[outer];
            let waits = *kind == StateKind::Parallel && children.iter().any(|&it| !self.done[it]);
            if waits || std::mem::replace(&mut self.done[outer], true) {
                break;
            }
            self.follow_rules(outer, &|timing| matches!(timing, Timing::Completion));
        }
    }

    fn follow_rules(&mut self, state: StateId, wanted: &dyn Fn(&Timing) -> bool) {
        for (_, rule) in self.machine.rules_of(state).filter(|(_, rule)| wanted(&rule.timing)) {
            let jumps = rule.effect.jumps().into_iter();
            self.waiting.extend(jumps.map(|jump| Task::Follow(state, jump.target)));
        }
    }
}

/// For each outermost state that is not reached, the jumps into it from outside, as labels.
fn arrows_to_unreached(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    closed: &HashSet<Span>,
) -> HashMap<StateId, Vec<(Span, String)>> {
    let machine = context.machine;
    let mut arrows: HashMap<_, Vec<_>> = HashMap::new();
    let mut add = |from: StateId, jump: &Jump, reason: &dyn Fn() -> Option<String>| {
        let Target::State(aim) = jump.target else { return };
        let lost = machine.path_up(aim.state).take_while(|&it| !reached[it]).last();
        if let Some(lost) = lost.filter(|&lost| !machine.is_within(from, lost)) {
            let reason = reason().filter(|_| reached[from]);
            let reason = reason.unwrap_or_else(|| match reached[machine.written_state(from)] {
                true => "the sequence never gets this far".to_owned(),
                false => format!("{} is never entered either", context.name(from)),
            });
            arrows
                .entry(lost)
                .or_default()
                .push((jump.span, format!("this leads there, but {reason}")));
        }
    };
    for rule in machine.rules.values() {
        for jump in rule.effect.jumps() {
            add(rule.state, jump, &|| match (&rule.timing, &machine.states[rule.state].sequence) {
                (Timing::Completion, Some(_)) => Some("the sequence never ends".to_owned()),
                (Timing::Completion, None) => Some("its state never gets to a `final`".to_owned()),
                _ => None,
            });
        }
    }
    for choice in machine.choices.values() {
        for branch in &choice.branches {
            add(choice.state, &branch.jump, &|| match closed.contains(&branch.span) {
                true if choice.kind.is_weighted() => Some("its weight is never above 0".to_owned()),
                true => Some("the branches above cover every case".to_owned()),
                false => Some(format!("no rule that can fire leads to `{}`", choice.name.text)),
            });
        }
    }
    arrows
}

fn warning(context: &LintContext, id: StateId, mut arrows: Vec<(Span, String)>) -> Diagnostic {
    let name = &context.machine.states[id].name;
    let message = format!("`{}` is never entered", name.text);
    let warning = Diagnostic::new(Code::UnreachableState, name.span, message);
    let siblings = context.machine.states[id].parent.map(|it| &context.machine.states[it]);
    let bypassed =
        siblings.filter(|parent| parent.initial == Some(Target::State(ResolvedTarget::at(id))));
    let mut warning = match arrows.is_empty() {
        true => warning.label("no rule leads here from another state"),
        false => warning.label("no rule that can fire leads here"),
    };
    if let Some(Symbol { text, .. }) = bypassed.map(|parent| &parent.name) {
        warning.notes.push(format!(
            "it is where `{text}` starts, but each way into `{text}` names another state"
        ));
    }
    // The whole path means this state from anywhere in the machine in which it is written.
    let machine = context.machine;
    let is_in_same_text =
        |it: &StateId| *it != StateId::ROOT && (*it == id || machine.states[*it].uses.is_none());
    let mut path: Vec<&str> = machine
        .path_up(id)
        .take_while(is_in_same_text)
        .map(|it| &*machine.states[it].name.text)
        .collect();
    path.reverse();
    let help = match arrows.is_empty() {
        true => {
            format!("add a rule with `-> {}` to another state, or remove this one", path.join("."))
        }
        false => "mend the way in that is shown, add another, or remove the state".to_owned(),
    };
    arrows.truncate(MOST_LISTED);
    warning.related = arrows;
    warning.help(help)
}
