//! A host value comes back exactly, or saving fails.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Id(u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Order {
    Attack { target: Id },
    Go { to: [f64; 1], by: Place },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Place {
    Of(Id),
    At(f32, f32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Anything {
    #[default]
    Nothing,
    Order(Order),
    Place(Place),
    Odd(f32, Option<Option<u128>>),
    Lossy {
        #[serde(skip)]
        cache: u8,
    },
}

fsm_lang::fsm! {
    #[serde]
    type Anything = crate::host_values::Anything;

    #[allow(unused)]
    machine Holder {
        var held: Anything;
        state Hold { tick {} }
    }
}

struct Body;
impl holder::Host for Body {}

fn holding(value: Anything) -> holder::Holder {
    let mut brain = holder::Holder::start(&mut Body, 0);
    brain.vars_mut().held = value;
    brain
}

#[test]
fn what_either_ron_or_json_can_hold_comes_back() {
    for value in [
        Anything::Order(Order::Attack { target: Id(3) }),
        Anything::Order(Order::Go { to: [0.1 + 0.2], by: Place::Of(Id(1)) }),
        Anything::Place(Place::Of(Id(4))),
        Anything::Place(Place::At(f32::INFINITY, -0.0)),
        Anything::Odd(f32::NAN, Some(None)),
        Anything::Odd(1e-40, Some(Some(u128::MAX))),
    ] {
        let bytes = postcard::to_stdvec(&holding(value)).unwrap();
        let loaded: holder::Holder = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(format!("{:?}", loaded.vars().held), format!("{value:?}"));
    }
}

#[test]
fn a_value_that_would_change_is_not_saved() {
    assert_eq!(
        holding(Anything::Lossy { cache: 1 }).save().unwrap_err().to_string(),
        "cannot save `held`: `Lossy { cache: 1 }` would come back as `Lossy { cache: 0 }`"
    );
}

#[test]
fn a_newtype_in_a_tagged_enum_is_recovered_from_format_1() {
    let order: Order = fsm_lang::save::support::decode(r#"(type:"Attack",target:(3))"#).unwrap();
    assert_eq!(order, Order::Attack { target: Id(3) });
}
