use alloc::vec::Vec;
use core::{fmt, mem};

use super::wake_check::warn;
use super::{AgentId, Crowd, Hosts, Report};
use crate::Machine;

const BROADCASTS_PER_DELIVERY: usize = 1 << 12;

/// Events on their way to the agents of a [`Crowd<M>`], in the order posted.
///
/// Keep one wherever the senders' hosts can reach it; the senders may be of any machine type.
/// [`Crowd::deliver`] hands the events over.
///
/// The mail's limits bound the memory of a storm, in which each message causes several more. A
/// full mail refuses a post. [`Report::refused`] counts those, and a debug build prints a warning.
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
    pub(super) messages: Vec<(Option<AgentId<M>>, M::Event)>,
    pub(super) to_one: Quota,
    pub(super) to_all: Quota,
    pub(super) refused: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Quota {
    used: usize,
    pub limit: usize,
}

impl<M: Machine> Mail<M> {
    /// An empty mail that holds 1,048,576 messages to one agent and as many to all.
    ///
    /// ```
    #[doc = minefield!()]
    /// assert!(Mail::<Mine>::new().is_empty());
    /// ```
    #[must_use]
    pub const fn new() -> Self {
        Self::with_limits(1 << 20, 1 << 20)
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
        self.refused += u64::from(!self.try_post(to, event));
    }

    /// Posts an event to one agent, or returns false if the mail is full.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::with_limits(2, 0);
    /// assert_eq!(ids.map(|id| mail.try_post(id, Event::Touched)), [true, true, false]);
    /// ```
    #[must_use = "a refused message is not counted anywhere else"]
    pub fn try_post(&mut self, to: AgentId<M>, event: M::Event) -> bool {
        self.push(Some(to), event)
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
        self.refused += u64::from(!self.try_post_all(event));
    }

    /// Posts an event to everyone, or returns false if the mail is full.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::<Mine>::with_limits(0, 1);
    /// assert!(mail.try_post_all(Event::Touched) && !mail.try_post_all(Event::Touched));
    /// ```
    #[must_use = "a refused message is not counted anywhere else"]
    pub fn try_post_all(&mut self, event: M::Event) -> bool {
        self.push(None, event)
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

    /// Takes the messages for one delivery, oldest first.
    ///
    /// That is all of them, unless more than 4,096 are to everyone. The rest then stay in this
    /// mail for the next delivery, so that a storm of broadcasts cannot stall a frame.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut mail = Mail::<Mine>::new();
    /// (0..5000).for_each(|_| mail.post_all(Event::Touched));
    /// assert_eq!((mail.take().len(), mail.len()), (4096, 904));
    /// ```
    #[must_use = "the messages are lost unless they are delivered"]
    pub fn take(&mut self) -> Self {
        let mut rest = self.blank();
        if self.to_all.used > BROADCASTS_PER_DELIVERY {
            let mut broadcasts = self.messages.iter().enumerate().filter(|(_, it)| it.0.is_none());
            let end = broadcasts.nth(BROADCASTS_PER_DELIVERY).map_or(self.len(), |(end, _)| end);
            rest.messages = self.messages.split_off(end);
            rest.to_all.used = self.to_all.used - BROADCASTS_PER_DELIVERY;
            rest.to_one.used = rest.len() - rest.to_all.used;
            self.to_all.used -= rest.to_all.used;
            self.to_one.used -= rest.to_one.used;
        }
        mem::replace(self, rest)
    }

    /// Visits each value of the host type `T` in the messages that wait, as
    /// [`Machine::visit_host_values`] does in a brain.
    ///
    /// ```
    #[doc = hunter!()]
    /// let mut mail = fsm_lang::crowd::Mail::<Hunter>::new();
    /// mail.post_all(Event::Spot { prey: Some(7) });
    /// mail.visit_host_values(|target: &mut Option<u32>| assert_eq!(*target, Some(7)));
    /// ```
    pub fn visit_host_values<T: 'static>(&mut self, mut visit: impl FnMut(&mut T)) {
        for (_, event) in &mut self.messages {
            M::fsm_visit_event(event, &mut |value| _ = value.downcast_mut().map(&mut visit));
        }
    }

    pub(super) fn blank(&self) -> Self {
        Self::with_limits(self.to_one.limit, self.to_all.limit)
    }

    #[cfg(feature = "rayon")]
    pub(super) fn append(&mut self, later: Self) {
        self.refused += later.refused;
        for (to, event) in later.messages {
            self.refused += u64::from(!self.push(to, event));
        }
    }

    pub(super) fn push(&mut self, to: Option<AgentId<M>>, event: M::Event) -> bool {
        let quota = if to.is_some() { &mut self.to_one } else { &mut self.to_all };
        let has_room = quota.used < quota.limit;
        if has_room {
            quota.used += 1;
            self.messages.push((to, event));
        }
        has_room
    }
}

impl<M: Machine> Crowd<M> {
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
        if mail.refused > 0 {
            let (count, machine) = (mail.refused, core::any::type_name::<M>());
            warn(format_args!("the mail for `{machine}` was full, and refused {count} messages"));
        }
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
