//! A level loads into a patched game.

use fsm_lang::Time;
use fsm_lang::crowd::{AgentId, Crowd, Mail, SavedCrowd, SavedMail};
use serde_json::json;

mod release {
    fsm_lang::fsm! {
        #[serde]
        machine Guard {
            event Wave;
            event Alarm;
            state Walk { on Alarm -> Hunt; on Wave -> Walk; after 9s -> Hunt; }
            state Hunt { after 9s -> Walk; }
        }
    }
}

mod patch {
    fsm_lang::fsm! {
        #[serde]
        machine Guard {
            #[was(Alarm)]
            event Siren;
            state Walk { on Siren -> Rest; after 9s -> Rest; }
            state Rest { after 1s -> Walk; }
        }
    }
}

/// No report shows a new `when`, but it shortens the sleep.
mod impatient {
    fsm_lang::fsm! {
        #[serde]
        machine Guard {
            #[allow(timer_never_fires)]
            state Walk { when elapsed >= 1s -> Hunt; after 9s -> Hunt; }
            state Hunt { after 9s -> Walk; }
        }
    }
}

mod restless {
    fsm_lang::fsm! {
        #[serde]
        machine Guard {
            action pace();
            tick { pace(); }
            state Walk { after 9s -> Hunt; }
            state Hunt { after 9s -> Walk; }
        }
    }
}

pub use release::guard::{Event, Guard};

pub struct Body;
impl release::guard::Host for Body {}
impl patch::guard::Host for Body {}
impl impatient::guard::Host for Body {}
impl restless::guard::Host for Body {
    fn pace(&mut self) {}
}

/// Agent 0 walks, agent 1 is gone, and agent 2 hunts.
pub fn level() -> (Crowd<Guard>, Mail<Guard>) {
    let (mut crowd, mut mail, mut bodies) = (Crowd::new(), Mail::new(), [Body, Body, Body]);
    let ids: [AgentId<Guard>; 3] = bodies.each_mut().map(|body| crowd.spawn(body, 0));
    crowd.remove(ids[1]);
    crowd.send(&mut bodies, ids[2], Event::Alarm).unwrap();
    crowd.step(&mut bodies, Time::from_millis(500));
    mail.post(ids[2], Event::Wave);
    mail.post_all(Event::Alarm);
    (crowd, mail)
}

#[test]
fn one_report_says_which_agent_each_change_is_about() {
    let (crowd, mail): (SavedCrowd, SavedMail) = serde_json::from_value(json!(level())).unwrap();
    let restore = |_, save| patch::guard::Guard::restore(&mut Body, &save);
    let (mut crowd, mut report) = Crowd::restore(crowd, restore).unwrap();
    let (mail, of_mail) = Mail::restore(mail).unwrap();
    report += of_mail;
    assert!(report.changes().iter().all(|change| change.agent == Some(2)), "{report}");
    let text = report.to_string();
    assert!(text.starts_with("agent 2: the state `Hunt` "), "{text}");
    assert!(
        text.ends_with("agent 2: the message `Wave` was dropped: `Guard` has no event `Wave`\n"),
        "{text}"
    );

    assert_eq!(crowd.deliver(&mut [Body, Body, Body], mail).ran, 2);
    assert!(crowd.iter().all(|(_, guard)| guard.state() == patch::guard::State::Rest));
    assert_eq!(format!("{:?}", crowd.next_id()), "AgentId(1v3)");
}

#[test]
fn a_plain_load_loses_nothing() {
    let (crowd, mail) = level();
    let error = serde_json::from_value::<Crowd<patch::guard::Guard>>(json!(crowd)).unwrap_err();
    assert!(error.to_string().starts_with("the save no longer fits `Guard`"), "{error}");
    let error = serde_json::from_value::<Mail<patch::guard::Guard>>(json!(mail)).unwrap_err();
    assert_eq!(error.to_string(), "`Guard` has no event `Wave`");
}

#[test]
fn nobody_sleeps_through_what_a_patch_has_added() {
    let saved = json!(level().0);
    let mut crowd: Crowd<impatient::guard::Guard> = serde_json::from_value(saved.clone()).unwrap();
    let (bodies, dt) = (&mut [Body, Body, Body], Time::from_millis(200));
    // The hosts come a frame late.
    assert_eq!(crowd.step(&mut bodies[..0], dt).no_host, 0);
    assert_eq!([(); 2].map(|()| crowd.step(bodies, dt).ran), [0, 1]);
    assert!(crowd.iter().all(|(_, guard)| guard.state() == impatient::guard::State::Hunt));

    let mut crowd: Crowd<restless::guard::Guard> = serde_json::from_value(saved).unwrap();
    assert_eq!(crowd.step(bodies, dt).ran, 2);
}
