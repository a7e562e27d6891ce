//! Network simplex, after Gansner, Koutsofios, North and Vo, "A Technique for Drawing Directed
//! Graphs" (1993). It picks both the rows and the places within them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Effort;

/// Values to be found, with least distances between them, and a cost for each distance.
#[derive(Default)]
pub struct Problem {
    edges: Vec<Edge>,
    values: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Edge {
    low: usize,
    high: usize,
    least: i64,
    weight: i64,
}

/// A spanning forest of edges that are at their least, walked parents first.
struct Walk {
    order: Vec<usize>,
    edge_to_parent: Vec<Option<usize>>,
}

impl Problem {
    pub fn variable(&mut self) -> usize {
        self.values.push(0);
        self.values.len() - 1
    }

    /// Demands `high - low >= least`, at a cost of `weight` for each unit. The demands must not
    /// form a circle.
    pub fn keep_apart(&mut self, low: usize, high: usize, least: i32, weight: i64) {
        self.edges.push(Edge { low, high, least: least.into(), weight });
    }

    /// Adds a cost of `weight` for each unit between `first + offset` and `second`.
    pub fn pull_together(&mut self, first: usize, offset: i32, second: usize, weight: i64) {
        let below_both = self.variable();
        self.keep_apart(below_both, first, -offset, weight);
        self.keep_apart(below_both, second, 0, weight);
    }

    /// Values that meet every demand. They are the cheapest, unless the effort ran out.
    pub fn solve(mut self, effort: Effort) -> Vec<i64> {
        let mut touching = vec![Vec::new(); self.values.len()];
        let mut gain = vec![0; self.values.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            touching[edge.low].push(index);
            touching[edge.high].push(index);
            gain[edge.low] += edge.weight;
            gain[edge.high] -= edge.weight;
        }
        self.meet_demands(&touching);
        let mut is_in_tree = self.tighten(&touching);
        for _ in 0..=effort.0 / (self.edges.len() + 1) {
            if !self.exchange(&touching, &gain, &mut is_in_tree) {
                break;
            }
        }
        self.values
    }

    fn slack(&self, edge: usize) -> i64 {
        let Edge { low, high, least, .. } = self.edges[edge];
        self.values[high] - self.values[low] - least
    }

    fn other_end(&self, edge: usize, end: usize) -> usize {
        self.edges[edge].low + self.edges[edge].high - end
    }

    fn meet_demands(&mut self, touching: &[Vec<usize>]) {
        let mut waiting = vec![0; self.values.len()];
        self.edges.iter().for_each(|edge| waiting[edge.high] += 1);
        let mut ready: Vec<usize> = (0..waiting.len()).filter(|&it| waiting[it] == 0).collect();
        while let Some(low) = ready.pop() {
            for edge in touching[low].iter().map(|&it| self.edges[it]).filter(|it| it.low == low) {
                self.values[edge.high] = self.values[edge.high].max(self.values[low] + edge.least);
                waiting[edge.high] -= 1;
                if waiting[edge.high] == 0 {
                    ready.push(edge.high);
                }
            }
        }
    }

    /// Grows a tree by moving it to its nearest neighbour. Its values leave out `shift`, so that
    /// a move takes one addition.
    fn tighten(&mut self, touching: &[Vec<usize>]) -> Vec<bool> {
        let mut is_in_tree = vec![false; self.edges.len()];
        let mut is_reached = vec![false; self.values.len()];
        for root in 0..self.values.len() {
            let (mut above, mut below) = (BinaryHeap::new(), BinaryHeap::new());
            let (mut next, mut shift) = (Some(root).filter(|&it| !is_reached[it]), 0);
            while let Some(variable) = next {
                is_reached[variable] = true;
                self.values[variable] -= shift;
                for &edge in &touching[variable] {
                    let heap =
                        if self.edges[edge].low == variable { &mut above } else { &mut below };
                    heap.push(Reverse((self.slack(edge), edge, self.other_end(edge, variable))));
                }
                let nearest = [(&mut above, 1), (&mut below, -1)].map(|(heap, direction)| {
                    while heap.peek().is_some_and(|Reverse((_, _, other))| is_reached[*other]) {
                        heap.pop();
                    }
                    let Reverse((slack, edge, other)) = *heap.peek()?;
                    Some((slack - direction * shift, direction, edge, other))
                });
                next =
                    nearest.into_iter().flatten().min().map(|(slack, direction, edge, other)| {
                        shift += direction * slack;
                        is_in_tree[edge] = true;
                        other
                    });
            }
        }
        is_in_tree
    }

    fn walk(&self, touching: &[Vec<usize>], is_in_tree: &[bool]) -> Walk {
        let mut walk = Walk { order: Vec::new(), edge_to_parent: vec![None; self.values.len()] };
        let mut stack = Vec::new();
        for root in 0..self.values.len() {
            stack.extend(walk.edge_to_parent[root].is_none().then_some(root));
            while let Some(variable) = stack.pop() {
                walk.order.push(variable);
                for &edge in &touching[variable] {
                    if is_in_tree[edge] && walk.edge_to_parent[variable] != Some(edge) {
                        let child = self.other_end(edge, variable);
                        walk.edge_to_parent[child] = Some(edge);
                        stack.push(child);
                    }
                }
            }
        }
        walk
    }

    /// Moves the subtree that gains most by it until another edge stops it, if there is one.
    fn exchange(&mut self, touching: &[Vec<usize>], gain: &[i64], is_in_tree: &mut [bool]) -> bool {
        let walk = self.walk(touching, is_in_tree);
        let mut subtrees: Vec<(i64, usize)> = gain.iter().map(|&gain| (gain, 1)).collect();
        let (mut best_gain, mut best) = (0, None);
        for (position, &variable) in walk.order.iter().enumerate().rev() {
            let Some(edge) = walk.edge_to_parent[variable] else { continue };
            let (gain, size) = subtrees[variable];
            let parent = &mut subtrees[self.other_end(edge, variable)];
            *parent = (parent.0 + gain, parent.1 + size);
            let direction = if self.edges[edge].high == variable { 1 } else { -1 };
            if gain * direction > best_gain {
                best_gain = gain * direction;
                best = Some((edge, direction, &walk.order[position..position + size]));
            }
        }
        let Some((leaving, direction, subtree)) = best else { return false };
        let mut moves = vec![false; self.values.len()];
        subtree.iter().for_each(|&variable| moves[variable] = true);
        let stops = |&edge: &usize| {
            let Edge { low, high, .. } = self.edges[edge];
            moves[low] != moves[high] && moves[low] == (direction > 0)
        };
        let entering = (0..self.edges.len()).filter(stops).min_by_key(|&edge| self.slack(edge));
        let Some(entering) = entering else { return false };
        let distance = direction * self.slack(entering);
        subtree.iter().for_each(|&variable| self.values[variable] += distance);
        (is_in_tree[leaving], is_in_tree[entering]) = (false, true);
        true
    }
}
