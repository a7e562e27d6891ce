//! What the interpreter offers beyond the language, which the corpus covers.

use std::fmt::Write;

use fsm_dsl::diagnostic::Style;
use fsm_dsl::ir::*;
use fsm_interpreter::testing::run_test;
use fsm_interpreter::{Brain, Host, Interpreter, Params};
use fsm_runtime::Time;

const SECOND: Time = Time::from_secs(1);

/// Writes down each action. It takes two handles as equal if they end in the same digit.
struct Diary<'a> {
    machine: &'a Machine,
    params: Params,
    inputs: Table<InputId, Value>,
    entries: Vec<String>,
}

impl Host for Diary<'_> {
    fn params(&self) -> &Params {
        &self.params
    }

    fn input(&self, input: InputId) -> Value {
        self.inputs[input]
    }

    fn sensor(&mut self, sensor: SensorId, _: &[Value]) -> Value {
        self.machine.sensors[sensor].ty.default_value()
    }

    fn action(&mut self, action: ActionId, _: &[Value]) {
        self.entries.push(format!("{}()", self.machine.actions[action].name.text));
    }

    fn are_equal(&self, _: HostTypeId, left: TextId, right: TextId) -> bool {
        left.0 % 10 == right.0 % 10
    }
}

struct Agent<'a> {
    interpreter: Interpreter,
    brain: Brain,
    diary: Diary<'a>,
}

impl<'a> Agent<'a> {
    fn start(program: &'a Program) -> Self {
        let machine = &program.machines[MachineId(0)];
        let mut interpreter = Interpreter::new(machine);
        let params = interpreter.params(machine.param_values(None, |_| None));
        let inputs = machine.inputs.map(|input| input.ty.default_value());
        let mut diary = Diary { machine, params, inputs, entries: Vec::new() };
        Self { brain: interpreter.start(&mut diary, 0), interpreter, diary }
    }

    /// All that has happened since the last call of this.
    fn news(&mut self) -> String {
        std::mem::take(&mut self.diary.entries).join(", ")
    }

    fn step(&mut self, dt: Time) -> String {
        self.interpreter.step(&mut self.brain, &mut self.diary, dt);
        self.news()
    }

    fn send(&mut self, event: u32, fields: &[Value]) -> bool {
        self.interpreter.send(&mut self.brain, &mut self.diary, EventId(event), fields)
    }

    fn stop(&mut self) -> String {
        self.interpreter.stop(&mut self.brain, &mut self.diary);
        self.news()
    }
}

fn compile(text: &str) -> Program {
    let mut compilation = fsm_dsl::compile_text(text);
    compilation.program.take().unwrap_or_else(|| panic!("{}", compilation.render(Style::Plain)))
}

const LAMP: &str = "machine Lamp {
    event Kick;
    event Clang;
    action glow();
    action fade();
    state Off { after 2s -> On { raise Clang; } on Kick {} }
    state On { enter { glow(); } exit { fade(); } }
}";

#[test]
fn send_tells_whether_a_rule_fired() {
    let program = compile(LAMP);
    let mut lamp = Agent::start(&program);
    assert_eq!([lamp.send(0, &[]), lamp.send(1, &[])], [true, false]);
}

#[test]
fn a_stopped_brain_is_in_no_state_and_does_nothing() {
    let program = compile(LAMP);
    let mut lamp = Agent::start(&program);
    lamp.stop();
    assert!(!lamp.interpreter.is_in(&lamp.brain, StateId::ROOT));
    assert_eq!(lamp.interpreter.active(&lamp.brain).count(), 0);
    assert!(!lamp.send(0, &[]));
    assert_eq!(lamp.step(SECOND * 9) + &lamp.stop(), "");
}

#[test]
fn a_copy_of_a_brain_runs_on_a_copy_of_the_interpreter() {
    let program = compile(LAMP);
    let mut lamp = Agent::start(&program);
    lamp.step(SECOND);
    let copies = (lamp.interpreter.clone(), lamp.brain.clone());
    let first = lamp.step(SECOND);
    (lamp.interpreter, lamp.brain) = copies;
    assert!(first.contains("glow()"));
    assert_eq!(lamp.step(SECOND), first);
}

#[test]
fn skip_moves_time_on_and_runs_nothing() {
    let program = compile(LAMP);
    let mut lamp = Agent::start(&program);
    lamp.news();
    lamp.brain.skip(SECOND * 2);
    assert_eq!(lamp.news(), "");
    assert!(lamp.step(Time::ZERO).contains("glow()"));
}

#[test]
fn the_host_compares_its_own_values() {
    let program = compile(
        "type Entity = u64;
        machine Dog {
            input owner: Entity;
            event Pat(by: Entity);
            state Sit { on Pat(by) if !(by != owner) {} }
        }",
    );
    let mut dog = Agent::start(&program);
    dog.diary.inputs[InputId(0)] = Value::Host(TextId(3));
    assert_eq!([13, 14].map(|by| dog.send(0, &[Value::Host(TextId(by))])), [true, false]);
}

#[test]
fn a_quick_guard_gives_what_its_expression_gives() {
    let mut checked = 0;
    for comparison in ["<", "<=", ">", ">=", "==", "!="] {
        for shape in ["x ? 2", "2 ? x", "!(x ? 2)", "x ? 25%", "25% ? x", "x ? far * 0"] {
            let guard = shape.replace('?', comparison);
            let program = compile(&format!(
                "machine M {{ input x: f32 in 0..=8; event E; state A {{ on E if {guard} {{}} }} }}"
            ));
            let mut agent = Agent::start(&program);
            let expr = agent.diary.machine.rules[RuleId(0)].guard.as_ref().unwrap();
            for x in [f32::NAN, f32::NEG_INFINITY, 2f32.next_down(), 2.0, 2f32.next_up()] {
                agent.diary.inputs[InputId(0)] = Value::F32(x);
                let expected = expr.evaluate(&mut |_| Some(Value::F32(x))).unwrap().is_true();
                assert_eq!(agent.send(0, &[]), expected, "`{guard}` with {x}");
                checked += usize::from(expected);
            }
        }
    }
    assert!(checked > 50, "only {checked} of the guards held");
}

#[test]
fn the_longest_chain_of_choices_needs_no_stack() {
    let last = fsm_dsl::limits::CHOICES - 1;
    let mut text = "machine M { var n: i32; final End; initial C0;".to_owned();
    for link in 0..last {
        write!(text, "choice C{link} {{ else -> C{} {{ n += 1; }} }}", link + 1).unwrap();
    }
    write!(text, "choice C{last} {{ else -> End; }} }}").unwrap();
    write!(text, "test \"all ran\" for M {{ expect done && n == {last}; }}").unwrap();
    let program = compile(&text);
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let run = thread.spawn(move || run_test(&program, &program.tests[0]));
    run.unwrap().join().unwrap().unwrap();
}

#[test]
fn a_brain_takes_three_words() {
    assert!(size_of::<Brain>() <= 24);
}

#[test]
fn a_brain_sleeps_until_its_next_timer_and_for_ever_once_stopped() {
    let program = compile(LAMP);
    let mut lamp = Agent::start(&program);
    lamp.step(Time::from_millis(500));
    assert_eq!(lamp.interpreter.next_wake(&lamp.brain, &lamp.diary), Some(Time::from_millis(1500)));
    lamp.stop();
    assert_eq!(lamp.interpreter.next_wake(&lamp.brain, &lamp.diary), None);
}

#[test]
fn the_host_compares_its_own_values_for_a_sleeper_too() {
    let program = compile(
        "type Entity = u64;
        machine Dog {
            pushed input near: Entity;
            var owner: Entity;
            state Sit { when near == owner -> Sit; }
        }",
    );
    let mut dog = Agent::start(&program);
    let wakes = [10, 11].map(|near| {
        dog.diary.inputs[InputId(0)] = Value::Host(TextId(near));
        dog.interpreter.next_wake(&dog.brain, &dog.diary)
    });
    assert_eq!(wakes, [Some(Time::ZERO), None]);
}
