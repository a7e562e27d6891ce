//! `next_wake` is exact for each kind of wait: a sleeper is stepped only when something is due.

use fsm_lang::{Drive, Time};

use crate::ms;

const UNIT: Time = Time::from_units(1);

#[derive(Default)]
struct Body {
    level: i32,
    askings: u32,
}

/// The times in ms, up to 10 s, at which a machine asks to be stepped, if it sleeps as long as it
/// may. A step that it wants at once is taken a millisecond later, as the next frame would be.
fn wakings<M: Drive<Body>>(level: i32) -> Vec<f64> {
    let mut body = Body { level, askings: 0 };
    let mut brain = M::start(&mut body, 0);
    let (mut now, mut times) = (Time::ZERO, Vec::new());
    loop {
        let askings = body.askings;
        let wake = brain.next_wake(&body).map(|wake| if wake.is_zero() { ms(1) } else { wake });
        assert_eq!(body.askings, askings);
        let Some(wake) = wake.filter(|&wake| now + wake <= ms(10_000) && times.len() < 9) else {
            return times;
        };
        brain.skip(wake - UNIT);
        brain.step(&mut body, UNIT);
        now += wake;
        // To the microsecond, which is about one unit.
        times.push((now.as_secs_f64() * 1e6).round() / 1e3);
    }
}

/// A test for each machine, with the times at which it wakes for each value of `level`.
macro_rules! wakes {
    ($($name:ident { $($members:tt)* } $($level:literal => $times:expr),+;)*) => {$(
        #[test]
        fn $name() {
            fsm_lang::fsm! {
                machine Sleeper {
                    pushed input level: i32 in 0..=200;
                    input polled: bool;
                    sensor near: bool every 4s;
                    sensor costly: bool;
                    action act;
                    $($members)*
                }
            }
            impl sleeper::Host for Body {
                fn level(&self) -> i32 {
                    self.level
                }
                fn polled(&self) -> bool {
                    false
                }
                fn near(&mut self) -> bool {
                    self.costly()
                }
                fn costly(&mut self) -> bool {
                    self.askings += 1;
                    false
                }
                fn act(&mut self) {}
            }
            $(
                let expected: &[f64] = &$times;
                assert_eq!(wakings::<sleeper::Sleeper>($level), expected, "at level {}", $level);
            )+
        }
    )*};
}

const EACH_FRAME: [f64; 9] = [1., 2., 3., 4., 5., 6., 7., 8., 9.];

wakes! {
    nothing { event Poke; state A { on Poke -> A; } } 0 => [];
    a_cycle { state A { after 3s -> B; } state B { after 1s -> A; } }
        0 => [3000., 4000., 7000., 8000.];
    a_timeline { state A { after 2s { act(); } after 1s { act(); } after 5s -> B; } final B; }
        0 => [1000., 2000., 5000.];
    a_beat { state A { every 4s if polled { act(); } } } 0 => [4000., 8000.];
    outer_states_and_regions {
        parallel Both {
            after 7s -> End;
            state Left { every 3s { act(); } }
            state Right { state A { after 2s -> B; } state B; }
        }
        final End;
    } 0 => [2000., 3000., 6000., 7000.];
    a_delay_with_a_guard { state A { after 2s when level > 5 -> B; } state B; }
        9 => [2000.];
    a_count { state A { when level > 5 for 2s -> B; } state B; } 0 => [], 9 => [1., 2001.];
    a_count_that_repeats { state A { when level > 5 for 4s { act(); } } } 9 => [1., 4001., 8001.];
    a_guard_in_a_function {
        fn late(limit: time, noisy: bool) -> bool { elapsed > limit || noisy }
        state A { when late(6s, near) -> B; }
        state B;
    } 0 => [1., 4000., 6000.001];
    an_if_expression {
        state A { when if level > 5 { elapsed >= 2s } else { elapsed >= 3s } -> B; }
        state B;
    } 0 => [3000.], 9 => [2000.];
    whole_ticks { clock 10hz; state A { when ticks(elapsed) >= 15 -> B; } state B; } 0 => [1500.];
    a_best_that_holds {
        best Pick { level -> B; 5 -> A; }
        when true -> Pick;
        state A;
        state B;
    } 0 => [], 9 => [1.];
    a_tick_that_jumps { state A { tick { if elapsed >= 2s -> B; } } state B; } 0 => [2000.];
    elapsed_at_least { state A { when elapsed >= 2s -> B; } state B; } 0 => [2000.];
    elapsed_above { state A { when 2s < elapsed -> B; } state B; } 0 => [2000.001];
    elapsed_in_arithmetic { state A { when elapsed * 2 + 1s >= 4s -> B; } state B; } 0 => [1500.];
    elapsed_of_an_outer_state {
        state Outer { state A { after 1s -> B; } state B { when elapsed(Outer) >= 3s -> C; } }
        state C;
    } 0 => [1000., 3000.];
    elapsed_behind_a_false_guard { state A { when level > 5 && elapsed >= 2s -> B; } state B; }
        0 => [], 9 => [2000.];
    a_timer {
        timer fuse;
        state A { enter { fuse.start(3s); } when fuse.ready -> B; }
        state B;
    } 0 => [3000.];
    what_remains_of_a_timer {
        timer fuse;
        state A { enter { fuse.start(3s); } when fuse.remaining <= 1s -> B; }
        state B;
    } 0 => [2000.];
    a_paused_timer {
        timer fuse;
        state A { enter { fuse.start(3s); fuse.pause(); } when fuse.ready -> B; }
        state B;
    } 0 => [];
    a_timer_that_no_active_rule_reads {
        timer fuse;
        state A { enter { fuse.start(3s); } after 5s -> B; }
        state B { when fuse.ready -> C; }
        state C;
    } 0 => [5000., 5001.];
    a_periodic_sensor { state A { when near -> B; } state B; } 0 => [1., 4000., 8000.];
    a_periodic_sensor_behind_a_false_guard { state A { when level > 5 && near -> B; } state B; }
        0 => [];
    a_var {
        var count: i32;
        state A { when count >= 2 -> B; every 1s { count += 1; } }
        state B;
    } 0 => [1000., 2000., 2001.];
    a_pushed_input { state A { when level < 25% -> B; } state B; } 50 => [], 49 => [1.];
    another_region {
        parallel Both {
            state Left { state A { when in(D) -> B; } state B; }
            state Right { state C { after 2s -> D; } state D; }
        }
    } 0 => [2000., 2001.];
    a_rule_that_holds { when level > 5 -> B; when polled -> A; state A; state B; } 9 => [1.];
    a_choice_with_no_way {
        state A { when level > 5 -> Fork; choice Fork { if level > 50 -> B; } }
        state B;
    } 9 => [], 99 => [1.];
    a_suspension_on_a_timer {
        timer stun;
        after 1s { stun.start(2s); }
        state A { suspend while !stun.ready; after 2s -> B; }
        state B;
    } 0 => [1000., 3000., 4000.];
    a_suspension_that_begins_with_time {
        state A { suspend while elapsed >= 2s && elapsed < 5s; every 3s { act(); } }
    } 0 => [2000., 5000., 6000., 9000.];
    a_suspension_on_another_region {
        parallel Both {
            state Mind { state Dazed { after 2s -> Clear; } state Clear; }
            state Legs { suspend while in(Dazed); after 1s { act(); } }
        }
    } 0 => [2000., 3000.];
    a_suspended_tick { state A { suspend while level > 5; tick { act(); } } }
        0 => EACH_FRAME, 9 => [];
    a_suspension_inside_a_suspended_state {
        state A { suspend while level > 5; state B { suspend while polled; } }
    } 0 => EACH_FRAME, 9 => [];
    a_plain_input { state A { when polled -> B; } state B; } 0 => EACH_FRAME;
    a_plain_sensor { state A { when level > 5 && costly -> B; } state B; } 0 => [], 9 => EACH_FRAME;
    a_tick { state A { tick { act(); } } } 0 => EACH_FRAME;
    being_done { tick { act(); } state A { after 0s -> B; } final B; } 0 => [1.];
}

#[test]
fn a_write_to_a_var_changes_the_answer() {
    fsm_lang::fsm! {
        machine Bomb {
            var fuse: time = 5s;
            state Lit { when elapsed >= fuse -> Gone; }
            final Gone;
        }
    }
    impl bomb::Host for () {}
    let mut bomb = bomb::Bomb::start(&mut (), 0);
    bomb.skip(ms(1000));
    assert_eq!(bomb.next_wake(&()), Some(ms(4000)));
    bomb.vars_mut().fuse = ms(1500);
    assert_eq!(bomb.next_wake(&()), Some(ms(500)));
}
