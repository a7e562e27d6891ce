//! A derived machine, as the text of its base with the edits made.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::checks::placement::heading;
use super::globals::{Globals, MachineSource};
use super::interfaces::Interfaces;
use super::param_sources::{ParamSources, Replacement};
use super::report::Report;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{InterfaceId, MachineId, Table};
use crate::source::Span;
use crate::syntax::tree::{self, ExprKind, Member, MemberKind, Name, Setting};

/// A machine that refers to no base any more.
#[derive(Clone)]
pub struct FlatMachine<'a> {
    pub tree: Cow<'a, tree::Machine>,
    /// The names of the machines whose text it holds: the first base, and at last its own.
    pub lineage: Vec<&'a Name>,
    /// The interfaces that it names, each after those that it includes.
    pub named: Vec<InterfaceId>,
    /// Those, and the interfaces of the machines that it uses.
    pub interfaces: Vec<InterfaceId>,
    pub params: ParamSources<'a>,
    /// The names of the states that are replaced, the latest last.
    pub replaced: Vec<Span>,
    /// The length of its text, with that of its bases and of the interfaces that it names.
    pub bytes: usize,
    /// An interface was not found, and might have declared any name.
    pub is_incomplete: bool,
    /// A clash between two of its interfaces has been reported.
    pub has_clash: bool,
}

/// `None` for a machine that cannot be lowered, for a reason that has been reported.
pub type FlatMachines<'a> = Table<MachineId, Option<FlatMachine<'a>>>;

/// What is known before a machine is flattened.
pub struct Flattener<'f, 'a> {
    pub globals: &'f Globals<'a>,
    pub interfaces: &'f Interfaces<'a>,
    pub machines: &'f FlatMachines<'a>,
    pub report: &'f mut Report<'a>,
}

/// The arguments of a derived machine, by what they name.
#[derive(Default)]
struct Edits<'f, 'a> {
    defaults: Vec<&'a Setting>,
    replacements: Vec<Replacement<'f, 'a>>,
}

impl<'a> FlatMachine<'a> {
    fn new(name: &'a Name, tree: Cow<'a, tree::Machine>) -> Self {
        Self {
            tree,
            lineage: vec![name],
            named: Vec::new(),
            interfaces: Vec::new(),
            params: ParamSources::default(),
            replaced: Vec::new(),
            bytes: 0,
            is_incomplete: false,
            has_clash: false,
        }
    }

    pub fn stateless(name: &'a Name, members: Vec<Member>) -> Self {
        let tree =
            tree::Machine { name: name.clone(), interfaces: Vec::new(), base: None, members };
        Self::new(name, Cow::Owned(tree))
    }
}

impl<'f, 'a> Flattener<'f, 'a> {
    pub fn flatten(
        &mut self,
        source: &MachineSource<'a>,
        base: Option<&'f FlatMachine<'a>>,
    ) -> Option<FlatMachine<'a>> {
        let tree = source.tree;
        let (mut flat, mut edits) = (FlatMachine::new(&tree.name, Cow::Borrowed(tree)), None);
        if let (Some(base), Some(written)) = (base, &tree.base) {
            flat = base.clone();
            flat.lineage.push(&tree.name);
            flat.tree.to_mut().name = tree.name.clone();
            edits = Some(self.apply_arguments(&mut flat, base, &written.arguments)?);
            self.add_body(&mut flat.tree.to_mut().members, &tree.members);
        }
        let Edits { defaults, replacements } = edits.unwrap_or_default();
        flat.bytes += source.span.range().len();

        let states: HashSet<Span> = replacements.iter().map(|it| it.state).collect();
        flat.replaced.retain(|state| !states.contains(state));
        flat.replaced.extend(replacements.iter().map(|it| it.state));
        flat.params.take_away(&states);
        flat.name_interfaces(&tree.interfaces, self.globals, self.interfaces, self.report);
        flat.params.add_arguments(&defaults, self.report);
        flat.params.add_declarations(&tree.members, source.span, self.report);
        flat.params.bring(&replacements, self.globals, self.report);
        Some(flat)
    }

    /// Edits the vars and the states at once, and gives what is left to do to the params.
    fn apply_arguments(
        &mut self,
        flat: &mut FlatMachine<'a>,
        base: &FlatMachine<'a>,
        arguments: &'a [Setting],
    ) -> Option<Edits<'f, 'a>> {
        let (index, members) = (Index::of(&base.tree.members), &mut flat.tree.to_mut().members);
        let (mut edits, mut seen, mut is_whole) = (Edits::default(), HashMap::new(), true);
        for argument @ Setting { name, value } in arguments {
            if let Some(first) = seen.insert(&*name.text, name.span) {
                self.report.set_twice(name, first);
            } else if let Some(param) = base.params.get(&name.text) {
                self.report.refer(name.span, param.name.span);
                edits.defaults.push(argument);
            } else if let Some(&(position, declared)) = index.vars.get(&*name.text) {
                self.report.refer(name.span, declared.span);
                if let MemberKind::Var { initialiser, .. } = &mut members[position].kind {
                    *initialiser = Some(value.clone());
                }
            } else if let Some(candidates) = index.states.get(&*name.text) {
                let replacement = self.replace(members, candidates, argument);
                is_whole &= replacement.is_some();
                edits.replacements.extend(replacement);
            } else {
                self.refuse_argument(name, base, &index);
                is_whole &= as_use(value).is_none();
            }
        }
        is_whole.then_some(edits)
    }

    fn refuse_argument(&mut self, name: &Name, base: &FlatMachine, index: &Index) {
        let params = base.params.iter().map(|param| param.name);
        let vars = index.vars.values().map(|(_, name)| *name);
        let states = index.states.values().flatten().map(|(_, state)| *state);
        let uses = states.filter(|state| state.uses.is_some()).map(|state| &state.name);
        let names = params.chain(vars).chain(uses).map(|it| (&*it.text, it.span));
        let help = "an argument names a param, a top-level var, or a state that uses a machine; the params of a replacement are set among its own arguments";
        if index.others.contains(&*name.text) {
            let message = format!("an argument cannot set `{}`", name.text);
            self.report.misplaced(name.span, message, help);
        } else if !base.is_incomplete {
            self.report.offer_declared(name, names.clone());
            self.report.unknown("param, var or state", name, names.map(|it| it.0), help);
        }
    }

    fn replace(
        &mut self,
        members: &mut [Member],
        candidates: &[(Vec<usize>, &tree::State)],
        Setting { name, value }: &'a Setting,
    ) -> Option<Replacement<'f, 'a>> {
        let top_level = candidates.iter().find(|(path, _)| path.len() == 1);
        let Some((path, old)) = top_level.or(candidates.first().filter(|_| candidates.len() == 1))
        else {
            let message = format!("`{}` could be any of {} states", name.text, candidates.len());
            let error = Diagnostic::new(Code::AmbiguousName, name.span, message);
            let error = candidates[..2]
                .iter()
                .fold(error, |error, (_, it)| error.related(it.name.span, "this is one of them"));
            return self.report.fail(error.help("rename the state that is to be replaced"));
        };
        self.report.refer(name.span, old.name.span);
        if old.uses.is_none() {
            let message = format!("`{}` uses no machine, so it cannot be replaced", name.text);
            let error = Diagnostic::new(Code::Misplaced, name.span, message)
                .related(old.name.span, "declared here")
                .help("move what is to vary into a machine, and make the state a use of it");
            return self.report.fail(error);
        }
        let Some((machine, arguments)) = as_use(value) else {
            self.offer_params(value);
            let help = "name a machine, and give it any arguments by name";
            return self.report.type_mismatch(value.span, "a state is replaced by a machine", help);
        };
        let flat = self.machines[self.globals.find_machine(machine, self.report)?].as_ref()?;
        let uses = tree::Use { machine: machine.clone(), arguments: arguments.to_vec() };
        state_at(members, path)?.uses = Some(uses);
        Some(Replacement { state: old.name.span, machine, arguments, params: &flat.params })
    }

    /// A use whose first argument has no colon yet reads as a call.
    fn offer_params(&mut self, value: &tree::Expr) -> Option<()> {
        let ExprKind::Call(call) = &value.kind else { return None };
        let (name, _) = as_use(call.arguments.first()?)?;
        let machine = self.machines[self.globals.peek_machine(&call.name)?].as_ref()?;
        let params = machine.params.iter().map(|it| (&*it.name.text, it.name.span));
        self.report.offer_declared(name, params);
        Some(())
    }

    /// The body's rules and blocks go before the base's, and its declarations after.
    fn add_body(&mut self, members: &mut Vec<Member>, body: &'a [Member]) {
        let mut first = Vec::new();
        for member in body {
            match &member.kind {
                MemberKind::State(_) | MemberKind::Initial(_) => {
                    let message = "the body of a derived machine holds no states and no `initial`";
                    let help = "they come from the machine that it is made from; add it there";
                    self.report.misplaced(heading(member), message, help);
                    if let MemberKind::State(state) = &member.kind {
                        self.report.forgive(&state.name.text);
                    }
                }
                MemberKind::Enter(_)
                | MemberKind::Exit(_)
                | MemberKind::Tick(_)
                | MemberKind::Rule(_) => first.push(member.clone()),
                _ => members.push(member.clone()),
            }
        }
        members.splice(..0, first);
    }
}

/// The machine and the arguments, if the value of an argument has the form of a use.
pub fn as_use(value: &tree::Expr) -> Option<(&Name, &[Setting])> {
    match &value.kind {
        ExprKind::Use(uses) => Some((&uses.machine, &uses.arguments)),
        ExprKind::Call(call) if call.arguments.is_empty() => Some((&call.name, &[])),
        ExprKind::Path(path) if path.names.len() == 1 => Some((&path.names[0], &[])),
        _ => None,
    }
}

/// What a machine's text declares, but for params.
#[derive(Default)]
struct Index<'t> {
    /// The top-level vars, each with its position.
    vars: HashMap<&'t str, (usize, &'t Name)>,
    /// Each state with its position at every depth.
    states: HashMap<&'t str, Vec<(Vec<usize>, &'t tree::State)>>,
    /// The other values.
    others: HashSet<&'t str>,
}

impl<'t> Index<'t> {
    fn of(members: &'t [Member]) -> Self {
        let mut index = Self::default();
        index.add(members, &[]);
        index
    }

    fn add(&mut self, members: &'t [Member], around: &[usize]) {
        for (position, member) in members.iter().enumerate() {
            match &member.kind {
                MemberKind::Var { name, .. } if around.is_empty() => {
                    self.vars.insert(&name.text, (position, name));
                }
                MemberKind::State(state) => {
                    let path = [around, &[position]].concat();
                    self.add(&state.members, &path);
                    self.states.entry(&state.name.text).or_default().push((path, state));
                }
                MemberKind::Input(tree::Input { name, .. })
                | MemberKind::Sensor(tree::Sensor { name, .. })
                | MemberKind::Timer(name) => _ = self.others.insert(&name.text),
                _ => {}
            }
        }
    }
}

fn state_at<'m>(members: &'m mut [Member], path: &[usize]) -> Option<&'m mut tree::State> {
    let MemberKind::State(state) = &mut members[path[0]].kind else { return None };
    if path.len() == 1 { Some(state) } else { state_at(&mut state.members, &path[1..]) }
}
