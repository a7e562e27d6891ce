use alloc::vec::Vec;
use core::{fmt, mem};

use super::{AgentId, Crowd, Hosts, Report};
use crate::Machine;

/// Events on their way to the agents of a [`Crowd<M>`], in the order posted.
///
/// Keep one wherever the senders' hosts can reach it; the senders may be of any machine type.
/// [`Crowd::deliver`] hands the events over.
///
/// A storm, in which each message causes several more, is stopped by the mail's limits. What is
/// posted beyond them is dropped, and counted in [`Report::refused`].
///
/// ```
#[doc = minefield!()]
/// let mut mail = Mail::new();
/// mail.post(ids[0], Event::Touched);
/// mines.deliver(&mut spots, mail.take());
/// assert_eq!(mines.get(ids[0]).unwrap().state(), State::Ticking);
/// ```
pub struct Mail<M: Machine> {
    /// Without an id, a message is for everyone.
    messages: Vec<(Option<AgentId<M>>, M::Event)>,
    to_one: Quota,
    to_all: Quota,
    refused: u64,
}

#[derive(Clone, Copy)]
struct Quota {
    used: usize,
    limit: usize,
}

impl<M: Machine> Mail<M> {
    /// An empty mail that holds 1,048,576 messages to one agent and 1,024 to all.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert!(Mail::<Mine>::new().is_empty());
    /// ```
    #[must_use]
    pub const fn new() -> Self {
        Self::with_limits(1 << 20, 1 << 10)
    }

    /// An empty mail that holds so many messages to one agent, and so many to all. It allocates
    /// only for what is posted.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::with_limits(2, 0);
    /// ids.iter().for_each(|&id| mail.post(id, Event::Touched));
    /// assert_eq!(mines.deliver(&mut spots, mail).refused, 1);
    /// ```
    #[must_use]
    pub const fn with_limits(to_one: usize, to_all: usize) -> Self {
        Self {
            messages: Vec::new(),
            to_one: Quota { used: 0, limit: to_one },
            to_all: Quota { used: 0, limit: to_all },
            refused: 0,
        }
    }

    /// Posts an event to one agent.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::new();
    /// mail.post(ids[1], Event::Touched);
    /// assert_eq!(mines.deliver(&mut spots, mail).ran, 1);
    /// ```
    pub fn post(&mut self, to: AgentId<M>, event: M::Event) {
        self.push(Some(to), event);
    }

    /// Posts an event to all who are in the crowd when it is delivered, the sender included.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::new();
    /// mail.post_all(Event::Touched);
    /// assert_eq!(mines.deliver(&mut spots, mail).ran, 3);
    /// ```
    pub fn post_all(&mut self, event: M::Event) {
        self.push(None, event);
    }

    /// The number of messages that wait.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::new();
    /// mail.post(ids[0], Event::Touched);
    /// mail.post_all(Event::Touched);
    /// assert_eq!(mail.len(), 2);
    /// ```
    #[must_use]
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether no message waits.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::<Mine>::new();
    /// mail.post_all(Event::Touched);
    /// assert!(!mail.is_empty());
    /// ```
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Takes all that was posted, and leaves an empty mail with the same limits for the replies.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::<Mine>::new();
    /// mail.post_all(Event::Touched);
    /// assert_eq!((mail.take().len(), mail.len()), (1, 0));
    /// ```
    #[must_use = "the messages are lost unless they are delivered"]
    pub fn take(&mut self) -> Self {
        mem::replace(self, self.blank())
    }

    pub(super) fn blank(&self) -> Self {
        Self::with_limits(self.to_one.limit, self.to_all.limit)
    }

    #[cfg(feature = "rayon")]
    pub(super) fn append(&mut self, later: Self) {
        self.refused += later.refused;
        later.messages.into_iter().for_each(|(to, event)| self.push(to, event));
    }

    fn push(&mut self, to: Option<AgentId<M>>, event: M::Event) {
        let quota = if to.is_some() { &mut self.to_one } else { &mut self.to_all };
        if quota.used < quota.limit {
            quota.used += 1;
            self.messages.push((to, event));
        } else {
            self.refused += 1;
        }
    }
}

impl<M: Machine + Clone> Crowd<M> {
    /// Hands over each message in the order posted, as [`send`](Self::send) or
    /// [`send_all`](Self::send_all) would, and reports those that reached nobody.
    ///
    /// What the receivers post in turn waits for the next delivery, so this always ends.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::new();
    /// ids.iter().for_each(|&id| mail.post(id, Event::Touched));
    /// mines.remove(ids[0]);
    /// let report = mines.deliver(&mut spots, mail);
    /// assert_eq!((report.ran, report.stale), (2, 1));
    /// ```
    pub fn deliver<S>(&mut self, hosts: &mut S, mail: Mail<M>) -> Report
    where
        S: Hosts<M> + ?Sized,
    {
        let mut report = Report { refused: mail.refused, ..Report::default() };
        for (to, event) in mail.messages {
            match to {
                Some(id) => report.count(self.send(hosts, id, event)),
                None => report += self.send_all(hosts, event),
            }
        }
        report
    }
}

impl<M: Machine> Default for Mail<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine> Clone for Mail<M> {
    fn clone(&self) -> Self {
        Self { messages: self.messages.clone(), ..*self }
    }
}

impl<M: Machine<Event: fmt::Debug>> fmt::Debug for Mail<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mail")
            .field("messages", &self.messages)
            .field("refused", &self.refused)
            .finish_non_exhaustive()
    }
}
