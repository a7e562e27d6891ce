//! The patroller on the interpreter.

use std::cell::RefCell;

use fsm_dsl::ir::{ActionId, Id, InputId, Machine, MachineId, SensorId, Table as ById, Value};
use fsm_interpreter::{Host, Interpreter, Params};

use crate::harness::{BY_HAND, Contender, Flock, Frame, Order, Result, Scale};
use crate::patroller::{self, Guard, Inputs, by_hand};
use crate::report::Table;

const AGENTS: usize = 100_000;
const INTERPRETER: &str = "Interpreter";
const UNBOUNDED: &str = "Interpreter, without quiet bounds";
const PLAIN: &str = include_str!("../../tests/corpus/bench/patroller.fsm");
const TICKING: &str = include_str!("../../tests/corpus/bench/patroller_ticking.fsm");

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mixed = patroller::race("Interpreted, mixed", scale, AGENTS, Order::Mixed, enter_plain)?;
    let coherent =
        patroller::race("Interpreted, coherent", scale, AGENTS, Order::COHERENT, enter_plain)?;
    let title = "Interpreted, mixed, with `tick` blocks";
    let ticking = patroller::race(title, scale, AGENTS, Order::Mixed, |race, agents| {
        race.add(BY_HAND, by_hand::ticking(agents));
        race.add(INTERPRETER, flock(TICKING, true, agents)?);
        Ok(())
    })?;
    Ok([mixed, coherent, ticking].iter().flatten().map(|results| results.table()).collect())
}

fn enter_plain(race: &mut patroller::PatrollerRace, agents: usize) -> Result<()> {
    race.add(BY_HAND, by_hand::plain(agents));
    race.add(INTERPRETER, flock(PLAIN, true, agents)?);
    race.add(UNBOUNDED, flock(PLAIN, false, agents)?);
    Ok(())
}

fn flock(
    text: &str,
    has_bounds: bool,
    agents: usize,
) -> Result<impl Contender<Frame<Inputs>> + use<>> {
    let program = fsm_dsl::compile_text(text).program.ok_or("the patroller has errors")?;
    let machine = &program.machines[MachineId::from_index(0)];
    let mut interpreter = Interpreter::new(machine);
    if has_bounds {
        interpreter = interpreter.with_quiet_bounds(machine);
    }
    let wiring = Wiring::new(machine, &interpreter)?;
    let (stepper, step_wiring) = (RefCell::new(interpreter.clone()), wiring.clone());
    Ok(Flock::new(
        agents,
        move |guard, seed| interpreter.start(&mut Wired { guard, wiring: &wiring }, seed),
        move |brain, guard, dt| {
            stepper.borrow_mut().step(brain, &mut Wired { guard, wiring: &step_wiring }, dt);
        },
    ))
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
    fn new(machine: &Machine, interpreter: &Interpreter) -> Result<Self> {
        let inputs = machine.inputs.values().map(|it| input(&it.name.text)).collect::<Option<_>>();
        let actions = machine.actions.values().map(|it| action(&it.name.text));
        Ok(Self {
            params: interpreter.params(machine.param_values(None, |_| None)),
            inputs: inputs.ok_or("a guard lacks one of the inputs")?,
            actions: actions.collect::<Option<_>>().ok_or("a guard lacks one of the actions")?,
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
