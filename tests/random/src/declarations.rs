//! What a machine declares before its states.

use crate::interface::{Item, ItemKind, Source};
use crate::tree::{ROOT, random_rank};
use crate::types::Type;
use crate::writer::{Named, Role, Scope, Writer, optional_list};

impl Writer<'_> {
    /// A machine that is only there to be used leaves out some of the interface.
    pub fn declarations(&mut self, is_outermost: bool) -> String {
        let rng = self.rng;
        let mut text = String::new();
        if self.has_clock {
            text += &format!("clock {}hz;\n", rng.pick(&[35, 60, 11]));
        }
        text += &self.params_and_variants(if is_outermost { "param" } else { "inner_param" });
        let mut tuning = self.tuning();
        text += &self.functions(&mut tuning, self.knobs.functions / 2);
        self.tuning_functions = tuning.functions;
        for item in &self.interface.items {
            let is_wanted = is_outermost || item.is_essential() || rng.chance(70);
            let is_joined = self.is_joined(item);
            if is_wanted && !(is_joined && rng.chance(40)) {
                text += &self.item(item);
            }
            if is_wanted || is_joined {
                self.items.push(item.clone());
            }
        }
        for index in 0..rng.between(0, self.knobs.events / 2) {
            let kind = ItemKind::Event { rank: random_rank(rng), is_private: true };
            let fields = self.interface.random_fields(rng);
            let item = Item { name: format!("Secret{index}"), kind, fields };
            text += &self.item(&item);
            self.items.push(item);
        }
        for index in 0..rng.between(0, self.knobs.timers) {
            text += &format!("timer timer{index};\n");
            self.timers.push(format!("timer{index}"));
        }
        text
    }

    pub fn outermost_scope(&self) -> Scope {
        let mut scope = Scope { state: Some(ROOT), may_draw: true, ..self.tuning() };
        for item in self.items.iter().filter(|item| item.fields.is_empty()) {
            if let ItemKind::Reading { ty, has_upper_bound, .. } = item.kind {
                scope.declare(&item.name, ty, Role::Reading { has_upper_bound });
            }
        }
        for timer in &self.timers {
            scope.declare(&format!("{timer}.ready"), Type::Bool, Role::BuiltIn);
            scope.declare(&format!("{timer}.remaining"), Type::Time, Role::BuiltIn);
        }
        scope
    }

    fn is_joined(&self, item: &Item) -> bool {
        let used = self.tree.nodes.iter().filter_map(|node| node.uses);
        used.flat_map(|part| &self.parts[part].items).any(|other| other.name == item.name)
    }

    /// A replacement brings its params, so theirs have another `stem`.
    fn params_and_variants(&mut self, stem: &str) -> String {
        let mut lines = Vec::new();
        let mut is_derived = Vec::new();
        for index in 0..self.rng.between(1, self.knobs.params) {
            let (name, ty) = (format!("{stem}{index}"), Type::random(self.rng));
            let default = match self.rng.chance(40) {
                true => self.computed(ty.when_read(), &self.tuning(), 1),
                false => self.literal(ty),
            };
            is_derived.push(default.contains("param"));
            // A default may read a param that is declared after it.
            lines.insert(self.rng.below(index + 1), format!("param {name}: {ty} = {default};\n"));
            self.params.push(Named { name, ty: ty.when_read(), role: Role::Param });
        }
        if !self.params.is_empty() {
            let variants = 0..self.rng.pick(&[0, 0, 1, 2]);
            lines.extend(variants.map(|index| self.variant(index, &is_derived)));
        }
        lines.concat()
    }

    fn variant(&self, number: u32, is_derived: &[bool]) -> String {
        let is_set: Vec<bool> = is_derived.iter().map(|_| self.rng.chance(50)).collect();
        let mut text = format!("variant Breed{number} {{\n");
        for (index, param) in self.params.iter().enumerate().filter(|(index, _)| is_set[*index]) {
            let cannot_circle =
                |&other: &usize| other < index || !is_derived[other] && !is_set[other];
            let readable = (0..is_set.len()).filter(cannot_circle);
            let scope = Scope::of_constants(readable.map(|it| self.params[it].clone()).collect());
            text += &format!("{} = {};\n", param.name, self.expr(param.ty, &scope, 1));
        }
        text + "}\n"
    }

    fn item(&self, item: &Item) -> String {
        let fields =
            item.fields.iter().enumerate().map(|(index, ty)| format!("field{index}: {ty}"));
        let head = format!("{}{}", item.name, optional_list(fields));
        match item.kind {
            ItemKind::Action => format!("action {head};\n"),
            ItemKind::Event { is_private: false, .. } => format!("event {head};\n"),
            ItemKind::Event { is_private: true, .. } => format!("private event {head};\n"),
            ItemKind::Reading { source, ty, has_upper_bound } => {
                let head = format!("{head}: {ty}{}", self.range(ty, has_upper_bound));
                match source {
                    Source::Input => format!("input {head};\n"),
                    Source::PushedInput => format!("pushed input {head};\n"),
                    Source::Sensor => format!("sensor {head};\n"),
                    Source::PeriodicSensor => {
                        let period = self.expr(Type::Time, &self.tuning(), 1);
                        format!("sensor {head} every {period};\n")
                    }
                }
            }
        }
    }

    fn range(&self, ty: Type, has_upper_bound: bool) -> String {
        if !has_upper_bound {
            let ranges = if ty.is_number() { self.knobs.ranges / 2 } else { 0 };
            return self.rng.maybe(ranges, || " in 1..".to_owned());
        }
        let params = self.params.iter().filter(|param| param.ty == ty.when_read());
        let high = match self.rng.choose(params).filter(|_| self.rng.chance(60)) {
            Some(param) => format!("{}{}", param.name, self.rng.pick(&["", "", " * 2"])),
            None => self.rng.pick(&["100", "100", "30", "7"]).to_owned(),
        };
        format!(" in {}..={high}", self.rng.pick(&["0", "0", ""]))
    }
}
