//! From the model to a [`Prepared`] machine.

use super::*;
use fsm_dsl::ir::{self, ExprKind, Layout, Machine, StatementKind, TimerCommand, Trigger};
use fsm_dsl::legend::Sites;

struct Builder<'a> {
    machine: &'a Machine,
    layout: &'a Layout,
    sites: Sites<'a>,
    limits: Vec<Expr>,
    memories: usize,
}

impl Prepared {
    pub fn new(machine: &Machine, layout: &Layout) -> Self {
        let sites = Sites::of(machine);
        let mut builder = Builder { machine, layout, sites, limits: Vec::new(), memories: 0 };
        let states = machine.states.ids().map(|state| builder.state(state)).collect();
        let choices = machine.choices.map(|choice| builder.choice(choice));
        let (mut periods, mut kept_slots) = (Vec::new(), machine.sensors.map(|_| None));
        for sensor in machine.periodic_sensors() {
            kept_slots[sensor] = Some(periods.len());
            periods.extend(machine.sensors[sensor].period.clone());
        }
        let vars = machine.vars.map(|var| var.initialiser.clone());
        let sizes = builder.sizes();
        let (limits, wake) = (builder.limits, WakePlan::new(machine, layout));
        Self { states, choices, vars, kept_slots, periods, limits, sizes, wake, tracing: None }
    }
}

impl Builder<'_> {
    fn sizes(&self) -> Sizes {
        let machine = self.machine;
        let event_fields = machine.events.values().map(|it| it.fields.len()).max().unwrap_or(0);
        let action_fields = machine.actions.values().map(|it| it.fields.len()).max().unwrap_or(0);
        let mut sensor_arguments = 0;
        machine.visit_exprs(&mut |expr| {
            if let ExprKind::Sensor(_, arguments) = &expr.kind {
                sensor_arguments += arguments.len();
            }
        });
        Sizes {
            tracks: self.layout.track_count,
            clocks: self.layout.clocks.len(),
            timers: machine.timers.len(),
            memories: self.memories,
            draws: machine.draws(),
            locals: machine.locals.len(),
            arguments: event_fields.max(action_fields) + sensor_arguments,
            queue: machine.queue_length,
            event_fields,
        }
    }

    fn state(&mut self, id: StateId) -> State {
        let (machine, layout) = (self.machine, self.layout.states[id]);
        let state = &machine.states[id];
        let parent = state.parent.unwrap_or(StateId::ROOT);
        let is_parallel = state.kind == StateKind::Parallel;
        let memory = layout.remembers.then_some(self.memories);
        self.memories += usize::from(layout.remembers);
        let completions =
            machine.rules_of(id).filter(|(_, rule)| matches!(rule.trigger, Trigger::Done { .. }));
        State {
            kind: state.kind,
            parent,
            last: state.last,
            track: layout.track,
            outer: if machine.is_region(id) { StateId::ROOT } else { parent },
            turns: self.turns(id),
            regions: if is_parallel { state.children.as_slice().into() } else { Box::default() },
            initial: state.initial.map(target),
            clock: layout.clock,
            memory,
            vars: state.vars.as_slice().into(),
            enter: self.block(&state.enter),
            exit: self.block(&state.exit),
            tick: self.block(&state.tick),
            polled: state.rules.iter().filter_map(|&rule| self.polled(rule)).collect(),
            on_events: state.rules.iter().filter_map(|&rule| self.on_event(rule)).collect(),
            on_done: completions.map(|(rule, _)| self.rule(rule)).collect(),
        }
    }

    fn turns(&self, innermost: StateId) -> Box<[StateId]> {
        let track = |state: StateId| self.layout.states[state].track;
        let line = self.machine.path_up(innermost).take_while(|&it| track(it) == track(innermost));
        let mut turns: Box<[StateId]> = line.filter(|&it| self.machine.has_turn(it)).collect();
        turns.reverse();
        turns
    }

    fn polled(&mut self, id: RuleId) -> Option<Polled> {
        let rule = &self.machine.rules[id];
        let boxed = |time: &Expr| Box::new(time.clone());
        let timing = match (&rule.trigger, self.layout.rules[id]) {
            (Trigger::When { sustain: None, .. }, _) => Timing::When,
            (Trigger::When { sustain: Some(length), .. }, Some(clock)) => {
                Timing::Sustained { clock: clock.id(), length: boxed(length) }
            }
            (Trigger::After { delay, .. }, Some(clock)) => Timing::After {
                clock,
                delay: boxed(delay),
                parks: !self.machine.always_leaves(rule),
                hands_on_overshoot: self.machine.hands_on_overshoot(rule),
            },
            (Trigger::Every { period, .. }, Some(clock)) => {
                Timing::Every { clock: clock.id(), period: boxed(period) }
            }
            _ => return None,
        };
        Some(Polled { timing, rule: self.rule(id) })
    }

    fn on_event(&mut self, id: RuleId) -> Option<OnEvent> {
        let Trigger::On { event, bindings, .. } = &self.machine.rules[id].trigger else {
            return None;
        };
        Some(OnEvent { event: *event, bindings: bindings.as_slice().into(), rule: self.rule(id) })
    }

    fn rule(&mut self, id: RuleId) -> Rule {
        let rule = &self.machine.rules[id];
        Rule {
            id,
            guard: self.guard(rule.trigger.guard()),
            stops_when_done: rule.stops_when_done,
            effect: match &rule.effect {
                ir::Effect::Jump(jump) => Effect::Jump(self.jump(jump)),
                ir::Effect::Block(block) => Effect::Block(self.block(block)),
            },
        }
    }

    fn choice(&mut self, choice: &ir::Choice) -> Choice {
        let branches = choice.branches.iter().map(|branch| Branch {
            site: self.sites.of_branch(branch),
            guard: self.guard(branch.guard.as_ref()),
            weight: branch.weight.clone(),
            jump: self.jump(&branch.jump),
        });
        Choice { is_random: choice.is_random, branches: branches.collect() }
    }

    fn guard(&mut self, guard: Option<&Expr>) -> Guard {
        guard.map_or(Guard::Always, |guard| Guard::new(guard, &mut self.limits))
    }

    fn jump(&mut self, jump: &ir::Jump) -> Jump {
        Jump { target: target(jump.target), block: self.block(&jump.block) }
    }

    fn block(&mut self, block: &[ir::Statement]) -> Block {
        block.iter().map(|statement| self.statement(&statement.kind)).collect()
    }

    fn statement(&mut self, statement: &StatementKind) -> Statement {
        match statement {
            StatementKind::Call(action, values) => Statement::Call(*action, values[..].into()),
            StatementKind::Raise(event, values) => Statement::Raise(*event, values[..].into()),
            StatementKind::Assign(var, value) => Statement::Assign(*var, value.clone()),
            StatementKind::Let(local, value) => Statement::Let(*local, value.clone()),
            StatementKind::Timer(timer, command) => match command {
                TimerCommand::Start(length) => Statement::StartTimer(*timer, length.clone()),
                TimerCommand::Stop => Statement::StopTimer(*timer),
                TimerCommand::Pause => Statement::PauseTimer(*timer),
                TimerCommand::Resume => Statement::ResumeTimer(*timer),
            },
            StatementKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|(guard, block)| (Some(guard), block));
                let arms = arms.chain((!otherwise.is_empty()).then_some((None, otherwise)));
                let arms = arms.map(|(guard, block)| Arm {
                    site: guard.and_then(|guard| self.sites.of_guard(guard)),
                    guard: self.guard(guard),
                    block: self.block(block),
                });
                Statement::If(arms.collect())
            }
            StatementKind::Jump(jump) => Statement::Jump(self.jump(jump)),
        }
    }
}

fn target(target: ir::Target) -> Target {
    match target {
        ir::Target::Choice(choice) => Target::Choice(choice),
        ir::Target::State(ir::ResolvedTarget { state, history }) => {
            Target::State(ResolvedTarget { state: state.0 as u16, history })
        }
    }
}
