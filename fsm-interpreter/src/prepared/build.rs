//! From the IR to a [`Prepared`] machine.

use super::*;

struct Builder<'a> {
    machine: &'a Machine,
    layout: &'a Layout,
    guards: Table<SiteId, Guard>,
    memories: usize,
}

impl Prepared {
    pub fn new(machine: &Machine, layout: &Layout) -> Self {
        let mut limits = Vec::new();
        let guards =
            machine.guards().map(|it| it.map_or(Guard::Always, |it| Guard::new(it, &mut limits)));
        let mut builder = Builder { machine, layout, guards, memories: 0 };
        let (mut periods, mut kept_slots) = (Vec::new(), machine.sensors.map(|_| None));
        for sensor in machine.periodic_sensors() {
            kept_slots[sensor] = Some(periods.len());
            periods.extend(machine.sensors[sensor].period.clone());
        }
        Self {
            states: machine.states.ids().map(|state| builder.state(state)).collect(),
            sizes: builder.sizes(),
            guards: builder.guards,
            choices: machine.choices.clone(),
            ticks: machine.rules.map(|rule| rule.is_tick().then(|| rule.clone())),
            vars: machine.vars.map(|var| var.initialiser.clone()),
            kept_slots,
            periods,
            limits,
            suspendable: machine.suspendable_states().collect(),
            wake: WakePlan::new(machine, layout),
            tracing: None,
        }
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
            deferred: machine.most_deferred(StateId::ROOT),
        }
    }

    fn state(&mut self, id: StateId) -> State {
        let (machine, layout) = (self.machine, self.layout.states[id]);
        let state = &machine.states[id];
        let parent = state.parent.unwrap_or(StateId::ROOT);
        let is_parallel = state.kind == StateKind::Parallel;
        let memory = layout.remembers.then_some(self.memories);
        self.memories += usize::from(layout.remembers);
        let rules = |ids: &[RuleId]| ids.iter().map(|&id| self.rule(&machine.rules[id])).collect();
        State {
            kind: state.kind,
            parent,
            last: state.last,
            track: layout.track,
            outer: if machine.is_region(id) { StateId::ROOT } else { parent },
            turns: self.on_track(id, |it| machine.has_turn(it)),
            suspenders: self.on_track(id, |it| machine.is_suspendable(it)),
            name: state.name.span,
            suspensions: state.suspensions.as_slice().into(),
            inner_clocks: if state.suspensions.is_empty() {
                Box::default()
            } else {
                self.clocks_within(id)
            },
            deferrals: state.deferrals.as_slice().into(),
            regions: if is_parallel { state.children.as_slice().into() } else { Box::default() },
            initial: state.initial,
            start: state.start().to_vec(),
            is_written_leaf: state.is_written_leaf(),
            ignores_head_start: state.ignores_head_start,
            clock: layout.clock,
            memory,
            vars: state.vars.as_slice().into(),
            enter: state.enter.clone(),
            exit: state.exit.clone(),
            tick: state.tick.clone(),
            polled: rules(&state.polled_rules),
            on_events: rules(&state.event_rules),
            on_done: rules(&state.completion_rules),
        }
    }

    fn clocks_within(&self, id: StateId) -> Box<[ClockId]> {
        let is_within =
            |slot: &ClockSlot| slot.owners.iter().any(|&it| self.machine.is_within(it, id));
        self.layout.clocks.iter().filter(|(_, slot)| is_within(slot)).map(|(id, _)| id).collect()
    }

    /// The states that `test` accepts on the track down to `innermost`.
    fn on_track(&self, innermost: StateId, test: impl Fn(StateId) -> bool) -> Box<[StateId]> {
        let track = |state: StateId| self.layout.states[state].track;
        let line = self.machine.path_up(innermost).take_while(|&it| track(it) == track(innermost));
        let mut states: Box<[StateId]> = line.filter(|&it| test(it)).collect();
        states.reverse();
        states
    }

    fn rule(&self, rule: &Rule) -> PreparedRule {
        PreparedRule {
            rule: rule.clone(),
            guard: self.guards[rule.site()].clone(),
            clock: self.layout.rules[rule.id],
            parks_clock: self.machine.parks_clock(rule),
            hands_on_overshoot: self.machine.hands_on_overshoot(rule),
            reads_beats: rule.reads_beats(),
        }
    }
}
