use std::time::{Duration, Instant};

/// How long `work` takes, leaving out any time in which other programs had the processor.
///
/// The wall clock is cheap to read but counts those times. The process's own clock does not, but
/// counts the system call that reads it. Both err upwards, so the lesser is the better.
#[cfg(unix)]
pub fn time(work: impl FnOnce()) -> Duration {
    let start = cpu_time::ProcessTime::now();
    wall_time(work).min(start.elapsed())
}

/// How long `work` takes. The process's own clock is too coarse on these systems.
#[cfg(not(unix))]
pub fn time(work: impl FnOnce()) -> Duration {
    wall_time(work)
}

fn wall_time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
