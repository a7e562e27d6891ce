//! Dependency order and cycles, for params, choices, used machines and events alike.

use std::collections::{HashMap, VecDeque};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

const LONGEST_CYCLE_SHOWN: usize = 8;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    /// Where the user wrote this link. Every cycle has one that is written.
    pub span: Option<Span>,
}

pub struct Sorted {
    /// Every node, after those that it leads to, as far as cycles allow.
    pub order: Vec<usize>,
    /// One for each set of nodes that lead to each other, from its first link in the file.
    pub cycles: Vec<Vec<Link>>,
}

/// A written edge of a cycle.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub span: Span,
}

/// Tarjan's algorithm, without recursion: a chain can be as long as a file.
pub fn sort(edges: &[Vec<Edge>]) -> Sorted {
    const UNSEEN: usize = usize::MAX;
    let mut sorted = Sorted { order: Vec::with_capacity(edges.len()), cycles: Vec::new() };
    let mut low = vec![UNSEEN; edges.len()];
    let mut component = vec![UNSEEN; edges.len()];
    let mut open = Vec::new();
    // A node, its place in `open`, and its next edge.
    let mut path: Vec<(usize, usize, usize)> = Vec::new();
    for root in 0..edges.len() {
        if low[root] == UNSEEN {
            path.push((root, 0, 0));
        }
        while let Some((node, place, next)) = path.pop() {
            if low[node] == UNSEEN {
                low[node] = place;
                open.push(node);
            }
            match edges[node].get(next) {
                Some(edge) if low[edge.to] == UNSEEN => {
                    path.extend([(node, place, next), (edge.to, open.len(), 0)]);
                }
                Some(edge) => {
                    if component[edge.to] == UNSEEN {
                        low[node] = low[node].min(low[edge.to]);
                    }
                    path.push((node, place, next + 1));
                }
                None if low[node] == place => {
                    let members = &open[place..];
                    members.iter().for_each(|&member| component[member] = node);
                    sorted.cycles.extend(cycle(edges, members, |it| component[it] == node));
                    sorted.order.extend(open.drain(place..));
                }
                None => {}
            }
        }
    }
    sorted
}

/// The shortest cycle through the first written link among `members`.
fn cycle(
    edges: &[Vec<Edge>],
    members: &[usize],
    is_member: impl Fn(usize) -> bool,
) -> Option<Vec<Link>> {
    let inner = |from: usize| edges[from].iter().filter(|edge| is_member(edge.to));
    let link = |from: usize, edge: &Edge| Some(Link { from, to: edge.to, span: edge.span? });
    let links =
        members.iter().flat_map(|&from| inner(from).filter_map(move |edge| link(from, edge)));
    let first = links.min_by_key(|link| link.span)?;

    let mut reached_by = HashMap::new();
    let mut frontier = VecDeque::from([first.to]);
    while let Some(from) = frontier.pop_front() {
        for edge in inner(from).filter(|edge| edge.to != first.to) {
            reached_by.entry(edge.to).or_insert_with(|| {
                frontier.push_back(edge.to);
                (from, edge)
            });
        }
    }
    let way_back =
        std::iter::successors(reached_by.get(&first.from), |(from, _)| reached_by.get(from));
    let mut cycle: Vec<Link> = way_back.filter_map(|&(from, edge)| link(from, edge)).collect();
    cycle.push(first);
    cycle.reverse();
    Some(cycle)
}

/// A `cycle` error that shows the cycle. `name` gives the name of what a link leads to.
pub fn cycle_error(cycle: &[Link], message: &str, name: impl Fn(usize) -> String) -> Diagnostic {
    let shown = &cycle[..cycle.len().min(LONGEST_CYCLE_SHOWN)];
    let start = name(cycle[cycle.len() - 1].to);
    let mut names = vec![start.clone()];
    names.extend(shown.iter().map(|link| name(link.to)));
    if shown.len() < cycle.len() {
        names.extend(["…".to_owned(), start]);
    }
    let label = |link: &Link| format!("leads to {}", name(link.to));
    let error = Diagnostic::new(Code::Cycle, cycle[0].span, message).label(label(&cycle[0]));
    let error = shown[1..].iter().fold(error, |error, link| error.related(link.span, label(link)));
    match cycle {
        [_] => error.label(format!("leads back to {}", names[0])),
        _ => error.note(format!("the circle is {}", names.join(" -> "))),
    }
}
