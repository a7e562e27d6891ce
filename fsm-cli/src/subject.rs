//! The machine that `--machine` names.

use std::fmt;

use fsm_dsl::ir::{Machine, MachineId, Program, VariantId};

use crate::console::printable;

/// A machine and perhaps a variant of it, by name, so that they outlast a reload.
#[derive(Clone)]
pub struct Subject {
    machine: String,
    variant: Option<String>,
}

impl Subject {
    /// With nothing `asked` for, the one machine of the file that no other uses.
    pub fn choose(program: &Program, asked: Option<&str>) -> Result<Self, String> {
        if let Some(asked) = asked {
            let (machine, variant) = asked.split_once("::").unzip();
            let machine = machine.unwrap_or(asked).to_owned();
            return Ok(Self { machine, variant: variant.map(str::to_owned) });
        }
        let states = program.machines.values().flat_map(|machine| machine.states.values());
        let used: Vec<_> = states.filter_map(|state| state.uses).collect();
        let mut outer =
            program.machines.iter().filter(|(id, it)| it.is_named && !used.contains(id));
        match (outer.next(), outer.next()) {
            (Some((_, it)), None) => Ok(Self { machine: it.name.text.clone(), variant: None }),
            _ if program.machines.is_empty() => Err("the file declares no machine".to_owned()),
            _ => {
                Err(format!("say which machine with `--machine`\n{}", help_with_machines(program)))
            }
        }
    }

    pub fn find(&self, program: &Program) -> Result<(MachineId, Option<VariantId>), String> {
        let found = program.machines.iter().find(|(_, it)| it.name.text == self.machine);
        let (id, machine) = found.ok_or_else(|| {
            format!(
                "there is no machine `{}`\n{}",
                printable(&self.machine),
                help_with_machines(program)
            )
        })?;
        let variant = self.variant.as_deref().map(|name| find_variant(machine, name));
        Ok((id, variant.transpose()?))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.machine)?;
        self.variant.iter().try_for_each(|variant| write!(f, "::{variant}"))
    }
}

fn find_variant(machine: &Machine, name: &str) -> Result<VariantId, String> {
    let found = machine.variants.iter().find(|(_, it)| it.name.text == name);
    found.map(|(id, _)| id).ok_or_else(|| {
        let known = listed(machine.variants.values().map(|it| &it.name.text));
        format!(
            "`{}` has no variant `{}`\nhelp: it has {known}",
            machine.name.text,
            printable(name)
        )
    })
}

fn help_with_machines(program: &Program) -> String {
    format!("help: the file has {}", listed(program.machines.values().map(|it| &it.name.text)))
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
