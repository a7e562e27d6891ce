//! Logic over variables that each take one key, and a bounded search for keys that satisfy it.

use std::rc::Rc;

use super::set::Set;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub enum Formula {
    Constant(bool),
    /// Could be either, and so could its negation.
    Unknown,
    /// The variable's key is in the set.
    Atom(usize, Set),
    All(Rc<[Self]>),
    Any(Rc<[Self]>),
}

impl Formula {
    pub const TRUE: Self = Self::Constant(true);
    pub const FALSE: Self = Self::Constant(false);

    pub fn all(parts: Vec<Self>) -> Self {
        Self::join(parts, false)
    }

    pub fn any(parts: Vec<Self>) -> Self {
        Self::join(parts, true)
    }

    fn join(mut parts: Vec<Self>, decisive: bool) -> Self {
        if parts.iter().any(|part| part.is(decisive)) {
            return Self::Constant(decisive);
        }
        parts.retain(|part| !part.is(!decisive));
        match parts.len() {
            0 => Self::Constant(!decisive),
            1 => parts.remove(0),
            _ if decisive => Self::Any(parts.into()),
            _ => Self::All(parts.into()),
        }
    }

    pub fn is(&self, value: bool) -> bool {
        matches!(self, Self::Constant(constant) if *constant == value)
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Unknown => Self::Unknown,
            Self::Atom(variable, set) => Self::Atom(*variable, set.complement()),
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
        }
    }

    pub fn visit_variables(&self, visit: &mut dyn FnMut(usize)) {
        match self {
            Self::Constant(_) | Self::Unknown => {}
            Self::Atom(variable, _) => visit(*variable),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.visit_variables(visit));
            }
        }
    }
}

/// A list of formulas that is joined anew each time it has grown. Each full run of parts is joined
/// once and then shared, or else the results would together take quadratic room.
pub struct GrowingFormula {
    join: fn(Vec<Formula>) -> Formula,
    parts: Vec<Formula>,
    added: usize,
}

impl GrowingFormula {
    const RUN: usize = 16;

    /// `join` is [`Formula::all`] or [`Formula::any`].
    pub fn new(join: fn(Vec<Formula>) -> Formula) -> Self {
        Self { join, parts: Vec::new(), added: 0 }
    }

    pub fn push(&mut self, part: Formula) {
        self.parts.push(part);
        self.added += 1;
        // Runs of runs are joined too, as the digits of a counter carry.
        for _ in 0..self.added.trailing_zeros() / Self::RUN.ilog2() {
            let run = self.parts.split_off(self.parts.len() - Self::RUN);
            self.parts.push((self.join)(run));
        }
    }

    pub fn added(&self) -> usize {
        self.added
    }

    pub fn joined(&self) -> Formula {
        (self.join)(self.parts.clone())
    }
}

pub enum Answer {
    Never,
    /// Any keys from these sets will do, whatever the other variables are. In order of variable.
    With(Vec<(usize, Set)>),
    OutOfSteps,
}

pub struct Search<'a> {
    /// What each variable can still be. It is left as it was found.
    pub sets: &'a mut [Set],
    /// What [`Formula::Unknown`] counts as: true to prove that something never happens, and false
    /// to prove that it does.
    pub unknown: bool,
    pub steps_left: usize,
    /// The sets as they were before each narrowing.
    pub trail: Vec<(usize, Set)>,
}

impl Search<'_> {
    pub fn satisfy(&mut self, goals: &[Formula]) -> Answer {
        self.branch(goals.iter().collect(), Vec::new())
    }

    fn branch<'f>(&mut self, goals: Vec<&'f Formula>, forks: Vec<&'f [Formula]>) -> Answer {
        let mark = self.trail.len();
        let answer = self.narrow_and_fork(goals, forks).unwrap_or(Answer::OutOfSteps);
        for (variable, set) in self.trail.drain(mark..).rev() {
            self.sets[variable] = set;
        }
        answer
    }

    /// Takes all that is forced, and then tries the fork with the fewest ways left.
    fn narrow_and_fork<'f>(
        &mut self,
        mut goals: Vec<&'f Formula>,
        mut forks: Vec<&'f [Formula]>,
    ) -> Option<Answer> {
        while let Some(goal) = goals.pop() {
            self.spend(1)?;
            match goal {
                Formula::All(parts) => goals.extend(parts.iter()),
                Formula::Any(parts) => forks.push(parts),
                _ => match (self.status(goal)?, goal) {
                    (Some(false), _) => return Some(Answer::Never),
                    (None, Formula::Atom(variable, set)) => {
                        let narrowed = self.sets[*variable].intersection(set);
                        let before = std::mem::replace(&mut self.sets[*variable], narrowed);
                        self.trail.push((*variable, before));
                    }
                    _ => {}
                },
            }
        }
        let mut open = Vec::new();
        let mut narrowest: Option<(usize, Vec<&Formula>)> = None;
        'forks: for fork in forks {
            let mut ways = Vec::new();
            for way in fork {
                match self.status(way)? {
                    Some(true) => continue 'forks,
                    Some(false) => {}
                    None => ways.push(way),
                }
            }
            if narrowest.as_ref().is_none_or(|(_, fewest)| ways.len() < fewest.len()) {
                narrowest = Some((open.len(), ways));
            }
            open.push(fork);
        }
        let Some((position, ways)) = narrowest else { return Some(self.solution()) };
        open.swap_remove(position);
        let mut answers = ways.into_iter().map(|way| self.branch(vec![way], open.clone()));
        answers.find(|answer| !matches!(answer, Answer::Never)).or(Some(Answer::Never))
    }

    fn solution(&self) -> Answer {
        let mut variables: Vec<usize> = self.trail.iter().map(|(variable, _)| *variable).collect();
        variables.sort_unstable();
        variables.dedup();
        Answer::With(variables.into_iter().map(|it| (it, self.sets[it].clone())).collect())
    }

    /// The formula's value, if the sets settle it. The outer `None` is for running out of steps.
    fn status(&mut self, formula: &Formula) -> Option<Option<bool>> {
        self.spend(1)?;
        Some(match formula {
            Formula::Constant(value) => Some(*value),
            Formula::Unknown => Some(self.unknown),
            Formula::Atom(variable, set) => {
                self.spend(self.sets[*variable].range_count() / 4)?;
                let left = &self.sets[*variable];
                if set.intersects(left) { set.covers(left).then_some(true) } else { Some(false) }
            }
            Formula::All(parts) | Formula::Any(parts) => {
                let decisive = matches!(formula, Formula::Any(_));
                let mut status = Some(!decisive);
                for part in parts.iter() {
                    match self.status(part)? {
                        Some(value) if value == decisive => return Some(Some(decisive)),
                        Some(_) => {}
                        None => status = None,
                    }
                }
                status
            }
        })
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }
}
