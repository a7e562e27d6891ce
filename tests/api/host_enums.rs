//! An enum of the game's own, whose numbers and order are not those of the `.fsm` text.

use std::hash::{BuildHasher, RandomState};

use crate::{Direction, ms};

fsm_lang::fsm! {
    enum Facing = Direction { Left, Right }
    const HOME: Facing = Facing::Right;

    machine Vane {
        param wanted: Facing = HOME;
        param is_at_home: bool = wanted == HOME;
        input wind: Facing;
        action point(to: Facing);
        var seen: Facing;

        state Wait {
            when wind == wanted -> Turn { seen = wind; point(wind); }
        }
        state Turn {
            when wind != Facing::Right && wind != wanted -> Wait;
        }
    }

    test "a generated test names the variants" for Vane {
        set wind = Facing::Right;
        step 16ms;
        expect calls { point(Facing::Right); }
    }
}

struct Roof(Direction, vane::Params, Vec<Direction>);

impl vane::Host for Roof {
    fn wind(&self) -> Direction {
        self.0
    }

    fn point(&mut self, to: Direction) {
        self.2.push(to);
    }

    fn params(&self) -> &vane::Params {
        &self.1
    }
}

#[test]
fn values_pass_as_the_games_own_type() {
    assert_eq!(HOME, Direction::Right);
    for (wanted, other) in
        [(Direction::Left, Direction::Right), (Direction::Right, Direction::Left)]
    {
        let params = vane::Params::DEFAULT.with_wanted(wanted);
        assert_eq!(params.is_at_home(), wanted == Direction::Right);
        let mut roof = Roof(other, params, Vec::new());
        let mut vane = vane::Vane::start(&mut roof, 0);
        assert_eq!(vane.vars().seen, Direction::Left);
        vane.step(&mut roof, ms(16));
        assert_eq!(vane.state(), vane::State::Wait);
        roof.0 = wanted;
        vane.step(&mut roof, ms(16));
        assert_eq!((vane.state(), roof.2), (vane::State::Turn, vec![wanted]));
    }
}

#[test]
fn a_brain_hashes_although_the_enum_does_not() {
    let left = vane::Vane::start(&mut Roof(HOME, vane::Params::DEFAULT, Vec::new()), 0);
    let mut right = left.clone();
    right.vars_mut().seen = Direction::Right;
    let hasher = RandomState::new();
    assert!(left != right && hasher.hash_one(left) != hasher.hash_one(right));
}

fsm_lang::fsm! {
    enum Mood { Calm, Angry }
    machine Dog { var mood: Mood = Mood::Angry; final Sit; }
}

fsm_lang::fsm! {
    enum Mood = Mood { Angry, Calm }
    machine Cat { var mood: Mood; final Sit; }
}

#[test]
fn two_calls_share_an_enum() {
    impl dog::Host for Roof {}
    impl cat::Host for Roof {}
    let roof = &mut Roof(HOME, vane::Params::DEFAULT, Vec::new());
    assert_eq!(dog::Dog::start(roof, 0).vars().mood, cat::Cat::start(roof, 0).vars().mood);
}
