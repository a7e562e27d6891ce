//! The style: the groups and breaks of each part of the tree.

mod block;
mod item;

use std::ops::Range;

use super::plan::{Breaks, Plan, Role};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::tokens::Tokens;
use fsm_dsl::syntax::tree::{Attribute, File};

pub fn plan(file: &File, tokens: &Tokens) -> Plan {
    let mut planner = Planner {
        tokens,
        plan: Plan::new(tokens),
        partners: partners(tokens),
        is_list: (0..tokens.len()).map(|index| tokens.get(index).text == "(").collect(),
    };
    file.items.iter().for_each(|item| planner.item(item));
    for open in 0..tokens.len() {
        if planner.is_list[open] {
            planner.plan.groups.push(open..planner.partners[open] + 1);
            planner.comma_list(open);
        }
    }
    planner.plan.set(0, Breaks::Always, Role::FirstElement);
    planner.plan.set(tokens.len(), Breaks::Always, Role::Closer);
    planner.plan
}

/// For each bracket, the other of its pair.
fn partners(tokens: &Tokens) -> Vec<usize> {
    let mut partners: Vec<usize> = (0..tokens.len()).collect();
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        match tokens.get(index).text {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => partners.swap(index, open.pop().unwrap_or(index)),
            _ => {}
        }
    }
    partners
}

struct Planner<'a> {
    tokens: &'a Tokens,
    plan: Plan,
    partners: Vec<usize>,
    /// Whether the token is the `(` of arguments, fields or bindings.
    is_list: Vec<bool>,
}

impl Planner<'_> {
    fn first(&self, span: Span) -> usize {
        self.tokens.index_at(span.start as usize)
    }

    fn indices(&self, span: Span) -> Range<usize> {
        self.first(span)..self.tokens.index_at(span.end as usize)
    }

    fn element(&mut self, indices: Range<usize>, breaks: Breaks) {
        let is_first = matches!(self.tokens.before(indices.start).text, "{" | "(");
        let role = if is_first { Role::FirstElement } else { Role::Element };
        self.plan.set(indices.start, breaks, role);
        self.plan.groups.push(indices);
    }

    /// An element on a line of its own, as is each of its attributes.
    fn line(&mut self, attributes: &[Attribute], span: Span) {
        for span in attributes.iter().map(|attribute| attribute.span).chain([span]) {
            self.element(self.indices(span), Breaks::Always);
        }
    }

    /// The closing bracket of a list. An empty list does not break.
    fn closer(&mut self, index: usize, breaks: Breaks) {
        let is_empty = self.partners[index] + 1 == index;
        self.plan.set(index, if is_empty { Breaks::OnlyForComments } else { breaks }, Role::Closer);
        if self.tokens.get(index).text == "}" {
            self.plan.joints[self.partners[index]].role = Role::Aligned;
        }
    }

    /// Braces at the end of `span`, if it has any, that are never on one line.
    fn body(&mut self, span: Span) {
        let last = self.indices(span).end - 1;
        if self.tokens.get(last).text == "}" {
            self.closer(last, Breaks::Always);
        }
    }

    /// Plans the list that opens at `open`, in which `separator` ends each element.
    fn list(&mut self, open: usize, separator: &str, breaks: Breaks) {
        let close = self.partners[open];
        let (mut start, mut index) = (open + 1, open + 1);
        while index < close {
            let text = self.tokens.get(index).text;
            let is_attribute = text == "[";
            index = self.partners[index] + 1;
            if text == separator || is_attribute || index == close {
                self.element(start..index, if is_attribute { Breaks::Always } else { breaks });
                start = index;
            }
        }
        self.closer(close, breaks);
    }

    /// A trailing comma asks for a line for each element.
    fn comma_list(&mut self, open: usize) {
        let close = self.partners[open];
        if self.tokens.before(close).text == "," {
            self.list(open, ",", Breaks::Always);
        } else if close == open + 2 {
            // A single word would gain nothing from a line of its own.
            self.list(open, ",", Breaks::OnlyForComments);
        } else {
            self.list(open, ",", Breaks::WithGroup);
        }
    }

    /// The `{` of the braces that `span` ends with.
    fn opener(&self, span: Span) -> usize {
        self.partners[self.indices(span).end - 1]
    }

    fn space(&mut self, index: usize) {
        self.plan.joints[index].is_spaced = true;
    }
}
