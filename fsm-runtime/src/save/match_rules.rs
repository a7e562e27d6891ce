//! Finds what has become of the timed rules of a state, which have no names, by their text.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::document::Progress;
use crate::support::{Name, Renames, RuleRow};

/// The saved progress of each of `rules`, and the texts of the saved rules that are gone.
///
/// A rule is known by its trigger. Among rules with one trigger, the most alike go together.
/// An `after` that has fired is also known after only the numbers in its trigger have changed,
/// since it would otherwise do the same thing twice.
pub(super) fn match_rules<'a, S: AsRef<str>>(
    rules: &[&RuleRow<S>],
    saved: &'a BTreeMap<String, Progress>,
    renames: &[Name<S>],
) -> (Vec<Option<Progress>>, Vec<&'a str>) {
    let mut rest: BTreeMap<&str, Progress> = saved.iter().map(|(it, &p)| (&**it, p)).collect();
    let mut found: Vec<_> = rules.iter().map(|rule| rest.remove(&*rule.text())).collect();

    let old: Vec<_> =
        rest.iter().map(|(&text, &progress)| (text, tokens(text), progress)).collect();
    let is_same = |own: &&str, saved: &&str| renames.is_or_was(own, saved);
    let is_retuned =
        |own: &&str, saved: &&str| is_same(own, saved) || is_number(own) && is_number(saved);
    let mut pairs = Vec::new();
    for (index, rule) in rules.iter().enumerate().filter(|(index, _)| found[*index].is_none()) {
        let (trigger, effect) = (tokens(rule.trigger.as_ref()), tokens(rule.effect.as_ref()));
        for (text, saved, progress) in &old {
            let Some((head, tail)) = saved.split_at_checked(trigger.len()) else { continue };
            if !matches!(tail, [] | ["{", ..] | ["-", ">", ..]) {
                continue;
            }
            let is_kept = trigger.iter().zip(head).all(|(own, saved)| is_same(own, saved));
            let is_spent = *progress == Progress::Spent
                && trigger.iter().zip(head).all(|(own, saved)| is_retuned(own, saved));
            if is_kept || is_spent {
                let difference = difference(&effect, tail, is_same);
                // Format 1 recorded no effects, which leaves only the order to go by.
                let difference = if tail.is_empty() { usize::MAX } else { difference };
                if is_kept || difference == 0 {
                    pairs.push((Reverse(is_kept), difference, index, ordinal(text).1, *text));
                }
            }
        }
    }
    pairs.sort_unstable();
    for (_, _, index, _, text) in pairs {
        if found[index].is_none() {
            found[index] = rest.remove(text);
        }
    }
    (found, rest.into_keys().collect())
}

/// How many items of the two lie between their common beginning and their common end.
pub(super) fn difference<T>(own: &[T], other: &[T], is_same: impl Fn(&T, &T) -> bool) -> usize {
    let matches = |(own, other): &(&T, &T)| is_same(own, other);
    let head = own.iter().zip(other).take_while(matches).count();
    let (own, other) = (&own[head..], &other[head..]);
    let tail = own.iter().rev().zip(other.iter().rev()).take_while(matches).count();
    own.len() + other.len() - 2 * tail
}

/// The part of a saved rule's text that a report shows.
pub(super) fn trigger_of(text: &str) -> &str {
    let end = [" ->", " {"].iter().filter_map(|mark| text.find(mark)).min();
    &text[..end.unwrap_or(text.len())]
}

/// Parts the `#2` of the second rule with one text from that text.
fn ordinal(text: &str) -> (&str, u32) {
    let parts = text.rsplit_once('#').and_then(|(text, number)| Some((text, number.parse().ok()?)));
    parts.unwrap_or((text, 1))
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// Without what formatting a file or moving a state can change: spaces, trailing commas, and all
/// but the last name in the path of a state.
fn tokens(text: &str) -> Vec<&str> {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_' || !it.is_ascii();
    let (mut tokens, mut rest) = (Vec::new(), ordinal(text).0.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_fraction =
            |at: usize| is_number(rest) && rest[at..].strip_prefix('.').is_some_and(is_number);
        let mut ends = rest.char_indices().filter(|&(at, it)| !is_in_word(it) && !is_fraction(at));
        let length = if is_in_word(first) { ends.next().map_or(rest.len(), |it| it.0) } else { 1 };
        match (&rest[..length], &tokens[..]) {
            (".", [.., "in" | "elapsed", "(", _] | [.., "-", ">", _] | [.., "history", _]) => {
                tokens.pop();
            }
            (")", [.., ","]) => *tokens.last_mut().expect("it was just matched") = ")",
            (token, _) => tokens.push(token),
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

impl<S: AsRef<str>> RuleRow<S> {
    /// What a save calls it.
    pub(super) fn text(&self) -> String {
        [self.trigger.as_ref(), self.effect.as_ref()].join(" ")
    }
}
