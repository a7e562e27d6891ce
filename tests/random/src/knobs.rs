/// What to write. A `usize` is the most of something, and a `u32` is a chance in percent wherever
/// the thing could stand; zero turns either off.
#[derive(Clone, Copy, Debug)]
pub struct Knobs {
    /// Not counting those of used machines. At least 1.
    pub states: usize,
    /// In each state.
    pub rules: usize,
    pub inputs: usize,
    pub sensors: usize,
    pub params: usize,
    pub events: usize,
    pub timers: usize,
    /// How many of each type's usual literals to use. With few, guards often overlap.
    pub literals: usize,

    pub nesting: u32,
    pub parallel: u32,
    pub finals: u32,
    pub history: u32,
    pub choices: u32,
    pub used_machines: u32,
    /// That the machine has an interface, and again that it is derived.
    pub rosters: u32,
    pub vars: u32,
    pub ticks: u32,
    /// That a leaf has a `do`.
    pub sequences: u32,
    /// That a state has a run of `after` rules with constant times.
    pub timelines: u32,
    pub suspensions: u32,
    pub deferrals: u32,
    /// Functions and consts.
    pub functions: u32,
    /// That a leaf has no rule.
    pub idle_leaves: u32,
    /// That a rule is a plain `when`, before the other kinds are considered.
    pub whens: u32,
    /// `chance`, `pick`, `random` and random spans.
    pub draws: u32,
    /// That an operand is worked out, rather than a name or a literal.
    pub arithmetic: u32,
    /// That a condition joins others with `&&` or `||`.
    pub logic: u32,
    /// That a literal is at the limit of its type.
    pub extremes: u32,
    pub ranges: u32,
    pub pushed_inputs: u32,
    pub periodic_sensors: u32,
    pub host_type: u32,
}

impl Knobs {
    /// The whole language.
    pub const EVERYTHING: Self = Self {
        states: 12,
        rules: 3,
        inputs: 6,
        sensors: 4,
        params: 5,
        events: 4,
        timers: 2,
        literals: usize::MAX,
        nesting: 45,
        parallel: 35,
        finals: 45,
        history: 40,
        choices: 35,
        used_machines: 30,
        rosters: 25,
        vars: 35,
        ticks: 20,
        sequences: 20,
        timelines: 0,
        suspensions: 15,
        deferrals: 20,
        functions: 30,
        idle_leaves: 0,
        whens: 10,
        draws: 25,
        arithmetic: 40,
        logic: 30,
        extremes: 5,
        ranges: 50,
        pushed_inputs: 30,
        periodic_sensors: 35,
        host_type: 50,
    };

    /// Thresholds and timers: the machines whose quiet steps the compiler can bound.
    pub const GUARDS: Self = Self {
        states: 6,
        rules: 2,
        inputs: 5,
        sensors: 1,
        events: 1,
        timers: 1,
        nesting: 25,
        parallel: 8,
        finals: 15,
        history: 10,
        choices: 8,
        used_machines: 8,
        vars: 20,
        ticks: 3,
        sequences: 8,
        whens: 50,
        draws: 5,
        arithmetic: 8,
        ranges: 70,
        host_type: 10,
        ..Self::EVERYTHING
    };

    /// Machines that wait only on time, vars, periodic sensors and pushed inputs.
    pub const SLEEPERS: Self = Self {
        states: 7,
        rules: 2,
        inputs: 2,
        sensors: 1,
        ticks: 0,
        arithmetic: 25,
        pushed_inputs: 100,
        periodic_sensors: 100,
        ..Self::EVERYTHING
    };

    /// Machines that act on their clocks and on the events that they raise, and poll little.
    pub const BUSY: Self = Self {
        states: 8,
        rules: 1,
        ticks: 0,
        timelines: 60,
        suspensions: 4,
        deferrals: 4,
        parallel: 15,
        whens: 0,
        ..Self::EVERYTHING
    };

    /// Machines whose quiet steps run `tick` blocks.
    pub const TICKING: Self =
        Self { ticks: 50, inputs: 2, parallel: 0, suspensions: 0, vars: 50, ..Self::GUARDS };

    /// Many guards on few values, so that some are impossible, shadowed or flicker.
    pub const CLASHING: Self = Self {
        rules: 4,
        inputs: 2,
        params: 2,
        literals: 4,
        parallel: 15,
        choices: 20,
        logic: 45,
        extremes: 2,
        host_type: 0,
        ..Self::GUARDS
    };

    /// Past the sizes at which generated code changes its layout, with little in each state.
    pub const LARGE: Self = Self {
        states: 200,
        nesting: 12,
        choices: 3,
        deferrals: 4,
        vars: 4,
        used_machines: 0,
        rosters: 0,
        ..Self::GUARDS
    };

    /// The knobs that go with a seed in the tests of the back ends.
    pub fn for_seed(seed: u64) -> &'static Self {
        match seed % 32 {
            29 => &Self { states: 66, ..Self::EVERYTHING },
            30 => &Self { states: 66, ..Self::LARGE },
            31 if seed % 128 == 127 => &Self { states: 520, ..Self::LARGE },
            31 => &Self::LARGE,
            9 | 17 | 25 => &Self::TICKING,
            3 | 11 | 19 | 27 => &Self::BUSY,
            _ => [&Self::EVERYTHING, &Self::GUARDS, &Self::SLEEPERS, &Self::GUARDS]
                [seed as usize % 4],
        }
    }
}
