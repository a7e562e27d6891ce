//! A `do` beside the states that one would write for it.

use fsm_lang::Drive;

use crate::harness::{
    Body, Contender, Draw, Duel, Flock, Frame, Order, Result, Scale, hash_with, is_wanted,
};
use crate::report::Table;

fsm_lang::fsm!("machines/barrage.fsm");
use with_do::WithDo;
use with_states::WithStates;

#[derive(Clone, Debug, Default)]
struct Turret {
    player: f32,
    /// A hash of the clips so far.
    clips: u32,
}

impl Body for Turret {
    type Inputs = f32;

    fn sense(&mut self, player: f32) {
        self.player = player;
    }

    fn digest(&self) -> u64 {
        self.clips.into()
    }
}

impl gunner::Host for Turret {
    fn player(&self) -> f32 {
        self.player
    }

    fn play(&mut self, clip: u32) {
        self.clips = hash_with(self.clips, clip + 1);
    }
}
impl with_do::Host for Turret {}
impl with_states::Host for Turret {}

fn flock<M: Drive<Turret>>(agents: usize) -> impl Contender<Frame<f32>> {
    Flock::<Turret, _, _>::new(agents, M::start, |brain, turret, dt| brain.step(turret, dt))
}

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let duel = Duel::new(scale, 100_000, |rng| rng.float(0.0, 40.0));
    let both = (flock::<WithStates>, flock::<WithDo>);
    let rows = [
        duel.row("Turrets, mixed", Order::Mixed, both)?,
        duel.row("Turrets, coherent", Order::COHERENT, both)?,
    ];
    let mut table =
        Table::new("100,000 turrets: time of one step", ["", "States", "`do`", "Ratio"]);
    table.rows.extend(rows.into_iter().flatten());
    if is_wanted(&table.title) {
        let (states, sequence) = (size_of::<WithStates>(), size_of::<WithDo>());
        table
            .notes
            .push(format!("The brain has {states} bytes with states, and {sequence} with `do`."));
    }
    Ok(vec![table])
}
