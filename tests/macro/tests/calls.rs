//! Each way of calling `fsm!` gives a machine that runs.

use fsm_lang::Time;

struct Body;

/// Checks that the machine of this module is done after two seconds, and not before.
macro_rules! burns_for_two_seconds {
    ($module:ident) => {
        impl $module::Host for crate::Body {}

        #[test]
        fn runs() {
            let mut fuse = $module::Fuse::start(&mut crate::Body, 0);
            fuse.step(&mut crate::Body, crate::Time::from_millis(1999));
            assert!(!fuse.is_done());
            fuse.step(&mut crate::Body, crate::Time::from_millis(1));
            assert!(fuse.is_done());
        }
    };
}

mod from_the_crates_root {
    fsm_lang::fsm!("tests/calls/fuse.fsm");
    burns_for_two_seconds!(fuse);
}

mod beside_the_caller_and_named_twice {
    fsm_lang::fsm!(r"calls\fuse.fsm", "./calls/fuse.fsm",);
    burns_for_two_seconds!(fuse);
}

mod inline_with_an_import {
    fsm_lang::fsm! {
        import "calls/wick.fsm";

        /// Doc comments reach a macro as attributes.
        machine Fuse {
            state Lit = Wick(length: 2_000ms) { on done if 50% > 2.5e1% -> Spent; }
            final Spent;
        }
    }
    burns_for_two_seconds!(fuse);
}

mod path_from_another_macro {
    macro_rules! load {
        ($path:literal) => {
            fsm_lang::fsm!($path);
        };
    }
    load!("calls/fuse.fsm");
    burns_for_two_seconds!(fuse);
}

mod text_from_another_macro {
    macro_rules! fuse {
        ($(#[$doc:meta])* $name:ident, $half:expr, $factor:literal, $payload:ty) => {
            fsm_lang::fsm! {
                type Payload = $payload;
                $(#[$doc])*
                machine $name {
                    #[allow(unused)]
                    var payload: Payload;
                    state Lit { after 500ms * $factor * $half -> Spent; }
                    final Spent;
                }
            }
        };
    }
    fuse!(/** Burns. */ Fuse, 1 + 1, 2, Option<Option<u8>>);
    burns_for_two_seconds!(fuse);
}

#[test]
fn inside_a_function() {
    fsm_lang::fsm! {
        enum Colour { Red, Green }
        machine Lamp {
            var colour: Colour;
            final Lit { enter { colour = Colour::Green; } }
        }
    }
    struct Post;
    impl lamp::Host for Post {}
    assert_eq!(lamp::Lamp::start(&mut Post, 0).vars().colour, Colour::Green);
}

mod inline_with_an_inner_comment {
    fsm_lang::fsm! {
        //! About this text.
        /*! And more. */
        machine Fuse {
            state Lit { after 2s -> Spent; }
            final Spent;
        }
    }
    burns_for_two_seconds!(fuse);
}

#[forbid(dead_code, nonstandard_style, unused_imports, unused_mut, unused_variables)]
mod names_that_rust_has_too {
    // As a game's own derive macro of this name would, it hides the prelude's.
    pub use core::fmt::Debug as Hash;

    fsm_lang::fsm! {
        enum Mood { Calm }
        type Target = Option<Mood>;
        #[allow(unused)]
        machine Fuse {
            param default: f32 = 1;
            param clone: i32 = 2;
            var target: Target;
            final lower_case;
        }
    }

    #[test]
    fn a_getter_hides_no_function_of_params() {
        let params = fuse::Params::default().with_default(3.0);
        assert_eq!((params.default_(), fuse::Params::clone(&params).clone_()), (3.0, 2));
        assert_eq!(format!("{:?}", &Mood::Calm as &dyn Hash), "Calm");
    }
}
