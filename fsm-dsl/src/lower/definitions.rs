//! Consts and functions: declaring them, checking each once on its own, and working out the consts.
//!
//! A body is checked with its calls left opaque. That finds its own errors, any cycle, and the size
//! to which a call of it will grow, before [`super::inline`] copies anything.

use std::collections::HashMap;

use super::block::Jumps;
use super::builder::{Builder, Declared, Item, Space};
use super::expr::all;
use super::globals::Globals;
use super::graph::{self, Edge};
use super::lookup::{Context, Scope};
use super::report::{Naming, Report};
use super::uses::Uses;
use crate::ir::*;
use crate::load::Unit;
use crate::source::{FileId, Span};
use crate::syntax::tree::{self, FunctionBody, ItemKind, MemberKind, Name};

/// Those of the files come first, and then those of the machine that is being lowered.
#[derive(Clone, Copy, PartialEq)]
pub struct DefinitionId(usize);

#[derive(Default)]
pub struct Definitions<'a> {
    list: Vec<Definition<'a>>,
    /// Files that never meet may each declare a name.
    consts: HashMap<&'a str, Vec<(Span, DefinitionId)>>,
    functions: HashMap<&'a str, Vec<(Span, DefinitionId)>>,
}

pub struct Definition<'a> {
    pub name: &'a Name,
    pub written: Written<'a>,
    /// Where it is declared, unless a file declares it.
    pub section: Option<usize>,
    /// `None` if it names a type that does not exist.
    pub signature: Option<Signature>,
    /// `None` if it has an error, or uses a definition that has.
    pub cost: Option<Cost>,
    /// Of a const.
    pub value: Option<Value>,
}

#[derive(Clone, Copy)]
pub enum Written<'a> {
    Const(&'a tree::Const, &'a [String]),
    Function(&'a tree::Function),
}

#[derive(Clone)]
pub struct Signature {
    pub fields: Vec<Type>,
    pub result: Option<Type>,
}

/// What a call copies, with the calls inside it.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub bytes: usize,
    pub depth: usize,
}

/// A place where the body that is being checked names a definition.
pub struct Mention {
    pub id: DefinitionId,
    pub span: Span,
    pub depth: usize,
}

impl Definition<'_> {
    /// Whether it is a function without a result.
    pub fn is_statement(&self) -> bool {
        matches!(
            self.written,
            Written::Function(tree::Function { body: FunctionBody::Block(_), .. })
        )
    }
}

impl<'a> Definitions<'a> {
    /// Those of all files. They are lowered in a machine that has nothing in it.
    pub fn of_files(
        units: &'a [Unit],
        globals: &Globals<'a>,
        uses: &'a Uses<'a>,
        program: &mut Program,
        report: &mut Report<'a>,
    ) -> Self {
        let mut builder = Builder::new(globals, uses, program, report);
        builder.build_nothing();
        for item in units.iter().flat_map(|unit| &unit.file.items) {
            if let ItemKind::Const(it) = &item.kind {
                builder.declare_in_file(&it.name, Written::Const(it, &item.preamble.docs));
            } else if let ItemKind::Function(it) = &item.kind {
                builder.declare_in_file(&it.name, Written::Function(it));
            }
        }
        builder.check_definitions();
        builder.definitions
    }

    /// The const of that name that `file` sees.
    pub fn find_const(&self, globals: &Globals, file: FileId, name: &str) -> Option<Declared> {
        let &(span, id) = self.consts.get(name)?.iter().find(|it| globals.sees(file, it.0.file))?;
        Some(Declared { span, item: Item::Const(id) })
    }
}

impl<'a> Builder<'_, 'a> {
    pub fn definition(&self, DefinitionId(index): DefinitionId) -> &Definition<'a> {
        let of_files = &self.globals.definitions.list;
        of_files.get(index).unwrap_or_else(|| &self.definitions.list[index - of_files.len()])
    }

    /// While the files' own definitions are lowered, they are still the builder's.
    fn of_files(&self) -> &Definitions<'a> {
        let known = &self.globals.definitions;
        if known.list.is_empty() { &self.definitions } else { known }
    }

    pub fn find_const(&self, name: &Name) -> Option<Declared> {
        self.of_files().find_const(self.globals, name.span.file, &name.text)
    }

    /// The innermost function of that name. Any sensor or action of the machine hides a file's.
    pub fn find_function(&self, name: &Name, scope: &Scope) -> Option<DefinitionId> {
        let text = &*name.text;
        if scope.sees_machine {
            let mut sections = self.sections_up(scope.section).map(|it| &self.sections[it]);
            let own = sections.find_map(|section| section.functions.get(text).copied());
            let instance = self.sections[scope.section].instance;
            let of_host =
                [Space::Values, Space::Actions].map(|it| self.find_in_instance(instance, it, text));
            if own.is_some() || of_host.iter().flatten().any(is_callable) && !scope.is_test() {
                return own;
            }
        }
        let mut all = self.of_files().functions.get(text)?.iter();
        all.find(|(at, _)| self.globals.sees(name.span.file, at.file)).map(|(_, id)| *id)
    }

    /// The consts and functions that `name` could be changed to, in the order written.
    pub fn definitions_in_scope(&self, name: &Name, scope: &Scope) -> Vec<&Definition<'a>> {
        let all = self.globals.definitions.list.iter().chain(&self.definitions.list);
        let is_seen = |it: &&Definition| {
            let name = Name { text: it.name.text.clone(), span: name.span };
            let found = match it.written {
                Written::Const(..) => self.find_const(&name).map(|it| it.span),
                Written::Function(_) => {
                    self.find_function(&name, scope).map(|id| self.definition(id).name.span)
                }
            };
            found == Some(it.name.span)
        };
        all.filter(is_seen).collect()
    }

    pub fn declare_functions(&mut self) {
        (0..self.instances.len()).for_each(|instance| self.declare_interface_functions(instance));
        for section in 0..self.sections.len() {
            if !self.is_interface(self.sections[section].instance) {
                self.declare_functions_of(section);
            }
        }
    }

    pub fn declare_functions_of(&mut self, section: usize) {
        for member in self.sections[section].members {
            if let MemberKind::Function(function) = &member.kind {
                self.declare_function(section, function);
            }
        }
    }

    fn declare_function(&mut self, section: usize, function: &'a tree::Function) {
        let name = &function.name;
        let id = self.define(name, Written::Function(function), Some(section));
        self.program.functions.push(Symbol {
            text: name.text.clone(),
            span: name.span,
            docs: Vec::new(),
        });
        let twin = self.sections[section].functions.insert(&name.text, id);
        let own = &self.instances[self.sections[section].instance].names;
        let of_host =
            [Space::Values, Space::Actions].map(|space| own[space].get(&*name.text).copied());
        let rival = of_host.into_iter().flatten().find(is_callable).map(|it| it.span);
        if let Some(first) = twin.map(|it| self.definition(it).name.span).or(rival) {
            let help = CALLS_SHARE_NAMES;
            self.report_duplicate(&name.text, first, name.span, help);
            // A call could mean either.
            self.definitions.list.last_mut().into_iter().for_each(|it| it.signature = None);
        }
    }

    fn declare_in_file(&mut self, name: &'a Name, written: Written<'a>) {
        let id = self.define(name, written, None);
        let names = match written {
            Written::Const(..) => &mut self.definitions.consts,
            Written::Function(_) => &mut self.definitions.functions,
        };
        let all = names.entry(&name.text).or_default();
        match all.iter().find(|(first, _)| self.globals.meet(first.file, name.span.file)) {
            Some(&(first, _)) => {
                self.report.duplicate(&name.text, first, name.span, "rename or remove one of them")
            }
            None => all.push((name.span, id)),
        }
    }

    fn define(
        &mut self,
        name: &'a Name,
        written: Written<'a>,
        section: Option<usize>,
    ) -> DefinitionId {
        let signature = match written {
            Written::Const(it, _) => self.const_signature(it),
            Written::Function(it) => self.function_signature(it),
        };
        let list = &mut self.definitions.list;
        list.push(Definition { name, written, section, signature, cost: None, value: None });
        DefinitionId(self.globals.definitions.list.len() + list.len() - 1)
    }

    fn const_signature(&mut self, written: &tree::Const) -> Option<Signature> {
        self.report.symbol(&written.name, &[], Naming::ValueOrEvent);
        let ty = self.globals.find_type(&written.ty, self.report)?;
        if matches!(ty, Type::Host(_)) {
            let help = "only the host can make such a value, so let it give one as an input";
            self.report.misplaced(written.ty.span, "a const cannot have a host type", help);
            return None;
        }
        Some(Signature { fields: Vec::new(), result: Some(ty) })
    }

    fn function_signature(&mut self, written: &tree::Function) -> Option<Signature> {
        self.report.symbol(&written.name, &[], Naming::Other);
        let fields =
            all(written.fields.iter().map(|it| self.globals.find_type(&it.ty, self.report)));
        let result = match &written.body {
            FunctionBody::Value { ty, .. } => Some(self.globals.find_type(ty, self.report)?),
            FunctionBody::Block(_) => None,
        };
        Some(Signature { fields: fields?, result })
    }

    /// Checks those that this builder has declared.
    pub fn check_definitions(&mut self) {
        let (first, count) = (self.globals.definitions.list.len(), self.definitions.list.len());
        let bodies: Vec<_> =
            (0..count).map(|index| self.check_body(DefinitionId(first + index))).collect();
        let edge =
            |it: &Mention| Some(Edge { to: it.id.0.checked_sub(first)?, span: Some(it.span) });
        let edges = bodies.iter().map(|(_, mentions)| mentions.iter().filter_map(edge).collect());
        let sorted = graph::sort(&edges.collect::<Vec<_>>());
        for cycle in &sorted.cycles {
            let name = |index: usize| format!("`{}`", self.definitions.list[index].name.text);
            let (message, help) = match self.definitions.list[cycle[0].from].written {
                Written::Const(..) => {
                    ("a const's value depends on itself", "give one of these a value of its own")
                }
                Written::Function(_) => (
                    "a function cannot call itself",
                    "each call copies the body in; to repeat something, use a `for`",
                ),
            };
            self.report.error(graph::cycle_error(cycle, message, name).help(help));
        }
        // Each member of a cycle meets one that has no cost yet, and so gets none.
        for index in sorted.order {
            let (own, mentions) = &bodies[index];
            let add = |cost: Cost, mention: &Mention| {
                let definition = self.definition(mention.id);
                let inner = match definition.written {
                    Written::Const(..) => definition.cost.map(|_| Cost::default())?,
                    Written::Function(_) => definition.cost?,
                };
                let depth = cost.depth.max(mention.depth + inner.depth);
                Some(Cost { bytes: cost.bytes.saturating_add(inner.bytes), depth })
            };
            self.definitions.list[index].cost =
                own.and_then(|own| mentions.iter().try_fold(own, add));
            self.work_out_const(index);
        }
    }

    /// The cost of the body alone, unless it has an error, and what it names.
    fn check_body(&mut self, id: DefinitionId) -> (Option<Cost>, Vec<Mention>) {
        let Definition { written, section, ref signature, .. } = *self.definition(id);
        let signature = signature.clone();
        let errors_before = self.report.error_count;
        (self.calls.mentions, self.calls.deepest) = (Some(Vec::new()), 0);
        let mut scope = Scope::new(section.unwrap_or(0), Context::Tick);
        (scope.sees_machine, scope.has_beats) = (section.is_some(), true);
        let result = signature.as_ref().and_then(|it| it.result);
        let (body, span) = match written {
            Written::Const(it, _) => {
                scope.context = Context::Tuning(A_CONST);
                (self.check_value(&it.value, result, &scope), it.value.span)
            }
            Written::Function(function) => {
                self.bind_placeholders(&function.fields, signature.as_ref(), &mut scope);
                match &function.body {
                    FunctionBody::Block(block) => {
                        self.block(block, &mut scope, Jumps::NotInFunction);
                        (Some(()), block.span)
                    }
                    FunctionBody::Value { lets, value, .. } => {
                        lets.iter().for_each(|it| {
                            drop(self.statement(it, &mut scope, Jumps::NotInFunction))
                        });
                        (self.check_value(value, result, &scope), value.span)
                    }
                }
            }
        };
        let whole = self.definition(id).name.span.to(span);
        let is_sound = signature.and(body).is_some()
            && self.report.error_count == errors_before
            && !self.report.is_damaged(whole);
        let cost = Cost { bytes: whole.range().len(), depth: self.calls.deepest };
        (is_sound.then_some(cost), self.calls.mentions.take().unwrap_or_default())
    }

    fn check_value(&mut self, value: &tree::Expr, ty: Option<Type>, scope: &Scope) -> Option<()> {
        match ty {
            Some(ty) => self.typed(value, ty, scope).map(drop),
            None => self.value(value, None, scope).map(drop),
        }
    }

    fn bind_placeholders(
        &mut self,
        fields: &'a [tree::Field],
        signature: Option<&Signature>,
        scope: &mut Scope<'a>,
    ) {
        for (position, tree::Field { name, .. }) in fields.iter().enumerate() {
            if let Some(first) = scope.local(&name.text) {
                self.report.duplicate(
                    &name.text,
                    first.span,
                    name.span,
                    "give each argument its own name",
                );
            }
            let symbol = self.report.symbol(name, &[], Naming::ValueOrEvent);
            let local = signature.map(|it| {
                self.machine.locals.push(Local { name: symbol, ty: it.fields[position] })
            });
            scope.bind(name, local.map_or(Item::Broken, Item::Local));
        }
    }

    /// All that it reads has been worked out.
    fn work_out_const(&mut self, index: usize) {
        let Definition {
            written: Written::Const(written, docs),
            signature: Some(Signature { result: Some(ty), .. }),
            cost: Some(_),
            ..
        } = self.definitions.list[index]
        else {
            return;
        };
        let mut scope = Scope::new(0, Context::Tuning(A_CONST));
        scope.sees_machine = false;
        let value =
            self.typed(&written.value, ty, &scope).and_then(|it| it.evaluate(&mut |_| None));
        self.definitions.list[index].value = value;
        let name = Symbol {
            text: written.name.text.clone(),
            span: written.name.span,
            docs: docs.to_vec(),
        };
        self.program.consts.extend(value.map(|value| Const { name, ty, value }));
    }
}

pub const CALLS_SHARE_NAMES: &str = "rename one: functions, actions and sensors share their names";
pub const A_CONST: &str = "a const";

pub fn is_callable(declared: &Declared) -> bool {
    matches!(declared.item, Item::Sensor(_) | Item::Action(_))
}
