//! The patroller on the interpreter.

use std::cell::RefCell;

use fsm_dsl::ir::{ActionId, Id, InputId, Machine, MachineId, SensorId, Table as ById, Value};
use fsm_interpreter::{Host, Interpreter, Params};

use crate::harness::{Contender, Duel, Flock, Frame, Order, Result, Scale, duel_table};
use crate::patroller::{Guard, Inputs, by_hand};
use crate::report::Table;

const AGENTS: usize = 100_000;
const PLAIN: &str = include_str!("../../tests/corpus/bench/patroller.fsm");
const TICKING: &str = include_str!("../../tests/corpus/bench/patroller_ticking.fsm");

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let duel = Duel::new(scale, AGENTS, Inputs::draw);
    let plain = (by_hand::plain, |agents| flock(PLAIN, agents));
    let ticking = (by_hand::ticking, |agents| flock(TICKING, agents));
    let rows = [
        duel.row("Patrollers, mixed", Order::Mixed, plain)?,
        duel.row("Patrollers, coherent", Order::COHERENT, plain)?,
        duel.row("Ticking patrollers, mixed", Order::Mixed, ticking)?,
        duel.row("Ticking patrollers, coherent", Order::COHERENT, ticking)?,
    ];
    let mut table = duel_table("100,000 interpreted agents: time of one step");
    table.rows.extend(rows.into_iter().flatten());
    Ok(vec![table])
}

fn flock(text: &str, agents: usize) -> impl Contender<Frame<Inputs>> + use<> {
    let program = fsm_dsl::compile_text(text).program.expect("the patroller has no errors");
    let machine = &program.machines[MachineId::from_index(0)];
    let mut interpreter = Interpreter::new(machine).with_quiet_bounds(machine);
    let wiring = Wiring::new(machine, &interpreter).expect("a guard has all inputs and actions");
    let (stepper, step_wiring) = (RefCell::new(interpreter.clone()), wiring.clone());
    Flock::new(
        agents,
        move |guard, seed| interpreter.start(&mut Wired { guard, wiring: &wiring }, seed),
        move |brain, guard, dt| {
            stepper.borrow_mut().step(brain, &mut Wired { guard, wiring: &step_wiring }, dt);
        },
    )
}

/// Ids are matched with the game's methods by name, as they must be for a file read at run time.
#[derive(Clone)]
struct Wiring {
    params: Params,
    inputs: ById<InputId, Input>,
    actions: ById<ActionId, Action>,
}

#[derive(Clone, Copy)]
enum Input {
    Hp,
    Dist,
}

type Action = fn(&mut Guard, &[Value]);

impl Wiring {
    fn new(machine: &Machine, interpreter: &Interpreter) -> Option<Self> {
        let inputs = machine.inputs.values().map(|it| input(&it.name.text)).collect::<Option<_>>();
        let actions = machine.actions.values().map(|it| action(&it.name.text));
        Some(Self {
            params: interpreter.params(machine.param_values(None, |_| None)),
            inputs: inputs?,
            actions: actions.collect::<Option<_>>()?,
        })
    }
}

fn input(name: &str) -> Option<Input> {
    match name {
        "hp" => Some(Input::Hp),
        "dist" => Some(Input::Dist),
        _ => None,
    }
}

fn action(name: &str) -> Option<Action> {
    Some(match name {
        "pose" => |guard, arguments| {
            if let [Value::F32(speed), Value::U32(anim)] = *arguments {
                guard.pose(speed, anim);
            }
        },
        "shoot" => |guard, _| guard.shoot(),
        "settle" => |guard, _| guard.settle(),
        "bounce" => |guard, _| guard.bounce(),
        "close_in" => |guard, _| guard.close_in(),
        "spray" => |guard, _| guard.spray(),
        "back_off" => |guard, _| guard.back_off(),
        _ => return None,
    })
}

struct Wired<'a> {
    guard: &'a mut Guard,
    wiring: &'a Wiring,
}

impl Host for Wired<'_> {
    fn params(&self) -> &Params {
        &self.wiring.params
    }

    fn input(&self, input: InputId) -> Value {
        match self.wiring.inputs[input] {
            Input::Hp => Value::I32(self.guard.hp),
            Input::Dist => Value::F32(self.guard.dist),
        }
    }

    fn sensor(&mut self, _: SensorId, _: &[Value]) -> Value {
        unreachable!("the patroller has no sensor")
    }

    fn action(&mut self, action: ActionId, arguments: &[Value]) {
        self.wiring.actions[action](self.guard, arguments);
    }
}
