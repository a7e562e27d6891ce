//! Telling the host's tracer. For a host type that has none, all of this compiles to nothing.

use fsm_dsl::ir::SiteId;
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
