//! `test` blocks.

use super::builder::{Builder, Item};
use super::expr::whole_number;
use super::globals::Globals;
use super::lookup::{Context, Scope};
use super::report::Report;
use super::unknown::Usage;
use crate::ir::*;
use crate::load::Unit;
use crate::source::Span;
use crate::syntax::tree::{self, ItemKind, Name, TestStepKind as Written};

/// A test or a claim.
pub struct Source<'a, T> {
    pub tree: &'a T,
    pub span: Span,
    /// Whether the user named its file.
    pub is_named: bool,
}

/// `select` picks the blocks of one kind, and gives the name of each one's machine.
pub fn by_machine<'a, T>(
    units: &'a [Unit],
    globals: &Globals,
    report: &mut Report,
    select: fn(&ItemKind) -> Option<(&Name, &T)>,
) -> Table<MachineId, Vec<Source<'a, T>>> {
    let mut blocks = globals.machines.map(|_| Vec::new());
    for unit in units {
        for item in &unit.file.items {
            if let Some((machine, tree)) = select(&item.kind)
                && let Some(machine) = globals.find_machine(machine, report)
            {
                blocks[machine].push(Source { tree, span: item.span, is_named: unit.is_named });
            }
        }
    }
    blocks
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Before,
    Running,
    Stopped,
}

impl Builder<'_, '_> {
    /// The tests of a file that is only imported are checked, but not kept.
    pub fn lower_test(&mut self, machine: MachineId, source: &Source<tree::Test>) {
        let written = source.tree;
        let variant = written.variant.as_ref().and_then(|name| self.find_variant(name));
        let (name, span) = (written.name.value.clone(), written.name.span);
        let mut test = Test { name, span, machine, variant, seed: 0, steps: Vec::new() };
        let mut stage = Stage::Before;
        let is_damaged = self.report.is_damaged(source.span);
        for step in &written.steps {
            if !self.may_come(step, stage) {
                continue;
            }
            if stage == Stage::Before && starts(&step.kind) {
                test.steps.push(TestStep { kind: TestStepKind::Start, span: step.span });
                stage = Stage::Running;
            }
            let scope =
                Scope::new(0, Context::Test { is_started: stage != Stage::Before || is_damaged });
            let kind = self.test_step(&step.kind, &mut test.seed, &scope);
            test.steps.extend(kind.map(|kind| TestStep { kind, span: step.span }));
            if matches!(step.kind, Written::Stop) {
                stage = Stage::Stopped;
            }
        }
        let can_fail =
            |it: &Written| expects(it) || matches!(it, Written::Run { until: Some(_), .. });
        if !is_damaged && !written.steps.iter().any(|step| can_fail(&step.kind)) {
            let help = "say what should be so, as in `expect in(Idle);`";
            self.report.misplaced(span, "this test expects nothing, so it cannot fail", help);
        }
        if source.is_named {
            self.program.tests.push(test);
        }
    }

    pub fn find_variant(&mut self, name: &Name) -> Option<VariantId> {
        let variants = self.machine.variants.values().map(|it| (&*it.name.text, it.name.span));
        self.report.offer_declared(name, variants);
        let found = self.variant_names.get(&*name.text).copied();
        match found {
            Some(id) => self.report.refer(name.span, self.machine.variants[id].name.span),
            None => {
                let remedy = format!("declare it in the machine: `variant {} {{ … }}`", name.text);
                self.report.unknown("variant", name, self.variant_names.keys().copied(), &remedy);
            }
        }
        found
    }

    fn may_come(&mut self, step: &tree::TestStep, stage: Stage) -> bool {
        let (message, help) = match (&step.kind, stage) {
            (kind, Stage::Stopped) if !expects(kind) => {
                ("only `expect` can follow `stop`", "move this above the `stop`")
            }
            (Written::Seed(_), Stage::Running) => {
                ("the machine has already started", "move `seed` to the top of the test")
            }
            (Written::Start, Stage::Running) => (
                "the machine has already started",
                "remove this; `step`, `run`, `send` and `expect` start it too",
            ),
            _ => return true,
        };
        self.report.misplaced(step.span, message, help);
        false
    }

    /// Gives `None` also for a statement that leaves no step behind.
    fn test_step(
        &mut self,
        written: &Written,
        seed: &mut u64,
        scope: &Scope,
    ) -> Option<TestStepKind> {
        self.observe_test_step(written, scope);
        Some(match written {
            Written::Start => return None,
            Written::Seed(value) => {
                *seed = self.seed(value)?;
                return None;
            }
            Written::Set { name, arguments, value } => {
                self.set(name, arguments.as_deref(), value, scope)?
            }
            Written::Roll(value) => TestStepKind::Roll(self.typed(value, Type::F32, scope)?),
            Written::Stop => TestStepKind::Stop,
            Written::Step(dt) => TestStepKind::Step(self.typed(dt, Type::Time, scope)?),
            Written::Run { total, by, until } => {
                let (total, by) =
                    (self.typed(total, Type::Time, scope), self.typed(by, Type::Time, scope));
                let until =
                    until.as_ref().map(|it| self.typed_or_placeholder(it, Type::Bool, scope));
                TestStepKind::Run { total: total?, by: by?, until }
            }
            Written::Send(call) => {
                let (event, arguments) = self.event_call(call, scope)?;
                if self.machine.events[event].is_private {
                    let message = format!("`{}` is private, so it cannot be sent", call.name.text);
                    self.report.misplaced(
                        call.name.span,
                        message,
                        "make the machine raise it, or remove `private`",
                    );
                }
                TestStepKind::Send(event, arguments)
            }
            Written::Expect(condition) => {
                TestStepKind::Expect(self.typed(condition, Type::Bool, scope)?)
            }
            Written::ExpectCalls(calls) => TestStepKind::ExpectCalls(
                calls.iter().filter_map(|call| self.action_call(call, scope)).collect(),
            ),
            Written::ForgetCalls => TestStepKind::ForgetCalls,
        })
    }

    fn seed(&mut self, written: &tree::Expr) -> Option<u64> {
        let whole = match &written.kind {
            tree::ExprKind::Number(number) if number.is_whole && number.unit.is_none() => {
                whole_number(number)
            }
            _ => None,
        };
        whole.and_then(|whole| u64::try_from(whole).ok()).or_else(|| {
            let message = "a seed is a whole number that fits a `u64`";
            let help = "write one such as `seed 7;`";
            self.report.type_mismatch(written.span, message, help)
        })
    }

    fn set(
        &mut self,
        name: &Name,
        arguments: Option<&[tree::Expr]>,
        value: &tree::Expr,
        scope: &Scope,
    ) -> Option<TestStepKind> {
        let item = self.find(name, Usage::Set(arguments, value), scope)?;
        let machine = &self.machine;
        let help = match item {
            Item::Sensor(sensor) => {
                let answer = self.typed(value, machine.sensors[sensor].ty, scope);
                let arguments = match arguments {
                    Some(arguments) => Some(self.arguments(item, arguments, name.span, scope)?),
                    None => None,
                };
                let arguments = arguments.filter(|arguments| !arguments.is_empty());
                return Some(TestStepKind::SetSensor { sensor, arguments, answer: answer? });
            }
            _ if arguments.is_some() => return self.refuse_arguments(name, item, name.span),
            Item::Input(id) => {
                return Some(TestStepKind::SetInput(
                    id,
                    self.typed(value, machine.inputs[id].ty, scope)?,
                ));
            }
            Item::Param(id) => {
                return Some(TestStepKind::SetParam(
                    id,
                    self.typed(value, machine.params[id].ty, scope)?,
                ));
            }
            Item::Var(id) if scope.context == (Context::Test { is_started: true }) => {
                return Some(TestStepKind::SetVar(
                    id,
                    self.typed(value, machine.vars[id].ty, scope)?,
                ));
            }
            Item::Var(_) => "vars exist once the machine has started; put `start;` before this",
            _ => "a test can set inputs, sensors, params and top-level vars",
        };
        self.report.misplaced(name.span, format!("cannot set `{}` here", name.text), help);
        None
    }
}

fn expects(step: &Written) -> bool {
    matches!(step, Written::Expect(_) | Written::ExpectCalls(_))
}

fn starts(step: &Written) -> bool {
    expects(step)
        || matches!(
            step,
            Written::Start
                | Written::Step(_)
                | Written::Run { .. }
                | Written::Send(_)
                | Written::Stop
        )
}
