//! Names that are Rust's keywords, or that generated code might want for itself.

use crate::ms;

mod hostile {
    fsm_lang::fsm!("api/files/names.fsm");
}

use hostile::option::{self, State};

#[derive(Clone, Default)]
struct Body(Vec<i32>);

impl option::Host for Body {
    fn r#match(&self) -> bool {
        true
    }

    fn host(&self) -> hostile::Event {
        hostile::Event::r#type
    }

    fn as_ref(&mut self) -> hostile::Result {
        hostile::Result::Err
    }

    fn borrow(&mut self, _: hostile::Time, held: Option<u8>) -> bool {
        held.is_some()
    }

    fn clone(&mut self, number: i32) {
        self.0.push(number);
    }

    fn into(&mut self, _: hostile::Params, time: hostile::Time) {
        self.0.push(time as i32);
    }

    fn drop(&mut self) {
        self.0.push(-1);
    }

    fn r#move(&mut self, host: i32, event: i32) {
        self.0.extend([host, event]);
    }
}

#[test]
fn a_keyword_is_raw_or_gets_an_underscore() {
    let mut body = Body::default();
    let mut brain = option::Option::start(&mut body, 0);
    assert_eq!((brain.state(), State::Self_.name()), (State::Self_, "Self"));
    let event = option::Event::Some { r#type: hostile::Event::Self_, self_: 5, host: (1, 2) };
    assert!(brain.send(&mut body, event));
    assert_eq!(body.0, [6, 1, -1, 6, 7]);
    assert_eq!((brain.vars().crate_, brain.vars().r#struct), (7, None));
    brain.step(&mut body, ms(1));
    assert!(brain.is_in(option::Group::r#enum));

    let params = option::Params::DEFAULT.with_self(3).with_const(4.0);
    assert_eq!((params.self_(), params.r#const()), (3, 4.0));
}

#[test]
fn a_machine_called_crate_has_a_module() {
    impl hostile::crate_::Host for () {}
    let mut brain = hostile::crate_::Crate::start(&mut (), 0);
    brain.step(&mut (), ms(1000));
    assert_eq!(brain.state(), hostile::crate_::State::None);
}

/// A call site where the usual names mean something else.
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
#[no_implicit_prelude]
mod shadowed {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
    pub struct Event(pub u8);
    #[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
    pub struct State(pub u8);
    struct Option;
    struct Some;
    struct Time;
    trait Default {}
    trait Hash {}
    mod core {}
    const host: u8 = 0;
    macro_rules! matches {
        () => {};
    }

    ::fsm_lang::fsm! {
        type Mine = Event;
        type Yours = self::State;
        enum Side { Near, Far }
        machine Relay {
            event Pass(mine: Mine, yours: Yours);
            var last: Mine;
            var side: Side;
            state Wait {
                on Pass(mine, _) -> Done { last = mine; }
                every 1s..2s if in(Wait) { side = Side::Far; }
            }
            final Done;
        }
        test "passes" for Relay {
            send Pass("a", "b");
            expect done;
        }
    }
}

#[test]
fn the_names_of_the_call_site_do_not_disturb_generated_code() {
    use shadowed::relay;
    impl relay::Host for () {}
    let mut relay = relay::Relay::start(&mut (), 0);
    relay.send(&mut (), relay::Event::Pass { mine: shadowed::Event(4), yours: shadowed::State(5) });
    assert_eq!(relay.vars().last, shadowed::Event(4));
}

#[test]
fn a_name_that_generated_code_cannot_give_up_is_an_error() {
    for machines in [&["u16"][..], &["FSMTypes"], &["A", "FSMCallA"]] {
        let text: String =
            machines.iter().map(|it| format!("machine {it} {{ final B; }}")).collect();
        let diagnostics = fsm_dsl::compile_text(&text).diagnostics;
        let codes: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
        assert_eq!(codes, [fsm_dsl::diagnostic::Code::RustName], "{text}");
    }
}

mod reserved {
    fsm_lang::fsm! {
        machine Host { final Done; }
        machine tests { final Done; }
        test "ends" for tests { expect done; }
    }
}

#[test]
fn a_machine_may_have_the_name_of_a_generated_item() {
    impl reserved::host::Host for () {}
    assert!(reserved::host::Host_::start(&mut (), 0).is_done());
}
