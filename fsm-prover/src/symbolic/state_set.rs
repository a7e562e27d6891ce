//! The states that a search has found. One that an earlier one covers is not added.

use std::collections::HashMap;
use std::ops::Index;
use std::rc::Rc;

use super::state::{Control, Data};
use super::zone::Zone;
use crate::budget::Budget;
use crate::range::{Key, Range};

pub struct Node {
    pub control: Rc<Control>,
    pub data: Data,
    /// By a later one, so it need not be expanded.
    pub is_covered: bool,
}

/// The first is the state before the start.
pub struct StateSet {
    nodes: Vec<Node>,
    by_control: HashMap<Rc<Control>, Vec<Group>>,
}

/// The nodes in which the same ranges hold a single value, by those values. Only a node with the
/// same values can be covered by one, so a var that counts up costs no long search.
struct Group {
    is_single: Vec<bool>,
    by_values: HashMap<Vec<Key>, Vec<usize>>,
}

impl StateSet {
    pub fn new(counters: usize) -> Self {
        let data = Data {
            values: Vec::new(),
            counters: vec![Range::new(0, 0); counters],
            zone: Zone::new(),
        };
        Self {
            nodes: vec![Node { control: Rc::default(), data, is_covered: false }],
            by_control: HashMap::new(),
        }
    }

    pub fn get(&self, index: usize) -> Option<&Node> {
        self.nodes.get(index)
    }

    /// Returns whether it was added.
    pub fn insert(&mut self, control: Control, data: Data, budget: &Budget) -> bool {
        let entry = self.by_control.entry(Rc::new(control));
        let (control, groups) = (Rc::clone(entry.key()), entry.or_default());
        let ranges = || data.values.iter().chain(&data.counters);
        let values = |is_single: &[bool]| {
            ranges().zip(is_single).filter(|it| *it.1).map(|it| it.0.low).collect::<Vec<_>>()
        };
        for group in &*groups {
            let alike = group.by_values.get(&values(&group.is_single)).map_or(&[][..], |it| it);
            budget.charge(4 + alike.len() / 2);
            if alike.iter().rev().any(|&it| self.nodes[it].data.covers(&data)) {
                return false;
            }
        }
        let is_single: Vec<_> = ranges().map(|it| it.low == it.high).collect();
        let own = groups.iter().position(|it| it.is_single == is_single).unwrap_or_else(|| {
            groups.push(Group { is_single, by_values: HashMap::new() });
            groups.len() - 1
        });
        let Group { is_single, by_values } = &mut groups[own];
        let alike = by_values.entry(values(is_single)).or_default();
        alike.retain(|&it| {
            let node = &mut self.nodes[it];
            node.is_covered = data.covers(&node.data);
            !node.is_covered
        });
        // A unit for each word that it takes, so the budget bounds the memory too.
        budget.charge(alike.len() / 2 + 80 + data.zone.size().pow(2) + 4 * is_single.len());
        alike.push(self.nodes.len());
        self.nodes.push(Node { control, data, is_covered: false });
        true
    }
}

impl Index<usize> for StateSet {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}
