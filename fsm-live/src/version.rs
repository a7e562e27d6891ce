//! One version of a machine's text, ready to run against the game as it was built.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fsm_dsl::diagnostic::{Code, Diagnostic, Style, render};
use fsm_dsl::ir::{Layout, Machine, MachineId, Program, TextId};
use fsm_dsl::schema::OwnedSchema;
use fsm_dsl::source::{Loader, Span};
use fsm_interpreter::{Brain, Interpreter};
use fsm_runtime::save::support::Image;
use fsm_runtime::save::{Change, ChangeKind, Report};
use fsm_runtime::support::{Dynamic, Reloadable, Renames, Type};

use crate::bindings::Bindings;
use crate::lock::lock;
use crate::notice::{NoticeKind, announce};

pub(crate) struct Version {
    /// No two versions have the same.
    pub number: u64,
    pub program: Program,
    machine: MachineId,
    /// Each agent runs on a clone.
    pub interpreter: Interpreter,
    pub schema: OwnedSchema,
    pub bindings: Bindings,
    pub warnings: String,
    announced: Mutex<HashSet<Change>>,
}

impl Version {
    /// The error is the diagnostics, rendered.
    pub fn build<M: Reloadable>(
        roots: &[impl AsRef<Path>],
        loader: &dyn Loader,
    ) -> Result<Self, String> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let compilation = fsm_dsl::compile(roots, loader);
        let (warnings, sources) = (compilation.render(Style::Plain), compilation.sources);
        let Some(program) = compilation.program else { return Err(warnings) };
        let rendered = |errors: Vec<Diagnostic>| -> String {
            errors.iter().map(|error| render(error, &sources, Style::Plain)).collect()
        };
        let name = M::FSM_SCHEMA.machine_name();
        let Some((id, machine)) = program.machines.iter().find(|(_, it)| it.name.text == name)
        else {
            let error = Diagnostic::new(
                Code::UnknownName,
                Span::default(),
                format!("the machine `{name}` is not in this file any more"),
            );
            return Err(rendered(vec![error.help("bring it back, or build the game again")]));
        };
        let schema = OwnedSchema::of(&program, machine, &Layout::saved(machine), &sources);
        Ok(Self {
            number: COUNT.fetch_add(1, Ordering::Relaxed),
            machine: id,
            bindings: Bindings::of::<M>(&program, machine, &schema).map_err(rendered)?,
            interpreter: Interpreter::restorable(&program, machine, &sources),
            schema,
            program,
            warnings,
            announced: Mutex::default(),
        })
    }

    pub fn machine(&self) -> &Machine {
        &self.program.machines[self.machine]
    }

    pub fn brain_of(&self, image: &Image<TextId>) -> Brain {
        self.interpreter.brain_of(image, self.machine(), &self.schema)
    }

    pub fn is_or_was(&self, own: &str, name: &str) -> bool {
        self.schema.renames.is_or_was(own, name)
    }

    /// Takes a value from this version to an earlier one, or the other way, if both can hold it.
    pub fn convert<X>(
        &self,
        value: Dynamic<X>,
        from: &Type<impl AsRef<str>>,
        to: &Type<impl AsRef<str>>,
    ) -> Option<Dynamic<X>> {
        let is_same = |one, other| self.is_or_was(one, other) || self.is_or_was(other, one);
        match (value, from, to) {
            _ if !is_same(from.name(), to.name()) => None,
            (Dynamic::Variant(index), Type::Enum(_, from), Type::Enum(_, to)) => {
                let name = from.as_ref().split(' ').nth(index as usize)?;
                let mut variants = to.as_ref().split(' ');
                let found = variants.clone().position(|it| it == name);
                let found = found.or_else(|| variants.position(|it| is_same(it, name)));
                Some(Dynamic::Variant(found? as u32))
            }
            (Dynamic::Variant(_), ..) | (_, _, Type::Enum(..)) => None,
            (value, ..) => Some(value),
        }
    }

    /// Tells each change that no other agent has had. A reload runs the `exit` blocks that a
    /// restored save cannot.
    pub fn announce<M: Reloadable>(&self, report: &Report) {
        for change in report.changes().iter().filter(|it| it.kind != ChangeKind::ExitNotRun) {
            let is_new = lock(&self.announced).insert(change.clone());
            if is_new {
                announce::<M>(NoticeKind::Reset, change.to_string());
            }
        }
    }
}
