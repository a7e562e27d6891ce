//! Interfaces and derived machines, and the arguments and results of a use.

use crate::types::Type;
use crate::writer::{Role, Scope, Writer, optional_list};

/// Extreme odds and reversed ranges are drawn on purpose.
const ALLOW: &str = "#[allow(certain_chance, empty_range, captured_target)]";

impl Writer<'_> {
    /// The machine as it is, or spread over an interface, a base and a derived machine.
    pub fn machine(
        &self,
        name: &str,
        is_outermost: bool,
        declarations: &str,
        members: &str,
    ) -> String {
        let takes_part = || is_outermost && self.rng.chance(self.knobs.rosters);
        let (mut text, mut own, mut header) = (String::new(), declarations.to_owned(), "");
        if takes_part() {
            let shared: String;
            (shared, own) =
                declarations.split_inclusive('\n').partition(|line| self.is_shared(line));
            text += &format!("\n{ALLOW}\ninterface Npc {{\n{shared}}}\n");
            header = ": Npc";
        }
        let is_derived = takes_part();
        let base = if is_derived { "Base" } else { name };
        text += &format!("\n{ALLOW}\nmachine {base}{header} {{\n{own}\n{members}}}\n");
        if is_derived {
            text +=
                &format!("\nmachine {name} = Base{} {{\nenter {{ mark(99); }}\n}}\n", self.edits());
        }
        text
    }

    /// A range may read any param and the clock. A period may also call a function of the machine.
    fn is_shared(&self, line: &str) -> bool {
        match line.split(' ').next() {
            Some("clock" | "param") => true,
            Some("input" | "pushed" | "sensor" | "action" | "event") => {
                !line.split_once(" every ").is_some_and(|it| it.1.contains('('))
                    && self.rng.chance(70)
            }
            _ => false,
        }
    }

    /// A state is replaced by the machine that it uses, so that the paths into it stay right.
    fn edits(&self) -> String {
        let new_default = |name: &str, ty| match ty {
            Type::I32 | Type::U32 | Type::F32 | Type::Time => {
                format!("{name}: {name} + {}", self.literal(ty))
            }
            _ => format!("{name}: {}", self.literal(ty)),
        };
        let params = self.params.iter().filter(|_| self.rng.chance(40));
        let mut edits: Vec<_> = params.map(|it| new_default(&it.name, it.ty)).collect();
        let uses = self.tree.nodes.iter().filter(|node| !node.needs_path);
        if let Some((state, part)) =
            self.rng.choose(uses.filter_map(|it| Some((&it.name, it.uses?))))
        {
            let params = self.parts[part].params.iter().filter(|_| self.rng.chance(50));
            let arguments = optional_list(params.map(|it| new_default(&it.name, it.ty)));
            edits.push(format!("{state}: {}{arguments}", self.parts[part].name));
        }
        optional_list(edits)
    }

    /// `Part(…)`, where `outer` is the scope around the state.
    pub fn used_machine(&self, part: usize, outer: &Scope) -> String {
        let (part, tuning) = (&self.parts[part], self.tuning());
        let params = part.params.iter().map(|it| (it, &tuning));
        let all = params.chain(part.vars.iter().map(|it| (it, outer)));
        let arguments = all
            .filter(|_| self.rng.chance(50))
            .map(|(it, scope)| format!("{}: {}", it.name, self.expr(it.ty, scope, 1)));
        format!("{}{}", part.name, optional_list(arguments))
    }

    /// Lets the body of a use read the top-level vars of its machine.
    pub fn declare_results(&self, state: usize, scope: &mut Scope) {
        let node = &self.tree.nodes[state];
        for var in node.uses.iter().flat_map(|&part| &self.parts[part].vars) {
            scope.declare(&format!("{}.{}", node.name, var.name), var.ty, Role::BuiltIn);
        }
    }
}
