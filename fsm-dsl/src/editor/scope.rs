//! The declarations that can be named at a place of a sketch.

use std::collections::{HashMap, HashSet};

use super::declaration::{Declaration, path_of};
use super::expected::{self, Expected, Setting};
use super::sketch::{List, Node};
use super::{Analysis, Kind};
use crate::source::FileId;

/// The place right before a token.
pub struct Scope<'a> {
    analysis: &'a Analysis,
    file: FileId,
    token: usize,
    /// The element whose braces hold the place.
    owner: Node<'a>,
    /// The element that the place continues.
    current: Option<Node<'a>>,
}

/// A declaration, and what to write for it.
pub type Candidate<'a> = (String, &'a Declaration);

impl<'a> Scope<'a> {
    /// With `is_typed`, the token is the word in question. Otherwise one is yet to be written.
    pub fn new(analysis: &'a Analysis, file: FileId, token: usize, is_typed: bool) -> Self {
        let sketch = analysis.sketch(file);
        let anchor = (token + usize::from(is_typed)).checked_sub(1);
        let last = anchor.map_or(sketch.node(0), |anchor| sketch.last_started(anchor));
        let holds = |node: &Node| {
            let inside = node.element.body.as_ref().map(|(_, inside)| inside);
            inside.is_some_and(|inside| (inside.start..=inside.end).contains(&token))
        };
        let owner = last.outwards().find(holds).unwrap_or(sketch.node(0));
        let current = Some(last).filter(|it| it.parent().is_some() && token <= it.element.head.end);
        Self { analysis, file, token, owner, current }
    }

    pub fn expected(&self) -> Vec<Expected<'a>> {
        let tokens = &self.owner.sketch.tokens;
        let (start, head) = self
            .current
            .map_or((self.token, self.token), |it| (it.element.start, it.element.head.start));
        let texts = |start| (start..self.token).map(|it| tokens.get(it).text).collect::<Vec<_>>();
        if start < self.token && self.token <= head && tokens.before(self.token).text != "]" {
            return expected::in_attribute(&texts(start));
        }
        let is_tick =
            |node: Node| node.stands_in() == Some(List::Members) && node.keyword() == "tick";
        let previous = self.owner.children().rfind(|node| node.element.end <= start);
        let setting = Setting {
            list: self.owner.holds().unwrap_or(List::Items),
            owner: &self.owner.head(),
            is_in_tick: self.owner.outwards().any(is_tick),
            follows_if: previous
                .is_some_and(|it| matches!(it.head()[..], ["if", ..] | ["else", "if", ..])),
        };
        expected::after(&texts(head), setting)
    }

    /// Nearest first, without those that nearer ones hide.
    pub fn candidates(&self, expected: &Expected) -> Vec<Candidate<'a>> {
        let mut found: Vec<&Declaration> = match expected {
            Expected::Words(_) | Expected::Lint => Vec::new(),
            Expected::Visible(kinds) => {
                self.visible().filter(|it| kinds.contains(&it.kind)).collect()
            }
            Expected::Inside(owner, name, kind) => {
                let inside = self.global(self.file, *owner, name).into_iter().flat_map(declared_in);
                inside.filter(|it| it.kind == *kind).collect()
            }
            Expected::Place { path, allows_choices } => return self.places(path, *allows_choices),
            Expected::EnclosingState => {
                let around = self.owner.outwards().filter_map(Node::declaration);
                around.filter(|it| matches!(it.kind, Kind::State | Kind::Machine)).collect()
            }
            Expected::Binding(name, position) => {
                let is_event =
                    |it: &&Declaration| matches!(it.kind, Kind::Event | Kind::PrivateEvent);
                let event = self.visible().filter(is_event).find(|it| is_called(it, name));
                let fields = event.map(|it| &self.analysis.node_of(it).element.declarations[1..]);
                fields.and_then(|fields| fields.get(*position)).into_iter().collect()
            }
        };
        let mut seen = HashSet::new();
        found.retain(|it| seen.insert((&it.name, matches!(it.kind, Kind::Action | Kind::Enum))));
        found.into_iter().map(|it| (it.name.clone(), it)).collect()
    }

    /// The machine that the place lies in, or that its test is for.
    fn machine(&self) -> Option<Node<'a>> {
        let item = self.owner.outwards().find(|node| node.stands_in() == Some(List::Items))?;
        match item.head()[..] {
            ["test", _, "for", name, ..] => self.global(self.file, Kind::Machine, name),
            _ => Some(item),
        }
    }

    /// The states around the place, innermost first, and then the machine.
    fn sections(&self) -> impl Iterator<Item = Node<'a>> {
        let states = self.owner.outwards().filter(|node| node.stands_in() == Some(List::Members));
        states.filter(|node| node.holds() == Some(List::Members)).chain(self.machine())
    }

    fn visible(&self) -> impl Iterator<Item = &'a Declaration> {
        let token = self.token;
        let locals = self.current.into_iter().chain(self.owner.outwards()).flat_map(move |node| {
            let earlier = node.children().rev().filter(move |it| it.element.end <= token);
            let lets = earlier.filter(|it| it.stands_in() == Some(List::Statements));
            let rule = Some(node).filter(|it| it.keyword() == "on");
            lets.chain(rule).flat_map(|it| &it.element.declarations)
        });
        let members =
            self.sections().flat_map(declared_in).filter(|it| self.is_a_member_in_sight(it));
        locals
            .filter(|it| it.kind == Kind::Local)
            .chain(members)
            .chain(self.joined())
            .chain(self.globals(self.file))
    }

    /// A var's initialiser sees only the earlier vars of its state.
    fn is_a_member_in_sight(&self, declaration: &Declaration) -> bool {
        let initialised = self.current.filter(|node| node.keyword() == "var");
        match declaration.kind {
            Kind::Local => false,
            Kind::Var => !initialised.is_some_and(|var| {
                var.span().start <= declaration.span.start
                    && self.owner.span().contains(declaration.span)
            }),
            _ => true,
        }
    }

    /// What the machine gets from those that it uses.
    fn joined(&self) -> impl Iterator<Item = &'a Declaration> {
        let mut machines: Vec<Node> = self.machine().into_iter().collect();
        let mut next = 0;
        while let Some(machine) = machines.get(next).copied() {
            for used in machine.descendants().filter_map(|state| self.used_by(state)) {
                if !machines.iter().any(|it| std::ptr::eq(it.element, used.element)) {
                    machines.push(used);
                }
            }
            next += 1;
        }
        let declared = machines.into_iter().skip(1).flat_map(declared_in);
        declared
            .filter(|it| matches!(it.kind, Kind::Input | Kind::Sensor | Kind::Event | Kind::Action))
    }

    fn used_by(&self, state: Node<'a>) -> Option<Node<'a>> {
        let tokens = &state.sketch.tokens;
        let word = |position| tokens.get(state.element.head.start + position).text;
        let is_use = state.declaration()?.kind == Kind::State && word(2) == "=";
        is_use.then(|| self.global(tokens.file, Kind::Machine, word(3)))?
    }

    fn globals(&self, file: FileId) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        let (analysis, mut files, mut next) = (self.analysis, vec![file], 0);
        while let Some(file) = files.get(next) {
            let imports = analysis.imports[file.index()].iter().filter(|it| !files.contains(it));
            files.extend(imports.collect::<Vec<_>>());
            next += 1;
        }
        files.into_iter().flat_map(|file| declared_in(analysis.sketch(file).node(0)))
    }

    fn global(&self, file: FileId, kind: Kind, name: &str) -> Option<Node<'a>> {
        let found = self.globals(file).find(|it| it.kind == kind && is_called(it, name));
        found.map(|it| self.analysis.node_of(it))
    }

    /// The states and choices right inside a state, those of a machine that it uses too.
    fn places_in(&self, state: Node<'a>) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        let inside = [state].into_iter().chain(self.used_by(state)).flat_map(declared_in);
        inside.filter(|it| matches!(it.kind, Kind::State | Kind::Choice))
    }

    fn places(&self, path: &[&str], allows_choices: bool) -> Vec<Candidate<'a>> {
        let nearby: Vec<_> = self.sections().flat_map(|it| self.places_in(it)).collect();
        let machines = self
            .machine()
            .into_iter()
            .chain(self.sections().next().and_then(|it| self.used_by(it)));
        let anywhere = machines.flat_map(Node::descendants).filter_map(Node::declaration);
        let anywhere: Vec<_> = anywhere.filter(|it| it.kind == Kind::State).collect();
        let plain = |it: &'a Declaration| (it.name.clone(), it);
        let mut found: Vec<Candidate> = if path.is_empty() {
            let mut namesakes: HashMap<&str, usize> = HashMap::new();
            anywhere.iter().for_each(|it| *namesakes.entry(&it.name).or_default() += 1);
            let near: HashSet<_> = nearby.iter().map(|it| it.span).collect();
            let far = anywhere.into_iter().filter(|it| !near.contains(&it.span)).map(|it| {
                let is_unique = namesakes[&*it.name] == 1;
                if is_unique { plain(it) } else { (path_of(self.analysis.node_of(it)), it) }
            });
            nearby.into_iter().map(plain).chain(far).collect()
        } else {
            let step = |mut places: Vec<&'a Declaration>, name: &&str| {
                places.retain(|it| is_called(it, name));
                places
                    .into_iter()
                    .flat_map(|it| self.places_in(self.analysis.node_of(it)))
                    .collect()
            };
            path.iter().fold([nearby, anywhere].concat(), step).into_iter().map(plain).collect()
        };
        let mut seen = HashSet::new();
        found.retain(|(text, it)| {
            (allows_choices || it.kind == Kind::State) && seen.insert(text.clone())
        });
        found
    }
}

fn declared_in(node: Node<'_>) -> impl Iterator<Item = &Declaration> {
    node.children().filter_map(Node::declaration)
}

fn is_called(declaration: &Declaration, written: &str) -> bool {
    declaration.name == crate::syntax::tokens::name(written)
}
