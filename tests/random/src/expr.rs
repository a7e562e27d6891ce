//! Well-typed expressions. Each can stand as an operand, so most come in brackets.

use crate::interface::ItemKind;
use crate::tree::ROOT;
use crate::types::Type;
use crate::writer::{Named, Role, Scope, Writer, commas};

impl Writer<'_> {
    pub fn expr(&self, ty: Type, scope: &Scope, depth: u32) -> String {
        let ty = ty.when_read();
        match depth > 0 && self.rng.chance(self.knobs.arithmetic) {
            true => self.computed(ty, scope, depth - 1),
            false => self.atom(ty, scope),
        }
    }

    pub fn arguments(&self, fields: &[Type], scope: &Scope, depth: u32) -> String {
        commas(fields.iter().map(|&ty| self.expr(ty, scope, depth)))
    }

    pub fn literal(&self, ty: Type) -> String {
        if ty == Type::Time && self.has_clock && self.rng.chance(40) {
            return format!("{}t", self.rng.pick(&[1, 4, 8, 35]));
        }
        self.constant(ty)
            .or_else(|| ty.literal(self.rng, self.knobs))
            .unwrap_or("target")
            .to_owned()
    }

    /// The time of `after`, `every` or a timer's `start`.
    pub fn span(&self, scope: &Scope) -> String {
        let time = || match self.rng.chance(75) {
            true => self.expr(Type::Time, &self.tuning(), 1),
            false => self.expr(Type::Time, scope, 2),
        };
        format!("{}{}", time(), self.rng.maybe(self.knobs.draws, || format!("..{}", time())))
    }

    /// A `bool`, with no brackets around the whole.
    pub fn condition(&self, scope: &Scope, depth: u32) -> String {
        let rng = self.rng;
        let operand = || match self.condition(scope, depth - 1) {
            joined if joined.contains("||") => format!("({joined})"),
            single => single,
        };
        if depth > 0 && rng.chance(self.knobs.logic) {
            let third = rng.maybe(20, || format!(" {} {}", rng.pick(&["&&", "||"]), operand()));
            return format!("{} {} {}{third}", operand(), rng.pick(&["&&", "&&", "||"]), operand());
        }
        if depth > 0 && rng.chance(12) {
            return format!("!({})", self.condition(scope, depth - 1));
        }
        if depth > 0
            && rng.chance(self.knobs.functions)
            && let Some(call) = self.function_call(Some(Type::Bool), scope, depth - 1)
        {
            return call;
        }
        if self.draws(scope) {
            let ty = rng.pick(&[Type::Percent, Type::F32]);
            return format!("chance({})", self.expr(ty, scope, depth));
        }
        if scope.state.is_some() && rng.chance(7) {
            let state = rng.between(1, self.tree.nodes.len() - 1);
            return format!("{}in({})", rng.pick(&["", "!"]), self.tree.path(state));
        }
        self.comparison(scope, depth)
    }

    fn comparison(&self, scope: &Scope, depth: u32) -> String {
        let rng = self.rng;
        let Some(subject) = self.subject(scope).filter(|_| !rng.chance(self.knobs.arithmetic / 2))
        else {
            let ty = Type::random(rng).when_read();
            return self.compare(ty, self.expr(ty, scope, depth), self.expr(ty, scope, depth));
        };
        let Named { mut name, ty, role } = subject;
        if ty == Type::Bool && rng.chance(80) {
            return format!("{}{name}", rng.pick(&["", "!"]));
        }
        let is_ranged = role == Role::Var && name.starts_with("ranged") && ty.is_number();
        if (is_ranged || role == (Role::Reading { has_upper_bound: true })) && rng.chance(45) {
            return self.compare(Type::Percent, name, self.threshold(Type::Percent, scope, depth));
        }
        if ty == Type::F32 && rng.chance(30) {
            let word = rng.pick(&["within", "beyond"]);
            return format!("{name} {word} {}", self.threshold(ty, scope, depth));
        }
        if (ty.is_number() || ty == Type::Time) && rng.chance(self.knobs.arithmetic) {
            name = self.chain(ty, name, scope, 0);
        }
        let by_context = rng.choose(ty.literals_by_context()).filter(|_| rng.chance(10));
        let other = by_context.map_or_else(|| self.threshold(ty, scope, depth), |it| (*it).into());
        self.compare(ty, name, other)
    }

    fn compare(&self, ty: Type, first: String, second: String) -> String {
        let operators = ["==", "!=", "<", "<=", ">", ">=", "<", "<=", ">", ">="];
        let operator = self.rng.pick(if ty.is_ordered() { &operators } else { &operators[..2] });
        let (left, right) = if self.rng.chance(25) { (second, first) } else { (first, second) };
        format!("{left} {operator} {right}")
    }

    /// Something that changes while the machine runs, more often than not.
    fn subject(&self, scope: &Scope) -> Option<Named> {
        if self.rng.chance(15) {
            return self.elapsed(scope).map(|name| Named {
                name,
                ty: Type::Time,
                role: Role::BuiltIn,
            });
        }
        let with_params = self.rng.chance(15);
        let values = scope.values.iter().filter(|it| with_params || it.role != Role::Param);
        self.rng.choose(values).cloned()
    }

    fn threshold(&self, ty: Type, scope: &Scope, depth: u32) -> String {
        match ty != Type::Host && self.rng.chance(75) {
            true => self.expr(ty, &self.tuning(), depth),
            false => self.expr(ty, scope, depth),
        }
    }

    fn atom(&self, ty: Type, scope: &Scope) -> String {
        let elapsed = self.elapsed(scope).filter(|_| ty == Type::Time);
        let values = scope.values.iter().filter(|value| value.ty == ty);
        let name = self.rng.choose(values.map(|value| value.name.clone()).chain(elapsed));
        name.filter(|_| self.rng.chance(65)).unwrap_or_else(|| self.literal(ty))
    }

    fn elapsed(&self, scope: &Scope) -> Option<String> {
        let around = self.tree.path_up(scope.state?).filter(|&state| state != ROOT);
        Some(match self.rng.choose(around).filter(|_| self.rng.chance(35)) {
            Some(state) => format!("elapsed({})", self.tree.path(state)),
            None => "elapsed".to_owned(),
        })
    }

    pub fn computed(&self, ty: Type, scope: &Scope, depth: u32) -> String {
        let rng = self.rng;
        if let Some(question) = self.question(ty, scope, depth).filter(|_| rng.chance(40)) {
            return question;
        }
        if rng.chance(self.knobs.functions)
            && let Some(call) = self.function_call(Some(ty), scope, depth)
        {
            return call;
        }
        let operand = || self.expr(ty, scope, depth);
        if rng.chance(8) {
            let arm = || format!("if {} {{ {} }} else ", self.condition(scope, depth), operand());
            return format!("({}{}{{ {} }})", arm(), rng.maybe(25, arm), operand());
        }
        match ty {
            Type::Bool => return format!("({})", self.condition(scope, depth)),
            Type::Percent | Type::Enum | Type::Host => return self.atom(ty, scope),
            _ => {}
        }
        if self.draws(scope) {
            return format!("pick({}{}{})", operand(), rng.pick(&["..", "..="]), operand());
        }
        let is_signed = matches!(ty, Type::I32 | Type::F32);
        match rng.below(13) {
            0 | 1 => format!("{}({}, {})", rng.pick(&["min", "max", "rem"]), operand(), operand()),
            2 => format!("clamp({}, {}, {})", operand(), operand(), operand()),
            3 if is_signed => format!("abs({})", operand()),
            4 if is_signed => format!("-({})", operand()),
            9 if is_signed => format!("sign({})", operand()),
            3 | 4 | 9 if ty == Type::U32 && self.has_clock => {
                format!("ticks({})", self.expr(Type::Time, scope, depth))
            }
            5 | 6 => self.cast(ty, scope, depth),
            7 if matches!(ty, Type::F32 | Type::Time) => {
                self.product(operand(), self.atom(Type::Percent, scope))
            }
            8 if ty == Type::Time => {
                self.product(operand(), self.expr(rng.pick(&Type::NUMBERS), scope, depth))
            }
            _ => self.chain(ty, operand(), scope, depth),
        }
    }

    /// Unlike a literal, this has its type wherever it stands.
    pub fn cast(&self, to: Type, scope: &Scope, depth: u32) -> String {
        let sources = [Type::I32, Type::U32, Type::F32, Type::Time, Type::Percent];
        let sources = sources.into_iter().filter(|&from| from != to);
        let from = self.rng.choose(sources.filter(|&it| it != Type::Percent || to == Type::F32));
        format!("({} as {to})", self.expr(from.unwrap_or(to), scope, depth))
    }

    fn product(&self, first: String, second: String) -> String {
        let (left, right) = if self.rng.chance(50) { (second, first) } else { (first, second) };
        format!("({left} * {right})")
    }

    fn chain(&self, ty: Type, mut text: String, scope: &Scope, depth: u32) -> String {
        for _ in 0..self.rng.pick(&[1, 1, 2, 3]) {
            let operator = self.rng.pick(&["+", "-", "*", "/"]);
            let scales = ty == Type::Time && matches!(operator, "*" | "/");
            let ty = if scales { self.rng.pick(&Type::NUMBERS) } else { ty };
            text += &format!(" {operator} {}", self.expr(ty, scope, depth));
        }
        format!("({text})")
    }

    /// A sensor with arguments.
    fn question(&self, ty: Type, scope: &Scope, depth: u32) -> Option<String> {
        scope.state?;
        let sensor = self.rng.choose(self.items.iter().filter(|item| {
            matches!(item.kind, ItemKind::Reading { ty: answer, .. } if answer.when_read() == ty)
                && !item.fields.is_empty()
        }))?;
        Some(format!("{}({})", sensor.name, self.arguments(&sensor.fields, scope, depth)))
    }

    fn draws(&self, scope: &Scope) -> bool {
        scope.may_draw && self.rng.chance(self.knobs.draws / 2)
    }
}
