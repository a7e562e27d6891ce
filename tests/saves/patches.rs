//! What a save holds keeps its identity through ordinary patches.

use fsm_lang::Time;
use fsm_lang::save::{ChangeKind, Save};

/// Saves the machine `old` after three seconds and restores it as `new`, through JSON. Gives the
/// new brain, its log and the report. Each machine is called `M`, and has an action `log`.
macro_rules! patch {
    ({ $($old:tt)* } => { $($new:tt)* }) => {{
        patch!(@version old $($old)*);
        patch!(@version new $($new)*);
        let mut log = Log::default();
        let mut brain = old::m::M::start(&mut log, 1);
        (0..3).for_each(|_| brain.step(&mut log, SECOND));
        let save: Save = serde_json::from_str(&serde_json::to_string(&brain).unwrap()).unwrap();
        let (brain, report) = new::m::M::restore(&mut log, &save).unwrap();
        (brain, log, report)
    }};
    (@version $name:ident $($text:tt)*) => {
        #[allow(deprecated, non_local_definitions)]
        mod $name {
            fsm_lang::fsm! { #[serde] $($text)* }
            impl m::Host for crate::patches::Log {
                fn log(&mut self, line: u32) {
                    self.0.push(line);
                }
            }
        }
    };
}

const SECOND: Time = Time::from_secs(1);

#[derive(Default)]
pub struct Log(Vec<u32>);

#[test]
fn a_wrapped_state_keeps_all_that_it_holds_and_the_new_states_are_entered() {
    let (mut brain, mut log, report) = patch!({
        machine M {
            action log(line: u32);
            state Walk { after 1s -> Corpse; }
            state Corpse { var rot: u32 = 7; enter { log(1); } after 3s { log(rot); } }
        }
    } => {
        machine M {
            action log(line: u32);
            state Walk { after 1s -> Corpse; }
            parallel Dead {
                enter { log(2); }
                state Flies { enter { log(4); } }
                state Body {
                    enter { log(3); }
                    state Falling;
                    state Corpse { var rot: u32 = 0; enter { log(1); } after 3s { log(rot); } }
                }
            }
        }
    });
    assert!(report.changes().iter().all(|change| change.kind == ChangeKind::StateEntered));
    assert_eq!(brain.active().map(|it| it.name()).collect::<Vec<_>>(), ["Flies", "Corpse"]);
    brain.step(&mut log, SECOND);
    assert_eq!(log.0, [1, 2, 3, 4, 7]);
}

#[test]
fn a_state_that_moves_out_takes_the_agent_with_it() {
    let (brain, _, report) = patch!({
        machine M {
            action log(line: u32);
            state Alive { exit { log(1); } state Walk { after 1s -> Down; } state Down; }
        }
    } => {
        machine M {
            action log(line: u32);
            state Alive { exit { log(1); } state Walk { after 1s -> Corpse; } }
            #[was(Down)]
            state Corpse;
        }
    });
    assert_eq!(brain.state().name(), "Corpse");
    let expected = "the state `Alive` cannot be active together with the other states that were\n\
                    the `exit` of `Alive` was not run\n";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn a_namesake_that_was_always_there_is_not_taken_for_a_state_that_is_gone() {
    let (brain, _, report) = patch!({
        machine M {
            action log(line: u32);
            state Fight { state Aim { after 1s -> Idle; } state Idle { exit { log(1); } } }
            state Flee { state Idle; }
        }
    } => {
        machine M {
            action log(line: u32);
            state Fight { state Aim; }
            state Flee { state Idle; }
        }
    });
    assert_eq!(brain.state().name(), "Aim");
    let expected = "the state `Fight.Idle` is gone\n\
                    the `exit` of `Fight.Idle` was not run\n\
                    the state `Fight` has entered its initial states\n";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn history_leads_through_a_new_parent() {
    let (mut brain, mut log, report) = patch!({
        machine M {
            action log(line: u32);
            state Work { state Dig { after 1s -> Haul; } state Haul { after 1s -> Pause; } }
            state Pause { after 2s -> deep history Work; }
        }
    } => {
        machine M {
            action log(line: u32);
            state Work { state Dig; state Move { state Load; state Haul; } }
            state Pause { after 2s -> deep history Work; }
        }
    });
    brain.step(&mut log, SECOND);
    assert_eq!((brain.state().name(), report.is_empty()), ("Haul", true));
}

#[test]
fn renames_in_a_trigger_do_not_make_the_rule_new() {
    let (mut brain, mut log, report) = patch!({
        enum Mood { Calm, Angry }
        machine M {
            action log(line: u32);
            param goal: u32 = 1;
            timer rest;
            var kills: u32 = 5;
            var mood: Mood = Mood::Angry;
            after 0s when kills >= goal && rest.ready && in(Hunt.Track) && mood == Mood::Angry { log(1); }
            state Hunt { state Track; }
        }
    } => {
        #[was(Mood)]
        enum Temper { #[was(Angry)] Cross, Calm }
        machine M {
            action log(line: u32);
            #[was(goal)]
            param quota: u32 = 1;
            #[was(rest)]
            timer pause;
            #[was(kills)]
            var frags: u32;
            var mood: Temper = Temper::Calm;
            after 0s when frags >= quota && pause.ready && in(Trail) && mood == Temper::Cross { log(1); }
            state Hunt { #[was(Track)] state Trail; }
        }
    });
    brain.step(&mut log, SECOND);
    assert_eq!((log.0, report.to_string()), (vec![1], String::new()));
    assert_eq!(format!("{:?}", brain.vars()), "Vars { frags: 5, mood: Cross }");
}

#[test]
fn rules_with_one_trigger_are_told_apart_by_what_they_do() {
    let (mut brain, mut log, _) = patch!({
        machine M {
            action log(line: u32);
            state Wait { after 1s { log(1); } after 2s { log(2); log(3); } }
        }
    } => {
        machine M {
            action log(line: u32);
            state Wait {
                after 1s { log(10); }
                after 1s { log(1); }
                after 2s { if true { log(20); } }
                after 2s { log(2); log(30); }
            }
        }
    });
    brain.step(&mut log, SECOND);
    assert_eq!(log.0, [1, 2, 3, 10, 20]);
}

#[test]
fn an_after_that_has_fired_stays_spent_with_a_new_target_or_new_numbers() {
    let (mut brain, mut log, _) = patch!({
        machine M {
            action log(line: u32);
            state Wait { after 1s { log(1); } after 2s { log(2); } after 9s { log(3); } }
        }
    } => {
        machine M {
            action log(line: u32);
            state Wait { after 1s -> Over { log(1); } after 1.5s { log(2); } after 3s { log(3); } }
            final Over;
        }
    });
    (0..9).for_each(|_| brain.step(&mut log, SECOND));
    assert_eq!(log.0, [1, 2, 3]);
}

#[test]
fn the_var_of_a_use_does_not_take_the_value_of_the_used_machine() {
    let (mut brain, mut log, report) = patch!({
        import "machines/counter.fsm";
        machine M { action log(line: u32); state Count = Counter; }
    } => {
        import "machines/counter.fsm";
        machine M {
            action log(line: u32);
            state Count = Counter { var n: u32 = 100; tick { log(n); } }
        }
    });
    brain.step(&mut log, SECOND);
    assert_eq!(log.0, [1, 2, 3, 100, 4]);
    assert_eq!(report.to_string(), "the var `Count.n` is new\n");
}

#[test]
fn a_state_that_the_patch_has_made_done_completes() {
    let (brain, log, _) = patch!({
        machine M {
            action log(line: u32);
            parallel Job { state Dig { state Rest; } state Haul { final Over; } }
        }
    } => {
        machine M {
            action log(line: u32);
            parallel Job {
                on done -> Next { log(3); }
                state Dig { on done { log(1); } final Rest; }
                state Haul { on done { log(2); } final Over; }
            }
            final Next;
        }
    });
    assert_eq!((brain.is_done(), log.0), (true, vec![1, 3]));
}

#[test]
fn the_report_says_why_a_value_was_not_kept() {
    let (_, _, report) = patch!({
        enum Mood { Calm, Angry }
        type Spot = u8;
        machine M {
            action log(line: u32);
            var mood: Mood = Mood::Angry;
            var gold: i32;
            var spot: Spot;
            state Idle { exit { log(1); } }
        }
    } => {
        enum Mood { Calm }
        type Spot = bool;
        machine M { action log(line: u32); var mood: Mood; var gold: time; var spot: Spot; state Idle; }
    });
    let expected = "the `exit` of `Idle` is gone, and was not run\n\
                    the var `mood` held `Mood::Angry`, which is gone\n\
                    the var `gold` was `i32` and is now `time`\n\
                    the var `spot` held a `Spot` that cannot be read (Expected boolean)\n";
    assert_eq!(report.to_string(), expected);
}
