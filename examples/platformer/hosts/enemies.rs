//! Patrollers and scavengers.

use fsm_examples::vec2;

use super::View;
use crate::level::Kind;
use crate::{Weapon, cover_scavenger, melee_scavenger, patrol_scavenger, patroller};

impl View<'_> {
    fn side_of_player(&self) -> f32 {
        (self.world.player.at.x - self.body().at.x).signum()
    }

    fn attack(&mut self, weapon: Weapon) {
        self.body_mut().strikes += 1;
        match weapon {
            Weapon::Blade => self.swing(1.8),
            Weapon::Club => self.swing(2.8),
            Weapon::Grenade => self.fire_at_player(6.0),
            Weapon::Pistol => self.fire_at_player(12.0),
            Weapon::Rifle => self.fire_at_player(22.0),
        }
    }
}

macro_rules! params {
    ($machine:ident, $kind:ident) => {
        fn params(&self) -> &$machine::Params {
            let Kind::$kind(params) = self.body().kind else {
                unreachable!("a body joins the troop of its kind")
            };
            params
        }
    };
}

impl patroller::Host for View<'_> {
    params!(patroller, Patroller);
    shared!(health, on_screen, player, patrolling, walk, strike);
}

impl patrol_scavenger::Host for View<'_> {
    params!(patrol_scavenger, Patrol);
    shared!(health, on_screen, player, patrolling, face_player, walk, strike);
}

impl cover_scavenger::Host for View<'_> {
    params!(cover_scavenger, Cover);
    shared!(health, on_screen, player, face_player, strike);

    fn crouch(&mut self, down: bool) {
        self.body_mut().is_crouching = down;
    }
}

impl melee_scavenger::Host for View<'_> {
    params!(melee_scavenger, Melee);
    shared!(health, on_screen, player, face_player, walk, strike);

    fn ally(&mut self) -> f32 {
        let (at, bodies) = (self.body().at, self.world.bodies.iter().enumerate());
        bodies
            .filter(|&(who, body)| who != self.me && body.is_live_enemy() && body.is_on_screen)
            .map(|(_, body)| body.at.distance(at))
            .fold(f32::INFINITY, f32::min)
    }
}
