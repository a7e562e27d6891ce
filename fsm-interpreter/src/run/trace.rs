//! Telling the host's tracer. For a host type that has none, all of this compiles to nothing.

use fsm_dsl::ir::{Expr, SiteId, Statement, Value};
use fsm_runtime::support::Note;

use super::Run;
use crate::Host;
use crate::prepared::Guard;
use crate::tracing::Tracing;

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// `None` unless the host has a tracer.
    #[inline]
    pub(super) fn tracing(&mut self) -> Option<&'a Tracing> {
        self.host.tracer().and(self.machine.tracing.as_ref())
    }

    #[inline]
    pub(super) fn tell(&mut self, note: Note<'_>) {
        if let Some(tracing) = self.tracing() {
            tracing.tell(self.host, note);
        }
    }

    #[inline]
    pub(super) fn tell_statement(&mut self, statement: &Statement) {
        if let Some(tracing) = self.tracing() {
            tracing.tell_statement(self.host, statement);
        }
    }

    /// The end of each `start`, `step` and `send`.
    #[inline]
    pub(super) fn end_call(&mut self) {
        self.note_suspensions();
        self.tell_snapshot();
    }

    #[inline]
    pub(crate) fn tell_snapshot(&mut self) {
        if let Some(tracing) = self.tracing() {
            tracing.tell_snapshot(self.host, self.machine, self.brain);
        }
    }

    /// The value of one side of a comparison.
    #[inline]
    pub(super) fn side(&mut self, side: &Expr) -> Value {
        let value = self.value(side);
        if let Some((tracing, site)) = self.tracing().zip(self.traced_site) {
            tracing.tell_share(self.host, site, side.span, value);
        }
        value
    }

    /// Whether the guard of a rule or a branch is true.
    #[inline]
    pub(super) fn passes(&mut self, guard: &Guard, site: SiteId) -> bool {
        match self.tracing() {
            None => self.is_true(guard),
            Some(tracing) => self.passes_traced(tracing, site),
        }
    }

    #[inline]
    pub(super) fn passes_at(&mut self, site: SiteId) -> bool {
        self.passes(&self.machine.guards[site], site)
    }

    #[inline]
    pub(super) fn weight(&mut self, weight: &Expr, site: SiteId) -> f64 {
        self.traced_site = Some(site);
        let weight = self.value(weight).as_f64();
        self.traced_site = None;
        self.tell(Note::Weighed(site.0, weight));
        weight
    }

    fn passes_traced(&mut self, tracing: &Tracing, site: SiteId) -> bool {
        self.traced_site = Some(site);
        let mut parts = tracing.guards[site].parts.iter();
        let false_part = parts.find(|(part, _)| !self.value(part).is_true());
        self.traced_site = None;
        if let Some((_, text)) = false_part {
            self.tell(Note::False(site.0, text));
        }
        false_part.is_none()
    }
}
