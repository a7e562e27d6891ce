//! The places and ways in which `fsm!` can be called.

mod castle {
    fsm_lang::fsm!("api/files/knight.fsm", "files/squire.fsm");
}

#[test]
fn two_files_in_one_call_share_their_enums() {
    use castle::{Weapon, knight, knights_squire};
    impl knight::Host for () {}
    impl knights_squire::Host for () {}

    let weapon: Weapon = knight::Knight::start(&mut (), 0).vars().weapon;
    let mut squire = knights_squire::KnightsSquire::start(&mut (), 0);
    assert!(!squire.send(&mut (), knights_squire::Event::Take { weapon: Weapon::Fist }));
    assert!(squire.send(&mut (), knights_squire::Event::Take { weapon }));
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Local(u8);

#[test]
fn a_call_inside_a_function_sees_the_private_types_of_its_module() {
    fsm_lang::fsm! {
        type Thing = Local;
        enum Hand { Left, Right }
        machine Juggler {
            event Catch(thing: Thing);
            var held: Thing;
            var hand: Hand;
            state Juggle { on Catch(thing) { held = thing; hand = Hand::Right; } }
        }
    }
    impl juggler::Host for () {}

    let mut juggler = juggler::Juggler::start(&mut (), 0);
    assert_eq!(juggler.vars().hand, Hand::Left);
    juggler.send(&mut (), juggler::Event::Catch { thing: Local(3) });
    assert_eq!((juggler.vars().held, juggler.vars().hand), (Local(3), Hand::Right));
}

mod twice {
    fsm_lang::fsm! {
        type Id = u8;
        machine First { var id: Id; state Only; }
    }
    fsm_lang::fsm! {
        type Id = u64;
        machine Second { var id: Id; state Only; }
    }
}

#[test]
fn two_calls_in_one_module_keep_their_host_types_apart() {
    impl twice::first::Host for () {}
    impl twice::second::Host for () {}
    let first = twice::first::First::start(&mut (), 0);
    let second = twice::second::Second::start(&mut (), 0);
    assert_eq!((size_of_val(&first.vars().id), size_of_val(&second.vars().id)), (1, 8));
}

mod outer {
    pub type Wide = u64;

    pub mod inner {
        use std::num::NonZeroU8 as Count;

        pub type Wide = u16;

        pub trait Sized {
            type Unit;
        }

        impl Sized for bool {
            type Unit = [u8; 3];
        }

        const LENGTH: usize = 5;

        fsm_lang::fsm! {
            type Own = self::Wide;
            type Parents = super::Wide;
            type Rooted = crate::calls::outer::Wide;
            type Far = Option<super::super::Local>;
            type Imported = Option<Count>;
            type Global = ::core::primitive::u32;
            type Nested = (self::Wide, [super::Wide; self::LENGTH]);
            type Projected = <bool as self::Sized>::Unit;
            type Borrowed = &'static str;
            type OfEnum = Option<Hand>;
            type Pointer = Option<&'static super::Wide>;
            enum Hand { Left, Right }
            machine Paths {
                event Far(far_: Far);
                var own: Own;
                var parents: Parents;
                var rooted: Rooted;
                var imported: Imported;
                var global: Global;
                var nested: Nested;
                var projected: Projected;
                var borrowed: Borrowed;
                var of_enum: OfEnum;
                var pointer: Pointer;
                state Only;
            }
        }
    }
}

#[test]
fn a_path_in_a_host_type_means_what_it_does_at_the_call() {
    use outer::inner::{Hand, paths};
    impl paths::Host for () {}
    let mut brain = paths::Paths::start(&mut (), 0);
    assert!(!brain.send(&mut (), paths::Event::Far { far_: Some(Local(1)) }));
    let expected = paths::Vars {
        own: 0_u16,
        parents: 0_u64,
        rooted: 0_u64,
        imported: None::<std::num::NonZeroU8>,
        global: 0_u32,
        nested: (0_u16, [0_u64; 5]),
        projected: [0_u8; 3],
        borrowed: "",
        of_enum: None::<Hand>,
        pointer: None::<&u64>,
    };
    assert_eq!(*brain.vars(), expected);
}
