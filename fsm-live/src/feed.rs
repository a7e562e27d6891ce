//! The newest good version of each machine, and the thread that watches for the next.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use fsm_runtime::support::Reloadable;

use crate::files::{Disk, Embedded, Snapshot};
use crate::lock::lock;
use crate::notice::{NoticeKind, announce};
use crate::version::Version;

/// A change counts once two looks in a row agree, so that a file is not read half written.
const BETWEEN_LOOKS: Duration = Duration::from_millis(25);

pub(crate) struct Feed {
    /// That of `latest`, so that an agent can tell without the lock that it is up to date.
    number: AtomicU64,
    latest: Mutex<Arc<Version>>,
}

impl Feed {
    /// The first call for a machine reads its files, and begins to watch them.
    pub fn of<M: Reloadable>() -> &'static Self {
        static FEEDS: Mutex<Vec<(TypeId, &'static OnceLock<Feed>)>> = Mutex::new(Vec::new());
        let mut feeds = lock(&FEEDS);
        let known = feeds.iter().find(|(machine, _)| *machine == TypeId::of::<M>()).map(|it| it.1);
        let cell = known.unwrap_or_else(|| {
            let cell = Box::leak(Box::default());
            feeds.push((TypeId::of::<M>(), cell));
            cell
        });
        drop(feeds);

        let mut opened = None;
        let feed = cell.get_or_init(|| {
            let (version, snapshot) = read::<M>(0);
            opened = Some((snapshot, version.as_ref().err().cloned()));
            let version = version.or_else(|_| Version::build::<M>(&Embedded(M::FSM_FILES), 0));
            let version = version.expect("the text from which the game was built compiles again");
            Self { number: AtomicU64::new(0), latest: Mutex::new(Arc::new(version)) }
        });
        if let Some((snapshot, errors)) = opened {
            errors.into_iter().for_each(refuse::<M>);
            let watcher =
                thread::Builder::new().name(format!("fsm {}", M::FSM_SCHEMA.machine_name()));
            if let Err(cause) = watcher.spawn(move || feed.watch::<M>(snapshot)) {
                refuse::<M>(format!("error: cannot watch the files: {cause}\n"));
            }
        }
        feed
    }

    pub fn is_at(&self, version: &Version) -> bool {
        self.number.load(Ordering::Acquire) == version.number
    }

    pub fn latest(&self) -> Arc<Version> {
        Arc::clone(&lock(&self.latest))
    }

    fn watch<M: Reloadable>(&self, mut used: Snapshot) {
        let mut previous = used.again();
        loop {
            thread::sleep(BETWEEN_LOOKS);
            let current = used.again();
            if current != used && current == previous {
                let version;
                (version, used) = read::<M>(self.number.load(Ordering::Acquire) + 1);
                version.map_or_else(refuse::<M>, |version| self.publish::<M>(version));
            }
            previous = current;
        }
    }

    fn publish<M: Reloadable>(&self, version: Version) {
        let (number, warnings) = (version.number, version.warnings.clone());
        *lock(&self.latest) = Arc::new(version);
        self.number.store(number, Ordering::Release);
        announce::<M>(NoticeKind::Reloaded, warnings);
    }
}

fn read<M: Reloadable>(number: u64) -> (Result<Version, String>, Snapshot) {
    let disk = Disk::new(M::FSM_FILES);
    (Version::build::<M>(&disk, number), disk.into_snapshot())
}

fn refuse<M: Reloadable>(errors: String) {
    announce::<M>(NoticeKind::Refused, errors);
}
