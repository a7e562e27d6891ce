//! The names of errors and warnings.

use std::fmt;

use super::Severity;

macro_rules! codes {
    (errors: $($error:ident $error_name:literal)*; lints: $($lint:ident $lint_name:literal)*;) => {
        /// The kind of a diagnostic. Users write these names, so they never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($error,)*
            $($lint,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$error,)* $(Self::$lint,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$error => $error_name,)*
                    $(Self::$lint => $lint_name,)*
                }
            }

            /// Whether `#[allow]` and `#[deny]` can name it.
            pub fn is_lint(self) -> bool {
                matches!(self, $(Self::$lint)|*)
            }
        }
    };
}

codes! {
    errors:
        Syntax "syntax"
        Encoding "encoding"
        Import "import"
        Limit "limit"
        UnknownName "unknown_name"
        AmbiguousName "ambiguous_name"
        DuplicateName "duplicate_name"
        RustName "rust_name"
        TypeMismatch "type_mismatch"
        Misplaced "misplaced"
        Cycle "cycle"
        CrossRegion "cross_region"
        FrameRateChance "frame_rate_chance";
    lints:
        CertainChance "certain_chance"
        EmptyRange "empty_range"
        CapturedTarget "captured_target"
        UnreachableState "unreachable_state"
        DeadEnd "dead_end"
        Unused "unused"
        ImpossibleGuard "impossible_guard"
        ShadowedRule "shadowed_rule"
        TimerNeverFires "timer_never_fires"
        DeadCode "dead_code"
        HiddenRule "hidden_rule"
        TimerOrder "timer_order"
        StaleGuard "stale_guard"
        Flicker "flicker"
        PulledBack "pulled_back"
        OwnHistory "own_history"
        PerFrame "per_frame"
        LostFraction "lost_fraction";
}

impl Code {
    /// Its severity where no attribute names it.
    pub fn severity(self) -> Severity {
        let is_denied =
            matches!(self, Self::CertainChance | Self::EmptyRange | Self::CapturedTarget);
        if self.is_lint() && !is_denied { Severity::Warning } else { Severity::Error }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
