//! The IR as text, for people who work on the compiler.

use std::fmt::Display;

use super::*;

impl Program {
    /// What runs in `machine`: its params, states, rules and choices. Each site has its id in
    /// square brackets.
    pub fn print(&self, machine: &Machine) -> String {
        let printer = Printer { program: self, machine };
        let params = machine.params.values().map(|Param { name, default, .. }| {
            format!("param {} = {}\n", name.text, printer.expr(default))
        });
        params.chain([printer.state(StateId::ROOT)]).collect()
    }
}

struct Printer<'a> {
    program: &'a Program,
    machine: &'a Machine,
}

impl Printer<'_> {
    fn state(&self, id: StateId) -> String {
        let (machine, state) = (self.machine, &self.machine.states[id]);
        let initial = state.initial.map(|it| format!("initial {}\n", self.target(it)));
        let vars = state.vars.iter().map(|&var| &machine.vars[var]);
        let vars =
            vars.map(|it| format!("var {} = {}\n", it.name.text, self.expr(&it.initialiser)));
        let rules = |ids: &[RuleId]| ids.iter().map(|&id| self.rule(&machine.rules[id])).collect();
        let suspensions = state.suspensions.iter().map(|it| self.expr(it) + "\n");
        let deferrals = state
            .deferrals
            .iter()
            .map(|it| format!("{} up to {}\n", machine.events[it.event].name.text, it.capacity));
        let lists = [
            ("suspend while", suspensions.collect()),
            ("defer", deferrals.collect()),
            ("enter", self.block(&state.enter)),
            ("start", self.block(state.start())),
            ("exit", self.block(&state.exit)),
            ("polled", rules(&state.polled_rules)),
            ("tick", self.block(&state.tick)),
            ("events", rules(&state.event_rules)),
            ("completions", rules(&state.completion_rules)),
        ];
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        let body: String = (initial.into_iter().chain(vars))
            .chain(lists.map(|(heading, list)| nested(heading, list)))
            .chain(state.choices.iter().map(|&choice| self.choice(&machine.choices[choice])))
            .chain(state.children.iter().map(|&child| self.state(child)))
            .collect();
        nested(format_args!("{:?} {}", state.kind, state.name.text), &body)
    }

    fn rule(&self, rule: &Rule) -> String {
        let timing = match &rule.timing {
            Timing::EachStep => "each step".to_owned(),
            Timing::Sustained { length } => self.call("sustained", [length]),
            Timing::Once { delay } => self.call("once", [delay]),
            Timing::Periodic { period } => self.call("periodic", [period]),
            Timing::Event { event, bindings } => {
                let name =
                    |local: &Option<_>| local.map_or("_", |it| &self.machine.locals[it].name.text);
                let names: Vec<_> = bindings.iter().map(name).collect();
                format!("{}({})", self.machine.events[*event].name.text, names.join(", "))
            }
            Timing::Completion => "done".to_owned(),
        };
        let stops = if rule.stops_when_done { " until done" } else { "" };
        let heading = format!("[{}] {timing}{stops}{}", rule.id.0, self.clause("if", &rule.guard));
        match &rule.effect {
            Effect::Jump(jump) => format!("{heading} {}", self.jump(jump)),
            Effect::Block(block) => nested(heading, &self.block(block)),
        }
    }

    fn choice(&self, choice: &Choice) -> String {
        let branches =
            choice.branches.iter().map(|Branch { site, guard, weight, jump, .. }| {
                let (guard, weight) = (self.clause("if", guard), self.clause("weight", weight));
                format!("[{}]{guard}{weight} {}", site.0, self.jump(jump))
            });
        let keyword = choice.kind.keyword();
        nested(format_args!("{keyword} {}", choice.name.text), &branches.collect::<String>())
    }

    fn clause(&self, keyword: &str, expr: &Option<Expr>) -> String {
        expr.iter().map(|expr| format!(" {keyword} {}", self.expr(expr))).collect()
    }

    fn jump(&self, jump: &Jump) -> String {
        nested(format_args!("-> {}", self.target(jump.target)), &self.block(&jump.block))
    }

    fn target(&self, target: Target) -> String {
        match target {
            Target::Choice(choice) => self.machine.choices[choice].name.text.clone(),
            Target::State(ResolvedTarget { state, history }) => {
                let history = match history {
                    History::Ignored => "",
                    History::Shallow => "history ",
                    History::Deep => "deep history ",
                };
                format!("{history}{}", self.machine.path_name(state))
            }
        }
    }

    fn block(&self, block: &[Statement]) -> String {
        block.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&self, statement: &Statement) -> String {
        let Machine { actions, events, locals, timers, vars, .. } = self.machine;
        let line = match &statement.kind {
            StatementKind::Call(id, values) => self.call(&actions[*id].name.text, values),
            StatementKind::Raise(id, values) => {
                format!("raise {}", self.call(&events[*id].name.text, values))
            }
            StatementKind::Assign(id, it) => format!("{} = {}", vars[*id].name.text, self.expr(it)),
            StatementKind::Let(id, it) => {
                format!("let {} = {}", locals[*id].name.text, self.expr(it))
            }
            StatementKind::Timer(id, command) => {
                let command = match command {
                    TimerCommand::Start(length) => &self.call("start", [length]),
                    TimerCommand::Stop => "stop()",
                    TimerCommand::Pause => "pause()",
                    TimerCommand::Resume => "resume()",
                };
                format!("{}.{command}", timers[*id].text)
            }
            StatementKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|Arm { site, guard, block }| {
                    let site = site.map(|site| format!("[{}] ", site.0)).unwrap_or_default();
                    nested(format_args!("{site}if {}", self.expr(guard)), &self.block(block))
                });
                let otherwise =
                    (!otherwise.is_empty()).then(|| nested("always", &self.block(otherwise)));
                return arms.chain(otherwise).collect::<Vec<_>>().join("else ");
            }
            StatementKind::Jump(jump) => return self.jump(jump),
            StatementKind::Breakable(block) => return nested("breakable", &self.block(block)),
            StatementKind::Break => "break".to_owned(),
            StatementKind::For(it) => {
                let range =
                    self.call(if it.inclusive { "through" } else { "up to" }, [&it.start, &it.end]);
                let heading =
                    format!("[{}] for {} {range}", it.site.0, locals[it.counter].name.text);
                return nested(heading, &self.block(&it.body));
            }
            StatementKind::Tick(rule) => return self.rule(&self.machine.rules[*rule]),
        };
        line + "\n"
    }

    fn expr(&self, expr: &Expr) -> String {
        use ExprKind::*;
        let machine = self.machine;
        let of_state = |word, state: &StateId| format!("{word}({})", machine.path_name(*state));
        let name = match &expr.kind {
            Constant(value) => return self.program.show(*value),
            Param(id) => return machine.params[*id].name.text.clone(),
            Input(id) => return machine.inputs[*id].name.text.clone(),
            Var(id) => return machine.vars[*id].name.text.clone(),
            Local(id) | Bound(id) => return machine.locals[*id].name.text.clone(),
            Dt => return "dt".to_owned(),
            Elapsed(state) => return of_state("elapsed", state),
            In(state) => return of_state("in", state),
            Done(state) => return of_state("done", state),
            TimerReady(id) => return format!("{}.ready", machine.timers[*id].text),
            TimerRemaining(id) => return format!("{}.remaining", machine.timers[*id].text),
            Observer(id) => return format!("observer({})", id.0),
            Count(counted) => return format!("count({counted:?})"),
            Arithmetic(first, rest) => {
                let step = |left, (operator, right): &_| {
                    format!("{operator:?}({left}, {})", self.expr(right))
                };
                return rest.iter().fold(self.expr(first), step);
            }
            Sensor(id, _) => &machine.sensors[*id].name.text,
            Compare(comparison, ..) => &format!("{comparison:?}"),
            Function(function, ..) => &format!("{function:?}"),
            Cast(_) => self.program.type_name(expr.ty),
            Not(_) => "Not",
            Negate(_) => "Negate",
            All(_) => "All",
            Any(_) => "Any",
            Hundredfold(_) => "Hundredfold",
            Abs(_) => "Abs",
            Beats => return "beats".to_owned(),
            Sign(_) => "Sign",
            Ticks(_, tick) => &format!("Ticks[{tick}]"),
            If(..) => "If",
            Let(bindings, _) => {
                let names = bindings
                    .iter()
                    .map(|(it, _)| it.map_or("_", |it| &machine.locals[it].name.text));
                &format!("Let[{}]", names.collect::<Vec<_>>().join(", "))
            }
            Chance(_) => "Chance",
            Pick { inclusive: false, .. } => "Pick",
            Pick { inclusive: true, .. } => "PickInclusive",
        };
        let mut operands = Vec::new();
        expr.visit_operands(&mut |operand| operands.push(operand));
        self.call(name, operands)
    }

    fn call<'e>(&self, name: &str, operands: impl IntoIterator<Item = &'e Expr>) -> String {
        let operands: Vec<_> = operands.into_iter().map(|operand| self.expr(operand)).collect();
        format!("{name}({})", operands.join(", "))
    }
}

/// A line, with the lines of `body` indented below it.
fn nested(heading: impl Display, body: &str) -> String {
    body.lines().fold(format!("{heading}\n"), |text, line| text + "    " + line + "\n")
}
