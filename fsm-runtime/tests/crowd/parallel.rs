use fastrand::Rng;
use fsm_runtime::Time;
use fsm_runtime::crowd::{AgentId, Crowd, Mail, ParHosts, Turn};
use rayon_core::ThreadPoolBuilder;

use crate::agents::obedient;
use crate::lockstep::{RUNS, compare};
use crate::sentry::{Body, Deed, Event, Host, Note, Sentry, random_time, restless};

#[test]
fn sleepers_on_several_cores_do_what_polled_agents_do() {
    for run in RUNS {
        compare::<true, 16>(run, 11, Crowd::par_step);
        compare::<false, 0>(run, 12, Crowd::par_step);
    }
}

#[test]
fn the_two_kinds_of_step_can_be_mixed() {
    for run in RUNS {
        compare::<true, 16>(run, 13, |crowd, bodies, dt| match dt.as_units() % 2 {
            0 => crowd.step(bodies, dt),
            _ => crowd.par_step(bodies, dt),
        });
    }
}

#[test]
fn agents_past_the_last_body_have_no_host() {
    assert_eq!(Crowd::<Sentry>::new().par_step(&mut [Body::default()], Time::MAX).ran, 0);
    let (mut crowd, mut bodies, _) = obedient(1000);
    crowd.wake_all();
    let report = crowd.par_step(&mut bodies[..300], Time::ZERO);
    assert_eq!((report.ran, report.no_host), (300, 700));
}

type Outbox = (Mail<Sentry>, Vec<usize>);

/// When its time is up, each sentry pokes the one that the shared map names.
struct Map<const ANY_ORDER: bool>(Vec<AgentId<Sentry>>);

struct Post<'a> {
    me: usize,
    friend: AgentId<Sentry>,
    body: &'a mut Body,
    outbox: &'a mut Outbox,
}

impl Host for Post<'_> {
    fn note(&mut self, note: Note) {
        self.body.note(note);
        self.outbox.1.push(self.me);
        if note.0 == Deed::TimeUp {
            self.outbox.0.post(self.friend, Event::Poke(self.me as u32));
        }
    }
}

impl<const ANY_ORDER: bool> ParHosts<Sentry> for Map<ANY_ORDER> {
    type Body = Body;
    type Outbox = Outbox;
    const ANY_ORDER: bool = ANY_ORDER;

    fn lend(
        &self,
        id: AgentId<Sentry>,
        body: &mut Body,
        outbox: &mut Outbox,
        turn: impl Turn<Sentry>,
    ) {
        turn.run(&mut Post { me: id.index(), friend: self.0[id.index()], body, outbox });
    }
}

/// The bodies, the order of all deeds and the number of refused messages.
fn play<const ANY_ORDER: bool>(parallel: bool) -> (Vec<Body>, Vec<usize>, u64) {
    let (mut crowd, mut bodies) = (Crowd::new(), vec![Body::default(); 4500]);
    let spawn = |(number, body)| crowd.spawn(body, restless(16 + number % 3, number));
    let ids: Vec<_> = bodies.iter_mut().enumerate().map(spawn).collect();
    let mut rng = Rng::with_seed(5);
    let map = Map::<ANY_ORDER>(ids.iter().map(|_| ids[rng.usize(..20)]).collect());
    let (mut outbox, mut refused) = ((Mail::with_limits(700, 0), Vec::new()), 0);
    for _ in 0..12 {
        let dt = random_time(&mut rng, 16);
        if parallel {
            crowd.par_step_with(&map, &mut bodies, &mut outbox, dt);
        } else {
            crowd.step(&mut map.hosts(&mut bodies, &mut outbox), dt);
        }
        refused += crowd.deliver(&mut bodies, outbox.0.take()).refused;
    }
    (bodies, outbox.1, refused)
}

#[test]
fn outboxes_fill_as_on_one_core_even_when_the_mail_overflows() {
    for play in [play::<false>, play::<true>] {
        let expected = play(false);
        assert!(expected.2 > 0);
        for threads in [1, 2, 7] {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| play(true)) == expected, "on {threads} threads");
        }
    }
}
