use core::ops::AddAssign;

use super::AgentError;

/// What a call did with the agents that it concerned. Add reports up with `+=`.
///
/// ```
#[doc = minefield!()]
/// let mut report = mines.send_all(&mut spots, Event::Touched);
/// report += mines.step(&mut spots[..2], Time::from_secs(2));
/// assert_eq!((report.ran, report.no_host), (3 + 2, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// The steps taken, or the events handed over.
    pub ran: u64,
    /// The steps or events left out because the agent had no host.
    pub no_host: u64,
    /// The messages to agents that are gone.
    pub stale: u64,
    /// The messages that a full [`Mail`](super::Mail) turned away.
    pub refused: u64,
}

impl Report {
    #[inline]
    pub(super) fn count(&mut self, sent: Result<bool, AgentError>) {
        match sent {
            Ok(_) => self.ran += 1,
            Err(AgentError::Stale) => self.stale += 1,
            Err(AgentError::NoHost) => self.no_host += 1,
        }
    }
}

impl AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.ran += other.ran;
        self.no_host += other.no_host;
        self.stale += other.stale;
        self.refused += other.refused;
    }
}
