//! The language's types, and literals of each.

use std::fmt;

use crate::{Knobs, Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    I32,
    U32,
    F32,
    Distance,
    Time,
    Percent,
    Enum,
    Host,
}

impl Type {
    pub const NUMBERS: [Self; 3] = [Self::I32, Self::U32, Self::F32];

    /// Any type but the host's, the common ones more often.
    pub fn random(rng: &Rng) -> Self {
        use Type::*;
        rng.pick(&[Bool, Bool, I32, I32, U32, F32, F32, Distance, Time, Time, Percent, Enum])
    }

    pub fn when_read(self) -> Self {
        if self == Self::Distance { Self::F32 } else { self }
    }

    pub fn is_number(self) -> bool {
        Self::NUMBERS.contains(&self.when_read())
    }

    pub fn is_ordered(self) -> bool {
        !matches!(self, Self::Bool | Self::Enum | Self::Host)
    }

    /// A literal that needs no help from its place to be valid. The host's type has none.
    pub fn literal(self, rng: &Rng, knobs: &Knobs) -> Option<&'static str> {
        let (usual, extreme): (&[_], &[_]) = match self {
            Self::Bool => (&["true", "false"], &[]),
            Self::I32 => (&["10", "0", "50", "3", "1", "-1", "100", "-7"], &["2147483647"]),
            Self::U32 => (&["10", "0", "50", "3", "1", "2", "100"], &["16777217", "2147483647"]),
            Self::F32 | Self::Distance => (
                &["10.0", "0.5", "50.0", "3.0", "0.0", "0.1", "1.0", "-2.5", "12.75"],
                &["far", "-far", "-0.0", "3.4e38", "1e-45", "16777216.0"],
            ),
            Self::Time => (
                &["100ms", "1s", "250ms", "0s", "16ms", "50ms", "0.5s", "333ms", "1.5s"],
                &["0.001ms", "2min", "1.2h", "8h", "19000000h"],
            ),
            Self::Percent => (&["25%", "50%", "100%", "10%", "0%", "33.3%", "75%"], &["250%"]),
            Self::Enum => (&["Mood::Calm", "Mood::Wary", "Mood::Angry"], &[]),
            Self::Host => return None,
        };
        let is_extreme = !extreme.is_empty() && rng.chance(knobs.extremes);
        let literals = if is_extreme { extreme } else { usual };
        Some(literals[rng.below(literals.len().min(knobs.literals))])
    }

    /// Literals that are valid only beside a value of this type.
    pub fn literals_by_context(self) -> &'static [&'static str] {
        match self.when_read() {
            Self::I32 => &["-2147483648", "0x10"],
            Self::U32 => &["4294967295", "3_000_000_000"],
            Self::F32 => &["12", "-1", "0"],
            _ => &[],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::F32 => "f32",
            Self::Distance => "distance",
            Self::Time => "time",
            Self::Percent => "percent",
            Self::Enum => "Mood",
            Self::Host => "Target",
        })
    }
}
