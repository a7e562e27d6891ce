//! Where each param of a machine comes from, and what gives it its default. Besides the machine's
//! own text, that can be an interface, an argument of a derived machine, or a replacement.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::globals::Globals;
use super::report::{BUILT_IN_VALUES, Report};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::InterfaceId;
use crate::source::Span;
use crate::syntax::tree::{Expr, ExprKind, Member, MemberKind, Name, Setting};

#[derive(Clone, Default)]
pub struct ParamSources<'a>(BTreeMap<&'a str, ParamSource<'a>>);

#[derive(Clone)]
pub struct ParamSource<'a> {
    /// As it is first declared.
    pub name: &'a Name,
    pub ty: &'a Name,
    pub docs: &'a [String],
    pub interface: Option<InterfaceId>,
    /// Each takes the place of the one before, which an argument can read.
    pub defaults: Vec<DefaultSource<'a>>,
}

#[derive(Clone, Copy)]
pub enum DefaultSource<'a> {
    /// That of an interface which the machine names.
    Interface(&'a Expr),
    Declared(&'a Name, &'a Expr),
    Argument(&'a Setting),
    Brought(Brought<'a>),
}

/// A param of a replacement, which has become the machine's own.
#[derive(Clone, Copy)]
pub struct Brought<'a> {
    /// The name of the replaced state.
    pub state: Span,
    /// The name of the machine, in the replacement.
    pub machine: &'a Name,
    pub argument: Option<&'a Setting>,
    /// False if the replacement leaves an interface's default as it is.
    is_given: bool,
}

pub struct Replacement<'f, 'a> {
    pub state: Span,
    pub machine: &'a Name,
    pub arguments: &'a [Setting],
    pub params: &'f ParamSources<'a>,
}

impl<'a> ParamSource<'a> {
    /// The replacements that bring it.
    pub fn brought(&self) -> impl Iterator<Item = Brought<'a>> {
        self.defaults.iter().filter_map(|default| match default {
            DefaultSource::Brought(brought) => Some(*brought),
            _ => None,
        })
    }

    /// Whether the machine has it without any replacement.
    pub fn is_own(&self) -> bool {
        let is_own = |it: &DefaultSource| {
            matches!(it, DefaultSource::Interface(_) | DefaultSource::Declared(..))
        };
        self.defaults.iter().any(is_own)
    }

    pub fn declaration(&self) -> Option<&'a Name> {
        self.defaults.iter().find_map(|default| match default {
            DefaultSource::Declared(name, _) => Some(*name),
            _ => None,
        })
    }

    /// The last place that gives it a default other than its interface's.
    fn given_at(&self) -> Option<Span> {
        self.defaults.iter().rev().find_map(DefaultSource::given_at)
    }
}

impl DefaultSource<'_> {
    fn given_at(&self) -> Option<Span> {
        match self {
            Self::Interface(_) => None,
            Self::Declared(name, _) => Some(name.span),
            Self::Argument(argument) => Some(argument.name.span),
            Self::Brought(brought) => brought.is_given.then_some(brought.machine.span),
        }
    }
}

impl<'a> ParamSources<'a> {
    pub fn get(&self, name: &str) -> Option<&ParamSource<'a>> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ParamSource<'a>> + Clone {
        self.0.values()
    }

    /// Removes what the replacements of these states have brought.
    pub fn take_away(&mut self, states: &HashSet<Span>) {
        self.0.retain(|_, source| {
            let is_gone = |it: &Brought| states.contains(&it.state);
            source.defaults.retain(|it| !matches!(it, DefaultSource::Brought(it) if is_gone(it)));
            source.is_own() || source.brought().next().is_some()
        });
    }

    pub fn add_interface(&mut self, id: InterfaceId, members: &'a [Member], report: &mut Report) {
        for (new, default) in params_in(members) {
            let new = ParamSource { interface: Some(id), ..new };
            let source = self.0.entry(&new.name.text).or_insert(new.clone());
            if source.interface.is_none() && source.is_own() {
                *source = ParamSource { defaults: std::mem::take(&mut source.defaults), ..new };
            }
            if source.interface == Some(id) {
                let before = source.defaults.iter().take_while(|it| it.given_at().is_none());
                source.defaults.insert(before.count(), DefaultSource::Interface(default));
            } else if let Some(brought) = source.brought().next().filter(|_| !source.is_own()) {
                report.error(taken(&new.name.text, brought.machine, Some(new.name.span)));
            }
        }
    }

    pub fn add_arguments(&mut self, arguments: &[&'a Setting], report: &mut Report) {
        for &argument @ Setting { name, .. } in arguments {
            match self.0.get_mut(&*name.text) {
                Some(source) => source.defaults.push(DefaultSource::Argument(argument)),
                None => {
                    let remedy = "it came with the machine that is replaced here; give the argument to the new one";
                    report.unknown("param", name, [], remedy);
                }
            }
        }
    }

    /// Passes over a declaration that clashes, which is reported with the machine's other names.
    pub fn add_declarations(&mut self, members: &'a [Member], machine: Span, report: &mut Report) {
        for (new, default) in params_in(members) {
            let name = new.name;
            let source = self.0.entry(&name.text).or_insert(new);
            if source.defaults.is_empty() || source.is_own() && source.declaration().is_none() {
                if let Some(argument) = source.given_at().filter(|it| machine.contains(*it)) {
                    report.set_twice(name, argument);
                }
                source.defaults.push(DefaultSource::Declared(name, default));
            }
        }
    }

    pub fn bring(&mut self, all: &[Replacement<'_, 'a>], globals: &Globals, report: &mut Report) {
        for &Replacement { state, machine, arguments, params } in all {
            let arguments: HashMap<_, _> =
                arguments.iter().rev().map(|it| (&*it.name.text, it)).collect();
            for theirs in params.iter() {
                let name = &*theirs.name.text;
                let argument = arguments.get(name).copied();
                if argument.is_some_and(|argument| self.is_tie(argument, globals)) {
                    continue;
                }
                let is_given = argument.is_some() || theirs.given_at().is_some();
                let brought =
                    DefaultSource::Brought(Brought { state, machine, argument, is_given });
                let Some(ours) = self.0.get_mut(name) else {
                    self.0.insert(name, ParamSource { defaults: vec![brought], ..*theirs });
                    continue;
                };
                if ours.interface.is_none() || ours.interface != theirs.interface {
                    let rival = ours.brought().next().map_or(ours.name, |it| it.machine);
                    report.error(taken(name, machine, Some(rival.span)));
                } else if !is_given {
                    ours.defaults.insert(0, brought);
                } else if let Some(first) = ours.given_at() {
                    let message = format!("`{}` gives `{name}` a second default", machine.text);
                    let error = Diagnostic::new(Code::DuplicateName, machine.span, message);
                    let help = format!("to keep the first, give it the argument `{name}: {name}`");
                    report.error(error.related(first, "the first is given here").help(help));
                } else {
                    ours.defaults.push(brought);
                }
            }
        }
    }

    /// Whether the argument is just the name of a param.
    fn is_tie(&self, Setting { name, value }: &Setting, globals: &Globals) -> bool {
        let ExprKind::Path(path) = &value.kind else { return false };
        let [other] = &path.names[..] else { return false };
        let is_constant = BUILT_IN_VALUES.contains(&&*other.text)
            || globals.const_span(&other.text, other.span.file).is_some();
        other.text == name.text || self.0.contains_key(&*other.text) || !is_constant
    }
}

/// The error for a replacement that brings a name which is taken, by `rival` or by the language.
pub fn taken(name: &str, replacement: &Name, rival: Option<Span>) -> Diagnostic {
    let message = format!("`{}` brings the param `{name}`, a name that is taken", replacement.text);
    let help = format!("tie it to a param of this machine with the argument `{name}: …`");
    let error = Diagnostic::new(Code::DuplicateName, replacement.span, message).help(help);
    rival.into_iter().fold(error, |error, rival| error.related(rival, "it is taken here"))
}

fn params_in(members: &[Member]) -> impl Iterator<Item = (ParamSource<'_>, &Expr)> {
    members.iter().filter_map(|member| {
        let MemberKind::Param { name, ty, default } = &member.kind else { return None };
        let docs = &member.preamble.docs;
        Some((ParamSource { name, ty, docs, interface: None, defaults: Vec::new() }, default))
    })
}
