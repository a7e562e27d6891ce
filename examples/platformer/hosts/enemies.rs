//! Patrollers and scavengers.

use super::View;
use crate::{cover_scavenger, melee_scavenger, patrol_scavenger, patroller};

impl patroller::Host for View<'_> {
    params!(patroller, Patroller);
}

impl patrol_scavenger::Host for View<'_> {
    params!(patrol_scavenger, Patrol);
}

impl cover_scavenger::Host for View<'_> {
    params!(cover_scavenger, Cover);

    fn crouch(&mut self, down: bool) {
        self.body_mut().is_crouching = down;
    }
}

impl melee_scavenger::Host for View<'_> {
    params!(melee_scavenger, Melee);

    fn ally(&mut self) -> f32 {
        let (at, bodies) = (self.body().at, self.world.bodies.iter().enumerate());
        bodies
            .filter(|&(who, body)| who != self.me && body.is_live_enemy() && body.is_on_screen)
            .map(|(_, body)| body.at.distance(at))
            .fold(f32::INFINITY, f32::min)
    }
}
