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
    /// Whether it is marked as a part that no test has reached. A packed chart has no marks.
    pub is_missed: bool,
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
    pub is_missed: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// A clause on each line. It is empty only for the arrow of a [`Shape::Start`].
    pub label: String,
    /// The id that a trace gives its rule, or its branch of a choice.
    pub rule: Option<u32>,
    /// For a jump in a block, the verdicts of which one comes just before it, if that is known.
    /// Each is the id of an arm of an `if`, and whether that was taken. The arrow is taken if its
    /// rule fires, one of these is given, and its target is reached.
    pub after: Vec<(u32, bool)>,
    /// The file and the line of a jump in a block to a choice that can fail. The block may try that
    /// choice again, and then only the lines that ran tell which jump was taken.
    pub line: Option<(u32, u32)>,
    pub is_missed: bool,
}

impl Shape {
    pub fn contains_states(self) -> bool {
        matches!(self, Self::Compound | Self::Parallel)
    }
}

impl Arrow {
    /// `12 !13`, for an arm that is taken and one that is not.
    pub fn after_text(&self) -> String {
        let word = |&(arm, is_taken): &_| format!("{}{arm}", if is_taken { "" } else { "!" });
        self.after.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    /// `0:12`, for line 12 of the first file.
    pub fn line_text(&self) -> String {
        self.line.map(|(file, line)| format!("{file}:{line}")).unwrap_or_default()
    }
}

impl Chart {
    pub fn add(&mut self, shape: Shape, parent: usize, title: String) -> usize {
        let (notes, docs, is_missed) = Default::default();
        self.nodes.push(Node { shape, parent: Some(parent), title, notes, docs, is_missed });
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
