//! The shape of a machine, which is settled before any of its text is written.

use crate::writer::Part;
use crate::{Knobs, Rng};

/// Orders events and completions. Handling one may queue only those of a higher rank, so they
/// never form a circle.
pub type Rank = u32;

/// The lowest rank queued by something that queues nothing.
pub const NOTHING: Rank = Rank::MAX;

pub const ROOT: usize = 0;

pub fn random_rank(rng: &Rng) -> Rank {
    rng.below(6) as Rank
}

#[derive(Clone)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Whether it has an `initial`.
    pub has_initial: bool,
    pub has_sequence: bool,
    /// Which [`Part`] it is a copy of.
    pub uses: Option<usize>,
    /// Whether its name alone may be ambiguous.
    pub needs_path: bool,
    /// The lowest ranks that its blocks may raise.
    pub enter_rank: Rank,
    pub exit_rank: Rank,
    /// The rank of its completion.
    pub done_rank: Rank,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    State,
    Parallel,
    Final,
}

struct Grower<'a> {
    tree: Tree,
    rng: &'a Rng,
    knobs: &'a Knobs,
    parts: &'a [Part],
    prefix: &'a str,
}

impl Tree {
    /// The names of its states begin with `prefix`.
    pub fn new(prefix: &str, rng: &Rng, knobs: &Knobs, parts: &[Part]) -> Self {
        let mut grower = Grower { tree: Self { nodes: Vec::new() }, rng, knobs, parts, prefix };
        grower.add(None, Kind::State);
        grower.fill(ROOT, rng.between(knobs.states.div_ceil(2).max(2), knobs.states));
        grower.tree
    }

    pub fn path_up(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.nodes[state].parent)
    }

    pub fn is_inside(&self, inner: usize, outer: usize) -> bool {
        self.path_up(inner).skip(1).any(|state| state == outer)
    }

    /// A path that finds the state from anywhere in the machine.
    pub fn path(&self, state: usize) -> String {
        let node = &self.nodes[state];
        match node.parent.filter(|_| node.needs_path) {
            Some(parent) => format!("{}.{}", self.path(parent), node.name),
            None => node.name.clone(),
        }
    }

    pub fn can_be_done(&self, state: usize) -> bool {
        let mut children = self.nodes[state].children.iter();
        match self.nodes[state].kind {
            Kind::Parallel => children.all(|&region| self.can_be_done(region)),
            _ if self.nodes[state].has_sequence => true,
            _ => children.any(|&child| self.nodes[child].kind == Kind::Final),
        }
    }

    /// The lowest rank that a transition could queue, or `None` if it would cross regions.
    pub fn transition_rank(&self, source: usize, target: usize, history: bool) -> Option<Rank> {
        let holds_target = |state: usize| state == target || self.is_inside(target, state);
        let common = self.path_up(source).find(|&state| holds_target(state))?;
        let below_common = |state| self.path_up(state).take_while(|&it| it != common).last();
        let (left, entered) = match (below_common(source), below_common(target)) {
            (Some(_), Some(_)) if self.nodes[common].kind == Kind::Parallel => return None,
            (Some(left), Some(entered)) => (left, entered),
            _ => (common, common),
        };
        let way = self.path_up(target).skip(1);
        let way = way.take_while(|&state| state == entered || self.is_inside(state, entered));
        let entries = way.map(|state| match self.nodes[state].kind {
            Kind::Parallel => self.entry_rank(state, true),
            _ => self.nodes[state].enter_rank,
        });
        entries.chain([self.exit_rank(left), self.entry_rank(target, history)]).min()
    }

    fn exit_rank(&self, state: usize) -> Rank {
        let node = &self.nodes[state];
        node.children.iter().map(|&child| self.exit_rank(child)).fold(node.exit_rank, Rank::min)
    }

    fn entry_rank(&self, state: usize, any_child: bool) -> Rank {
        let node = &self.nodes[state];
        let any_child = any_child || node.has_initial;
        let count = if any_child || node.kind == Kind::Parallel { usize::MAX } else { 1 };
        let children = node.children.iter().take(count).map(|&it| self.entry_rank(it, any_child));
        let completed = node.parent.filter(|_| node.kind == Kind::Final);
        let completion = completed.map(|parent| self.nodes[parent].done_rank);
        children.chain(completion).fold(node.enter_rank, Rank::min)
    }
}

impl Grower<'_> {
    fn add(&mut self, parent: Option<usize>, kind: Kind) -> usize {
        let raised = || if self.rng.chance(12) { random_rank(self.rng) } else { NOTHING };
        self.attach(Node {
            name: format!("{}{}", self.prefix, self.tree.nodes.len()),
            kind,
            parent,
            children: Vec::new(),
            has_initial: false,
            has_sequence: false,
            uses: None,
            needs_path: false,
            enter_rank: raised(),
            exit_rank: raised(),
            done_rank: random_rank(self.rng),
        })
    }

    fn attach(&mut self, node: Node) -> usize {
        let id = self.tree.nodes.len();
        if let Some(parent) = node.parent {
            self.tree.nodes[parent].children.push(id);
        }
        self.tree.nodes.push(node);
        id
    }

    /// Puts `budget` states inside `parent`.
    fn fill(&mut self, parent: usize, mut budget: usize) {
        let (rng, knobs) = (self.rng, self.knobs);
        // A machine that is done has nothing more to show, so few can be.
        let finals =
            if parent == ROOT && self.prefix == "S" { knobs.finals * 2 / 3 } else { knobs.finals };
        let has_final = budget > 1 && rng.chance(finals);
        budget -= usize::from(has_final);
        while budget > 0 {
            let inside = if rng.chance(knobs.nesting) { rng.between(2, budget - 1) } else { 0 };
            self.grow(parent, inside);
            budget -= 1 + inside;
        }
        if has_final {
            self.add(Some(parent), Kind::Final);
        }
        self.tree.nodes[parent].has_initial = rng.chance(25);
        let first = self.tree.nodes[parent].children[0];
        let first = &mut self.tree.nodes[first];
        if parent != ROOT && first.children.is_empty() && rng.chance(30) {
            (first.name, first.needs_path) = ("Idle".to_owned(), true);
        }
    }

    /// Adds one child to `parent`, with about `inside` states inside it.
    fn grow(&mut self, parent: usize, inside: usize) -> usize {
        let is_parallel = inside > 1 && self.rng.chance(self.knobs.parallel);
        let state = self.add(Some(parent), if is_parallel { Kind::Parallel } else { Kind::State });
        if is_parallel {
            let regions = self.rng.between(2, 3);
            for _ in 0..regions {
                let inside = if self.rng.chance(85) { (inside / regions).max(2) } else { 0 };
                let region = self.grow_region(state, inside);
                // Whatever may complete a region may then complete the `parallel` too.
                let rank = self.tree.nodes[region].done_rank.max(self.tree.nodes[state].done_rank);
                self.tree.nodes[state].done_rank = rank;
            }
        } else if inside > 0 {
            self.fill(state, inside);
        } else if !self.parts.is_empty() && self.rng.chance(30) {
            self.copy(self.rng.below(self.parts.len()), state);
        } else if self.rng.chance(self.knobs.sequences) {
            // Its `do` begins on entry, and may end there.
            let node = &mut self.tree.nodes[state];
            (node.has_sequence, node.enter_rank) = (true, node.enter_rank.min(node.done_rank));
        }
        state
    }

    fn grow_region(&mut self, parallel: usize, inside: usize) -> usize {
        // Regions are rounded up, so `parallel`s that nest freely could grow without end.
        if self.tree.path_up(parallel).count() < 3 {
            return self.grow(parallel, inside);
        }
        let region = self.add(Some(parallel), Kind::State);
        self.fill(region, 2);
        region
    }

    fn copy(&mut self, part: usize, state: usize) {
        let nodes = &self.parts[part].tree.nodes;
        let node = &mut self.tree.nodes[state];
        node.uses = Some(part);
        node.has_initial = nodes[ROOT].has_initial;
        node.enter_rank = node.enter_rank.min(nodes[ROOT].enter_rank);
        node.exit_rank = node.exit_rank.min(nodes[ROOT].exit_rank);
        node.done_rank = nodes[ROOT].done_rank;
        // `state` is the newest node, so the copies follow it as the originals follow their root.
        for node in &nodes[1..] {
            let parent = node.parent.map(|parent| parent + state);
            let (children, uses) = (Vec::new(), None);
            self.attach(Node { parent, children, uses, needs_path: true, ..node.clone() });
        }
    }
}
