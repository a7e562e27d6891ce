use fsm_runtime::Time;
use fsm_runtime::crowd::{AgentId, Crowd, Hosts, Mail, Turn};

use crate::agents::obedient;
use crate::sentry::{Body, Deed, Event, Host, Note, OBEDIENT, Sentry};

/// A second machine type.
type Boss = Sentry<false>;

/// Each sentry that hears of a poke tells everyone, twice, and the boss.
#[derive(Default)]
struct Camp {
    to_sentries: Mail<Sentry>,
    to_boss: Mail<Boss>,
    boss: Option<AgentId<Boss>>,
}

struct Gossip<'a>(&'a mut Camp, AgentId<Sentry>);

impl Host for Gossip<'_> {
    fn note(&mut self, (deed, ..): Note) {
        let Self(camp, me) = self;
        if let Deed::Got(poke @ Event::Poke(_)) = deed {
            camp.to_sentries.post_all(poke);
            camp.to_sentries.post(*me, poke);
            if let Some(boss) = camp.boss {
                camp.to_boss.post(boss, Event::Poke(me.index() as u32));
            }
        }
    }
}

impl Hosts<Sentry> for Camp {
    fn lend(&mut self, id: AgentId<Sentry>, turn: impl Turn<Sentry>) {
        turn.run(&mut Gossip(self, id));
    }
}

fn pokes<const N: usize>(numbers: [u32; N]) -> [Deed; N] {
    numbers.map(|number| Deed::Got(Event::Poke(number)))
}

#[test]
fn messages_arrive_in_the_order_posted_and_find_time_paid() {
    let (mut crowd, mut bodies, ids) = obedient(2);
    let mut mail = Mail::new();
    mail.post(ids[1], Event::Poke(1));
    mail.post_all(Event::Poke(2));
    mail.post(ids[0], Event::Poke(3));
    crowd.step(&mut bodies, Time::from_secs(5));
    assert_eq!(mail.len(), 3);
    assert_eq!(crowd.deliver(&mut bodies, mail.take()).ran, 4);
    assert!(mail.is_empty());
    assert_eq!(bodies[0].deeds(), pokes([2, 3]));
    assert_eq!(bodies[1].deeds(), pokes([1, 2]));
    assert_eq!(bodies[1].notes[0].1, Time::from_secs(5));
}

#[test]
fn messages_that_reach_nobody_are_counted() {
    let (mut crowd, mut bodies, ids) = obedient(3);
    let mut mail = Mail::with_limits(3, 0);
    ids.iter().chain(&ids).for_each(|&id| mail.post(id, Event::Poke(0)));
    mail.post_all(Event::Poke(1));
    crowd.remove(ids[0]);
    crowd.spawn(&mut Body::default(), OBEDIENT);
    let report = crowd.deliver(&mut bodies[..2], mail);
    assert_eq!((report.ran, report.stale, report.no_host, report.refused), (1, 1, 1, 4));
    assert_eq!(bodies[0].deeds(), []);
}

#[test]
fn actions_post_to_another_machine_type() {
    let (mut sentries, ..) = obedient(3);
    let (mut bosses, mut lair) = (Crowd::<Boss>::new(), [Body::default()]);
    let mut camp = Camp { boss: Some(bosses.spawn(&mut lair[0], OBEDIENT)), ..Camp::default() };
    sentries.send_all(&mut camp, Event::Poke(9));
    bosses.deliver(&mut lair, camp.to_boss.take());
    assert_eq!(lair[0].deeds()[1..], pokes([0, 1, 2]));
}

#[test]
fn a_storm_levels_off_at_the_limits() {
    let (mut crowd, ..) = obedient(10);
    let mut camp = Camp { to_sentries: Mail::with_limits(500, 20), ..Camp::default() };
    camp.to_sentries.post_all(Event::Poke(0));
    let rounds = [(); 6].map(|()| {
        let mail = camp.to_sentries.take();
        let report = crowd.deliver(&mut camp, mail);
        (report.ran, report.refused)
    });
    assert_eq!(rounds, [(10, 0), (110, 0), (310, 90), (510, 290), (700, 500), (700, 880)]);
}

#[test]
fn broadcasts_that_one_delivery_cannot_take_wait_in_order() {
    let (mut crowd, mut bodies, ids) = obedient(1);
    let mut mail = Mail::new();
    for number in 0..15_000 {
        match number % 3 {
            0 => mail.post(ids[0], Event::Poke(number)),
            _ => mail.post_all(Event::Poke(number)),
        }
    }
    let reports = [(); 4].map(|()| crowd.deliver(&mut bodies, mail.take()));
    assert_eq!(reports.map(|it| (it.ran, it.refused)), [(6145, 0), (6144, 0), (2711, 0), (0, 0)]);
    assert!(bodies[0].deeds().into_iter().eq((0..15_000).map(|it| Deed::Got(Event::Poke(it)))));
}

#[test]
fn a_full_mail_says_so_and_has_room_again_for_what_was_taken() {
    let mut mail = Mail::<Sentry>::with_limits(0, 5000);
    let fill = |mail: &mut Mail<_>| (0..).take_while(|_| mail.try_post_all(Event::Die)).count();
    assert_eq!(fill(&mut mail), 5000);
    assert_eq!(mail.take().len(), 4096);
    assert_eq!(fill(&mut mail), 4096);
}
