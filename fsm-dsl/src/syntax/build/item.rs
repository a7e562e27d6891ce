//! What stands at the top of a file.

use super::{Builder, Built, Pair, Parts, Rule};
use crate::syntax::tree::{
    Claim, Const, Enum, Field, HostType, Interface, Item, ItemKind, Machine, RustPath, Test,
    TestStep, TestStepKind, Text,
};
use crate::syntax::{host_type, literal};

impl Builder {
    pub fn item(&mut self, pair: Pair) -> Built<Item> {
        let (preamble, item) = self.preamble(pair);
        let (rule, span) = (item.as_rule(), self.span(&item));
        let mut parts = Parts::of(item);
        let first = parts.required();
        let kind = match rule {
            Rule::import => ItemKind::Import(Text {
                value: literal::path(self.tokens.string(self.span(&first))),
                span: self.span(&first),
            }),
            Rule::enumeration => {
                let host = parts
                    .optional(Rule::equals)
                    .map(|_| self.rust_path(parts.required()))
                    .transpose()?;
                let variants = parts.map(|variant| self.preamble(variant));
                let variants = variants.map(|(preamble, name)| (preamble, self.name(name)));
                ItemKind::Enum(Enum { name: self.name(first), host, variants: variants.collect() })
            }
            Rule::host_type => {
                parts.optional(Rule::equals);
                let rust_span = self.span(&parts.required());
                let rust = host_type::check(&self.original, rust_span)?;
                ItemKind::HostType(HostType { name: self.name(first), rust, rust_span })
            }
            Rule::constant => {
                let Field { name, ty, .. } = self.field(first);
                ItemKind::Const(Const { name, ty, value: self.assigned(&mut parts)? })
            }
            Rule::function => ItemKind::Function(self.function(first, parts)?),
            Rule::interface => ItemKind::Interface(Interface {
                name: self.name(first),
                parents: self.parents(&mut parts),
                members: self.list(parts.required(), Self::member),
            }),
            Rule::machine => {
                let (name, interfaces) = (self.name(first), self.parents(&mut parts));
                let (base, members) = self.use_and_members(parts)?;
                ItemKind::Machine(Machine { name, interfaces, base, members })
            }
            Rule::claim => ItemKind::Claim(Claim {
                name: self.text(first)?,
                machine: self.name(parts.required()),
                variant: parts.optional(Rule::name).map(|name| self.name(name)),
                lines: self.list(parts.required(), Self::claim_line),
            }),
            _ => ItemKind::Test(Test {
                name: self.text(first)?,
                machine: self.name(parts.required()),
                variant: parts.optional(Rule::name).map(|name| self.name(name)),
                steps: self.list(parts.required(), Self::test_step),
            }),
        };
        Ok(Item { preamble, kind, span })
    }

    fn rust_path(&self, pair: Pair) -> Built<RustPath> {
        let span = self.span(&pair);
        Ok(RustPath { rust: host_type::check(&self.original, span)?, span })
    }

    pub fn test_step(&mut self, pair: Pair) -> Built<TestStep> {
        let span = self.span(&pair);
        let step = Parts::of(pair).required();
        let rule = step.as_rule();
        let mut parts = Parts::of(step);
        let kind = match rule {
            Rule::set => TestStepKind::Set {
                name: self.name(parts.required()),
                arguments: parts
                    .optional(Rule::arguments)
                    .map(|arguments| self.arguments(arguments, 0))
                    .transpose()?,
                value: self.assigned(&mut parts)?,
            },
            Rule::seed => TestStepKind::Seed(self.expr(parts.required())?),
            Rule::roll => TestStepKind::Roll(self.expr(parts.required())?),
            Rule::start => TestStepKind::Start,
            Rule::stop => TestStepKind::Stop,
            Rule::step => TestStepKind::Step(self.expr(parts.required())?),
            Rule::run => TestStepKind::Run {
                total: self.expr(parts.required())?,
                by: self.expr(parts.required())?,
                until: parts
                    .next()
                    .map(|until| self.expr(Parts::of(until).required()))
                    .transpose()?,
            },
            Rule::send => TestStepKind::Send(self.call(parts.required(), 0)?),
            Rule::expect => TestStepKind::Expect(self.expr(parts.required())?),
            Rule::expect_calls => {
                TestStepKind::ExpectCalls(self.list(parts.required(), |builder, call| {
                    builder.call(Parts::of(call).required(), 0)
                }))
            }
            _ => TestStepKind::ForgetCalls,
        };
        Ok(TestStep { kind, span })
    }
}
