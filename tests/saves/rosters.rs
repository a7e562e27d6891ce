//! The `Brain`, `Kind` and `Event` of an interface in saves and under hot reload.

use fsm_lang::Time;
use fsm_lang::save::Save;
use serde_json::{from_str, to_string};

fsm_lang::fsm!(
    #[serde]
    #[live]
    "machines/pests.fsm"
);
use pest::{Brain, Event, Kind, LiveBrain, State};

/// It is not `Serialize`, and its numbers and order are not those of the `.fsm` text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Right = -3,
    Left = 7,
}

#[derive(Default)]
struct Attic(Vec<Direction>);

impl pest::Host for Attic {
    fn is_lit(&self) -> bool {
        true
    }

    fn squeak(&mut self, from: Direction) {
        self.0.push(from);
    }
}
impl moth::Host for Attic {}
impl flea::Host for Attic {}

const SWAT: Event = Event::Swat { from: Direction::Right };

fn swatted(kind: Kind) -> Brain {
    let mut brain = Brain::start(kind, &mut Attic::default(), 3);
    brain.step(&mut Attic::default(), Time::from_millis(700));
    brain.send(&mut Attic::default(), SWAT);
    brain
}

#[test]
fn a_vec_of_mixed_kinds_comes_back_equal() {
    let brains = Kind::ALL.map(swatted).to_vec();
    assert_eq!(from_str::<Vec<Brain>>(&to_string(&brains).unwrap()).unwrap(), brains);
    let bytes = postcard::to_stdvec(&brains).unwrap();
    assert_eq!(postcard::from_bytes::<Vec<Brain>>(&bytes).unwrap(), brains);
}

#[test]
fn a_brain_is_saved_as_its_machine_is_and_a_host_enum_by_name() {
    let text = to_string(&swatted(Kind::Moth)).unwrap();
    assert!(text.contains("Right"), "{text}");
    let moth: moth::Moth = from_str(&text).unwrap();
    assert_eq!(moth.vars().last, Direction::Right);
    assert_eq!(to_string(&moth).unwrap(), text);
}

#[test]
fn restore_finds_the_kind_also_by_a_former_name() {
    let flea = swatted(Kind::Flea);
    let text = to_string(&flea).unwrap();
    let restore = |name| {
        let save: Save = from_str(&text.replace("Flea", name)).unwrap();
        Brain::restore(&mut Attic::default(), &save)
    };
    let (restored, report) = restore("Louse").unwrap();
    assert!(restored == flea && report.is_empty());
    assert_eq!(
        restore("Wasp").unwrap_err().to_string(),
        "the save is of \"Wasp\": no such kind of machine; the kinds are `Moth`, `Flea`"
    );
}

#[test]
fn plain_loading_refuses_a_save_that_no_longer_fits() {
    let text = to_string(&swatted(Kind::Flea)).unwrap().replace("Hop", "Crawl");
    assert!(from_str::<Brain>(&text).unwrap_err().to_string().contains("no longer fits `Flea`"));
    let (_, report) = Brain::restore(&mut Attic::default(), &from_str(&text).unwrap()).unwrap();
    assert!(!report.is_empty());
}

#[test]
fn kinds_and_events_go_by_name() {
    assert_eq!(to_string(&Kind::ALL).unwrap(), r#"["Moth","Flea"]"#);
    assert_eq!(from_str::<Kind>(r#""Louse""#).unwrap(), Kind::Flea);
    let text = to_string(&SWAT).unwrap();
    assert_eq!(from_str::<Event>(&text).unwrap(), SWAT);
    assert_eq!(from_str::<flea::Event>(&text).unwrap(), SWAT.into());
    let error = from_str::<Event>(&to_string(&moth::Event::Singe).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "`Pest` does not have this event");
}

#[test]
fn saves_pass_between_a_live_brain_and_a_compiled_one() {
    let attic = &mut Attic::default();
    for compiled in Kind::ALL.map(swatted) {
        let live: LiveBrain = from_str(&to_string(&compiled).unwrap()).unwrap();
        assert_eq!(LiveBrain::restore(attic, &compiled.save().unwrap()).unwrap().0, live);
        assert_eq!(Brain::restore(attic, &live.save().unwrap()).unwrap().0, compiled);
    }
}

#[test]
fn after_an_edit_a_machine_may_use_all_that_its_interface_has() {
    let attic = &mut Attic::default();
    let mut brain = LiveBrain::start(Kind::Flea, attic, 0);
    assert!(!brain.send(attic, SWAT));
    let LiveBrain::Flea(flea) = &mut brain else { panic!("it was started as a flea") };
    let rules = "on Swat(from) if is_lit { squeak(from); squeak(Facing::Left); } on Shoo -> Gone;";
    flea.fsm_edit(&include_str!("machines/pests.fsm").replace("after 1s -> Gone;", rules));
    assert!(brain.send(attic, SWAT) && brain.send(attic, Event::Shoo));
    assert_eq!(attic.0, [Direction::Right, Direction::Left]);
    assert!(brain.active().eq([State::Flea(flea::State::Gone)]));
}
