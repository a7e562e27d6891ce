//! What happens only on a terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::test::GUARD;
use crate::{FINE, Project};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    child: Child,
    keys: File,
    output: Receiver<Vec<u8>>,
    unread: String,
}

impl Terminal {
    fn running(mut command: Command) -> Self {
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        let slave = || pty.slave.try_clone().unwrap();
        command.env("TERM", "xterm").stdin(slave()).stdout(slave()).stderr(slave());
        let keys = File::from(pty.master);
        let (mut screen, (sender, output)) = (keys.try_clone().unwrap(), channel());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut bytes) {
                _ = sender.send(bytes[..length].to_vec());
            }
        });
        Self { child: command.spawn().unwrap(), keys, output, unread: String::new() }
    }

    /// All that was shown up to the end of `text`.
    fn wait_for(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = self.unread.find(text) {
                return self.unread.drain(..start + text.len()).collect();
            }
            let more = self.output.recv_timeout(PATIENCE);
            let more = more.unwrap_or_else(|_| panic!("no {text:?} in {:?}", self.unread));
            self.unread += &String::from_utf8_lossy(&more);
        }
    }

    fn type_at_prompt(&mut self, keys: &str) {
        self.wait_for("\x1b[?2004h");
        self.keys.write_all(keys.as_bytes()).unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn simulator(project: &Project) -> Terminal {
    let mut command = project.command(&["sim", "a.fsm"]);
    command.env("NO_COLOR", "1");
    Terminal::running(command)
}

#[test]
fn a_terminal_gets_colour_unless_it_is_declined() {
    let project = Project::with(&[("a.fsm", FINE)]);
    let is_coloured = |no_color: &str| {
        let mut command = project.command(&["test", "a.fsm"]);
        command.env("NO_COLOR", no_color);
        Terminal::running(command).wait_for("0 failed").contains('\x1b')
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}

#[test]
fn a_terminal_is_told_which_claim_is_being_proved() {
    let project = Project::with(&[("a.fsm", crate::prove::TURRET)]);
    let shown = Terminal::running(project.command(&["prove", "a.fsm"])).wait_for("0 undecided");
    assert!(shown.contains("proving claim 2 of 3"), "{shown}");
}

#[test]
fn the_prompt_completes_names_and_reloads_unasked() {
    let project = Project::with(&[("a.fsm", GUARD)]);
    let mut terminal = simulator(&project);
    terminal.type_at_prompt("set pl\t = 14; ste\t1s\r");
    terminal.wait_for("at 1s in Idle");
    fs::write(project.path("a.fsm"), GUARD.replace("within 10", "within 15")).unwrap();
    terminal.wait_for("at 1s in Attack");
    terminal.keys.write_all(b"\x04").unwrap();
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn an_interrupt_takes_back_only_the_long_run() {
    let project = Project::with(&[("a.fsm", GUARD)]);
    let mut terminal = simulator(&project);
    terminal.type_at_prompt("step 1s\r");
    // The answer to a paste's first line shows that the editor has let go of the terminal.
    terminal.type_at_prompt("\x1b[200~step 1s\nrun 1000000h by 1ms\x1b[201~\r");
    terminal.wait_for("at 2s in Idle");
    while !terminal.unread.contains("interrupted") {
        kill(Pid::from_raw(terminal.child.id() as i32), Signal::SIGINT).unwrap();
        let more = terminal.output.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        terminal.unread += &String::from_utf8_lossy(&more);
        assert!(terminal.child.try_wait().unwrap().is_none());
    }
    terminal.wait_for("at 2s in Idle");
}
