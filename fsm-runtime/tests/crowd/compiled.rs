//! What a crowd needs the compiler's help for.

use fsm_runtime::Time;
use fsm_runtime::crowd::Crowd;

fsm_lang::fsm! {
    machine Guard {
        input sees: bool;
        pushed input noise: f32;
        pushed input is_night: bool;
        param hearing: f32 = 5.0;
        event Look;

        state Idle { when noise > hearing -> Alarm; on Look -> Looking; }
        state Looking { when sees for 1s -> Alarm; after 10s -> Bored; }
        state Bored { after 3s when is_night -> Idle; }
        final Alarm;
    }
}
use guard::{Event, Guard, Params, State};

const FRAME: Time = Time::from_millis(100);

#[derive(Clone, Default)]
struct Post {
    is_blind: bool,
    is_night: bool,
    noise: f32,
    params: Params,
}

impl guard::Host for Post {
    fn sees(&self) -> bool {
        !self.is_blind
    }
    fn noise(&self) -> f32 {
        self.noise
    }
    fn is_night(&self) -> bool {
        self.is_night
    }
    fn params(&self) -> &Params {
        &self.params
    }
}

#[test]
fn a_for_does_not_count_the_time_without_a_host() {
    let (mut crowd, mut posts) = (Crowd::<Guard>::new(), [Post::default()]);
    let id = crowd.spawn(&mut posts[0], 0);
    crowd.send(&mut posts, id, Event::Look).unwrap();
    let mut run = |posts: &mut [Post], frames| {
        (0..frames).for_each(|_| _ = crowd.step(posts, FRAME));
        crowd.get(id).unwrap().state()
    };
    run(&mut posts, 5);
    run(&mut [], 30);
    assert_eq!([run(&mut posts, 5), run(&mut posts, 1)], [State::Looking, State::Alarm]);
}

/// The count of the `for` shares its clock with the `after` of another state.
#[test]
fn other_clocks_do_count_the_time_without_a_host() {
    let (mut crowd, mut posts) = (Crowd::<Guard>::new(), [Post::default()]);
    (posts[0].is_blind, posts[0].is_night) = (true, true);
    let id = crowd.spawn(&mut posts[0], 0);
    crowd.send(&mut posts, id, Event::Look).unwrap();
    for (secs, next) in [(10, State::Bored), (3, State::Idle)] {
        crowd.wake(id);
        crowd.step(&mut posts[..0], Time::from_secs(secs));
        crowd.step(&mut posts, FRAME);
        assert_eq!(crowd.get(id).unwrap().state(), next);
    }
}

#[test]
fn an_agent_that_is_not_woken_sleeps_on() {
    let (mut crowd, mut posts) = (Crowd::<Guard>::new(), vec![Post::default(); 1000]);
    let ids: Vec<_> = posts.iter_mut().map(|post| crowd.spawn(post, 0)).collect();
    posts[3].noise = 9.0;
    posts[900].params = Params::DEFAULT.with_hearing(-1.0);
    // This change was announced, and the next two make no difference to an idle guard.
    posts[4].noise = 9.0;
    crowd.wake(ids[4]);
    (posts[5].noise, posts[6].is_night) = (1.0, true);
    assert_eq!((0..20).map(|_| crowd.step(&mut posts, FRAME).ran).sum::<u64>(), 1);
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_names_the_agent_and_the_value_that_was_not_woken_for() {
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.args(["--nocapture", "an_agent_that_is_not_woken_sleeps_on"]).output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    let lines: Vec<_> = said.lines().filter_map(|line| line.split(" has changed").next()).collect();
    let expected = [
        "warning: the pushed input `noise` of AgentId(3v1)",
        "warning: the param `hearing` of AgentId(900v1)",
    ];
    assert_eq!(lines, expected);
}
