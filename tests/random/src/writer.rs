//! What is known while a machine is written. `declarations`, `state`, `jump`, `block` and `expr`
//! each add methods to [`Writer`].

use std::cell::Cell;

use crate::function::Function;
use crate::interface::{Interface, Item};
use crate::jump::Choice;
use crate::tree::{NOTHING, ROOT, Rank, Tree};
use crate::types::Type;
use crate::{Knobs, MACHINE, Rng};

/// Writes one machine.
pub struct Writer<'a> {
    pub rng: &'a Rng,
    pub knobs: &'a Knobs,
    pub interface: &'a Interface,
    pub parts: &'a [Part],
    pub tree: Tree,
    pub has_clock: bool,
    pub params: Vec<Named>,
    /// Those of the top level.
    pub vars: Vec<Named>,
    /// Those that the machine may name.
    pub items: Vec<Item>,
    /// Those that read only params.
    pub tuning_functions: Vec<Function>,
    pub timers: Vec<String>,
    pub choices: Vec<Choice>,
    count: Cell<u32>,
}

/// A machine that later ones may use.
pub struct Part {
    pub name: &'static str,
    pub tree: Tree,
    pub params: Vec<Named>,
    pub vars: Vec<Named>,
    pub items: Vec<Item>,
}

/// What an expression or a statement may do where it stands.
#[derive(Clone)]
pub struct Scope {
    /// `None` where only literals and params may be used.
    pub state: Option<usize>,
    pub values: Vec<Named>,
    pub functions: Vec<Function>,
    pub may_draw: bool,
    pub may_jump: bool,
    /// The lowest rank that may be queued.
    pub rank: Rank,
}

#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Param,
    Var,
    Local,
    Reading {
        has_upper_bound: bool,
    },
    /// Worked out by the machine: `dt`, a timer's `.remaining`.
    BuiltIn,
}

impl<'a> Writer<'a> {
    pub fn write(
        name: &'static str,
        rng: &'a Rng,
        knobs: &'a Knobs,
        interface: &'a Interface,
        parts: &'a [Part],
        text: &mut String,
    ) -> Part {
        let mut writer = Self {
            rng,
            knobs,
            interface,
            parts,
            tree: Tree::new(if name == MACHINE { "S" } else { name }, rng, knobs, parts),
            has_clock: rng.chance(30),
            params: Vec::new(),
            vars: Vec::new(),
            items: Vec::new(),
            tuning_functions: Vec::new(),
            timers: Vec::new(),
            choices: Vec::new(),
            count: Cell::new(0),
        };
        let declarations = writer.declarations(name == MACHINE);
        let members = writer.members(ROOT, writer.outermost_scope());
        *text += &writer.machine(name, name == MACHINE, &declarations, &members);
        Part {
            name,
            tree: writer.tree,
            params: writer.params,
            vars: writer.vars,
            items: writer.items,
        }
    }

    /// A number that the machine has not used yet.
    pub fn fresh(&self) -> u32 {
        self.count.replace(self.count.get() + 1)
    }

    pub fn tuning(&self) -> Scope {
        Scope {
            functions: self.tuning_functions.clone(),
            ..Scope::of_constants(self.params.clone())
        }
    }
}

impl Scope {
    pub fn of_constants(values: Vec<Named>) -> Self {
        Self {
            state: None,
            values,
            functions: Vec::new(),
            may_draw: false,
            may_jump: false,
            rank: NOTHING,
        }
    }

    pub fn raising(&self, rank: Rank) -> Self {
        Self { rank, ..self.clone() }
    }

    pub fn drawing(&self, may_draw: bool) -> Self {
        Self { may_draw, ..self.clone() }
    }

    /// Adds a value, which hides any other of its name.
    pub fn declare(&mut self, name: &str, ty: Type, role: Role) {
        self.values.retain(|value| value.name != name);
        self.values.push(Named { name: name.to_owned(), ty: ty.when_read(), role });
    }
}

pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// `(a, b)`, or nothing for an empty list.
pub fn optional_list(items: impl IntoIterator<Item = String>) -> String {
    let list = commas(items);
    if list.is_empty() { list } else { format!("({list})") }
}
