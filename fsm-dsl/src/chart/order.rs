//! The order in which rivals are tried, which a picture has no way of its own to show.

use std::collections::HashMap;
use std::hash::Hash;

use crate::ir::{Branch, Choice, EventId, Machine, Rule, StateId, Timing};

/// What rules compete for. Only the first one that is met gets it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion {
    Step,
    Event(EventId),
    Completion,
}

/// Each rule of the state, with its place among its rivals if it has any.
pub fn ranked_rules(machine: &Machine, state: StateId) -> Vec<(&Rule, Option<usize>)> {
    ranked(machine.rules_of(state).map(|(_, rule)| rule), |rule| match rule.timing {
        Timing::Event { event, .. } => Some(Occasion::Event(event)),
        Timing::Completion => Some(Occasion::Completion),
        Timing::EachStep
        | Timing::Sustained { .. }
        | Timing::Once { .. }
        | Timing::Periodic { .. } => rule.yields_to_hold().then_some(Occasion::Step),
    })
}

pub fn ranked_branches(choice: &Choice) -> Vec<(&Branch, Option<usize>)> {
    let competes = |it: &Branch| (it.guard.is_some() && !choice.kind.is_weighted()).then_some(());
    ranked(choice.branches.iter(), competes)
}

fn ranked<'a, T, K: Copy + Eq + Hash>(
    items: impl Iterator<Item = &'a T>,
    group: impl Fn(&T) -> Option<K>,
) -> Vec<(&'a T, Option<usize>)> {
    let mut sizes = HashMap::new();
    let mut place = |key| (key, *sizes.entry(key).and_modify(|size| *size += 1).or_insert(1));
    let placed: Vec<_> = items.map(|item| (item, group(item).map(&mut place))).collect();
    let rank = |(key, place)| (sizes[&key] > 1).then_some(place);
    placed.into_iter().map(|(item, place)| (item, place.and_then(rank))).collect()
}

/// Puts `(3)`, `(b)` or `(3b)` before a label: the rank of a rule, and the index of a jump in its
/// block.
pub fn numbered(rank: Option<usize>, jump: Option<usize>, label: String) -> String {
    let number = rank.map(|it| it.to_string()).into_iter().chain(jump.map(letters));
    match number.collect::<String>() {
        number if number.is_empty() => label,
        number => format!("({number}) {label}"),
    }
}

/// `a` to `z`, and then `aa`.
fn letters(index: usize) -> String {
    let mut text = (index / 26).checked_sub(1).map(letters).unwrap_or_default();
    text.push(char::from(b'a' + (index % 26) as u8));
    text
}
