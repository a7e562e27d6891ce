//! Shows on the screen what hot reload makes of an edit.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};

use fsm_examples::Canvas;
use fsm_lang::live::{Notice, NoticeKind, on_notice};

pub struct Refusals {
    notices: Receiver<Notice>,
    /// An edit can suit one machine and not another, so each has its own error until it reloads.
    by_machine: BTreeMap<&'static str, String>,
}

impl Refusals {
    pub fn listen() -> Self {
        let (sender, notices) = channel();
        on_notice(move |notice| _ = sender.send(notice.clone()));
        Self { notices, by_machine: BTreeMap::new() }
    }

    pub fn show(&mut self, canvas: &mut Canvas) {
        for notice in self.notices.try_iter() {
            match notice.kind {
                NoticeKind::Refused => {
                    _ = self.by_machine.insert(notice.machine, notice.to_string())
                }
                NoticeKind::Reloaded => {
                    self.by_machine.remove(notice.machine);
                    canvas.tell(Ok(notice.to_string()));
                }
                _ => canvas.tell(Ok(notice.to_string())),
            }
        }
        if let Some(error) = self.by_machine.values().next() {
            canvas.caption(Err(error.clone()));
        }
    }
}
