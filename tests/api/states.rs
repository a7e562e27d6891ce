//! `State`, `Group`, `Event` and `Vars`, and the methods that read a brain.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use fsm_lang::{Percent, Time};

use crate::ms;

fsm_lang::fsm! {
    machine Tank {
        event Fire;
        event Jam;
        event Hit(damage: i32, from: distance);
        action left(state: u32);
        var armour: i32 = 10;
        var nerve: percent = 50%;
        var last_hit: distance;

        exit { left(0); }
        on Jam { left(9); }
        parallel Alive {
            on Hit(damage, from) { armour -= damage; last_hit = from; if armour <= 0 -> Wreck; }
            exit { left(1); }
            state Tracks {
                state Idle { after 1s -> Roll; }
                state Roll { exit { left(2); } }
            }
            state Gun {
                state Idle { on Fire -> Reload; }
                state Reload { exit { left(3); raise Jam; } }
            }
        }
        final Wreck;
    }

    machine Lamp {
        state Off { after 1s -> On; }
        state On { after 1s -> Off; }
    }
}

use lamp::Lamp;
use tank::{Event, Group, State, Tank};

#[derive(Default)]
struct Body(Vec<u32>);

impl tank::Host for Body {
    fn left(&mut self, state: u32) {
        self.0.push(state);
    }
}

impl lamp::Host for Body {}

fn started() -> (Tank, Body) {
    let mut body = Body::default();
    (Tank::start(&mut body, 0), body)
}

#[test]
fn states_and_groups_are_listed_as_written_under_unique_names() {
    fn shown<T: Copy + Ord + Hash + Debug + Display>(all: &[T]) -> Vec<String> {
        assert!(all.is_sorted());
        all.iter().map(|state| format!("{state} {state:?}")).collect()
    }
    let names = ["TracksIdle", "Roll", "GunIdle", "Reload", "Wreck"];
    assert_eq!(State::ALL.iter().map(|state| state.name()).collect::<Vec<_>>(), names);
    assert_eq!(shown(&State::ALL[..]), names.map(|name| format!("{name} {name}")));
    assert_eq!(shown(&Group::ALL[..]), ["Alive Alive", "Tracks Tracks", "Gun Gun"]);
    assert_eq!(Group::Gun.name(), "Gun");
    assert_eq!(format!("{:>6}|{:<5}|", State::Roll, Group::Gun), "  Roll|Gun  |");
    assert!(lamp::Group::ALL.is_empty());
}

#[test]
fn active_leaves_come_in_the_order_written() {
    let (mut tank, mut body) = started();
    assert_eq!(tank.active().collect::<Vec<_>>(), [State::TracksIdle, State::GunIdle]);
    tank.send(&mut body, Event::Fire);
    tank.step(&mut body, ms(1000));
    assert_eq!(tank.active().collect::<Vec<_>>(), [State::Roll, State::Reload]);
    assert!(tank.is_in(State::Roll) && tank.is_in(Group::Gun) && !tank.is_in(State::GunIdle));
}

#[test]
fn send_tells_whether_a_rule_fired() {
    let (mut tank, mut body) = started();
    assert!(tank.send(&mut body, Event::Fire));
    assert!(!tank.send(&mut body, Event::Fire));
}

#[test]
fn a_machine_that_is_done_takes_no_events() {
    let (mut tank, mut body) = started();
    let hit = Event::Hit { damage: 10, from: 2.0 };
    assert!(!tank.is_done());
    assert!(tank.send(&mut body, hit));
    assert!(tank.is_done() && !tank.is_in(Group::Alive));
    assert_eq!(tank.active().collect::<Vec<_>>(), [State::Wreck]);
    assert!(!tank.send(&mut body, hit));
    assert_ne!(hit, Event::Fire);
}

#[test]
fn stop_runs_the_exit_blocks_and_drops_what_they_raise() {
    let (mut tank, mut body) = started();
    tank.send(&mut body, Event::Fire);
    tank.step(&mut body, ms(1000));
    tank.stop(&mut body);
    assert_eq!(body.0, [3, 2, 1, 0]);
}

#[test]
fn top_level_vars_are_public_fields() {
    let (mut tank, mut body) = started();
    let vars: &tank::Vars = tank.vars();
    assert_eq!((vars.armour, vars.nerve, vars.last_hit), (10, Percent::new(50.0), f32::INFINITY));
    tank.vars_mut().armour = 50;
    tank.send(&mut body, Event::Hit { damage: 20, from: 2.5 });
    assert_eq!((tank.vars().armour, tank.vars().last_hit), (30, 2.5));
}

#[test]
fn step_and_skip_take_a_duration_or_a_time() {
    let mut body = Body::default();
    let mut lamp = Lamp::start(&mut body, 0);
    for _ in 0..19 {
        lamp.step(&mut body, Duration::from_nanos(16_666_667));
        lamp.step(&mut body, Time::from_secs_f32(1.0 / 60.0));
        lamp.skip(Duration::from_nanos(16_666_667));
    }
    lamp.step(&mut body, Time::frame(30));
    assert_eq!(lamp.state(), lamp::State::Off);
    lamp.step(&mut body, Time::frame(60));
    assert_eq!(lamp.state(), lamp::State::On);
}

#[test]
fn a_brain_can_cross_threads_but_is_not_copy() {
    fn plain_data<T: Clone + PartialEq + Debug + Hash + Send + Sync + 'static>() -> bool {
        !std::mem::needs_drop::<T>()
    }
    assert!(plain_data::<Tank>());
    assert!(!implements!(Tank: Copy) && !implements!(Lamp: Copy));
    assert!(implements!(Event: Copy));
}

mod sized {
    fsm_lang::fsm!("corpus/bench/patroller.fsm");
}

#[test]
fn a_machine_pays_only_for_what_it_uses() {
    fsm_lang::fsm! {
        machine Door {
            event Push;
            state Shut { on Push -> Open; }
            state Open { on Push -> Shut; }
        }
    }
    assert_eq!(size_of::<door::Door>(), 1);
    assert_eq!(size_of::<Lamp>(), 8);
    assert_eq!(size_of::<sized::patroller::Patroller>(), 8);
}

#[test]
fn a_timeline_takes_one_clock_and_its_phase_tells_brains_apart() {
    fsm_lang::fsm! {
        machine Gun {
            var shots: u32;
            var duds: u32;
            state Burst {
                after 100ms { shots += 1; }
                after 200ms { duds += 1; }
                after 300ms { shots += 1; }
            }
        }
    }
    struct Hand;
    impl gun::Host for Hand {}
    let after = |millis| {
        let mut gun = gun::Gun::start(&mut Hand, 0);
        gun.step(&mut Hand, fsm_lang::Time::from_millis(millis));
        *gun.vars_mut() = *gun::Gun::start(&mut Hand, 0).vars();
        gun
    };
    assert_eq!(size_of::<gun::Gun>(), 16);
    assert_ne!(after(50), after(150));

    // Once all its rules are spent, time changes nothing.
    let mut later = after(300);
    later.step(&mut Hand, fsm_lang::Time::from_secs(9));
    assert_eq!(after(300), later);
}
