//! What the elements of a sketch declare, and how to show it.

use std::ops::Range;

use super::sketch::{List, Node};
use super::{Analysis, ROOT};
use crate::source::Span;
use crate::syntax::tokens::{self, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Enum,
    EnumVariant,
    HostType,
    Machine,
    Test,
    Param,
    Variant,
    Input,
    Sensor,
    Event,
    PrivateEvent,
    Action,
    Field,
    Timer,
    Var,
    /// A `let` or an event's binding.
    Local,
    State,
    Choice,
    /// A keyword, or the name of something built in.
    Word,
}

pub struct Declaration {
    pub kind: Kind,
    pub name: String,
    pub span: Span,
    element: usize,
}

/// Something that a name stands for, as hover and completion show it.
#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    pub kind: Kind,
    /// In the language itself: `input health: i32 in 0..=100`.
    pub signature: String,
    /// Markdown.
    pub docs: String,
}

/// An entry of a file's outline.
#[derive(Debug)]
pub struct Heading {
    pub name: String,
    pub kind: Kind,
    /// What stands behind the name.
    pub detail: String,
    pub name_span: Span,
    pub span: Span,
    pub children: Vec<Heading>,
}

/// `element` is the node's index.
pub(super) fn declarations(node: Node, element: usize) -> Vec<Declaration> {
    let head = node.head();
    let declare = |(kind, position): (Kind, usize)| {
        let token = node.sketch.tokens.get(node.element.head.start + position);
        let name = match (kind, token.kind) {
            _ if position >= head.len() || token.text == "_" => return None,
            (Kind::Test, tokens::Kind::Text) => token.text.to_owned(),
            (_, tokens::Kind::Word) if kind != Kind::Test => tokens::name(token.text),
            _ => return None,
        };
        Some(Declaration { kind, name, span: token.span, element })
    };
    let own = node.stands_in().and_then(|list| own_name(list, &head));
    let inner: Vec<_> = match (own, &head[..]) {
        (Some((Kind::Sensor | Kind::Event | Kind::PrivateEvent | Kind::Action, name)), _) => {
            let is_field = |&position: &usize| head.get(position + 1) == Some(&":");
            (name + 1..head.len()).filter(is_field).map(|at| (Kind::Field, at)).collect()
        }
        (_, ["on", _, "(", ..]) if node.stands_in() == Some(List::Members) => {
            let bindings = (3..head.len()).take_while(|&at| head[at] != ")");
            bindings.map(|at| (Kind::Local, at)).collect()
        }
        _ => Vec::new(),
    };
    own.into_iter().chain(inner).filter_map(declare).collect()
}

/// The kind of an element that has a name, and where in its head that stands.
fn own_name(list: List, head: &[&str]) -> Option<(Kind, usize)> {
    let kind = match (list, head) {
        (List::Variants, _) => return Some((Kind::EnumVariant, 0)),
        (List::Members, ["pushed", "input", ..]) => return Some((Kind::Input, 2)),
        (List::Members, ["private", "event", ..]) => return Some((Kind::PrivateEvent, 2)),
        (List::Items, ["enum", ..]) => Kind::Enum,
        (List::Items, ["type", ..]) => Kind::HostType,
        (List::Items, ["machine", ..]) => Kind::Machine,
        (List::Items, ["test", ..]) => Kind::Test,
        (List::Members, ["param", ..]) => Kind::Param,
        (List::Members, ["variant", ..]) => Kind::Variant,
        (List::Members, ["input", ..]) => Kind::Input,
        (List::Members, ["sensor", ..]) => Kind::Sensor,
        (List::Members, ["event", ..]) => Kind::Event,
        (List::Members, ["action", ..]) => Kind::Action,
        (List::Members, ["timer", ..]) => Kind::Timer,
        (List::Members, ["var", ..]) => Kind::Var,
        (List::Members, ["state" | "parallel" | "final", ..]) => Kind::State,
        (List::Members, ["choice" | "random", ..]) => Kind::Choice,
        (List::Statements, ["let", ..]) => Kind::Local,
        _ => return None,
    };
    Some((kind, 1))
}

/// The tokens on one line, with no comments.
fn one_line(tokens: &Tokens, indices: Range<usize>) -> String {
    let mut line = String::new();
    for index in indices {
        let (before, token) = (tokens.before(index), tokens.get(index));
        let is_apart = before.span.end < token.span.start && before.text != "(";
        if is_apart && token.text != ")" && !line.is_empty() {
            line.push(' ');
        }
        line += token.text;
    }
    line
}

impl Analysis {
    pub(super) fn node_of(&self, declaration: &Declaration) -> Node<'_> {
        self.sketch(declaration.span.file).node(declaration.element)
    }

    pub(super) fn describe(&self, declaration: &Declaration) -> Description {
        let Declaration { kind, name, span, .. } = declaration;
        let node = self.node_of(declaration);
        let (tokens, head) = (&node.sketch.tokens, node.element.head.clone());
        let own = tokens.index_at(span.start as usize);
        let signature = match kind {
            Kind::Field => one_line(tokens, own..head.end.min(own + 3)),
            Kind::Local => match self.local_types.get(span) {
                Some(ty) => format!("let {name}: {ty}"),
                None => format!("let {name}"),
            },
            Kind::Enum => {
                let variants = node.children().filter_map(Node::declaration);
                let variants: Vec<&str> = variants.map(|it| &*it.name).collect();
                format!("enum {name} {{ {} }}", variants.join(", "))
            }
            Kind::EnumVariant => {
                let owner = node.parent().and_then(Node::declaration);
                format!("{}::{name}", owner.map_or("", |it| &it.name))
            }
            Kind::State | Kind::Choice => {
                let rest = one_line(tokens, own + 1..head.end);
                format!("{} {} {rest}", node.keyword(), path_of(node)).trim_end().to_owned()
            }
            Kind::Variant => one_line(tokens, head.start..node.element.end),
            _ => one_line(tokens, head),
        };
        let is_own = !matches!(kind, Kind::Field | Kind::Local);
        let lines = tokens.docs(if is_own { node.span().start } else { span.start }, span.start);
        let lines: Vec<_> = lines.iter().map(|it| it.strip_prefix(' ').unwrap_or(it)).collect();
        Description { name: name.clone(), kind: *kind, signature, docs: lines.join("\n") }
    }

    pub fn outline(&self) -> Vec<Heading> {
        headings(self.sketch(ROOT).node(0))
    }
}

/// `Alive.Patrol`.
pub(super) fn path_of(node: Node) -> String {
    let around = node.outwards().filter_map(Node::declaration);
    let places = around.filter(|it| matches!(it.kind, Kind::State | Kind::Choice));
    let mut names: Vec<&str> = places.map(|it| &*it.name).collect();
    names.reverse();
    names.join(".")
}

fn headings(parent: Node) -> Vec<Heading> {
    let of_child = |node: Node| {
        let own = node.declaration().filter(|it| !matches!(it.kind, Kind::Local | Kind::Field));
        let Some(Declaration { kind, name, span, .. }) = own else {
            // A state whose name is not typed yet may hold others.
            return headings(node);
        };
        let tokens = &node.sketch.tokens;
        let detail = one_line(tokens, tokens.index_at(span.end as usize)..node.element.head.end);
        vec![Heading {
            name: name.clone(),
            kind: *kind,
            detail: detail.trim_start_matches([':', ' ']).to_owned(),
            name_span: *span,
            span: node.span(),
            children: headings(node),
        }]
    };
    parent.children().flat_map(of_child).collect()
}
