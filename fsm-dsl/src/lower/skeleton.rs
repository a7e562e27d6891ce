//! The first pass: the tree of states and choices, with used machines copied in.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::builder::{Builder, Instance, Names, Section, StateOrChoice, User};
use super::checks::placement;
use super::flatten::FlatMachine;
use super::globals::MachineSource;
use super::report::Naming;
use crate::ir::*;
use crate::source::{FileId, Span};
use crate::syntax::tree::{self, Member, MemberKind, Name, StateKeyword};

impl<'a> Builder<'_, 'a> {
    pub fn build_skeleton(&mut self, source: &MachineSource<'a>, flat: &'a FlatMachine<'a>) {
        self.machine.is_named = source.is_named;
        let root = self.build_root(&source.name, source.span, flat);
        if self.machine.states[root].children.is_empty()
            && source.tree.base.is_none()
            && !self.report.is_damaged(source.span)
        {
            let message = format!("the machine `{}` has no state", source.name.text);
            self.report.misplaced(source.name.span, message, "add one: `state Idle { … }`");
        }
    }

    /// Sets up a machine with nothing in it, for expressions that stand outside any.
    pub fn build_nothing(&mut self) {
        static NO_NAME: Name =
            Name { text: String::new(), span: Span { file: FileId(0), start: 0, end: 0 } };
        static NOTHING: LazyLock<FlatMachine> =
            LazyLock::new(|| FlatMachine::stateless(&NO_NAME, Vec::new()));
        self.build_root(&Symbol::default(), Span::default(), &NOTHING);
    }

    pub fn build_root(&mut self, name: &Symbol, span: Span, flat: &'a FlatMachine<'a>) -> StateId {
        self.machine.name = name.clone();
        self.machine.span = span;
        self.machine.interfaces = flat.interfaces.clone();
        let root = self.add_state(name.clone(), span, None);
        self.add_instance(flat, root, None);
        self.close_state(root, StateKeyword::State);
        root
    }

    pub fn add_state(&mut self, name: Symbol, span: Span, parent: Option<StateId>) -> StateId {
        let states = &mut self.machine.states;
        let id = states.push(State {
            unique_name: name.text.clone(),
            name,
            span,
            kind: StateKind::Leaf,
            parent,
            children: Vec::new(),
            last: StateId::ROOT,
            depth: parent.map_or(0, |parent| states[parent].depth + 1),
            uses: None,
            initial: None,
            sequence: None,
            is_hidden: false,
            ignores_head_start: false,
            vars: Vec::new(),
            suspensions: Vec::new(),
            deferrals: Vec::new(),
            enter: Vec::new(),
            exit: Vec::new(),
            tick: Vec::new(),
            has_tick: false,
            rules: Vec::new(),
            polled_rules: Vec::new(),
            event_rules: Vec::new(),
            completion_rules: Vec::new(),
            choices: Vec::new(),
        });
        if let Some(parent) = parent {
            states[parent].children.push(id);
        }
        self.state_sections.push(self.sections.len());
        id
    }

    fn close_state(&mut self, id: StateId, keyword: StateKeyword) {
        let last = StateId::from_index(self.machine.states.len() - 1);
        let state = &mut self.machine.states[id];
        state.last = last;
        state.kind = match (keyword, state.children.first()) {
            (StateKeyword::Final, None) => StateKind::Final,
            (_, None) => StateKind::Leaf,
            (StateKeyword::Parallel, Some(_)) => StateKind::Parallel,
            (_, Some(&first)) => {
                state.initial = Some(Target::State(ResolvedTarget::at(first)));
                StateKind::Compound
            }
        };
    }

    pub fn add_instance(
        &mut self,
        flat: &'a FlatMachine<'a>,
        state: StateId,
        user: Option<User<'a>>,
    ) -> usize {
        let (instance, tree) = (self.instances.len(), &*flat.tree);
        self.is_incomplete |= flat.is_incomplete;
        self.instances.push(Instance {
            flat,
            tree,
            section: self.sections.len(),
            user,
            owner: instance,
            interfaces: Vec::new(),
            replacements: HashMap::new(),
            params: HashMap::new(),
            clock: None,
            depth: user
                .map_or(0, |it| self.instances[self.sections[it.section].instance].depth + 1),
            last: instance,
            tick: None,
            names: Names::default(),
            event_fields: HashMap::new(),
            places: HashMap::new(),
        });
        self.add_section(instance, state, &tree.members, None);
        self.add_interface_instances(instance);
        self.instances[instance].last = self.instances.len() - 1;
        instance
    }

    fn add_section(
        &mut self,
        instance: usize,
        state: StateId,
        members: &'a [Member],
        parent: Option<usize>,
    ) -> usize {
        let section = self.sections.len();
        self.sections.push(Section {
            instance,
            state,
            members,
            parent,
            used: None,
            children: HashMap::new(),
            choices: Vec::new(),
            vars: HashMap::new(),
            functions: HashMap::new(),
        });
        for member in members {
            match &member.kind {
                MemberKind::State(child) => self.add_child(section, member, child),
                MemberKind::Choice(choice) => self.add_choice(section, member, choice),
                _ => {}
            }
        }
        section
    }

    fn add_child(&mut self, outer: usize, member: &'a Member, tree: &'a tree::State) {
        let Section { instance, state: parent, .. } = self.sections[outer];
        let name = self.report.symbol(&tree.name, &member.preamble.docs, Naming::Other);
        let id = self.add_state(name, member.span, Some(parent));
        self.name_place(outer, &tree.name, StateOrChoice::State(id));
        placement::check(member, tree, self.report);
        let section = self.add_section(instance, id, &tree.members, Some(outer));
        if let Some(uses) = &tree.uses {
            self.add_use(outer, section, uses);
        }
        self.close_state(id, tree.keyword);
        self.add_waits(id, tree);
    }

    fn add_use(&mut self, outer: usize, body: usize, uses: &'a tree::Use) {
        let used = self.globals.peek_machine(&uses.machine);
        let Some(flat) = used.and_then(|used| self.uses.machines[used].as_ref()) else {
            self.is_incomplete = true;
            return;
        };
        let (state, user) = (self.sections[body].state, self.sections[outer].instance);
        self.machine.states[state].uses = used;
        let name = self.machine.states[state].name.span;
        let replaced = self.instances[user].flat.replaced.contains(&name).then_some(name);
        let section = if replaced.is_some() { self.instances[user].section } else { outer };
        let arguments = &uses.arguments;
        let instance = self.add_instance(flat, state, Some(User { section, arguments, replaced }));
        self.instances[user].replacements.extend(replaced.map(|name| (name, instance)));
        let top = self.instances[instance].section;
        self.sections[body].used = Some(top);
        for (_, choice) in &self.sections[body].choices {
            if let Some(&other) = self.sections[top].children.get(&*choice.name.text) {
                let (first, help) = (
                    self.place_name(other).span,
                    "a use's body and its machine are one state; rename the choice",
                );
                self.report.duplicate(&choice.name.text, first, choice.name.span, help);
            }
        }
    }

    fn add_choice(&mut self, section: usize, member: &Member, tree: &'a tree::Choice) {
        let state = self.sections[section].state;
        let id = self.machine.choices.push(Choice {
            name: self.report.symbol(&tree.name, &member.preamble.docs, Naming::Other),
            span: member.span,
            state,
            kind: tree.kind,
            branches: Vec::new(),
            can_fail: false,
            ends: Vec::new(),
        });
        self.machine.states[state].choices.push(id);
        self.sections[section].choices.push((id, tree));
        self.name_place(section, &tree.name, StateOrChoice::Choice(id));
    }

    fn name_place(&mut self, section: usize, name: &'a Name, place: StateOrChoice) {
        if let Some(&first) = self.sections[section].children.get(&*name.text) {
            let (first, help) = (
                self.place_name(first).span,
                "rename one: states and choices that stand side by side need different names",
            );
            self.report.duplicate(&name.text, first, name.span, help);
            return;
        }
        let section = &mut self.sections[section];
        section.children.insert(&name.text, place);
        self.instances[section.instance].places.entry(&name.text).or_default().push(place);
    }
}
