//! The kinds of host that a machine accepts.

use fsm_lang::{Drive, Time};

use crate::ms;

fsm_lang::fsm! {
    machine Gambler {
        input stake: i32;
        sensor odds(table: u32): percent;
        event Deal;
        action bet(amount: i32, card: u32);
        state Play {
            on Deal { bet(stake, pick(0..10)); }
            every 1s if chance(odds(7)) { bet(stake, 0); }
        }
    }
}

use gambler::{Event, Gambler, Host};

struct Table<'a> {
    stake: &'a i32,
    bets: &'a mut Vec<(i32, u32)>,
    roll: Option<f32>,
}

impl Host for Table<'_> {
    fn stake(&self) -> i32 {
        *self.stake
    }

    fn odds(&mut self, table: u32) -> fsm_lang::Percent {
        fsm_lang::Percent::new(if table == 7 { 100.0 } else { 0.0 })
    }

    fn bet(&mut self, amount: i32, card: u32) {
        self.bets.push((amount, card));
    }

    fn fsm_roll(&mut self) -> Option<f32> {
        self.roll
    }
}

/// The cards dealt for these rolls, with a new host for each call.
fn cards(rolls: &[Option<f32>]) -> Vec<u32> {
    let mut bets = Vec::new();
    let mut gambler = Gambler::start(&mut Table { stake: &1, bets: &mut bets, roll: None }, 0);
    for &roll in rolls {
        gambler.send(&mut Table { stake: &1, bets: &mut bets, roll }, Event::Deal);
    }
    bets.into_iter().map(|(_, card)| card).collect()
}

#[test]
fn a_roll_is_clamped() {
    let rolls = [0.55, -3.0, 1.0, 80.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    assert_eq!(cards(&rolls.map(Some)), [5, 0, 9, 9, 9, 0, 0]);
}

#[test]
fn a_roll_does_not_advance_the_generator() {
    // SplitMix64 from 0 begins e220…, 6e78…, 06c4….
    assert_eq!(cards(&[None, None, None]), [8, 4, 0]);
    assert_eq!(cards(&[None, Some(0.1), None]), [8, 1, 4]);
}

#[test]
fn a_host_may_be_a_trait_object() {
    let (stake, mut bets) = (5, Vec::new());
    let host: &mut dyn Host = &mut Table { stake: &stake, bets: &mut bets, roll: Some(0.3) };
    let mut gambler = Gambler::start(host, 0);
    assert_eq!(gambler.next_wake(host), Some(ms(1000)));
    gambler.step(host, ms(1000));
    gambler.send(host, Event::Deal);
    gambler.stop(host);
    assert_eq!(bets, [(5, 0), (5, 3)]);
}

#[test]
fn code_can_be_generic_over_machines() {
    fn play<M: Drive<H>, H: ?Sized>(host: &mut H, event: M::Event) -> Option<Time> {
        let mut machine = M::start(host, 0);
        machine.skip(ms(900));
        machine.step(host, ms(300));
        assert!(machine.send(host, event) && !machine.is_done());
        let wake = machine.next_wake(host);
        machine.stop(host);
        wake
    }
    let mut bets = Vec::new();
    let mut table = Table { stake: &2, bets: &mut bets, roll: Some(0.7) };
    assert_eq!(play::<Gambler, dyn Host>(&mut table, Event::Deal), Some(ms(800)));
    assert_eq!(bets, [(2, 0), (2, 6)]);
}
