//! The monster as one struct, a table of kinds, and a count of tics down to the next thing to do.

use fsm_lang::support::Dice;

use super::doom::{Attacker, Event, Host, Ranged, Thing};
use crate::harness::{Contender, Frame, Horde, News, each};

const MELEE_RANGE: f32 = 60.0;

/// Times are in tics, and chances out of one.
struct Kind {
    spawn_health: i32,
    speed: i32,
    pain_chance: f32,
    has_melee: bool,
    ranged: Ranged,
    decides_late: bool,
    fickle: bool,
    can_gib: bool,
    can_rise: bool,
    sure_shot: f32,
    shyness: f32,
    closest_shot: f32,
    farthest_shot: f32,
    persistence: f32,
    stir: u8,
    chase: u8,
    pain: u8,
    melee: Attack,
    missile: Attack,
    death: u8,
    gib: u8,
    raise: u8,
}

struct Attack {
    wind_up: u8,
    recovery: u8,
}

const LOOK_TICS: u8 = 10;
const LAP_TICS: u8 = 9;
const MOST_SHYNESS: f32 = 200.0;

const fn attack(blow: u8, length: u8) -> Attack {
    Attack { wind_up: blow, recovery: length - blow }
}

#[rustfmt::skip]
const IMP: Kind = Kind {
    spawn_health: 60, speed: 8, pain_chance: 200.0 / 256.0,
    has_melee: true, ranged: Ranged::Shot, decides_late: true,
    fickle: false, can_gib: true, can_rise: true,
    sure_shot: 64.0, shyness: 1.0, closest_shot: 0.0, farthest_shot: f32::INFINITY,
    persistence: 40.0 / 256.0,
    stir: 0, chase: 3, pain: 4, melee: attack(16, 22), missile: attack(16, 22),
    death: 28, gib: 35, raise: 34,
};

const GUNNER: Kind =
    Kind { has_melee: false, decides_late: false, sure_shot: 192.0, pain: 6, ..IMP };

#[rustfmt::skip]
static KINDS: [Kind; 8] = [
    IMP,
    // Zombieman
    Kind { spawn_health: 20, chase: 4, missile: attack(10, 26), death: 20, gib: 40, raise: 20, ..GUNNER },
    // Chaingunner
    Kind {
        spawn_health: 70, pain_chance: 170.0 / 256.0, ranged: Ranged::Stream,
        missile: attack(10, 22), death: 30, gib: 25, raise: 35, ..GUNNER
    },
    // Demon
    Kind {
        spawn_health: 150, speed: 10, pain_chance: 180.0 / 256.0, ranged: Ranged::Never,
        decides_late: false, can_gib: false, chase: 2, melee: attack(16, 24), raise: 30, ..IMP
    },
    // Lost soul
    Kind {
        spawn_health: 100, pain_chance: 1.0, ranged: Ranged::Charge, can_gib: false,
        can_rise: false, shyness: 0.5, chase: 6, missile: attack(10, 22), death: 36, ..GUNNER
    },
    // Arachnotron
    Kind {
        spawn_health: 500, speed: 12, pain_chance: 0.5, ranged: Ranged::Stream, can_gib: false,
        persistence: 10.0 / 256.0, stir: 20, missile: attack(20, 22), death: 55, raise: 35, ..GUNNER
    },
    // Revenant
    Kind {
        spawn_health: 300, speed: 10, pain_chance: 100.0 / 256.0, decides_late: false,
        can_gib: false, shyness: 0.5, closest_shot: 260.0, chase: 2, pain: 10,
        melee: attack(12, 18), missile: attack(10, 30), death: 35, raise: 30, ..IMP
    },
    // Arch-vile
    Kind {
        spawn_health: 700, speed: 15, pain_chance: 10.0 / 256.0, fickle: true, can_gib: false,
        can_rise: false, farthest_shot: 1088.0, chase: 2, pain: 10, missile: attack(66, 94),
        death: 59, ..GUNNER
    },
];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Spawn,
    See,
    Melee,
    Aim,
    Stream,
    Charge,
    /// Stirring, in pain, rising or after a blow: all go on to `See`.
    Pause,
    Dying,
    Corpse,
}

pub struct Monster {
    /// The machine's own generator, so that both monsters draw the same numbers at the same cost.
    dice: Dice,
    health: i32,
    state: State,
    /// Until the state's next deed.
    tics: u8,
    reaction: u8,
    grudge: u8,
    steps_left: u8,
    second_idle_frame: bool,
    fight_back: bool,
    just_fired: bool,
}

fn kind_of(thing: &Thing) -> &'static Kind {
    &KINDS[usize::from(thing.kind) % KINDS.len()]
}

impl Monster {
    fn start(thing: &mut Thing, seed: u64) -> Self {
        let mut monster = Self {
            dice: Dice::new(seed),
            health: kind_of(thing).spawn_health,
            state: State::Spawn,
            tics: 0,
            reaction: 8,
            grudge: 0,
            steps_left: 0,
            second_idle_frame: false,
            fight_back: false,
            just_fired: false,
        };
        monster.look(thing);
        monster
    }

    fn enter(&mut self, state: State, tics: u8) {
        (self.state, self.tics) = (state, tics);
    }

    #[inline(always)]
    fn step(&mut self, thing: &mut Thing) {
        self.tics = self.tics.wrapping_sub(1);
        if self.tics != 0 {
            return;
        }
        let kind = kind_of(thing);
        match self.state {
            State::Spawn => {
                self.grudge = 0;
                self.second_idle_frame = !self.second_idle_frame;
                self.look(thing);
            }
            State::See | State::Pause => self.chase(thing),
            State::Melee => {
                if thing.target() < MELEE_RANGE && thing.sees_target() {
                    thing.claw();
                } else if kind.decides_late {
                    thing.fire();
                }
                self.enter(State::Pause, kind.melee.recovery);
            }
            State::Aim => self.release(thing),
            State::Stream => {
                let persists = self.dice.draw(None) < kind.persistence;
                if persists || thing.target_alive() && thing.sees_target() {
                    thing.fire();
                    self.tics = LAP_TICS;
                } else {
                    self.chase(thing);
                }
            }
            State::Dying => self.state = State::Corpse,
            State::Charge | State::Corpse => {}
        }
    }

    fn look(&mut self, thing: &mut Thing) {
        let heard = thing.heard_player() && (!thing.ambush() || thing.sees_player());
        if heard || (thing.player_in_front() || thing.player() <= 64.0) && thing.sees_player() {
            thing.target_player();
            self.wake(thing);
        } else {
            self.enter(State::Spawn, LOOK_TICS);
        }
    }

    fn wake(&mut self, thing: &mut Thing) {
        match kind_of(thing).stir {
            0 => self.chase(thing),
            tics => self.enter(State::Pause, tics),
        }
    }

    fn chase(&mut self, thing: &mut Thing) {
        let kind = kind_of(thing);
        self.enter(State::See, kind.chase);
        self.second_idle_frame = false;
        self.reaction = self.reaction.saturating_sub(1);
        self.grudge = self.grudge.saturating_sub(1);

        if !thing.target_alive() {
            self.grudge = 0;
            if !thing.sees_player() && (thing.ambush() || !thing.heard_player()) {
                return self.enter(State::Spawn, LOOK_TICS);
            }
            return thing.target_player();
        }
        if !self.just_fired {
            if kind.has_melee && thing.target() < MELEE_RANGE && thing.sees_target() {
                return self.enter(State::Melee, kind.melee.wind_up);
            }
            if self.wants_to_shoot(thing) {
                (self.fight_back, self.just_fired) = (false, true);
                return self.enter(State::Aim, kind.missile.wind_up);
            }
        }
        if self.just_fired || self.steps_left == 0 || thing.blocked() {
            self.steps_left = (self.dice.draw(None) * 16.0) as u8;
            thing.new_heading();
        } else {
            self.steps_left -= 1;
        }
        self.just_fired = false;
        thing.walk(kind.speed);
    }

    fn wants_to_shoot(&mut self, thing: &mut Thing) -> bool {
        let (kind, range) = (kind_of(thing), thing.target());
        if kind.ranged == Ranged::Never || self.steps_left != 0 || !thing.sees_target() {
            return false;
        }
        let doubt = ((range - kind.sure_shot) * kind.shyness).min(MOST_SHYNESS);
        self.fight_back
            || self.reaction == 0
                && (kind.closest_shot..=kind.farthest_shot).contains(&range)
                && self.dice.draw(None) >= doubt / 256.0
    }

    fn release(&mut self, thing: &mut Thing) {
        let kind = kind_of(thing);
        match kind.ranged {
            Ranged::Stream => {
                thing.fire();
                self.enter(State::Stream, LAP_TICS);
            }
            Ranged::Charge => {
                thing.charge();
                self.enter(State::Charge, 0);
            }
            Ranged::Shot | Ranged::Never => {
                if kind.decides_late && thing.target() < MELEE_RANGE && thing.sees_target() {
                    thing.claw();
                } else {
                    thing.fire();
                }
                self.enter(State::Pause, kind.missile.recovery);
            }
        }
    }

    fn send(&mut self, thing: &mut Thing, event: Event) {
        let kind = kind_of(thing);
        match (event, self.state) {
            (Event::Resurrect, State::Corpse) if kind.can_rise => {
                self.health = kind.spawn_health;
                self.second_idle_frame = false;
                thing.forget_target();
                self.enter(State::Pause, kind.raise);
            }
            (_, State::Dying | State::Corpse) => {}
            (Event::Damage { amount, from }, _) => self.damage(thing, amount, from),
            (Event::Stopped, State::Charge) => {
                self.grudge = 0;
                self.look(thing);
            }
            _ => {}
        }
    }

    fn damage(&mut self, thing: &mut Thing, amount: i32, from: Attacker) {
        let kind = kind_of(thing);
        self.health -= amount;
        if self.health <= 0 {
            let gibbed = kind.can_gib && self.health < -kind.spawn_health;
            let cut = (self.dice.draw(None) * 4.0) as u8;
            return self.enter(State::Dying, if gibbed { kind.gib } else { kind.death } - cut);
        }
        self.reaction = 0;
        let provoked = (self.grudge == 0 || kind.fickle)
            && matches!(from, Attacker::Player | Attacker::Monster);
        if provoked {
            self.grudge = 100;
            thing.target_attacker();
        }
        if self.dice.draw(None) < kind.pain_chance && self.state != State::Charge {
            self.fight_back = true;
            self.enter(State::Pause, kind.pain);
        } else if provoked && self.state == State::Spawn && !self.second_idle_frame {
            self.wake(thing);
        }
    }
}

pub fn horde(agents: usize) -> impl Contender<Frame<News<Thing, Event>>> {
    let step = each(|monster: &mut Monster, thing, _| monster.step(thing));
    Horde::new(agents, Monster::start, Monster::send, step)
}
