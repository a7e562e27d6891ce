//! The long run; see `README.md`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, io, panic, thread};

use fsm_fuzz::{Outcome, Pool, exercise, on_small_stack};

const PATIENCE: Duration = Duration::from_secs(30);

thread_local! {
    /// The place and the message of the last panic.
    static PANIC: RefCell<(String, String)> = RefCell::default();
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let numbers: Vec<Option<u64>> = arguments.iter().map(|text| text.parse().ok()).collect();
    let findings = match numbers[..] {
        [Some(seconds)] => on_small_stack(|| fuzz(seconds, 0))?,
        [Some(seconds), Some(seed)] => on_small_stack(|| fuzz(seconds, seed))?,
        [None] => {
            let bytes = fs::read(&arguments[0])?;
            println!("{} diagnostics", on_small_stack(|| exercise(&bytes)).diagnostics.len());
            0
        }
        _ => {
            eprintln!("usage: fsm-fuzz SECONDS [SEED], or fsm-fuzz FILE");
            return Ok(ExitCode::from(2));
        }
    };
    Ok(if findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gives the number of findings.
fn fuzz(seconds: u64, seed: u64) -> io::Result<usize> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("fuzz-findings");
    fs::create_dir_all(&folder)?;
    let last = folder.join(format!("{seed}-last.fsm"));
    let heartbeat = watch_for_hangs(last.clone());
    panic::set_hook(Box::new(|panic| {
        PANIC.set((
            panic.location().map(ToString::to_string).unwrap_or_default(),
            panic.to_string(),
        ));
    }));
    let attempt = |case: &[u8]| -> Result<Outcome, String> {
        heartbeat.send(()).expect("the watcher outlives the run");
        let outcome = panic::catch_unwind(|| exercise(case));
        heartbeat.send(()).expect("the watcher outlives the run");
        outcome.map_err(|_| PANIC.with_borrow(|(place, _)| place.clone()))
    };
    let (mut pool, mut places, start) = (Pool::new(seed), BTreeSet::new(), Instant::now());
    let (mut cases, mut compiled) = (0, 0);
    while start.elapsed().as_secs() < seconds {
        let case = pool.next_case();
        cases += 1;
        // A stack overflow cannot be caught, so the case is saved beforehand.
        fs::write(&last, &case)?;
        match attempt(&case) {
            Ok(outcome) => {
                compiled += usize::from(outcome.compiles);
                pool.learn(case, &outcome);
            }
            Err(place) if places.insert(place.clone()) => {
                let name = format!("{seed}-{cases}.fsm");
                PANIC.with_borrow(|(_, message)| println!("{name}: {message:.400}"));
                fs::write(
                    folder.join(name),
                    shrink(case, |case| attempt(case).err().as_ref() == Some(&place)),
                )?;
            }
            Err(_) => {}
        }
    }
    fs::remove_file(last)?;
    let (kinds, findings) = (pool.kinds_of_message(), places.len());
    println!("{cases} cases, {compiled} compiled, {kinds} kinds of message, {findings} findings");
    Ok(findings)
}

/// Ends the process when a case takes too long. It is told as each begins and as it ends, so a
/// slow disk between two cases is not taken for a hang.
fn watch_for_hangs(case: PathBuf) -> mpsc::Sender<()> {
    let (heartbeat, beats) = mpsc::channel();
    thread::spawn(move || {
        while beats.recv().is_ok() {
            if beats.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                println!("{} takes more than {PATIENCE:?}", case.display());
                process::exit(1);
            }
        }
    });
    heartbeat
}

/// Leaves out runs of lines, then of words, for as long as the case still fails.
fn shrink(mut case: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    for separator in [b'\n', b'\n', b' '] {
        let mut pieces: Vec<&[u8]> = case.split_inclusive(|&byte| byte == separator).collect();
        for length in [64, 16, 8, 5, 4, 3, 2, 1] {
            for end in (length..=pieces.len()).rev().step_by(length.div_ceil(8)) {
                let Some(behind) = pieces.get(end..) else { continue };
                let shorter = [&pieces[..end - length], behind].concat();
                if fails(&shorter.concat()) {
                    pieces = shorter;
                }
            }
        }
        case = pieces.concat();
    }
    case
}
