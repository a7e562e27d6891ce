//! Tuning files, in which a designer sets a machine's params with no compiler.
//!
//! The manual's `docs/tuning.md` has the rules.
//!
//! ```
//! use fsm_lang::Time;
//! use fsm_lang::tuning::{Tune, Tuning};
//!
//! fsm_lang::fsm! {
//!     machine Fuse {
//!         param burn: time = 1s;
//!         param fizzle: time = burn / 2;
//!         state Lit { after burn + fizzle -> Out; }
//!         final Out;
//!     }
//! }
//!
//! let tuning: Tuning = serde_json::from_str(r#"{ "burn": "600ms" }"#).unwrap();
//! let params = fuse::Params::DEFAULT.tuned(&tuning).unwrap();
//! assert_eq!(params.fizzle(), Time::from_millis(300));
//! ```

mod table;
mod value;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use table::Entry;
pub use table::Tuning;

use crate::save::unknown_name;
use crate::support::Tunable;

/// Lays a [`Tuning`] over the `Params` of any machine.
///
/// ```
#[doc = tuned_fuse!()]
/// fn load<P: Tune + Default>(json: &str) -> Result<P, Box<dyn std::error::Error>> {
///     Ok(P::default().tuned(&serde_json::from_str(json)?)?)
/// }
///
/// assert_eq!(load::<fuse::Params>(r#"{ "burn": "2 s" }"#).unwrap().burn().as_secs(), 2);
/// ```
pub trait Tune: Sized {
    /// These params with the table's values set. Params whose defaults use a tuned one follow it.
    ///
    /// # Errors
    ///
    /// If the table has a name that is no param, or a value that does not fit its param.
    fn tuned(&self, tuning: &Tuning) -> Result<Self, Error>;
}

impl<P: Tunable> Tune for P {
    fn tuned(&self, tuning: &Tuning) -> Result<Self, Error> {
        let (mut params, mut mistakes, mut set) = (*self, Vec::new(), Vec::new());
        let slots = || P::FSM_PARAMS.iter();
        for (name, entry) in &tuning.entries {
            let current = slots().position(|slot| slot.name.is(name.trim()));
            let Some(index) = current.or_else(|| slots().position(|it| it.name.was(name.trim())))
            else {
                let known = slots().map(|slot| slot.name.current);
                let reason = unknown_name(P::FSM_MACHINE, name, known);
                mistakes.push(match entry {
                    Entry::Table(_) => format!(
                        "`{name}` is a table, and no param of `{}`; `Tuning::of` gives the table of one kind",
                        P::FSM_MACHINE
                    ),
                    _ => format!("the param `{name}` {reason}"),
                });
                continue;
            };
            let value = match set.contains(&index) {
                true => Err("is set twice; remove one".into()),
                false => value::read(entry, &P::FSM_PARAMS[index].ty, P::FSM_TICK),
            };
            set.push(index);
            match value {
                Ok(value) => params = params.fsm_with(index, value).unwrap_or(params),
                Err(reason) => {
                    mistakes.push(format!("the param `{name}` of `{}` {reason}", P::FSM_MACHINE))
                }
            }
        }
        if mistakes.is_empty() { Ok(params) } else { Err(Error(mistakes)) }
    }
}

impl Tuning {
    /// The table for one `Kind` of an interface, from a file that has a table for each kind. It is
    /// empty if the file has none for this kind.
    ///
    /// ```
    /// use fsm_lang::tuning::{Tune, Tuning};
    ///
    /// fsm_lang::fsm! {
    ///     interface Npc { pub param speed: f32 = 1; }
    ///     machine Bat: Npc { final Gone; }
    ///     machine Rat: Npc { final Gone; }
    /// }
    ///
    /// let roster: Tuning = serde_json::from_str(r#"{ "Bat": { "speed": 3 } }"#).unwrap();
    /// let bat = bat::Params::DEFAULT.tuned(&roster.of(npc::Kind::Bat).unwrap()).unwrap();
    /// assert_eq!(bat.speed(), 3.0);
    /// ```
    ///
    /// # Errors
    ///
    /// If anything in the file is not a table that is named after a kind.
    pub fn of<K>(&self, kind: K) -> Result<Self, Error>
    where
        K: FromStr<Err: fmt::Display> + PartialEq,
    {
        let (mut own, mut mistakes) = (Self::default(), Vec::new());
        for (name, entry) in &self.entries {
            match (name.trim().parse::<K>(), entry) {
                (Ok(named), Entry::Table(table)) if named == kind => {
                    own.entries.extend_from_slice(&table.entries);
                }
                (Ok(_), Entry::Table(_)) => {}
                (Err(cause), Entry::Table(_)) => {
                    mistakes.push(format!("the table `{name}`: {cause}"))
                }
                _ => mistakes
                    .push(format!("`{name}` is not a table; move it into the table of a kind")),
            }
        }
        if mistakes.is_empty() { Ok(own) } else { Err(Error(mistakes)) }
    }
}

/// All that is wrong in a tuning file. It displays as one line for each mistake.
///
/// ```
#[doc = tuned_fuse!()]
/// let tuning = serde_json::from_str(r#"{ "burn": 2 }"#).unwrap();
/// let error: fsm_lang::tuning::Error = fuse::Params::DEFAULT.tuned(&tuning).unwrap_err();
/// assert!(error.to_string().contains(r#"write "2s" or "2ms""#));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<String>);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl core::error::Error for Error {}
