//! `Params`: defaults, variants, and params that follow others.

use fsm_lang::{Percent, Time};

use crate::ms;

fsm_lang::fsm! {
    enum Stance { Bold, Shy }

    const TILE: f32 = 2 * 8;
    const BLINK: time = 1s / 4;
    const WOUNDED: percent = 30%;
    const OPENING: Stance = Stance::Shy;

    machine Guard {
        param lose: f32 = sight * 2;
        param sight: f32 = 10;
        param patience: time = 1s * (lose / 20);
        param nerve: percent = 25%;
        param stance: Stance = Stance::Bold;
        variant Sniper { sight = 50; stance = Stance::Shy; }
        variant OldDog { lose = 8; sight = lose / 4; }
        input player: distance;

        state Watch { when player within sight -> Chase; }
        state Chase { when player beyond lose for patience -> Watch; }
    }

    machine Egg {
        param hatching: time = 2s;
        state Whole { after hatching -> Hatched; }
        final Hatched;
    }
}

use guard::{Guard, Params, State};

struct Body<'a> {
    params: &'a Params,
    player: f32,
}

impl guard::Host for Body<'_> {
    fn params(&self) -> &Params {
        self.params
    }

    fn player(&self) -> f32 {
        self.player
    }
}

fn figures(params: &Params) -> (f32, f32, Time) {
    (params.sight(), params.lose(), params.patience())
}

#[test]
fn defaults_follow_the_params_that_they_read() {
    const KEEN: Params = Params::DEFAULT.with_sight(20.0);
    assert_eq!(figures(&Params::DEFAULT), (10.0, 20.0, ms(1000)));
    assert_eq!(figures(&KEEN), (20.0, 40.0, ms(2000)));
    assert_eq!((KEEN.nerve(), KEEN.stance()), (Percent::new(25.0), Stance::Bold));
}

#[test]
fn a_param_that_was_set_follows_no_more() {
    let (first, second) = (Params::DEFAULT.with_lose(5.0), Params::DEFAULT.with_sight(1.0));
    assert_eq!(figures(&first.with_sight(1.0)), (1.0, 5.0, ms(250)));
    assert_eq!(figures(&second.with_lose(5.0)), (1.0, 5.0, ms(250)));
    // Also if it was set to the value that it had.
    assert_eq!(Params::DEFAULT.with_lose(20.0).with_sight(1.0).lose(), 20.0);
}

#[test]
fn a_variant_replaces_defaults() {
    assert_eq!(figures(&Params::SNIPER), (50.0, 100.0, ms(5000)));
    assert_eq!(Params::SNIPER.stance(), Stance::Shy);
    assert_eq!(figures(&Params::SNIPER.with_lose(60.0)), (50.0, 60.0, ms(3000)));
    assert_eq!(figures(&Params::OLD_DOG), (2.0, 8.0, ms(400)));
    assert_eq!(figures(&Params::OLD_DOG.with_lose(40.0)), (10.0, 40.0, ms(2000)));
}

#[test]
fn a_running_machine_sees_other_params_at_once() {
    static SNIPER: Params = Params::SNIPER;
    let mut body = Body { params: &Params::DEFAULT, player: 30.0 };
    let mut guard = Guard::start(&mut body, 0);
    guard.step(&mut body, ms(10));
    assert_eq!(guard.state(), State::Watch);
    body.params = &SNIPER;
    guard.step(&mut body, ms(10));
    assert_eq!(guard.state(), State::Chase);
}

#[test]
fn without_variants_the_host_need_not_give_params() {
    impl egg::Host for () {}
    let mut egg = egg::Egg::start(&mut (), 0);
    egg.step(&mut (), ms(1999));
    assert!(!egg.is_done());
    egg.step(&mut (), ms(1));
    assert!(egg.is_done());
}

#[test]
fn a_const_stands_beside_the_modules() {
    const ALL: (f32, Time, Percent, Stance) = (TILE, BLINK, WOUNDED, OPENING);
    assert_eq!(ALL, (16.0, ms(250), Percent::new(30.0), Stance::Shy));
}
