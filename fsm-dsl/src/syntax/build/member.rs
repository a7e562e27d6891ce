//! What stands in a machine or a state.

use super::{Builder, Built, Pair, Parts, Rule, written};
use crate::syntax::tree::{
    self, Bounds, Branch, Choice, ChoiceKind, Expr, ExprKind, Field, Function, FunctionBody, Input,
    Member, MemberKind, Sensor, Setting, State, StateKeyword, Trigger, Use,
};
use crate::syntax::{error, literal};

impl Builder {
    pub fn member(&mut self, pair: Pair) -> Built<Member> {
        let (preamble, member) = self.preamble(pair);
        let (rule, span) = (member.as_rule(), self.span(&member));
        let parts = Parts::of(member);
        let kind = match rule {
            Rule::state => self.state(StateKeyword::State, parts),
            Rule::parallel => self.state(StateKeyword::Parallel, parts),
            Rule::final_state => self.state(StateKeyword::Final, parts),
            Rule::reaction => self.rule(parts),
            Rule::choice => self.choice(ChoiceKind::First, parts),
            Rule::random => self.choice(ChoiceKind::Random, parts),
            Rule::best => self.choice(ChoiceKind::Best, parts),
            Rule::enter | Rule::exit | Rule::tick | Rule::sequence => Ok(self.hook(rule, parts)),
            _ => self.declaration(rule, parts),
        }?;
        Ok(Member { preamble, kind, span })
    }

    fn hook(&mut self, rule: Rule, mut parts: Parts) -> MemberKind {
        let block = self.block(parts.required());
        match rule {
            Rule::enter => MemberKind::Enter(block),
            Rule::exit => MemberKind::Exit(block),
            Rule::tick => MemberKind::Tick(block),
            _ => MemberKind::Do(block),
        }
    }

    fn declaration(&mut self, rule: Rule, mut parts: Parts) -> Built<MemberKind> {
        parts.optional(Rule::public);
        let is_pushed = parts.optional(Rule::pushed).is_some();
        let is_private = parts.optional(Rule::private).is_some();
        let first = parts.required();
        Ok(match rule {
            Rule::clock => {
                let span = self.span(&first);
                MemberKind::Clock { hz: literal::rate(written(&first), span)?, span }
            }
            Rule::param => {
                let Field { name, ty, .. } = self.field(first);
                MemberKind::Param { name, ty, default: self.assigned(&mut parts)? }
            }
            Rule::var => {
                let Field { name, ty, .. } = self.field(first);
                let bounds = self.bounds(&mut parts)?;
                parts.optional(Rule::equals);
                MemberKind::Var { name, ty, bounds, initialiser: self.optional_expr(&mut parts)? }
            }
            Rule::input => {
                let Field { name, ty, .. } = self.field(first);
                MemberKind::Input(Input { is_pushed, name, ty, bounds: self.bounds(&mut parts)? })
            }
            Rule::sensor => MemberKind::Sensor(Sensor {
                name: self.name(first),
                fields: self.fields(&mut parts),
                ty: self.name(parts.required()),
                bounds: self.bounds(&mut parts)?,
                period: self.optional_expr(&mut parts)?,
            }),
            Rule::variant => MemberKind::Variant {
                name: self.name(first),
                parents: self.parents(&mut parts),
                settings: parts.next().map_or_else(Vec::new, |body| self.list(body, Self::setting)),
            },
            Rule::event => MemberKind::Event {
                is_private,
                name: self.name(first),
                fields: self.fields(&mut parts),
            },
            Rule::action => {
                MemberKind::Action { name: self.name(first), fields: self.fields(&mut parts) }
            }
            Rule::function => MemberKind::Function(self.function(first, parts)?),
            Rule::suspend => MemberKind::Suspend(self.expr(first)?),
            Rule::defer => MemberKind::Defer {
                event: self.name(first),
                capacity: self.expr(parts.required())?,
            },
            Rule::timer => MemberKind::Timer(self.name(first)),
            _ => MemberKind::Initial(self.path(first)),
        })
    }

    pub(super) fn function(&mut self, name: Pair, mut parts: Parts) -> Built<Function> {
        let (name, fields) = (self.name(name), self.fields(&mut parts));
        let Some(ty) = parts.optional(Rule::type_name) else {
            let body = FunctionBody::Block(self.block(parts.required()));
            return Ok(Function { name, fields, body });
        };
        let (ty, mut parts, mut lets) = (self.name(ty), Parts::of(parts.required()), Vec::new());
        while let Some(binding) = parts.optional(Rule::binding) {
            let span = self.span(&binding);
            lets.push(tree::Statement { kind: self.simple_statement(binding)?, span });
        }
        let value = self.expr(parts.required())?;
        Ok(Function { name, fields, body: FunctionBody::Value { ty, lets, value } })
    }

    fn fields(&self, parts: &mut Parts) -> Vec<Field> {
        let fields = parts.optional(Rule::fields).into_iter().flat_map(Parts::of);
        fields.map(|field| self.field(field)).collect()
    }

    pub(super) fn field(&self, pair: Pair) -> Field {
        let mut parts = Parts::of(pair);
        let (name, ty) = (self.name(parts.required()), self.name(parts.required()));
        Field { docs: self.original.docs(name.span.start, name.span.start), name, ty }
    }

    fn bounds(&self, parts: &mut Parts) -> Built<Option<Bounds>> {
        let Some(pair) = parts.optional(Rule::bounds) else { return Ok(None) };
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let low = self.optional_expr(&mut parts)?;
        parts.optional(Rule::through);
        Ok(Some(Bounds { low, high: self.optional_expr(&mut parts)?, span }))
    }

    fn setting(&mut self, pair: Pair) -> Built<Setting> {
        let mut parts = Parts::of(pair);
        let name = self.name(parts.required());
        let value = match parts.optional(Rule::replacement) {
            Some(pair) => {
                Expr { span: self.span(&pair), kind: ExprKind::Use(self.used_machine(pair)?) }
            }
            None => self.assigned(&mut parts)?,
        };
        Ok(Setting { name, value })
    }

    fn state(&mut self, keyword: StateKeyword, mut parts: Parts) -> Built<MemberKind> {
        let name = self.name(parts.required());
        let (uses, members) = self.use_and_members(parts)?;
        Ok(MemberKind::State(State { keyword, name, uses, members }))
    }

    /// What follows the name of a state or a machine.
    pub(super) fn use_and_members(
        &mut self,
        mut parts: Parts,
    ) -> Built<(Option<Use>, Vec<Member>)> {
        let uses = parts.optional(Rule::equals).map(|_| self.used_machine(parts.required()));
        let members = parts.next().map_or_else(Vec::new, |body| self.list(body, Self::member));
        Ok((uses.transpose()?, members))
    }

    fn used_machine(&mut self, pair: Pair) -> Built<Use> {
        let mut parts = Parts::of(pair);
        let machine = self.name(parts.required());
        Ok(Use { machine, arguments: parts.map(|pair| self.setting(pair)).collect::<Built<_>>()? })
    }

    fn choice(&mut self, kind: ChoiceKind, mut parts: Parts) -> Built<MemberKind> {
        let name = self.name(parts.required());
        let skipped = self.damage.skipped.len();
        let branches = self.list(parts.required(), Self::branch);
        if kind != ChoiceKind::First && branches.is_empty() && self.damage.skipped.len() == skipped
        {
            let keyword = if kind == ChoiceKind::Best { "best" } else { "random" };
            let error = error(name.span, format!("a `{keyword}` needs at least one branch"));
            return Err(error.help("a branch is a weight and a target: `3 -> Attack;`").into());
        }
        let is_else = |branch: &Branch| branch.weight.is_none() && branch.guard.is_none();
        if let Some([otherwise, late]) = branches.windows(2).find(|pair| is_else(&pair[0]))
            && self.damage.skipped.len() == skipped
        {
            let error = error(late.span, "no branch may follow the `else` of a choice")
                .related(otherwise.span, "this takes all that is left");
            return Err(error.help("move the `else` to the end").into());
        }
        Ok(MemberKind::Choice(Choice { kind, name, branches }))
    }

    fn branch(&mut self, pair: Pair) -> Built<Branch> {
        let (is_weighted, span) = (pair.as_rule() == Rule::weighted_branch, self.span(&pair));
        let mut parts = Parts::of(pair);
        let weight = if is_weighted { self.optional_expr(&mut parts)? } else { None };
        let guard = self.optional_expr(&mut parts)?;
        Ok(Branch { weight, guard, jump: self.jump(parts.required()), span })
    }

    fn rule(&mut self, mut parts: Parts) -> Built<MemberKind> {
        let trigger = parts.required();
        let trigger_span = self.span(&trigger);
        let effect = self.effect(parts.required());
        Ok(MemberKind::Rule(tree::Rule { trigger: self.trigger(trigger)?, trigger_span, effect }))
    }

    fn trigger(&self, pair: Pair) -> Built<Trigger> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        let first = parts.required();
        let bindings = parts.optional(Rule::bindings).map(|bindings| self.names(bindings));
        let guard = self.optional_expr(&mut parts)?;
        Ok(match rule {
            Rule::when => Trigger::When { guard: self.expr(first)?, sustain: guard },
            Rule::after => Trigger::After { delay: self.range(first, 0)?, guard },
            Rule::every => Trigger::Every { period: self.range(first, 0)?, guard },
            _ if written(&first) == "done" && bindings.is_none() => Trigger::Done { guard },
            _ => Trigger::On {
                event: self.name(first),
                bindings: bindings.unwrap_or_default(),
                guard,
            },
        })
    }
}
