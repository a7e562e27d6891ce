use core::fmt;

/// Why a crowd could not run an agent.
///
/// ```
#[doc = minefield!()]
/// let sent = mines.send(&mut spots[..1], ids[2], Event::Touched);
/// assert_eq!(sent, Err(AgentError::NoHost));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentError {
    /// The id names no agent of this crowd, as after a despawn.
    Stale,
    /// The [`Hosts`](super::Hosts) had none for this agent, as when a slice is too short.
    NoHost,
}

impl fmt::Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the id names no agent of this crowd",
            Self::NoHost => "the agent has no host",
        })
    }
}

impl core::error::Error for AgentError {}
