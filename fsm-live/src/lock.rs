use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in a host or a listener leaves nothing half changed here, so it must not end hot reload.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
