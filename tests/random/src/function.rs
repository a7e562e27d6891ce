//! Consts, functions, and calls of them.

use crate::tree::{NOTHING, Rank, random_rank};
use crate::types::Type;
use crate::writer::{Role, Scope, Writer, commas};
use crate::{Knobs, Rng};

#[derive(Clone)]
pub struct Function {
    name: String,
    fields: Vec<Type>,
    result: Option<Type>,
    draws: bool,
    /// The lowest rank that it may raise.
    rank: Rank,
}

const CONSTS: [(&str, Type); 5] = [
    ("COUNT", Type::I32),
    ("REACH", Type::F32),
    ("PAUSE", Type::Time),
    ("SHARE", Type::Percent),
    ("TEMPER", Type::Enum),
];

pub fn consts(rng: &Rng, knobs: &Knobs) -> String {
    let line = |&(name, ty): &(&str, Type)| {
        Some(format!("const {name}: {ty} = {};\n", ty.literal(rng, knobs)?))
    };
    CONSTS.iter().filter(|_| knobs.functions > 0).filter_map(line).collect()
}

impl Writer<'_> {
    pub fn constant(&self, ty: Type) -> Option<&'static str> {
        let found = CONSTS.iter().find(|it| it.1 == ty)?;
        self.rng.chance(self.knobs.functions / 2).then_some(found.0)
    }

    /// Declares some functions that see `scope`. Each may call those before it.
    pub fn functions(&self, scope: &mut Scope, percent: u32) -> String {
        let mut text = String::new();
        for _ in (0..3).filter(|_| self.rng.chance(percent)) {
            let (function, declaration) = self.function(scope);
            scope.functions.push(function);
            text += &declaration;
        }
        text
    }

    fn function(&self, outer: &Scope) -> (Function, String) {
        let (rng, runs) = (self.rng, outer.state.is_some());
        let random_type = || if runs { self.interface.random_type(rng) } else { Type::random(rng) };
        let has_result = !runs || rng.chance(70);
        let result = has_result.then(|| if rng.chance(40) { Type::Bool } else { random_type() });
        let function = Function {
            name: format!("helper{}", self.fresh()),
            fields: (0..rng.below(3)).map(|_| random_type()).collect(),
            result,
            draws: runs && (!has_result || rng.chance(self.knobs.draws)),
            rank: if !has_result && rng.chance(40) { random_rank(rng) } else { NOTHING },
        };
        let mut scope = outer.raising(function.rank).drawing(function.draws);
        let fields = commas(function.fields.iter().enumerate().map(|(index, &ty)| {
            scope.declare(&format!("given{index}"), ty, Role::Local);
            format!("given{index}: {ty}")
        }));
        let body = match result {
            Some(ty) => {
                let lets = rng.maybe(if runs { 30 } else { 0 }, || self.binding(&mut scope));
                format!("-> {ty} {{\n{lets}{}\n}}\n", self.computed(ty.when_read(), &scope, 2))
            }
            None => self.block(&scope),
        };
        let text = format!("fn {}({fields}) {body}", function.name);
        (function, text)
    }

    /// A call of a function with this result, or with none.
    pub fn function_call(&self, result: Option<Type>, scope: &Scope, depth: u32) -> Option<String> {
        let function = self.rng.choose(scope.functions.iter().filter(|it| {
            it.result.map(Type::when_read) == result
                && (scope.may_draw || !it.draws)
                && it.rank >= scope.rank
        }))?;
        // A draw is the kind of argument that cannot be copied into the body.
        let argument = |&ty: &Type| {
            let value = || self.expr(ty, scope, depth);
            match scope.may_draw && self.rng.chance(self.knobs.draws * 2) {
                true if ty == Type::Bool => "chance(50%)".to_owned(),
                true if ty.is_number() || ty == Type::Time => {
                    format!("pick({}..={})", value(), value())
                }
                _ => value(),
            }
        };
        Some(format!("{}({})", function.name, commas(function.fields.iter().map(argument))))
    }
}
