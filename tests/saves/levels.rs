//! A crowd and its mail run on after a load exactly as the originals do.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::rc::Rc;

use fastrand::Rng;
use fsm_lang::crowd::{AgentError, AgentId, Crowd, Mail};
use fsm_lang::save::{Error, Report, Save};
use fsm_lang::{Drive, Live, Machine, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::ant::Ant;
use self::insect::{Event, Kind};
use crate::notations::with_numbers;

fsm_lang::fsm!(
    #[serde]
    #[live]
    "machines/colony.fsm"
);

type Id = Option<AgentId<Ant>>;

const FRAME: Time = Time::from_millis(50);

/// All hosts of a level write to one log, which shows the order of a step.
#[derive(Default)]
pub struct Body {
    number: u32,
    is_hungry: bool,
    nearest: Id,
    log: Rc<RefCell<Vec<(u32, u32, Id)>>>,
}

impl insect::Host for Body {
    fn hungry(&self) -> bool {
        self.is_hungry
    }

    fn note(&mut self, what: u32, peer: Id) {
        self.log.borrow_mut().push((self.number, what, peer));
    }
}

impl ant::Host for Body {
    fn nearest(&mut self) -> Id {
        self.nearest
    }
}

impl grub::Host for Body {}

fn id<M>(text: &str) -> AgentId<M> {
    serde_json::from_value(json!(text)).unwrap()
}

trait Subject:
    Drive<Body, Event: From<Event> + Debug + Serialize + DeserializeOwned>
    + Debug
    + PartialEq
    + Serialize
    + DeserializeOwned
{
    fn spawn(crowd: &mut Crowd<Self>, bodies: &mut Vec<Body>, body: Body) -> AgentId<Self> {
        let seed = body.number.into();
        crowd.spawn_into(bodies, body, seed).unwrap()
    }

    fn restore(body: &mut Body, save: &Save) -> Result<(Self, Report), Error>;
}

impl Subject for Ant {
    fn restore(body: &mut Body, save: &Save) -> Result<(Self, Report), Error> {
        Self::restore(body, save)
    }
}

impl Subject for Live<Ant> {
    fn restore(body: &mut Body, save: &Save) -> Result<(Self, Report), Error> {
        Self::restore(body, save)
    }
}

impl Subject for insect::Brain {
    fn spawn(crowd: &mut Crowd<Self>, bodies: &mut Vec<Body>, body: Body) -> AgentId<Self> {
        let (kind, seed) =
            (Kind::ALL[usize::from(body.number.is_multiple_of(3))], body.number.into());
        crowd.spawn_kind_into(kind, bodies, body, seed).unwrap()
    }

    fn restore(body: &mut Body, save: &Save) -> Result<(Self, Report), Error> {
        Self::restore(body, save)
    }
}

#[derive(Serialize, Deserialize)]
struct File<C, M> {
    crowd: C,
    mail: M,
}

struct Level<M: Machine> {
    saved: File<Crowd<M>, Mail<M>>,
    bodies: Vec<Body>,
    /// Of all agents that have ever been.
    ids: Vec<AgentId<M>>,
    log: Rc<RefCell<Vec<(u32, u32, Id)>>>,
    rng: Rng,
}

impl<M: Subject> Level<M> {
    fn new(seed: u64, agents: usize) -> Self {
        let saved = File { crowd: Crowd::new(), mail: Mail::with_limits(12, 1) };
        let (log, rng) = (Rc::default(), Rng::with_seed(seed));
        let mut level = Self { saved, bodies: Vec::new(), ids: Vec::new(), log, rng };
        (0..agents).for_each(|_| level.spawn());
        level
    }

    fn anyone(&mut self) -> AgentId<M> {
        self.ids[self.rng.u32(..self.ids.len() as u32) as usize]
    }

    fn peer(&mut self) -> Id {
        let anyone = (!self.ids.is_empty()).then(|| self.anyone());
        serde_json::from_value(json!(anyone)).unwrap()
    }

    fn spawn(&mut self) {
        let (number, nearest, log) = (self.ids.len() as u32, self.peer(), self.log.clone());
        let body = Body { number, is_hungry: self.rng.bool(), nearest, log };
        self.ids.push(M::spawn(&mut self.saved.crowd, &mut self.bodies, body));
    }

    /// Plays a frame, and tells all that a game can see of it.
    fn play(&mut self) -> String {
        let delivered = self.saved.crowd.deliver(&mut self.bodies, self.saved.mail.take());
        for _ in 0..self.rng.u32(..40) {
            let (id, from) = (self.anyone(), self.peer());
            let File { crowd, mail } = &mut self.saved;
            match self.rng.u32(..200) {
                0 => mail.post_all(Event::Nudge.into()),
                1..20 => self.spawn(),
                20..50 => _ = crowd.despawn(&mut self.bodies, id),
                50..80 if crowd.wake(id) => self.bodies[id.index()].is_hungry ^= true,
                80..120 => mail.post(id, Event::Nudge.into()),
                _ => mail.post(id, Event::Call { from }.into()),
            }
        }
        // A long frame now and then takes the crowd's clock past its end.
        let dt = if self.rng.u32(..40) == 0 { Time::from_secs(3000) } else { FRAME };
        let crowd = &mut self.saved.crowd;
        let stepped = crowd.step(&mut self.bodies, dt);
        let present: Vec<_> = self.ids.iter().filter(|&&id| crowd.contains(id)).collect();
        let (next, awake) = (crowd.next_id(), crowd.count_awake());
        format!("{:?}", (delivered, stepped, next, awake, self.log.take(), present))
    }

    fn reload(&mut self, way: u32) {
        let saved = &self.saved;
        self.saved = match way {
            0 => postcard::from_bytes(&postcard::to_stdvec(saved).unwrap()).unwrap(),
            1 => toml::from_str(&toml::to_string(saved).unwrap()).unwrap(),
            2 => {
                let floats = with_numbers(json!(saved), |number| json!(number.as_f64()));
                serde_json::from_str(&floats.to_string()).unwrap()
            }
            _ => {
                let file =
                    File { crowd: saved.crowd.save().unwrap(), mail: saved.mail.save().unwrap() };
                let bytes = postcard::to_stdvec(&file).unwrap();
                assert_eq!(bytes, postcard::to_stdvec(saved).unwrap());
                let File { crowd, mail } = postcard::from_bytes(&bytes).unwrap();
                let restore =
                    |id: AgentId<M>, save| M::restore(&mut self.bodies[id.index()], &save);
                let (crowd, mut report) = Crowd::restore(crowd, restore).unwrap();
                let (mail, of_mail) = Mail::restore(mail).unwrap();
                report += of_mail;
                assert_eq!(report.to_string(), "");
                File { crowd, mail }
            }
        };
    }
}

fn runs_on_as_the_original<M: Subject>(seeds: u64, agents: usize) {
    for seed in 0..seeds {
        let [mut original, mut loaded] = [(); 2].map(|()| Level::<M>::new(seed, agents));
        let mut rng = Rng::with_seed(!seed);
        for frame in 0..100 {
            assert_eq!(loaded.play(), original.play(), "seed {seed}, frame {frame}");
            if rng.u32(..12) == 0 {
                loaded.reload(rng.u32(..4));
            }
        }
        assert!(loaded.saved.crowd.iter().eq(original.saved.crowd.iter()));
    }
}

/// Crowds this large are stepped state by state.
#[test]
fn a_loaded_level_runs_on_as_the_original() {
    runs_on_as_the_original::<Ant>(3, 140);
}

#[test]
fn a_loaded_level_of_mixed_kinds_runs_on_as_the_original() {
    runs_on_as_the_original::<insect::Brain>(3, 140);
}

#[test]
fn a_loaded_level_under_hot_reload_runs_on_as_the_original() {
    runs_on_as_the_original::<Live<Ant>>(2, 10);
}

#[test]
fn a_crowd_whose_agents_are_all_gone_keeps_their_ids_stale() {
    let [mut original, mut loaded] = [(); 2].map(|()| Level::<Ant>::new(0, 70));
    for level in [&mut original, &mut loaded] {
        level.ids.iter().for_each(|&id| _ = level.saved.crowd.remove(id));
    }
    loaded.reload(0);
    assert_eq!(loaded.saved.crowd.step(&mut loaded.bodies, Time::from_secs(5000)).ran, 0);
    original.saved.crowd.step(&mut original.bodies, Time::from_secs(5000));
    (0..30).for_each(|_| assert_eq!(loaded.play(), original.play()));
}

#[test]
fn an_id_can_be_the_key_of_a_map() {
    let scores = BTreeMap::from([(id::<Ant>("4294967295v4294967295"), 1), (id("7v3"), 2)]);
    let json = serde_json::to_string(&scores).unwrap();
    assert_eq!(json, r#"{"7v3":2,"4294967295v4294967295":1}"#);
    assert_eq!(serde_json::from_str::<BTreeMap<_, _>>(&json).unwrap(), scores);
}

#[test]
fn a_new_agent_gets_its_own_host_in_the_place_of_a_dead_one() {
    let mut level = Level::<Ant>::new(0, 2);
    let Level { saved: File { crowd, .. }, bodies, ids, .. } = &mut level;
    crowd.despawn(bodies, ids[0]).unwrap();
    let heir = crowd.spawn_into(bodies, Body { number: 9, ..Body::default() }, 0).unwrap();
    assert_eq!((bodies[heir.index()].number, bodies.len()), (9, 2));

    assert_eq!(crowd.spawn_into(&mut Vec::new(), Body::default(), 0), Err(AgentError::NoHost));
    assert_eq!(crowd.len(), 2);
}

/// It holds `base`v1 in a sensor's answer and a binding, and the next two in a var and an event.
fn follower<M: Drive<Body, Event: From<Event>>>(start: fn(&mut Body) -> M, base: usize) -> M {
    let peer = |offset| Some(id(&format!("{}v1", base + offset)));
    let body = &mut Body { is_hungry: true, nearest: peer(0), ..Body::default() };
    let mut brain = start(body);
    // What `Forage` leaves behind does not count.
    while body.log.borrow().is_empty() || brain.next_wake(body) == Some(Time::ZERO) {
        brain.step(body, FRAME);
    }
    brain.send(body, Event::Call { from: peer(1) }.into());
    brain.send(body, Event::Call { from: peer(2) }.into());
    brain
}

/// A follower, a free index and a sleeping grub, with a message for one and a message for all.
fn sample() -> File<Crowd<insect::Brain>, Mail<insect::Brain>> {
    let (mut crowd, mut mail) = (Crowd::new(), Mail::new());
    let ant = crowd.insert(follower(|body| insect::Brain::start(Kind::Ant, body, 3), 0));
    let grubs = [1, 2].map(|seed| crowd.spawn_kind(Kind::Grub, &mut Body::default(), seed));
    crowd.remove(grubs[0]);
    crowd.step(&mut [(); 3].map(|()| Body::default()), FRAME);
    mail.post(ant, Event::Call { from: Some(id("2v1")) });
    mail.post_all(Event::Nudge);
    File { crowd, mail }
}

#[test]
fn the_samples_of_format_2_open() {
    let opened: [File<Crowd<insect::Brain>, Mail<insect::Brain>>; 2] = [
        serde_json::from_str(include_str!("samples/2-level.json")).unwrap(),
        postcard::from_bytes(include_bytes!("samples/2-level.postcard")).unwrap(),
    ];
    assert_eq!(json!(opened), json!([sample(), sample()]));
}

fn shift(peer: &mut Id) {
    *peer = peer.map(|it| id(&format!("{}v1", it.index() + 10)));
}

fn visits_all<M: Subject>(start: fn(&mut Body) -> M) {
    let (mut brain, mut seen) = (follower(start, 0), Vec::new());
    brain.visit_host_values(|peer: &mut Id| seen.push(peer.unwrap().index()));
    seen.sort_unstable();
    assert_eq!(seen, [0, 0, 1, 2]);
    brain.visit_host_values(|_: &mut u32| panic!("no host type is `u32`"));

    let (mut crowd, mut mail) = (Crowd::new(), Mail::<M>::new());
    let agent = crowd.insert(brain.clone());
    let mut save: Save = serde_json::from_value(json!(brain)).unwrap();
    mail.post_all(Event::Call { from: Some(id("0v1")) }.into());
    brain.visit_host_values(shift);
    crowd.visit_host_values(shift);
    mail.visit_host_values(shift);
    save.visit_host_values("Peer", shift).unwrap();

    let expected = follower(start, 10);
    assert_eq!(brain, expected);
    assert_eq!(*crowd.get(agent).unwrap(), expected);
    assert_eq!(json!(save), json!(expected));
    assert!(format!("{mail:?}").contains("AgentId(10v1)"), "{mail:?}");
}

#[test]
fn each_host_value_is_visited_once() {
    visits_all(|body| Ant::start(body, 3));
    visits_all(|body| Live::<Ant>::start(body, 3));
    visits_all(|body| insect::Brain::start(Kind::Ant, body, 3));
}

#[test]
fn a_visit_wakes_only_the_agents_that_it_changes() {
    let mut crowd = Crowd::<Ant>::new();
    (0..3).for_each(|seed| _ = crowd.spawn(&mut Body::default(), seed));
    crowd.step(&mut [(); 3].map(|()| Body::default()), FRAME);
    crowd.visit_host_values(shift);
    assert_eq!(crowd.count_awake(), 0);
    crowd.visit_host_values(|peer: &mut Id| *peer = Some(id("1v1")));
    assert_eq!(crowd.count_awake(), 3);
}

#[test]
fn a_visit_of_a_save_with_the_wrong_type_changes_nothing() {
    let mut save = follower(|body| Ant::start(body, 3), 0).save().unwrap();
    let before = save.clone();
    let error = save.visit_host_values("Peer", |_: &mut u32| {}).unwrap_err();
    assert!(error.to_string().starts_with("cannot read `friend`: "), "{error}");
    assert_eq!(save, before);
}
