//! The values of the counter of a plain `for`.

/// A plain `for` stops after so many times, so that a bad bound cannot hang the game.
pub const MOST_LAPS: u32 = 4096;

/// The counter's values, and whether the range had more than [`MOST_LAPS`].
#[inline]
pub fn laps<T>(start: T, end: T, inclusive: bool) -> (impl Iterator<Item = T>, bool)
where
    T: Into<i64> + TryFrom<i64>,
{
    let (start, end) = (start.into(), end.into() + i64::from(inclusive));
    let most = start + i64::from(MOST_LAPS);
    ((start..end.min(most)).map_while(|lap| T::try_from(lap).ok()), end > most)
}
