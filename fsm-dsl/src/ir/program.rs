//! All that one compilation declares.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::diagnostic::Code;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Program {
    pub enums: Table<EnumId, Enum>,
    pub host_types: Table<HostTypeId, HostType>,
    /// Each use of one has become its value. They are listed for the host.
    pub consts: Vec<Const>,
    /// The names of the machines' functions, so that an unused one can be reported.
    pub functions: Vec<Symbol>,
    pub interfaces: Table<InterfaceId, Interface>,
    /// Those of imported files too. A machine that others use is here on its own as well.
    pub machines: Table<MachineId, Machine>,
    /// Those of the named files only.
    pub tests: Vec<Test>,
    /// Those of the named files only.
    pub claims: Vec<Claim>,
    pub texts: Table<TextId, String>,
    /// What `#[was]` says, by the span of the name that it stands before.
    pub former_names: HashMap<Span, Vec<String>>,
    pub lint_scopes: Vec<LintScope>,
    /// By the span of each jump that is not the last statement of its block.
    pub after_jumps: HashMap<Span, AfterJump>,
    /// The declared names of the events that some text raises, even if that never runs.
    pub raised_events: HashSet<Span>,
    /// Each use of a declared name, sorted and without repeats. A used machine's declaration
    /// counts as a use of the one that it joins.
    pub references: Vec<Reference>,
}

/// The name of something that was declared.
#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub text: String,
    pub span: Span,
    pub docs: Vec<String>,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Symbol,
    pub variants: Vec<Symbol>,
    /// The game's own enum that this one stands for, if it does.
    pub host: Option<HostType>,
}

#[derive(Debug)]
pub struct Const {
    pub name: Symbol,
    pub ty: Type,
    pub value: Value,
}

#[derive(Debug)]
pub struct HostType {
    pub name: Symbol,
    pub rust: String,
    pub rust_span: Span,
}

/// The text that follows a jump in its block.
#[derive(Clone, Copy, Debug)]
pub struct AfterJump {
    /// The next statement.
    pub first: Span,
    /// From there to the end of the block.
    pub rest: Span,
}

/// One lint of an `#[allow]` or a `#[deny]`, and the text that it covers.
#[derive(Clone, Copy, Debug)]
pub struct LintScope {
    pub covers: Span,
    /// The lint's name in the attribute.
    pub written_at: Span,
    pub lint: Code,
    pub is_denied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reference {
    pub used_at: Span,
    /// The span of the declaration's [`Symbol`].
    pub declared_at: Span,
}

impl Program {
    pub fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Bool => "bool",
            Type::I32 => "i32",
            Type::U32 => "u32",
            Type::F32 => "f32",
            Type::F64 => "f64",
            Type::Distance => "distance",
            Type::Time => "time",
            Type::Percent => "percent",
            Type::Enum(id) => &self.enums[id].name.text,
            Type::Host(id) => &self.host_types[id].name.text,
        }
    }

    /// A value as a user would write it.
    pub fn show(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::I32(value) => value.to_string(),
            Value::U32(value) => value.to_string(),
            Value::F32(f32::INFINITY) => "far".to_owned(),
            Value::F32(f32::NEG_INFINITY) => "-far".to_owned(),
            Value::F32(value) if value.abs() < 1e7 && value.fract() == 0.0 => value.to_string(),
            Value::F32(value) => format!("{value:?}"),
            Value::F64(value) => value.to_string(),
            Value::Time(value) => value.to_string(),
            Value::Percent(value) => value.to_string(),
            Value::Enum(id, variant) => {
                let Enum { name, variants, .. } = &self.enums[id];
                format!("{}::{}", name.text, variants[variant as usize].text)
            }
            Value::Host(text) => format!("{:?}", self.texts[text]),
        }
    }
}
