//! `restore`, from one version of a machine to the next.

use fsm_lang::Time;
use fsm_lang::save::Save;

mod before {
    fsm_lang::fsm! {
        #[serde]
        #[allow(unused, dead_end, unreachable_state)]
        machine Guard {
            action note(step: u32);
            timer old_timer;
            timer fuse;
            var gold: i32 = 5;
            var mood: i32 = 6;
            var lives: u32 = 7;
            var dropped: bool;

            parallel Alive {
                enter { note(1); }
                state Legs {
                    state Roam {
                        state Left { exit { note(2); } }
                    }
                }
                state Gun {
                    after 1s { note(3); }
                    after 4s { note(4); }
                    every 10s { note(5); }
                }
            }
        }
    }
}

mod after {
    fsm_lang::fsm! {
        #[serde]
        #[allow(unused, dead_end, unreachable_state)]
        #[was(Guard)]
        machine Warden {
            action note(step: u32);
            private event Opened;
            timer new_timer;
            #[was(fuse)]
            timer wick;
            var gold: i32 = 50;
            var mood: f32 = 60;
            #[was(lives)]
            var tries: u32 = 70;
            var fresh: i32 = gold + 1;

            on Opened { note(12); }

            parallel Alive {
                enter { note(1); }
                state Eyes { enter { note(10); raise Opened; } }
                state Legs {
                    state Rest;
                    #[was(Roam)]
                    state Wander {
                        enter { note(0); }
                        state Right { enter { note(11); } }
                    }
                }
                state Gun {
                    after   1s { note(3); }
                    after 3s { note(4); }
                    every 2s { note(5); }
                }
            }
        }
    }
}

use after::warden::{State, Warden};

#[derive(Default)]
struct Notes(Vec<u32>);

impl before::guard::Host for Notes {
    fn note(&mut self, step: u32) {
        self.0.push(step);
    }
}

impl after::warden::Host for Notes {
    fn note(&mut self, step: u32) {
        self.0.push(step);
    }
}

fn old_save() -> Save {
    let notes = &mut Notes::default();
    let mut brain = before::guard::Guard::start(notes, 0);
    brain.step(notes, Time::from_millis(2500));
    assert_eq!(notes.0, [1, 3]);
    brain.save().unwrap()
}

#[test]
fn only_what_is_entered_anew_runs() {
    let notes = &mut Notes::default();
    let (brain, _) = Warden::restore(notes, &old_save()).unwrap();
    assert_eq!(notes.0, [10, 11, 12]);
    assert_eq!(brain.active().collect::<Vec<_>>(), [State::Eyes, State::Right, State::Gun]);
}

#[test]
fn vars_are_kept_by_name_and_type() {
    let (brain, _) = Warden::restore(&mut Notes::default(), &old_save()).unwrap();
    assert_eq!(*brain.vars(), after::warden::Vars { gold: 5, mood: 60.0, tries: 7, fresh: 6 });
}

#[test]
fn changed_rules_are_timed_from_elapsed_and_spent_ones_stay_spent() {
    let (mut brain, _) = Warden::restore(&mut Notes::default(), &old_save()).unwrap();
    let by_half_second = [(); 4].map(|()| {
        let mut notes = Notes::default();
        brain.step(&mut notes, Time::from_millis(500));
        notes.0
    });
    assert_eq!(by_half_second, [vec![4], vec![], vec![5], vec![]]);
}

#[test]
fn the_report_lists_all_that_was_dropped_or_reset() {
    let (_, report) = Warden::restore(&mut Notes::default(), &old_save()).unwrap();
    let expected = "\
the state `Alive.Legs.Roam.Left` is gone
the `exit` of `Alive.Legs.Roam.Left` was not run
the var `mood` was `i32` and is now `f32`
the var `fresh` is new
the var `dropped` is gone
the state `Alive.Eyes` is now a region of an active state, and was entered
the state `Alive.Legs.Wander` has entered its initial states
the rule `Alive.Gun.after 3s` is new
the rule `Alive.Gun.every 2s` is new
the rule `Alive.Gun.after 4s` is gone
the rule `Alive.Gun.every 10s` is gone
the timer `old_timer` is gone
the timer `new_timer` is new
";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn plain_loading_points_to_restore() {
    let error = serde_json::from_value::<Warden>(serde_json::to_value(old_save()).unwrap());
    assert_eq!(
        error.unwrap_err().to_string(),
        "the save no longer fits `Warden`: the state `Alive.Legs.Roam.Left` is gone; \
         read it as a `fsm_lang::save::Save` and pass that to `Warden::restore`"
    );
}
