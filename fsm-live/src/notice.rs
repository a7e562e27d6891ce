//! What hot reload has to say.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use fsm_runtime::support::Reloadable;

use crate::lock::lock;

type Listener = Arc<dyn Fn(&Notice) + Send + Sync>;

static LISTENER: Mutex<Option<Listener>> = Mutex::new(None);

/// News of a watched machine. It displays as text for people, whose wording may change.
///
/// ```
/// use fsm_lang::live::{Notice, on_notice};
///
/// on_notice(|notice: &Notice| println!("[{}] {notice}", notice.machine));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notice {
    /// The machine's name.
    pub machine: &'static str,
    /// What happened.
    pub kind: NoticeKind,
    details: String,
}

/// What happened to a watched machine.
///
/// ```
/// use fsm_lang::live::{NoticeKind, on_notice};
///
/// on_notice(|notice| {
///     if notice.kind == NoticeKind::Refused {
///         eprintln!("{notice}");
///     }
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// A new version is ready, and each agent moves to it in its next call. The text has its
    /// warnings.
    Reloaded,
    /// The files cannot be used, and the last good version keeps running. The text has the errors.
    Refused,
    /// An agent that moved could not keep something. Each loss is told once for each version.
    Reset,
}

/// Sends all notices to `listener`, in place of standard error or of an earlier listener. It is
/// called on the thread that watches the files, and on those that step agents.
///
/// ```
/// let (sender, console) = std::sync::mpsc::channel();
/// fsm_lang::live::on_notice(move |notice| _ = sender.send(notice.to_string()));
///
/// // On each frame:
/// console.try_iter().for_each(|text| println!("{text}"));
/// ```
pub fn on_notice(listener: impl Fn(&Notice) + Send + Sync + 'static) {
    *lock(&LISTENER) = Some(Arc::new(listener));
}

pub(crate) fn announce<M: Reloadable>(kind: NoticeKind, details: String) {
    let notice = Notice { machine: M::FSM_SCHEMA.machine_name(), kind, details };
    // Cloned, so that a listener can replace itself.
    let listener = lock(&LISTENER).clone();
    match listener {
        Some(listener) => listener(&notice),
        None => drop(writeln!(io::stderr(), "{notice}")),
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { machine, details, .. } = self;
        match self.kind {
            NoticeKind::Reloaded => write!(f, "{details}fsm: reloaded `{machine}`"),
            NoticeKind::Refused => {
                write!(f, "{details}fsm: `{machine}` keeps its last good version")
            }
            NoticeKind::Reset => write!(f, "fsm: in `{machine}`, {details}"),
        }
    }
}
