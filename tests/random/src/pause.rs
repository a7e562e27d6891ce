//! `suspend while` and `defer`.

use crate::interface::ItemKind;
use crate::tree::Kind;
use crate::writer::{Scope, Writer};

impl Writer<'_> {
    /// `outer` is the scope around the state.
    pub fn pauses(&self, state: usize, outer: &Scope) -> String {
        let (rng, mut text) = (self.rng, String::new());
        if self.tree.nodes[state].kind == Kind::Final {
            return text;
        }
        for _ in (0..2).take_while(|_| rng.chance(self.knobs.suspensions)) {
            // A function might ask a sensor too.
            let is_allowed = |it: &String| !it.contains("sensor") && !it.contains("helper");
            let condition =
                (0..3).map(|_| self.condition(&outer.drawing(false), 1)).find(is_allowed);
            text.extend(condition.map(|it| format!("suspend while {it};\n")));
        }
        if rng.chance(self.knobs.deferrals) {
            let events = self.items.iter().filter(|it| matches!(it.kind, ItemKind::Event { .. }));
            for event in events.filter(|_| rng.chance(60)) {
                text += &format!("defer {} up to {};\n", event.name, rng.between(1, 3));
            }
        }
        text
    }
}
