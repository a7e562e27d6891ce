//! Saves of a crowd, its mail and its ids. They share the format number of a brain's save.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use serde::de::{DeserializeOwned, Error as _, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::allocator::{IdAllocator, MOST_AGENTS};
use super::moment::Moment;
use super::schedule::Schedule;
use super::{AgentId, Crowd, Mail};
use crate::Machine;
use crate::save::{ChangeKind, Error, Format, Report, Save, SavedEvent, whole};

/// A [`Crowd`] by name, for [`Crowd::restore`].
///
/// It is serialised exactly as a crowd is, but can be read whatever has become of the machine since.
///
/// ```
#[doc = minefield!("#[serde]")]
/// let saved: SavedCrowd = serde_json::from_str(&serde_json::to_string(&mines)?)?;
/// assert_eq!(saved, mines.save()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedCrowd(CrowdDocument<Save>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct CrowdDocument<B> {
    format: Format,
    #[serde(with = "whole")]
    now: u32,
    /// One for each index so far, so a load never allocates for more than the file holds.
    slots: Vec<SavedSlot<B>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Slot")]
struct SavedSlot<B> {
    #[serde(with = "whole")]
    generation: u32,
    /// `now` for an agent that is awake, and for a free index.
    #[serde(with = "whole")]
    wakes_at: u32,
    brain: Option<B>,
}

impl SavedCrowd {
    /// Removes the agents for which `keep` is false, such as those of a kind that a patch has
    /// dropped. Their ids become stale.
    ///
    /// ```
    #[doc = minefield!("#[serde]")]
    /// let mut saved = mines.save()?;
    /// saved.retain(|index, save| index != 1 && save.machine() == "Mine");
    /// let (loaded, _) = Crowd::restore(saved, |_, save| Mine::restore(&mut Spot, &save))?;
    /// assert!(loaded.ids().eq([ids[0], ids[2]]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(usize, &Save) -> bool) {
        for (index, slot) in self.0.slots.iter_mut().enumerate() {
            if slot.brain.take_if(|save| !keep(index, save)).is_some() {
                slot.generation = slot.generation.wrapping_add(1);
            }
        }
    }
}

impl<M: Machine> Crowd<M> {
    /// All that the crowd holds, by name. To write a file, you can serialise the crowd itself.
    ///
    /// ```
    #[doc = minefield!("#[serde]")]
    /// let quick_save = mines.save()?;
    /// mines.send_all(&mut spots, Event::Touched);
    /// assert_ne!(mines.save()?, quick_save);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a value of a host type cannot be serialised, or would not come back equal.
    pub fn save(&self) -> Result<SavedCrowd, Error>
    where
        M: Serialize,
    {
        transcode(self).map_err(Error)
    }

    /// Loads a crowd that may be of an earlier version of the machine, and reports what could not
    /// be kept.
    ///
    /// `restore` is called for each agent, by rising index. It passes the save and that agent's
    /// host to the machine's own `restore`.
    ///
    /// ```
    #[doc = minefield!("#[serde]")]
    /// let (loaded, report) = Crowd::restore(mines.save()?, |id, save| {
    ///     Mine::restore(&mut spots[id.index()], &save)
    /// })?;
    /// assert!(loaded.ids().eq(ids) && report.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the save is damaged, or `restore` fails. The error then names the agent.
    pub fn restore(
        saved: SavedCrowd,
        mut restore: impl FnMut(AgentId<M>, Save) -> Result<(M, Report), Error>,
    ) -> Result<(Self, Report), Error> {
        let mut report = Report::default();
        let crowd = Self::load(saved.0, |id, save| {
            let index = id.index();
            let (brain, changes) =
                restore(id, save).map_err(|cause| Error(format!("agent {index}: {cause}")))?;
            report += changes.about(Some(index));
            Ok(brain)
        })?;
        Ok((crowd, report))
    }

    fn load<B>(
        CrowdDocument { now, slots, .. }: CrowdDocument<B>,
        mut load: impl FnMut(AgentId<M>, B) -> Result<M, Error>,
    ) -> Result<Self, Error> {
        let now = Moment(now);
        if now == Moment::NEVER {
            return Err(Error::damaged("now", "is out of range"));
        } else if slots.len() > MOST_AGENTS {
            return Err(Error::damaged("slots", "are more than a crowd holds"));
        }
        // Before any host is called.
        for (index, SavedSlot { generation, brain, .. }) in slots.iter().enumerate() {
            let fault = match (generation % 2 == 1, brain) {
                (true, None) => "is in use, but has no brain",
                (false, Some(_)) => "is free, but has a brain",
                _ => continue,
            };
            return Err(Error::damaged(&format!("slots[{index}]"), fault));
        }
        let mut crowd = Self {
            allocator: IdAllocator::of(slots.iter().map(|slot| slot.generation).collect()),
            schedule: Schedule::at(now),
            version: M::fsm_version(),
            ..Self::new()
        };
        for (index, SavedSlot { wakes_at, brain, .. }) in slots.into_iter().enumerate() {
            let Some(brain) = brain else { continue };
            crowd.occupy(index, load(crowd.allocator.id(index), brain)?);
            // A machine that cannot sleep takes no alarms, but may have slept before a patch.
            if now < Moment(wakes_at) && (M::FSM_CAN_SLEEP || Moment(wakes_at) == Moment::NEVER) {
                crowd.schedule.put_to_sleep(index, Moment(wakes_at).since(now));
                crowd.unconfirmed.push(index);
            }
        }
        Ok(crowd)
    }
}

impl<M: Machine + Serialize> Serialize for Crowd<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let now = self.schedule.wheel.now();
        // After a hot reload, the next step would wake everyone.
        let is_current = self.version == M::fsm_version();
        let slot = |(index, &generation): (usize, &u32)| {
            let brain = self.id_at(index).map(|id| self.read(id));
            let slot = brain.as_ref().map(|_| &self.schedule.slots[index]);
            let alarm = slot.filter(|slot| is_current && !slot.is_awake()).map(|slot| slot.alarm);
            SavedSlot::<Cow<M>> { generation, wakes_at: alarm.unwrap_or(now).0, brain }
        };
        let slots = self.allocator.generations().iter().enumerate().map(slot).collect();
        CrowdDocument { format: Format::NEWEST, now: now.0, slots }.serialize(serializer)
    }
}

/// This refuses a save if anything in it would be dropped or reset.
impl<'de, M: Machine + Deserialize<'de>> Deserialize<'de> for Crowd<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let document = CrowdDocument::deserialize(deserializer)?;
        Self::load(document, |_, brain| Ok(brain)).map_err(D::Error::custom)
    }
}

/// A [`Mail`] by name, for [`Mail::restore`].
///
/// It is serialised exactly as a mail is, but can be read whatever has become of the machine since.
///
/// ```
#[doc = minefield!("#[serde]")]
/// let mut mail = Mail::new();
/// mail.post(ids[0], Event::Touched);
/// let saved: SavedMail = serde_json::from_str(&serde_json::to_string(&mail)?)?;
/// assert_eq!(saved, mail.save()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedMail(MailDocument<SavedEvent>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Mail")]
struct MailDocument<E> {
    format: Format,
    #[serde(with = "whole")]
    limit_to_one: u64,
    #[serde(with = "whole")]
    limit_to_all: u64,
    #[serde(with = "whole")]
    refused: u64,
    messages: Vec<Message<E>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Message<E> {
    /// `None` is everyone.
    to: Option<AgentId<()>>,
    event: E,
}

impl<M: Machine> Mail<M> {
    /// All that the mail holds, by name. To write a file, you can serialise the mail itself.
    ///
    /// ```
    #[doc = minefield!("#[serde]")]
    /// let mut mail = Mail::<Mine>::new();
    /// let empty = mail.save()?;
    /// mail.post_all(Event::Touched);
    /// assert_ne!(mail.save()?, empty);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a value of a host type cannot be serialised, or would not come back equal.
    pub fn save(&self) -> Result<SavedMail, Error>
    where
        M::Event: Serialize,
    {
        transcode(self).map_err(Error)
    }

    /// Loads a mail that may be for an earlier version of the machine. A message whose event no
    /// longer fits is dropped and reported.
    ///
    /// ```
    #[doc = minefield!("#[serde]")]
    /// let mut mail = Mail::new();
    /// mail.post(ids[0], Event::Touched);
    /// let (loaded, report) = Mail::<Mine>::restore(mail.save()?)?;
    /// assert!(loaded.len() == 1 && report.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the save is damaged.
    pub fn restore(saved: SavedMail) -> Result<(Self, Report), Error>
    where
        M::Event: DeserializeOwned,
    {
        let mut report = Report::default();
        let mail = Self::load(saved.0, |Message { to, event }| {
            let dropped = |cause: &String| {
                let (mut change, reason) = (Report::default(), format!("was dropped: {cause}"));
                change.push(ChangeKind::MessageDropped, event.event.clone(), reason);
                report += change.about(to.map(AgentId::index));
            };
            transcode(&event).inspect_err(dropped).ok()
        })?;
        Ok((mail, report))
    }

    fn load<E>(
        saved: MailDocument<E>,
        mut load: impl FnMut(Message<E>) -> Option<M::Event>,
    ) -> Result<Self, Error> {
        // No game can have counted so far, and counting on could overflow.
        if saved.refused > u64::MAX / 4 {
            return Err(Error::damaged("refused", "is out of range"));
        }
        let limit = |limit| usize::try_from(limit).unwrap_or(usize::MAX);
        let mut mail = Self::with_limits(limit(saved.limit_to_one), limit(saved.limit_to_all));
        mail.refused = saved.refused;
        for message in saved.messages {
            let to = message.to.map(AgentId::cast);
            if load(message).is_some_and(|event| !mail.push(to, event)) {
                return Err(Error::damaged("messages", "are more than the mail's limit"));
            }
        }
        Ok(mail)
    }
}

impl<M: Machine<Event: Serialize>> Serialize for Mail<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let message = |&(to, event): &(Option<_>, _)| Message { to: to.map(AgentId::cast), event };
        let document = MailDocument {
            format: Format::NEWEST,
            limit_to_one: self.to_one.limit as u64,
            limit_to_all: self.to_all.limit as u64,
            refused: self.refused,
            messages: self.messages.iter().map(message).collect(),
        };
        document.serialize(serializer)
    }
}

/// This refuses a save if a message in it would be dropped.
impl<'de, M: Machine<Event: Deserialize<'de>>> Deserialize<'de> for Mail<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let document = MailDocument::deserialize(deserializer)?;
        Self::load(document, |message| Some(message.event)).map_err(D::Error::custom)
    }
}

/// Passes between a type and its form by name, which are serialised alike.
fn transcode<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, String> {
    serde_json::to_value(value).and_then(serde_json::from_value).map_err(|it| format!("{it}"))
}

impl<M> AgentId<M> {
    fn cast<N>(self) -> AgentId<N> {
        AgentId::new(self.index() as u32, self.generation())
    }
}

/// In a human-readable format an id is text such as `"7v1"`, so that it can be the key of a map.
impl<M> Serialize for AgentId<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (index, generation) = (self.index() as u32, self.generation().get());
        match serializer.is_human_readable() {
            true => serializer.collect_str(&format_args!("{index}v{generation}")),
            false => (index, generation).serialize(serializer),
        }
    }
}

impl<'de, M> Deserialize<'de> for AgentId<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let refuse = |text: &str| {
            D::Error::invalid_value(Unexpected::Str(text), &"an agent's id, such as \"7v1\"")
        };
        let (index, generation): (u32, u32) = if deserializer.is_human_readable() {
            let text = String::deserialize(deserializer)?;
            let parse = |(left, right): (&str, &str)| left.parse().ok().zip(right.parse().ok());
            text.split_once('v').and_then(parse).ok_or_else(|| refuse(&text))?
        } else {
            Deserialize::deserialize(deserializer)?
        };
        // An even generation would name a free index.
        match NonZeroU32::new(generation).filter(|_| generation % 2 == 1) {
            Some(generation) => Ok(Self::new(index, generation)),
            None => Err(refuse(&format!("{index}v{generation}"))),
        }
    }
}
