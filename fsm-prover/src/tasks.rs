//! What has to be found out about a claim, and how the budget is shared among those things.

use std::collections::{BTreeMap, BTreeSet};

use fsm_dsl::ir::*;
use fsm_runtime::Time;

use crate::budget::Budget;
use crate::concrete::{RandomRuns, Run, entered_by};
use crate::problem::{Goal, Problem};
use crate::symbolic::{Detail, Obstacle, Outcome, Precision, seek, sweep};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A run that meets the goal refutes the claim.
    Failure,
    /// The claim is refuted if no run does.
    Wish,
    /// The claim is vacuous if no run does.
    Premise,
}

pub struct Task<'a> {
    pub role: Role,
    pub line: Option<&'a ClaimLine>,
    /// The states that have been entered are taken out of it.
    pub goal: Goal,
    pub precision: Precision,
    /// A run that meets the goal, and the problem that it belongs to.
    pub run: Option<(usize, Run)>,
    /// The problems in which it is still to be sought.
    open: Vec<usize>,
    /// Those of them in which only a random run can still meet it, and why.
    inexact: BTreeMap<usize, Obstacle>,
}

pub fn of<'a>(problems: &[Problem<'a>], precision: fn(&Machine) -> Precision) -> Vec<Task<'a>> {
    let Problem { claim, machine, .. } = problems[0];
    let task = |role, line, goal| Task {
        role,
        line,
        goal,
        precision: precision(machine),
        run: None,
        open: (0..problems.len()).collect(),
        inexact: BTreeMap::new(),
    };
    let mut tasks = vec![task(Role::Premise, None, Goal::TimePasses)];
    for line in &claim.lines {
        let at_moment = |condition| Goal::Moment(line.moment.clone(), condition);
        match &line.kind {
            LineKind::Always(condition) | LineKind::Never(condition) => {
                let fails_if = matches!(line.kind, LineKind::Never(_));
                tasks.push(task(
                    Role::Failure,
                    Some(line),
                    at_moment(Some((condition.clone(), fails_if))),
                ));
                tasks.push(task(Role::Premise, Some(line), at_moment(None)));
            }
            LineKind::Can(condition) => {
                tasks.push(task(Role::Wish, Some(line), at_moment(Some((condition.clone(), true)))))
            }
            LineKind::ReachEveryState => {
                // Region by region, so that the others can be left out.
                let mut regions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
                for state in machine.written_states().skip(1) {
                    let region = machine.path_up(state).find(|&it| machine.is_region(it));
                    regions.entry(region).or_default().insert(state);
                }
                tasks.extend(
                    regions.into_values().map(|it| task(Role::Wish, Some(line), Goal::Enter(it))),
                );
            }
            LineKind::Assume(_) => {}
        }
    }
    tasks
}

/// Works in rounds that grow, so that a hard line cannot starve an easy one.
pub fn settle(problems: &[Problem<'_>], tasks: &mut [Task<'_>]) {
    let budget = problems[0].budget;
    let whole = budget.left();
    let mut random: Vec<_> = problems.iter().map(|_| None).collect();
    // A search finds shorter failures than a random run does, so it goes first.
    share_out(budget, whole / 8, tasks, |task| {
        if task.role == Role::Failure {
            task.search(problems, whole / 200);
        }
    });
    budget.within(whole / 600, || play_at_random(problems, &mut random, tasks, 60));
    share_out(budget, whole / 2, tasks, |task| task.search(problems, whole / 20));
    budget.within(whole / 8, || play_at_random(problems, &mut random, tasks, 5000));
    share_out(budget, whole / 8, tasks, |task| task.search_short_steps(problems));
    share_out(budget, whole, tasks, |task| task.search(problems, whole));
}

/// Gives each open task an equal share of what is left of `work`.
fn share_out(budget: &Budget, work: u64, tasks: &mut [Task<'_>], turn: impl Fn(&mut Task<'_>)) {
    budget.within(work, || {
        for index in 0..tasks.len() {
            let open = open_tasks(tasks);
            if let Some(place) = open.iter().position(|&it| it == index) {
                budget.within(budget.left() / (open.len() - place) as u64, || {
                    turn(&mut tasks[index])
                });
            }
        }
    });
}

/// The tasks that could still change the report. A failure outweighs all else, as it has a story.
fn open_tasks(tasks: &[Task<'_>]) -> Vec<usize> {
    let has_failed = tasks.iter().any(|it| it.role == Role::Failure && it.run.is_some());
    let is_refuted = tasks.iter().any(|it| it.role == Role::Wish && it.is_unreachable());
    let matters = |task: &Task<'_>| !has_failed && (task.role == Role::Failure || !is_refuted);
    (0..tasks.len()).filter(|&it| !tasks[it].open.is_empty() && matters(&tasks[it])).collect()
}

fn play_at_random<'a>(
    problems: &'a [Problem<'a>],
    random: &mut [Option<RandomRuns<'a>>],
    tasks: &mut [Task<'_>],
    longest: usize,
) {
    for round in 0.. {
        let (index, open) = (round % problems.len(), open_tasks(tasks));
        if open.is_empty() || problems[0].budget.is_spent() {
            return;
        }
        let problem = &problems[index];
        let open: Vec<_> = open.into_iter().filter(|&it| tasks[it].open.contains(&index)).collect();
        problem.budget.charge(10 * open.len() + 1);
        if open.is_empty() || !problem.has_host() {
            continue;
        }
        let goals: Vec<_> = open.iter().map(|&it| tasks[it].goal.clone()).collect();
        let length = if round / problems.len() % 8 == 7 { longest } else { longest.min(300) };
        let runs = random[index].get_or_insert_with(|| RandomRuns::new(problem));
        runs.play(length, &goals.iter().collect::<Vec<_>>(), |run, record| {
            for met in &record.met {
                tasks[open[met.goal]].note(index, run, record.entered());
            }
            let still_open = open_tasks(tasks);
            !open.iter().any(|it| still_open.contains(it))
        });
    }
}

impl Task<'_> {
    pub fn is_unreachable(&self) -> bool {
        self.run.is_none() && self.obstacle().is_none()
    }

    /// `None` if the goal has been met, or never can be.
    pub fn obstacle(&self) -> Option<Obstacle> {
        Some(self.inexact.get(self.open.first()?).cloned().unwrap_or(Obstacle::Budget))
    }

    /// Stops at the first problem that takes more than `work`.
    fn search(&mut self, problems: &[Problem<'_>], work: u64) {
        while let Some(&index) = self.open.iter().find(|it| !self.inexact.contains_key(it)) {
            let problem = &problems[index];
            match problem.budget.within(work, || seek(problem, &self.goal, &mut self.precision)) {
                Outcome::Found(run) => self.note_run(problem, index, &run),
                Outcome::Unreachable => self.open.retain(|&it| it != index),
                Outcome::Unknown(obstacle @ Obstacle::Inexact(_)) => {
                    _ = self.inexact.insert(index, obstacle)
                }
                // Another variant may be easier to meet the goal in.
                Outcome::Unknown(Obstacle::Budget) => return self.open.rotate_left(1),
            }
        }
    }

    /// A long step can pass many beats, whose phases a search then loses. Without such steps it
    /// proves nothing, but is more likely to find a real run.
    fn search_short_steps(&mut self, problems: &[Problem<'_>]) {
        if !self.precision.tracked().any(|(it, level)| matches!(it, Detail::Clock(_)) && level > 1)
        {
            return;
        }
        let mut precision = Precision::default();
        for index in self.open.clone() {
            let problem =
                Problem { longest_step: Time::from_millis(100), ..problems[index].clone() };
            if let Outcome::Found(run) = seek(&problem, &self.goal, &mut precision) {
                return self.note_run(&problem, index, &run);
            }
        }
    }

    fn note_run(&mut self, problem: &Problem<'_>, index: usize, run: &Run) {
        let mut entered = Vec::new();
        if let Goal::Enter(states) = &self.goal {
            entered = entered_by(problem, run);
            if states.len() > 20 {
                entered.extend(sweep(problem, &self.goal, &self.precision));
            }
        }
        self.note(index, run, entered.into_iter());
    }

    /// Takes a run that has met the goal.
    fn note(&mut self, problem: usize, run: &Run, entered: impl Iterator<Item = StateId>) {
        if let Goal::Enter(states) = &mut self.goal {
            entered.for_each(|state| _ = states.remove(&state));
            if !states.is_empty() {
                return;
            }
        }
        self.open.clear();
        self.run.get_or_insert_with(|| (problem, run.clone()));
    }
}
