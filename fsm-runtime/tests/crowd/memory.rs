use allocation_counter::measure;
use fastrand::Rng;
use fsm_runtime::Time;
use fsm_runtime::crowd::{AgentId, Crowd, Hosts, Turn};

use crate::sentry::{Event, Host, Note, OBEDIENT, Sentry, restless};

/// The host of all agents. It counts their deeds.
struct Tally(u64);

impl Host for Tally {
    fn note(&mut self, _: Note) {
        self.0 += 1;
    }
}

impl Hosts<Sentry> for Tally {
    fn lend(&mut self, _: AgentId<Sentry>, turn: impl Turn<Sentry>) {
        turn.run(self);
    }
}

#[test]
fn an_empty_crowd_allocates_nothing() {
    let used = measure(|| {
        Crowd::new().step(&mut Tally(0), Time::MAX);
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_sleeper_costs_at_most_24_bytes_however_often_its_alarm_changes() {
    // The second is the worst size: the wheel has just grown.
    for agents in [30_000, 32_769] {
        let (mut crowd, mut rng) = (Crowd::new(), Rng::with_seed(1));
        let used = measure(|| {
            crowd = Crowd::with_capacity(agents);
            for _ in 0..agents {
                crowd.spawn(&mut Tally(0), OBEDIENT);
            }
            for index in (0..agents).cycle().take(5 * agents) {
                let wait = Event::Wait(Time::from_millis(1 + rng.usize(..100_000) as u64));
                crowd.send(&mut Tally(0), crowd.id_at(index).unwrap(), wait).unwrap();
            }
        });
        assert_eq!(crowd.count_awake(), 0);
        let each = used.bytes_current as f64 / agents as f64 - size_of::<Sentry>() as f64;
        assert!((8.0..=24.0).contains(&each), "{each} bytes for each of {agents}");
    }
}

/// Two days of game time, in which the agents are replaced many times over and most alarms are
/// changed before they ring.
#[test]
fn ten_million_steps_with_churn_hold_memory_level() {
    const AGENTS: usize = 200;
    const STEPS: usize = 1_000_000;
    let (mut crowd, mut tally, mut rng) = (Crowd::<Sentry>::new(), Tally(0), Rng::with_seed(7));
    let mut million_steps = || {
        for _ in 0..STEPS / 10 {
            let wait = Event::Wait(Time::from_millis(rng.usize(..400_000) as u64));
            match crowd.id_at(rng.usize(..AGENTS)) {
                None => {
                    _ = crowd.spawn(&mut tally, restless(rng.usize(..2) * 16, rng.usize(..999)));
                }
                Some(id) if rng.usize(..4) == 0 => crowd.despawn(&mut tally, id).unwrap(),
                Some(id) => drop(crowd.send(&mut tally, id, wait)),
            }
            let dt = Time::from_millis(rng.usize(..34) as u64);
            for _ in 0..10 {
                crowd.step(&mut tally, dt);
            }
        }
    };
    let growth = [(); 10].map(|()| measure(&mut million_steps).bytes_current);
    // The wheel's pool may yet meet a moment at which a few more buckets are in use.
    assert!(growth[1..].iter().sum::<i64>() <= growth[0] / 8, "{growth:?}");
    assert!(tally.0 > STEPS as u64 && crowd.len() > AGENTS / 2);
}
