//! Times 10,000 brains beside hand-written systems that do the same.
//!
//! `cargo run --release -p fsm-bevy --example bevy_bench`

use std::mem;
use std::ops::Range;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, FsmPlugin};
use fsm_lang::{Machine, Time};

const ENTITIES: u32 = 10_000;
const FRAME: Time = Time::frame(60);
const WARM_UP_FRAMES: u32 = 3000;
const ROUND_FRAMES: u32 = 20;
const ROUNDS: usize = 201;
const REST_FRAMES: u32 = 30;

fsm_lang::fsm! {
    machine Pacer {
        input at_wall: bool;
        action walk();
        action turn();
        action breathe();

        state Walk { when at_wall -> Rest; tick { walk(); } }
        state Rest { after 500ms -> Walk { turn(); } tick { breathe(); } }
    }

    machine Light {
        input period: time;
        action switch();

        state Dark { after period -> Lit { switch(); } }
        state Lit { after period -> Dark { switch(); } }
    }
}

#[derive(Component)]
struct Body {
    /// The frames that a walk or a light's phase takes.
    span: u32,
    walked: u32,
    deeds: u32,
}

impl Body {
    fn record(&mut self, deed: u32) {
        self.deeds = self.deeds.wrapping_mul(31).wrapping_add(deed);
    }

    fn walk(&mut self) {
        self.walked += 1;
        self.record(1);
    }

    fn turn(&mut self) {
        self.walked = 0;
        self.record(2);
    }
}

impl pacer::Host for Agent<'_, Mut<'_, Body>> {
    #[inline]
    fn at_wall(&self) -> bool {
        self.data.walked == self.data.span
    }
    #[inline]
    fn walk(&mut self) {
        self.data.walk();
    }
    #[inline]
    fn turn(&mut self) {
        self.data.turn();
    }
    #[inline]
    fn breathe(&mut self) {
        self.data.record(3);
    }
}

impl light::Host for Agent<'_, Mut<'_, Body>> {
    #[inline]
    fn period(&self) -> Time {
        Time::from_units(FRAME.as_units() * u64::from(self.data.span))
    }
    #[inline]
    fn switch(&mut self) {
        self.data.record(4);
    }
}

#[derive(Component)]
enum PacerByHand {
    Walk,
    Rest { frames_left: u32 },
}

fn pace(mut pacers: Query<(&mut PacerByHand, &mut Body)>) {
    pacers.iter_mut().for_each(
        #[inline(always)]
        |(mut pacer, mut body)| match pacer.bypass_change_detection() {
            PacerByHand::Walk if body.walked == body.span => {
                *pacer = PacerByHand::Rest { frames_left: REST_FRAMES };
            }
            PacerByHand::Walk => body.walk(),
            PacerByHand::Rest { frames_left: 1 } => {
                *pacer = PacerByHand::Walk;
                body.turn();
            }
            PacerByHand::Rest { frames_left } => {
                *frames_left -= 1;
                body.record(3);
            }
        },
    );
}

#[derive(Component)]
struct LightByHand {
    frames_left: u32,
    is_lit: bool,
}

fn blink(mut lights: Query<(&mut LightByHand, &mut Body)>) {
    lights.iter_mut().for_each(
        #[inline(always)]
        |(mut light, mut body)| {
            light.bypass_change_detection().frames_left -= 1;
            if light.frames_left == 0 {
                *light = LightByHand { frames_left: body.span, is_lit: !light.is_lit };
                body.record(4);
            }
        },
    );
}

/// A timing wheel: for each frame of the longest wait, the lights that are due on it.
#[derive(Resource)]
struct Wheel {
    frame: u32,
    due: Vec<Vec<Entity>>,
}

impl Wheel {
    const FRAMES: usize = 2048;

    fn due_in(&mut self, frames: u32) -> &mut Vec<Entity> {
        &mut self.due[(self.frame + frames) as usize % Self::FRAMES]
    }
}

fn ring(mut wheel: ResMut<Wheel>, mut lights: Query<(&mut LightByHand, &mut Body)>) {
    wheel.frame += 1;
    for entity in mem::take(wheel.due_in(0)) {
        if let Ok((mut light, mut body)) = lights.get_mut(entity) {
            light.is_lit = !light.is_lit;
            body.record(4);
            wheel.due_in(body.span).push(entity);
        }
    }
}

fn wheel_app() -> App {
    let mut app = App::new();
    app.insert_resource(Wheel { frame: 0, due: vec![Vec::new(); Wheel::FRAMES] });
    app.add_systems(Update, ring);
    app.add_observer(|added: On<Insert<Body>>, bodies: Query<&Body>, mut wheel: ResMut<Wheel>| {
        wheel.due_in(bodies.get(added.entity).unwrap().span).push(added.entity);
    });
    app
}

struct Contender {
    app: App,
    rounds: Vec<Duration>,
}

impl Contender {
    fn new<C: Component>(mut app: App, spans: &Range<u32>, mind: impl Fn(u32) -> C) -> Self {
        let mut time = bevy_time::Time::<()>::default();
        time.advance_by(FRAME.into());
        app.insert_resource(time);
        for index in 0..ENTITIES {
            let span = spans.start + (mix(index.into()) % spans.len() as u64) as u32;
            app.world_mut().spawn((Body { span, walked: 0, deeds: 0 }, mind(span)));
        }
        let mut contender = Self { app, rounds: Vec::new() };
        contender.run(WARM_UP_FRAMES);
        contender
    }

    fn with_brains<M: Machine + Send + Sync + 'static>(spans: &Range<u32>) -> Self
    where
        FsmPlugin<M, &'static mut Body>: Plugin,
    {
        let mut app = App::new();
        app.add_plugins(FsmPlugin::<M, &mut Body>::new(Update));
        Self::new(app, spans, |_| Brain::<M>::new(0))
    }

    fn by_hand<C: Component, Marker>(
        spans: &Range<u32>,
        system: impl IntoSystem<(), (), Marker> + 'static,
        mind: impl Fn(u32) -> C,
    ) -> Self {
        let mut app = App::new();
        app.add_systems(Update, IntoSystem::into_system(system));
        Self::new(app, spans, mind)
    }

    fn run(&mut self, frames: u32) -> Duration {
        let start = Instant::now();
        (0..frames).for_each(|_| self.app.world_mut().run_schedule(Update));
        start.elapsed()
    }

    fn checksum(&mut self) -> u64 {
        let mut bodies = self.app.world_mut().query::<&Body>();
        bodies.iter(self.app.world()).fold(0, |sum, body| mix(sum ^ u64::from(body.deeds)))
    }

    /// The lower quartile leaves out the rounds that other programs interrupted.
    fn micros_a_frame(&mut self) -> f64 {
        self.rounds.sort_unstable();
        self.rounds[self.rounds.len() / 4].as_secs_f64() * 1e6 / f64::from(ROUND_FRAMES)
    }
}

fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (value ^ (value >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 16
}

/// The microseconds of each contender's frame.
fn race<const N: usize>(mut contenders: [Contender; N]) -> [f64; N] {
    for round in 0..ROUNDS {
        for turn in 0..N {
            let contender = &mut contenders[(round + turn) % N];
            let time = contender.run(ROUND_FRAMES);
            contender.rounds.push(time);
        }
        let sums = contenders.each_mut().map(Contender::checksum);
        assert_eq!(sums, [sums[0]; N], "the checksums differ after round {round}");
    }
    contenders.each_mut().map(Contender::micros_a_frame)
}

fn main() {
    println!("**10,000 entities: time of one frame**\n");
    println!("| | Polling | Timing wheel | fsm-bevy | Ratio |\n|---|--:|--:|--:|--:|");
    let spans = 30..150;
    let [polling, ours] = race([
        Contender::by_hand(&spans, pace, |_| PacerByHand::Walk),
        Contender::with_brains::<pacer::Pacer>(&spans),
    ]);
    println!("| Pacers, all awake | {polling:.1} µs | | {ours:.1} µs | {:.2} |", ours / polling);

    for (share, spans) in [("10%", 6..16), ("1%", 60..155), ("0.1%", 600..1550)] {
        let light = |frames_left| LightByHand { frames_left, is_lit: false };
        let times @ [polling, wheel, ours] = race([
            Contender::by_hand(&spans, blink, light),
            Contender::new(wheel_app(), &spans, light),
            Contender::with_brains::<light::Light>(&spans),
        ]);
        let times = times.map(|time| format!("{time:.1} µs")).join(" | ");
        println!("| Lights, {share} due | {times} | {:.2} |", ours / polling.min(wheel));
    }
}
