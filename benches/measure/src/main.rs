//! `fsm-bench-measure RUNS STATUS COMMAND…` prints the best time in seconds and the peak memory in
//! bytes. The command must exit with that status.
//!
//! It is a small program of its own because Linux counts a parent's memory into its child's peak.

use std::env;
use std::error::Error;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [runs, status, program, arguments @ ..] = &arguments[..] else {
        return Err("expected a number of runs, an exit status and a command".into());
    };
    let (mut best, mut peak) = (Duration::MAX, 0);
    for _ in 0..runs.parse()? {
        let start = Instant::now();
        let end = Command::new(program).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
        best = best.min(start.elapsed());
        peak = peak.max(end.rusage.maxrss);
        if end.status.code() != Some(status.parse()?) {
            return Err(format!("`{program}` ended with {}", end.status).into());
        }
    }
    println!("{} {peak}", best.as_secs_f64());
    Ok(())
}
