//! One host, one event and one brain for all machines of an interface.

use std::hash::{BuildHasher, RandomState};

use fsm_lang::crowd::Crowd;
use fsm_lang::trace::{Trace, Tracer};
use fsm_lang::{Drive, Time};

use crate::{Direction, ms};

fsm_lang::fsm!("api/files/roster.fsm");
use npc::{Brain, Event, Kind, State};

#[derive(Default)]
struct Body {
    life: i32,
    calls: Vec<String>,
    roll: Option<f32>,
    traces: Option<Count>,
}

struct Count(usize);

impl Tracer for Count {
    fn trace(&mut self, _: &Trace<'_>) {
        self.0 += 1;
    }
}

impl npc::Host for Body {
    fn life(&self) -> i32 {
        self.life
    }

    fn facing(&mut self) -> Direction {
        Direction::Right
    }

    fn cry(&mut self, loudness: i32) {
        self.calls.push(format!("cry {loudness}"));
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.traces.as_mut()?)
    }
}

impl flyer::Host for Body {
    fn flap(&mut self) {
        self.calls.push("flap".into());
    }
}

impl noisy::Host for Body {
    fn fsm_roll(&mut self) -> Option<f32> {
        self.roll
    }
}

impl bat::Host for Body {
    fn params(&self) -> &bat::Params {
        &bat::Params::QUICK
    }
}

impl rat::Host for Body {
    fn gnaw(&mut self) {
        self.calls.push("rat".into());
    }
}

impl ogre::Host for Body {
    fn gnaw(&mut self) {
        self.calls.push("ogre".into());
    }
}

fn body(life: i32) -> Body {
    Body { life, ..Body::default() }
}

const HIT: Event = Event::Hit { damage: 3, from: Direction::Left };

#[test]
fn a_kind_lists_the_machines_that_name_the_interface() {
    assert_eq!(Kind::ALL.map(Kind::name), ["Bat", "Rat", "Ogre"]);
    assert_eq!(flyer::Kind::ALL, [flyer::Kind::Bat]);
    assert_eq!(swimmer::Kind::ALL.len(), 0);
    assert_eq!(Kind::ALL.map(|kind| kind.to_string().parse()), Kind::ALL.map(Ok));
    assert_eq!("Mouse".parse(), Ok(Kind::Rat));
    let error = "bat".parse::<Kind>().unwrap_err().to_string();
    assert_eq!(error, "no such kind of machine; the kinds are `Bat`, `Rat`, `Ogre`");
}

#[test]
fn each_brain_of_a_vec_runs_as_its_kind_with_its_own_params() {
    let mut body = body(40);
    let mut brains = Kind::ALL.map(|kind| Brain::start(kind, &mut body, 0));
    assert_eq!(brains.each_ref().map(Brain::kind), Kind::ALL);
    brains.iter_mut().for_each(|brain| brain.step(&mut body, ms(2000)));
    // Only the ogre has less than half of its life.
    assert_eq!(brains.each_ref().map(Brain::is_done), [false, false, true]);
    assert!(brains[1].active().eq([rat::State::Teeth, rat::State::Ears].map(State::Rat)));
    assert_eq!(brains.each_mut().map(|brain| brain.send(&mut body, HIT)), [true, true, false]);
    brains.into_iter().for_each(|brain| brain.stop(&mut body));
    assert_eq!(body.calls, ["flap", "rat", "cry 15", "cry -1"]);
}

#[test]
fn a_brain_sleeps_as_its_machine_does() {
    let mut body = body(10);
    let mut brain = Brain::start(Kind::Rat, &mut body, 0);
    brain.skip(ms(1500));
    assert_eq!(brain.next_wake(&body), Some(ms(500)));
}

#[test]
fn a_brain_holds_its_machine_in_place() {
    let largest = size_of::<bat::Bat>().max(size_of::<rat::Rat>());
    assert!(size_of::<Brain>() <= largest + 8);
    let mut body = body(10);
    let allocations = allocation_counter::measure(|| {
        let mut brain = Brain::start(Kind::Rat, &mut body, 0);
        brain.step(&mut body, ms(16));
        assert!(brain.send(&mut body, HIT) && brain.active().count() == 1);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn brains_of_two_kinds_differ_even_in_the_same_states() {
    let [rat, twin, ogre] =
        [Kind::Rat, Kind::Rat, Kind::Ogre].map(|kind| Brain::start(kind, &mut body(99), 0));
    let hasher = RandomState::new();
    assert!(rat == twin && hasher.hash_one(&rat) == hasher.hash_one(&twin));
    assert!(rat != ogre && hasher.hash_one(&rat) != hasher.hash_one(&ogre));
}

#[test]
fn an_event_converts_into_that_of_whatever_has_the_interface() {
    let hit = bat::Event::Hit { damage: 3, from: Direction::Left };
    assert_eq!(bat::Event::from(HIT), hit);
    assert_eq!(bat::Event::from(flyer::Event::from(HIT)), hit);
    assert_eq!(bat::Event::from(noisy::Event::Hush), bat::Event::Hush);
}

#[test]
fn the_tracer_and_the_roll_come_from_any_interface() {
    let mut body = Body { roll: Some(0.5), traces: Some(Count(0)), ..body(10) };
    bat::Bat::start(&mut body, 0).send(&mut body, bat::Event::Hush);
    assert_eq!(body.calls, ["cry 50"]);
    assert!(body.traces.unwrap().0 > 0);
}

#[test]
fn a_host_can_be_a_trait_object() {
    trait Everyone: bat::Host + rat::Host + ogre::Host {}
    impl Everyone for Body {}
    fn step<M: Drive<H>, H: ?Sized>(mut brain: M, host: &mut H) {
        brain.step(host, Time::from_secs(2));
    }

    let mut body = body(100);
    let host: &mut dyn bat::Host = &mut body;
    step(bat::Bat::start(host, 0), host);
    let host: &mut dyn Everyone = &mut body;
    step(Brain::start(Kind::Ogre, host, 0), host);
    assert_eq!(body.calls, ["flap", "ogre"]);
}

#[test]
fn a_crowd_of_mixed_kinds_does_what_a_vec_does() {
    let kinds = || Kind::ALL.into_iter().cycle().take(200).zip(0..);
    let bodies = || kinds().map(|_| body(100)).collect::<Vec<_>>();
    let (mut in_vec, mut in_crowd, mut crowd) = (bodies(), bodies(), Crowd::<Brain>::new());
    let mut brains: Vec<_> =
        kinds().map(|(kind, seed)| Brain::start(kind, &mut in_vec[0], seed)).collect();
    let ids: Vec<_> =
        kinds().map(|(kind, seed)| crowd.spawn_kind(kind, &mut in_crowd[0], seed)).collect();
    for frame in 0..190 {
        brains.iter_mut().zip(&mut in_vec).for_each(|(brain, body)| brain.step(body, ms(20)));
        crowd.step(&mut in_crowd, ms(20));
        brains[frame].send(&mut in_vec[frame], HIT);
        crowd.send(&mut in_crowd, ids[frame], HIT).unwrap();
    }
    for (index, id) in ids.into_iter().enumerate() {
        assert_eq!(*crowd.get(id).unwrap(), brains[index]);
        assert_eq!(in_crowd[index].calls, in_vec[index].calls);
    }
    assert_eq!(in_crowd[199].calls, ["rat"]);
}

#[test]
fn a_call_inside_a_function_has_its_interfaces_too() {
    fsm_lang::fsm! {
        interface Lamp { input is_dark: bool; }
        machine Street: Lamp {
            state Off { when is_dark -> On; }
            final On;
        }
        machine Road {
            state Lit = Street;
        }
    }
    struct Night;
    impl lamp::Host for Night {
        fn is_dark(&self) -> bool {
            true
        }
    }
    impl road::Host for Night {}

    // A machine has the interfaces of those that it uses, but is no kind of them.
    assert_eq!(lamp::Kind::ALL, [lamp::Kind::Street]);
    let mut road = road::Road::start(&mut Night, 0);
    road.step(&mut Night, ms(16));
    assert_eq!(road.state(), road::State::On);
}
