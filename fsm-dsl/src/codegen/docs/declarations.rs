//! What a game's programmer needs to know about each declaration, commented or not.

use proc_macro2::TokenStream;

use super::{comment_and, comment_or};
use crate::analysis::lints::list;
use crate::codegen::module::Module;
use crate::ir::*;
use crate::legend;

impl Module<'_> {
    pub fn brain_docs(&self) -> TokenStream {
        let about = "One agent's brain. Make it with `start`, then `step` it on each frame. \
            It holds no reference to its `Host`.";
        comment_and(&self.machine.name, about)
    }

    pub fn input_docs(&self, Input { name, ty, is_pushed, bounds }: &Input) -> TokenStream {
        let duty = match is_pushed {
            true => "It is `pushed`: step the machine on the frame when it changes.",
            false => "The machine may read it any number of times, so it should be cheap.",
        };
        let range = self.range(*ty, bounds);
        comment_and(name, &format!("The present value of the input `{}`{range}. {duty}", name.text))
    }

    pub fn sensor_docs(&self, sensor: &Sensor) -> TokenStream {
        let reuse = match sensor.kept_period() {
            Some(period) => format!("kept for the rest of each period of {}", self.written(period)),
            None if sensor.fields.is_empty() => {
                "reused until an action runs or the call returns".to_owned()
            }
            None => "never reused".to_owned(),
        };
        let (name, range) = (&sensor.name.text, self.range(sensor.ty, &sensor.bounds));
        let about = format!(
            "Answers the sensor `{name}`{range}. It is asked only when needed, and the answer is {reuse}."
        );
        comment_and(&sensor.name, &about)
    }

    /// One for each action.
    pub fn action_docs(&self) -> impl Iterator<Item = TokenStream> {
        let machine = self.machine;
        let mut callers = machine.actions.map(|_| Vec::new());
        for (id, state) in machine.states.iter() {
            let of_rules = machine.rules_of(id).map(|(_, rule)| rule.effect.block());
            let branches = state.choices.iter().flat_map(|&it| &machine.choices[it].branches);
            let blocks = [&state.enter, &state.exit, &state.tick].into_iter().chain(of_rules);
            let blocks = blocks.chain(branches.map(|branch| &branch.jump.block));
            for block in blocks.map(Vec::as_slice).chain([state.start()]) {
                walk_block(block, &mut |statement| {
                    if let StatementKind::Call(action, _) = statement.kind {
                        callers[action].push(machine.written_state(id));
                    }
                });
            }
        }
        machine.actions.iter().map(move |(id, Action { name, .. })| {
            let callers = self.clause_on_states("called", &callers[id]);
            comment_and(name, &format!("Does the action `{}`{callers}.", name.text))
        })
    }

    /// One for each event.
    pub fn event_docs(&self) -> impl Iterator<Item = TokenStream> {
        let mut handlers = self.machine.events.map(|_| Vec::new());
        for (_, rule) in self.machine.states.ids().flat_map(|id| self.machine.rules_of(id)) {
            if let Timing::Event { event, .. } = rule.timing {
                handlers[event].push(self.machine.written_state(rule.state));
            }
        }
        self.machine.events.iter().map(move |(id, Event { name, .. })| {
            let handlers = self.clause_on_states("handled", &handlers[id]);
            comment_and(name, &format!("The event `{}`{handlers}.", name.text))
        })
    }

    pub fn field_docs(&self, Field { name, ty }: &Field) -> TokenStream {
        let (text, ty) = (&name.text, self.program.type_name(*ty));
        comment_or(name, &format!("What the event's rules get as `{text}`, of the type `{ty}`."))
    }

    pub fn var_docs(&self, Var { name, initialiser, .. }: &Var) -> TokenStream {
        let first = self.written(initialiser);
        comment_and(name, &format!("The var `{}`, which starts as {first}.", name.text))
    }

    pub fn param_docs(&self, Param { name, default, .. }: &Param) -> TokenStream {
        let default = self.written(default);
        comment_and(name, &format!("The param `{}`, which is {default} by default.", name.text))
    }

    pub fn variant_docs(&self, Variant { name, defaults, .. }: &Variant) -> TokenStream {
        let changes = defaults.iter().map(|(param, value)| {
            format!("`{}` to {}", self.machine.params[*param].name.text, self.written(value))
        });
        let changes = listed(changes, "nothing");
        comment_and(name, &format!("The variant `{}`, which sets {changes}.", name.text))
    }

    pub fn state_docs(&self, id: StateId) -> TokenStream {
        let state = &self.machine.states[id];
        let (kind, inside) = match state.kind {
            _ if state.sequence.is_some() => ("state", None),
            StateKind::Leaf => ("state", None),
            StateKind::Final => ("final state", None),
            StateKind::Compound => ("state", Some("one of")),
            StateKind::Parallel => ("parallel state", Some("each of")),
        };
        let children =
            state.children.iter().map(|&it| format!("`{}`", self.machine.states[it].name.text));
        let inside =
            inside.map(|which| format!(", in which {which} {} is active", listed(children, "")));
        let path = self.machine.path_name(id);
        comment_and(&state.name, &format!("The {kind} `{path}`{}.", inside.unwrap_or_default()))
    }

    /// A clause on what the checker takes a reading to be, if anything.
    fn range(&self, ty: Type, Bounds { low, high }: &Bounds) -> String {
        let range = match [low, high].map(|end| end.as_ref().map(|end| self.written(end))) {
            [Some(low), Some(high)] => format!("from {low} to {high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, Some(high)] => format!("at most {high}"),
            _ if ty == Type::Distance => "at least 0, and infinite if nothing is there".to_owned(),
            _ => return String::new(),
        };
        format!(": {range}")
    }

    fn written(&self, expr: &Expr) -> String {
        match expr.constant() {
            Some(Value::Host(_)) => "its type's `Default`".to_owned(),
            Some(value) => format!("`{}`", self.program.show(value)),
            None => format!("`{}`", legend::text(expr.span, self.sources)),
        }
    }

    /// `states` is sorted, and may have repeats.
    fn clause_on_states(&self, participle: &str, states: &[StateId]) -> String {
        if self.interface().is_some() {
            return String::new();
        }
        let distinct = states.chunk_by(StateId::eq).map(|repeats| repeats[0]);
        let names = distinct.map(|id| format!("`{}`", self.machine.path_name(id)));
        format!(", which is {participle} in {}", listed(names, "no state"))
    }
}

fn listed(items: impl Iterator<Item = String>, if_none: &str) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { if_none.to_owned() } else { list(items) }
}
