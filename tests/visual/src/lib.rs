//! A small game to record: guards in a yard, and a thief who runs round it.

use fsm_lang::Time;
use fsm_lang::record::{Agent, Color, Recorder, Shape};
use fsm_lang::trace::Tracer;

fsm_lang::fsm!("src/guard.fsm");

const YARD: [f32; 2] = [24.0, 24.0];
const HALF_VIEW: f32 = 0.6;

pub struct Body {
    pub agent: Option<Agent>,
    pub at: [f32; 2],
    pub heading: f32,
    pub health: i32,
    pub thief: [f32; 2],
}

impl Body {
    /// At the origin, facing along `x`, and far from the thief.
    pub fn new(agent: Option<Agent>) -> Self {
        Self { agent, at: [0.0; 2], heading: 0.0, health: 100, thief: [20.0, 0.0] }
    }

    pub fn draw(&self) {
        let Some(agent) = &self.agent else { return };
        let (facing, sight) = (self.facing(), guard::Params::DEFAULT.sight());
        agent.draw(Shape::circle(self.at, 0.35).filled());
        agent.draw(Shape::cone(self.at, facing, HALF_VIEW, sight));
    }

    fn facing(&self) -> [f32; 2] {
        [self.heading.cos(), self.heading.sin()]
    }

    fn to_thief(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.thief[axis] - self.at[axis])
    }

    fn advance(&mut self, distance: f32) {
        let facing = self.facing();
        self.at =
            [0, 1].map(|axis| (self.at[axis] + facing[axis] * distance).clamp(0.0, YARD[axis]));
    }
}

impl guard::Host for Body {
    fn health(&self) -> i32 {
        self.health
    }

    fn thief(&self) -> f32 {
        let [x, y] = self.to_thief();
        x.hypot(y)
    }

    fn sees_thief(&mut self) -> bool {
        let [x, y] = self.to_thief();
        (y.atan2(x) - self.heading).cos() > HALF_VIEW.cos()
    }

    fn walk(&mut self) {
        self.heading += 0.008;
        self.advance(0.02);
    }

    fn chase(&mut self) {
        let [x, y] = self.to_thief();
        self.heading += (y.atan2(x) - self.heading).sin() * 0.015;
        self.advance(0.04);
    }

    fn turn(&mut self) {
        self.heading += 0.04;
    }

    fn strike(&mut self) {
        self.health -= 4;
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.agent.as_mut()?)
    }
}

pub fn play(recorder: &mut Recorder, guards: u16, frames: u32) {
    recorder.scenery(Shape::rect([0.0; 2], YARD));
    let spawn = |number: u16| {
        let mut body = Body::new(Some(recorder.agent(format!("guard {}", number + 1))));
        let share = |stride: f32| 0.15 + 0.7 * (f32::from(number) * stride + 0.2).fract();
        (body.at, body.heading) = ([share(0.755) * YARD[0], share(0.57) * YARD[1]], number.into());
        (guard::Guard::start(&mut body, number.into()), body)
    };
    let mut guards: Vec<_> = (0..guards).map(spawn).collect();
    let dt = Time::frame(60);
    for frame in 0..frames {
        let angle = frame as f32 / 170.0;
        let thief = [12.0 + 9.0 * angle.cos(), 12.0 + 8.0 * (1.7 * angle).sin()];
        for (brain, body) in &mut guards {
            body.thief = thief;
            if frame % 420 == 419 {
                let loudness = 4.0 / guard::Host::thief(body);
                brain.send(body, guard::Event::Noise { loudness });
            }
            brain.step(body, dt);
            body.draw();
        }
        recorder.draw(Shape::circle(thief, 0.35).filled().color(Color::Red));
        recorder.draw(Shape::label([thief[0], thief[1] - 1.0], "thief").color(Color::Red));
        recorder.end_frame(dt);
    }
}
