//! One version of a machine's text, ready to run against the game as it was built.

use std::collections::HashSet;
use std::sync::Mutex;

use fsm_dsl::diagnostic::{Code, Diagnostic, Style, render};
use fsm_dsl::ir::{Layout, Machine, MachineId, Program, TextId};
use fsm_dsl::schema::OwnedSchema;
use fsm_dsl::source::{Loader, Span};
use fsm_interpreter::{Brain, Interpreter};
use fsm_runtime::save::support::Image;
use fsm_runtime::save::{Change, Report};
use fsm_runtime::support::Reloadable;

use crate::bindings::Bindings;
use crate::lock::lock;
use crate::notice::{NoticeKind, announce};

pub(crate) struct Version {
    pub number: u64,
    pub program: Program,
    machine: MachineId,
    /// Each agent runs on a clone.
    pub interpreter: Interpreter,
    pub outline: OwnedSchema,
    pub bindings: Bindings,
    pub warnings: String,
    announced: Mutex<HashSet<Change>>,
}

impl Version {
    /// The error is the diagnostics, rendered.
    pub fn build<M: Reloadable>(loader: &dyn Loader, number: u64) -> Result<Self, String> {
        let compilation = fsm_dsl::compile(&[M::FSM_FILES[0].1], loader);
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
        let outline = OwnedSchema::of(&program, machine, &Layout::saved(machine), &sources);
        Ok(Self {
            number,
            machine: id,
            bindings: Bindings::of::<M>(&program, machine, &outline).map_err(rendered)?,
            interpreter: Interpreter::restorable(&program, machine, &sources),
            outline,
            program,
            warnings,
            announced: Mutex::default(),
        })
    }

    pub fn machine(&self) -> &Machine {
        &self.program.machines[self.machine]
    }

    pub fn brain_of(&self, image: &Image<TextId>) -> Brain {
        self.interpreter.brain_of(image, self.machine(), &self.outline)
    }

    /// Tells each change that no other agent has had.
    pub fn announce<M: Reloadable>(&self, report: &Report) {
        for change in report.changes() {
            let is_new = lock(&self.announced).insert(change.clone());
            if is_new {
                announce::<M>(NoticeKind::Reset, change.to_string());
            }
        }
    }
}
