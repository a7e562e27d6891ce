//! What a picture shows.

/// The boxes and arrows of one machine, not yet placed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The states come first, under their own numbers. A node comes after its parent.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub shape: Shape,
    /// Only the machine has none.
    pub parent: Option<usize>,
    pub title: String,
    /// What the state does without going anywhere.
    pub notes: Vec<Note>,
    pub docs: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Leaf,
    Final,
    Compound,
    Parallel,
    /// A `choice` or a `random`.
    Choice,
    /// The dot that points at the initial state.
    Start,
    History,
    /// Speaks for its parent, in formats that cannot join a box to what is inside it.
    Placeholder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    pub rule: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// A clause on each line. It is empty only for the arrow of a [`Shape::Start`].
    pub label: String,
    pub rule: Option<u32>,
}

impl Shape {
    pub fn contains_states(self) -> bool {
        matches!(self, Self::Compound | Self::Parallel)
    }
}

impl Chart {
    pub fn add(&mut self, shape: Shape, parent: usize, title: String) -> usize {
        let (notes, docs) = Default::default();
        self.nodes.push(Node { shape, parent: Some(parent), title, notes, docs });
        self.nodes.len() - 1
    }

    /// `node`, then each node around it, outward.
    pub fn path_up(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn is_within(&self, inner: usize, outer: usize) -> bool {
        self.path_up(inner).any(|node| node == outer)
    }

    pub fn is_region(&self, node: usize) -> bool {
        let Node { shape, parent, .. } = self.nodes[node];
        (shape == Shape::Leaf || shape.contains_states())
            && parent.is_some_and(|parent| self.nodes[parent].shape == Shape::Parallel)
    }

    /// The children of each node.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        children
    }
}
