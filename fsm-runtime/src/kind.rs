//! What the `Kind` and the `Brain` of an interface need.

use core::fmt;

/// The error for text that is not the name of any `Kind` of an interface.
///
/// ```
/// fsm_lang::fsm! {
///     interface Npc {}
///     machine Bat: Npc { final Asleep; }
///     machine Rat: Npc { final Asleep; }
/// }
///
/// let error = "Cat".parse::<npc::Kind>().unwrap_err();
/// assert_eq!(error.to_string(), "no such kind of machine; the kinds are `Bat`, `Rat`");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownKind {
    kinds: &'static [&'static str],
}

impl fmt::Display for UnknownKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no such kind of machine")?;
        self.kinds.iter().enumerate().try_for_each(|(index, kind)| {
            write!(f, "{} `{kind}`", if index == 0 { "; the kinds are" } else { "," })
        })
    }
}

impl core::error::Error for UnknownKind {}

/// The `Kind` of the interface whose `Brain` is `M`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the `Kind` of `{M}`",
    label = "expected a kind of the same interface"
)]
pub trait KindOf<M>: Copy {
    fn fsm_index(self) -> usize;
}

pub fn kind_named<K: Copy>(
    name: &str,
    names: &'static [&'static str],
    kinds: &[K],
    former: &[(&str, K)],
) -> Result<K, UnknownKind> {
    let current = names.iter().copied().zip(kinds.iter().copied());
    let found = current.chain(former.iter().copied()).find(|it| it.0 == name);
    found.map(|it| it.1).ok_or(UnknownKind { kinds: names })
}

/// `Drive::start` for the `Brain` of an interface. A program that calls it does not compile: the
/// assertion names `H`, so that it is only evaluated then.
pub fn refuse_start<M, H: ?Sized>() -> M {
    const {
        assert!(
            size_of::<&H>() == 0,
            "the `Brain` of an interface starts from a `Kind`: use `Brain::start(kind, …)` or `Crowd::spawn_kind`"
        );
    }
    unreachable!()
}
