//! Types and machines: the names that files declare and import.

use std::collections::HashMap;

use super::definitions::Definitions;
use super::report::{Naming, Report};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Enum, EnumId, HostType, InterfaceId, MachineId, Program, Symbol, Table, Type};
use crate::limits;
use crate::load::Unit;
use crate::source::{FileId, Span};
use crate::syntax::tree::{self, ItemKind, Name};

const BUILT_IN_TYPES: [(&str, Type); 7] = [
    ("bool", Type::Bool),
    ("i32", Type::I32),
    ("u32", Type::U32),
    ("f32", Type::F32),
    ("time", Type::Time),
    ("distance", Type::Distance),
    ("percent", Type::Percent),
];

#[derive(Default)]
pub struct Globals<'a> {
    pub machines: Table<MachineId, MachineSource<'a>>,
    pub interfaces: Table<InterfaceId, Source<'a, tree::Interface>>,
    /// The position of each variant.
    pub enum_variants: Table<EnumId, HashMap<&'a str, usize>>,
    /// Filled in once the types are known.
    pub definitions: Definitions<'a>,
    type_names: Namespace<'a, Type>,
    machine_names: Namespace<'a, MachineId>,
    interface_names: Namespace<'a, InterfaceId>,
    /// Derived machines need these before the consts are worked out.
    const_spans: HashMap<&'a str, Vec<Span>>,
    has_too_many_interfaces: bool,
    visibility: Visibility,
}

pub type MachineSource<'a> = Source<'a, tree::Machine>;

pub struct Source<'a, T> {
    pub tree: &'a T,
    pub name: Symbol,
    pub span: Span,
    pub is_named: bool,
}

/// Files that never meet may each declare a name.
type Namespace<'a, T> = HashMap<&'a str, Vec<(Span, T)>>;

impl<'a> Globals<'a> {
    pub fn collect(units: &'a [Unit], program: &mut Program, report: &mut Report<'a>) -> Self {
        let mut globals = Self { visibility: Visibility::of(units), ..Self::default() };
        for unit in units {
            for item in &unit.file.items {
                globals.declare(item, unit.is_named, program, report);
            }
        }
        globals
    }

    fn declare(
        &mut self,
        item: &'a tree::Item,
        is_named: bool,
        program: &mut Program,
        report: &mut Report<'a>,
    ) {
        let docs = &item.preamble.docs;
        match &item.kind {
            ItemKind::Enum(declaration) => {
                let variants = self.declare_variants(declaration, report);
                let name = report.symbol(&declaration.name, docs, Naming::Other);
                let host = declaration.host.as_ref().map(|path| HostType {
                    name: name.clone(),
                    rust: path.rust.clone(),
                    rust_span: path.span,
                });
                let id = program.enums.push(Enum { name, variants, host });
                self.declare_type(&declaration.name, Type::Enum(id), report);
            }
            ItemKind::Const(tree::Const { name, .. }) => {
                self.const_spans.entry(&name.text).or_default().push(name.span)
            }
            ItemKind::Interface(tree) if self.interfaces.len() == limits::INTERFACES => {
                report.forgive(&tree.name.text);
                if !std::mem::replace(&mut self.has_too_many_interfaces, true) {
                    let message = format!("there are more than {} interfaces", limits::INTERFACES);
                    let error = Diagnostic::new(Code::Limit, tree.name.span, message);
                    report.error(error.help("merge some of them"));
                }
            }
            ItemKind::Interface(tree) => {
                let name = report.symbol(&tree.name, docs, Naming::Other);
                let id = self.interfaces.push(Source { tree, name, span: item.span, is_named });
                insert(&mut self.interface_names, &self.visibility, &tree.name, id, report);
            }
            ItemKind::HostType(declaration) => {
                let name = report.symbol(&declaration.name, docs, Naming::Other);
                let (rust, rust_span) = (declaration.rust.clone(), declaration.rust_span);
                let id = program.host_types.push(HostType { name, rust, rust_span });
                self.declare_type(&declaration.name, Type::Host(id), report);
            }
            ItemKind::Machine(tree) => {
                let name = report.symbol(&tree.name, docs, Naming::Other);
                let id =
                    self.machines.push(MachineSource { tree, name, span: item.span, is_named });
                insert(&mut self.machine_names, &self.visibility, &tree.name, id, report);
            }
            ItemKind::Function(_)
            | ItemKind::Import(_)
            | ItemKind::Test(_)
            | ItemKind::Claim(_) => {}
        }
    }

    fn declare_variants(
        &mut self,
        declaration: &'a tree::Enum,
        report: &mut Report,
    ) -> Vec<Symbol> {
        let mut variants: Vec<Symbol> = Vec::new();
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for (preamble, name) in &declaration.variants {
            if let Some(&first) = positions.get(&*name.text) {
                report.duplicate(
                    &name.text,
                    variants[first].span,
                    name.span,
                    "list each variant once",
                );
            } else {
                positions.insert(&name.text, variants.len());
                variants.push(report.symbol(name, &preamble.docs, Naming::Other));
            }
        }
        self.enum_variants.push(positions);
        variants
    }

    fn declare_type(&mut self, name: &'a Name, ty: Type, report: &mut Report) {
        if built_in_type(&name.text).is_some() {
            let message = format!("`{}` is a built-in type", name.text);
            report.error(
                Diagnostic::new(Code::DuplicateName, name.span, message)
                    .help("choose another name"),
            );
        } else {
            insert(&mut self.type_names, &self.visibility, name, ty, report);
        }
    }

    pub fn find_type(&self, name: &Name, report: &mut Report) -> Option<Type> {
        let found = built_in_type(&name.text).or_else(|| self.find(&self.type_names, name, report));
        if found.is_none() {
            let built_in = BUILT_IN_TYPES.map(|(name, _)| name);
            match usual_name_for(&name.text) {
                Some(usual) => {
                    let message = format!("cannot find type `{}`", name.text);
                    report.error(
                        Diagnostic::new(Code::UnknownName, name.span, message).did_you_mean(usual),
                    );
                }
                None => {
                    let remedy = format!(
                        "the types are {}, an `enum`, or a Rust type declared as `type Name = …;`",
                        built_in.map(|name| format!("`{name}`")).join(", ")
                    );
                    let candidates = self.names(&self.type_names, name.span.file).chain(built_in);
                    report.unknown("type", name, candidates, &remedy);
                }
            }
        }
        found
    }

    pub fn find_machine(&self, name: &Name, report: &mut Report) -> Option<MachineId> {
        let found = self.find(&self.machine_names, name, report);
        if found.is_none() {
            let candidates = self.names(&self.machine_names, name.span.file);
            report.unknown(
                "machine",
                name,
                candidates,
                match self.peek(&self.interface_names, name) {
                    Some(_) => "it is an interface, which a machine names after a colon",
                    None => "declare it, or `import` the file that does",
                },
            );
        }
        found
    }

    /// Finds a machine, and reports nothing.
    pub fn peek_machine(&self, name: &Name) -> Option<MachineId> {
        self.peek(&self.machine_names, name).map(|(_, id)| id)
    }

    pub fn find_interface(&self, name: &Name, report: &mut Report) -> Option<InterfaceId> {
        let found = self.find(&self.interface_names, name, report);
        if found.is_none() {
            let remedy = match self.peek_machine(name) {
                Some(_) => "it is a machine; to derive from it, write `=` in place of the colon",
                None => "declare it, or `import` the file that does",
            };
            let candidates = self.names(&self.interface_names, name.span.file);
            report.unknown("interface", name, candidates, remedy);
        }
        found
    }

    /// The interface in whose text this lies.
    pub fn interface_around(&self, span: Span) -> Option<InterfaceId> {
        self.interfaces.iter().find(|(_, it)| it.span.contains(span)).map(|(id, _)| id)
    }

    /// Where the const of this name that `file` sees is declared.
    pub fn const_span(&self, name: &str, file: FileId) -> Option<Span> {
        self.const_spans.get(name)?.iter().copied().find(|it| self.sees(file, it.file))
    }

    fn peek<T: Copy>(&self, names: &Namespace<T>, name: &Name) -> Option<(Span, T)> {
        let mut declarations = names.get(&*name.text)?.iter();
        declarations.find(|(span, _)| self.sees(name.span.file, span.file)).copied()
    }

    fn find<T: Copy>(&self, names: &Namespace<T>, name: &Name, report: &mut Report) -> Option<T> {
        let all = names.iter().flat_map(|(text, all)| all.iter().map(|(at, _)| (*text, *at)));
        report.offer_declared(name, all.filter(|(_, at)| self.sees(name.span.file, at.file)));
        let (span, found) = self.peek(names, name)?;
        report.refer(name.span, span);
        Some(found)
    }

    /// Whether some file sees both.
    pub fn meet(&self, one: FileId, other: FileId) -> bool {
        self.visibility.meet(one, other)
    }

    pub fn sees(&self, file: FileId, other: FileId) -> bool {
        self.visibility.sees(file, other)
    }

    fn names<'n, T>(
        &'n self,
        names: &'n Namespace<T>,
        file: FileId,
    ) -> impl Iterator<Item = &'n str> {
        let visible = names
            .iter()
            .filter(move |(_, all)| all.iter().any(|(at, _)| self.visibility.sees(file, at.file)));
        visible.map(|(name, _)| *name)
    }
}

fn insert<'a, T>(
    names: &mut Namespace<'a, T>,
    visibility: &Visibility,
    name: &'a Name,
    item: T,
    report: &mut Report,
) {
    let declarations = names.entry(&name.text).or_default();
    match declarations.iter().find(|(span, _)| visibility.meet(span.file, name.span.file)) {
        Some((first, _)) => {
            report.duplicate(&name.text, *first, name.span, "rename or remove one of them")
        }
        None => declarations.push((name.span, item)),
    }
}

/// For each file, whether each other one is itself or among its imports, at any remove.
#[derive(Default)]
struct Visibility(Vec<Vec<bool>>);

impl Visibility {
    fn of(units: &[Unit]) -> Self {
        let seen_from = |file: usize| {
            let mut is_seen = vec![false; units.len()];
            let mut pending = vec![file];
            while let Some(file) = pending.pop() {
                if !std::mem::replace(&mut is_seen[file], true) {
                    pending.extend(units[file].imports.iter().map(|import| import.index()));
                }
            }
            is_seen
        };
        Self((0..units.len()).map(seen_from).collect())
    }

    fn sees(&self, file: FileId, other: FileId) -> bool {
        self.0[file.index()][other.index()]
    }

    /// Whether some file sees both.
    fn meet(&self, one: FileId, other: FileId) -> bool {
        self.0.iter().any(|is_seen| is_seen[one.index()] && is_seen[other.index()])
    }
}

fn built_in_type(name: &str) -> Option<Type> {
    BUILT_IN_TYPES.iter().find(|(text, _)| *text == name).map(|(_, ty)| *ty)
}

/// What other languages' types are called here.
fn usual_name_for(name: &str) -> Option<&'static str> {
    Some(match &*name.to_lowercase() {
        "float" | "double" | "number" | "real" | "f64" => "f32",
        "int" | "integer" | "i8" | "i16" | "i64" | "isize" => "i32",
        "uint" | "unsigned" | "u8" | "u16" | "u64" | "usize" => "u32",
        "boolean" => "bool",
        "duration" | "seconds" => "time",
        _ => return None,
    })
}
