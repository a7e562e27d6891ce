//! Ids, hosts, and who is stepped when.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::Time;
use fsm_runtime::crowd::{AgentError, AgentId, Crowd, Hosts, Turn};

use crate::sentry::{Body, Deed, Duty, Event, Host, Note, OBEDIENT, Sentry};

const SECOND: Time = Time::from_secs(1);
const FRAME: Time = Time::frame(60);

pub fn obedient(count: usize) -> (Crowd<Sentry>, Vec<Body>, Vec<AgentId<Sentry>>) {
    let (mut crowd, mut bodies) = (Crowd::with_capacity(count), vec![Body::default(); count]);
    let ids = bodies.iter_mut().map(|body| crowd.spawn(body, OBEDIENT)).collect();
    bodies.iter_mut().for_each(|body| body.notes.clear());
    (crowd, bodies, ids)
}

#[test]
fn a_sleeper_is_stepped_once_on_the_frame_when_it_is_due() {
    let minute = SECOND * 60;
    for (dt, frames) in [(FRAME, 1), (FRAME, 60), (FRAME, 5000), (minute, 71), (minute, 10_000)] {
        let (mut crowd, mut bodies, ids) = obedient(2);
        crowd.send(&mut bodies, ids[1], Event::Wait(dt * frames)).unwrap();
        let steps: u64 = (1..frames).map(|_| crowd.step(&mut bodies, dt).ran).sum();
        assert_eq!((steps, crowd.step(&mut bodies, dt).ran), (0, 1));
        assert_eq!(bodies[1].notes[1..], [(Deed::TimeUp, dt * frames, dt)]);
    }
}

#[test]
fn alarms_outlast_the_growth_of_the_wheel() {
    let (mut crowd, mut bodies, ids) = obedient(3);
    for (id, secs) in ids.into_iter().zip([1, 2, 3]) {
        crowd.send(&mut bodies, id, Event::Wait(SECOND * secs)).unwrap();
    }
    for _ in 0..3 {
        for _ in 0..20_000 {
            crowd.spawn(&mut Body::default(), OBEDIENT);
        }
        assert_eq!(crowd.step(&mut bodies, SECOND).ran, 1);
    }
}

#[test]
fn each_of_a_large_crowd_wakes_on_its_own_frame() {
    let (mut crowd, mut bodies, ids) = obedient(40_000);
    // Up to several turns of the wheel.
    let wait = |index: usize| Time::from_millis(1 + index as u64 * 7919 % 9000);
    for id in ids {
        crowd.send(&mut bodies, id, Event::Wait(wait(id.index()))).unwrap();
    }
    let steps: u64 = (0..540).map(|_| crowd.step(&mut bodies, FRAME).ran).sum();
    assert_eq!(steps, 40_000);
    for (index, body) in bodies.iter().enumerate() {
        let frames = wait(index).as_units().div_ceil(FRAME.as_units()) as u32;
        assert_eq!(body.notes[1..], [(Deed::TimeUp, FRAME * frames, FRAME)], "agent {index}");
    }
}

#[test]
fn an_alarm_that_was_put_off_or_whose_agent_has_gone_steps_nobody() {
    let (mut crowd, mut bodies, ids) = obedient(2);
    crowd.send_all(&mut bodies, Event::Wait(SECOND));
    crowd.send(&mut bodies, ids[0], Event::Wait(SECOND * 3)).unwrap();
    crowd.remove(ids[1]);
    crowd.spawn(&mut bodies[1], OBEDIENT);
    assert_eq!([(); 3].map(|()| crowd.step(&mut bodies, SECOND).ran), [0, 0, 1]);
}

#[test]
fn reading_a_sleeper_shows_its_time_paid_and_lets_it_sleep() {
    let (mut crowd, mut bodies, ids) = obedient(1);
    crowd.step(&mut bodies, SECOND);
    assert_eq!(crowd.get(ids[0]).unwrap().age, SECOND);
    assert_eq!(crowd.step(&mut bodies, SECOND).ran, 0);
    assert_eq!(crowd.get_mut(ids[0]).unwrap().age, SECOND * 2);
    assert_eq!(crowd.step(&mut bodies, SECOND).ran, 1);
}

#[test]
fn an_event_does_not_undo_a_wake() {
    let (mut crowd, mut bodies, ids) = obedient(1);
    crowd.wake(ids[0]);
    crowd.send(&mut bodies, ids[0], Event::Ignored).unwrap();
    bodies[0].bell = true;
    crowd.step(&mut bodies, FRAME);
    assert_eq!(bodies[0].deeds(), [Deed::Called]);
}

#[test]
fn a_stale_id_reaches_nobody() {
    let (mut crowd, mut bodies, ids) = obedient(1);
    let old = ids[0];
    crowd.step(&mut bodies, SECOND);
    crowd.despawn(&mut bodies, old).unwrap();
    assert_eq!(bodies[0].notes, [(Deed::Exit, SECOND, Time::ZERO)]);
    assert!(crowd.is_empty() && crowd.id_at(0).is_none());

    let new = crowd.spawn(&mut bodies[0], OBEDIENT);
    assert!(new.index() == old.index() && new > old);
    assert!(!crowd.contains(old) && !crowd.wake(old));
    assert!(crowd.get(old).is_none() && crowd.get_mut(old).is_none());
    assert_eq!(crowd.remove(old), None);
    assert_eq!(crowd.send(&mut bodies, old, Event::Die), Err(AgentError::Stale));
    assert_eq!(crowd.despawn(&mut bodies, old), Err(AgentError::Stale));
    assert_eq!(bodies[0].deeds(), [Deed::Exit, Deed::Start]);
    assert!(!Crowd::new().contains(new));
}

#[test]
fn the_lowest_free_index_is_used_first() {
    let (mut crowd, _, ids) = obedient(5);
    for index in [3, 1, 4] {
        crowd.remove(ids[index]);
    }
    let indices = [(); 4].map(|()| {
        let foretold = crowd.next_id();
        assert!(!crowd.contains(foretold));
        assert_eq!(crowd.spawn(&mut Body::default(), OBEDIENT), foretold);
        foretold.index()
    });
    assert_eq!(indices, [1, 3, 4, 5]);
}

#[test]
fn an_agent_moves_to_another_crowd_with_its_wait() {
    let (mut crowd, mut bodies, ids) = obedient(1);
    crowd.send_all(&mut bodies, Event::Wait(SECOND * 3));
    crowd.step(&mut bodies, SECOND);
    let mut other = Crowd::new();
    other.insert(crowd.remove(ids[0]).unwrap());
    other.step(&mut bodies, SECOND);
    other.step(&mut bodies, SECOND);
    assert_eq!(bodies[0].notes[1..], [(Deed::TimeUp, SECOND * 3, SECOND)]);
}

#[test]
fn without_a_host_time_passes_and_what_is_due_stays_due() {
    let (mut crowd, mut bodies, ids) = obedient(2);
    crowd.send_all(&mut bodies, Event::Wait(SECOND));
    let report = crowd.step(&mut bodies[..1], SECOND);
    assert_eq!((report.ran, report.no_host), (1, 1));
    assert_eq!(crowd.send(&mut bodies[..1], ids[1], Event::Die), Err(AgentError::NoHost));
    assert_eq!(crowd.despawn(&mut bodies[..1], ids[1]), Err(AgentError::NoHost));

    crowd.step(&mut bodies, SECOND);
    assert_eq!(bodies[1].notes[1..], [(Deed::TimeUp, SECOND * 2, SECOND)]);
}

/// Lends each agent a host that borrows from it, and notes the order.
#[derive(Default)]
struct Roll<const ANY_ORDER: bool> {
    called: Vec<usize>,
    faulty: Option<usize>,
}

struct Line<'a>(&'a mut Vec<usize>, usize);

impl Host for Line<'_> {
    fn note(&mut self, _: Note) {
        self.0.push(self.1);
    }
}

impl<const ANY_ORDER: bool> Hosts<Sentry> for Roll<ANY_ORDER> {
    const ANY_ORDER: bool = ANY_ORDER;

    fn lend(&mut self, id: AgentId<Sentry>, turn: impl Turn<Sentry>) {
        assert_ne!(Some(id.index()), self.faulty);
        turn.run(&mut Line(&mut self.called, id.index()) as &mut dyn Host);
    }
}

fn order_of_a_mixed_step<const ANY_ORDER: bool>() -> Vec<usize> {
    let (mut crowd, _, ids) = obedient(128);
    for id in ids {
        crowd.get_mut(id).unwrap().duty = [Duty::Wait, Duty::Doze][id.index() % 2];
    }
    let mut roll = Roll::<ANY_ORDER>::default();
    crowd.step(&mut roll, FRAME);
    roll.called
}

#[test]
fn agents_go_by_index_unless_the_hosts_allow_any_order() {
    let by_index = Vec::from_iter(0..128);
    assert_eq!(order_of_a_mixed_step::<false>(), by_index);

    let mut grouped = order_of_a_mixed_step::<true>();
    assert!(grouped[..32].iter().all(|index| index % 2 == grouped[0] % 2));
    grouped.sort_unstable();
    assert_eq!(grouped, by_index);
}

#[test]
fn sleepers_go_by_index_and_not_by_deadline() {
    let (mut crowd, mut bodies, ids) = obedient(5000);
    for (index, secs) in [(4999, 1), (70, 100), (3, 2), (4100, 30)] {
        crowd.send(&mut bodies, ids[index], Event::Wait(SECOND * secs)).unwrap();
    }
    let mut roll = Roll::<false>::default();
    crowd.step(&mut roll, SECOND * 100);
    assert_eq!(roll.called, [3, 70, 4100, 4999]);
}

#[test]
fn those_that_a_panicking_host_cut_off_run_on_the_next_step() {
    let (mut crowd, mut bodies, _) = obedient(200);
    crowd.send_all(&mut bodies, Event::Wait(SECOND));
    let mut roll = Roll::<false> { faulty: Some(100), ..Roll::default() };
    assert!(catch_unwind(AssertUnwindSafe(|| crowd.step(&mut roll, SECOND))).is_err());
    roll.faulty = None;
    crowd.step(&mut roll, SECOND);
    assert_eq!(roll.called, Vec::from_iter(0..200));
}

#[test]
fn those_that_fell_asleep_just_before_a_panic_still_wake() {
    let (mut crowd, mut bodies, _) = obedient(2);
    crowd.wake_all();
    crowd.send_all(&mut bodies, Event::Wait(SECOND * 3));
    let mut roll = Roll::<false> { faulty: Some(1), ..Roll::default() };
    assert!(catch_unwind(AssertUnwindSafe(|| crowd.step(&mut roll, SECOND))).is_err());
    crowd.step(&mut bodies, SECOND);
    crowd.step(&mut bodies, SECOND);
    assert_eq!(bodies[0].notes[1..], [(Deed::TimeUp, SECOND * 3, SECOND)]);
}
