//! The newest good version of each machine, and the thread that watches for the next.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use fsm_dsl::source::MemoryLoader;
use fsm_runtime::support::Reloadable;

use crate::files::{Disk, Embedded, Snapshot};
use crate::lock::lock;
use crate::notice::{NoticeKind, announce};
use crate::setting::Setting;
use crate::version::Version;

/// A change counts once two readings in a row agree, so that a file is not read half written.
const BETWEEN_READINGS: Duration = Duration::from_millis(25);

pub(crate) struct Feed {
    /// That of `latest`, so that an agent can tell without the lock that it is up to date.
    number: AtomicU64,
    current: Mutex<Current>,
}

struct Current {
    latest: Arc<Version>,
    /// All that the game has been seen to set. `latest` can hold each of them.
    settings: Vec<Setting>,
}

impl Feed {
    fn new(version: Version) -> Self {
        let number = AtomicU64::new(version.number);
        Self {
            number,
            current: Mutex::new(Current { latest: Arc::new(version), settings: Vec::new() }),
        }
    }

    /// A feed that watches nothing, for tests.
    pub fn of_text<M: Reloadable>(text: &str) -> &'static Self {
        let loader = MemoryLoader::default().with("main.fsm", text);
        let version = Version::build::<M>(&["main.fsm"], &loader);
        Box::leak(Box::new(Self::new(version.unwrap_or_else(|errors| panic!("{errors}")))))
    }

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
            let (version, snapshot) = read::<M>();
            opened = Some((snapshot, version.as_ref().err().cloned()));
            Self::new(version.unwrap_or_else(|_| built::<M>()))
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
        self.number() == version.number
    }

    pub fn number(&self) -> u64 {
        self.number.load(Ordering::Acquire)
    }

    pub fn latest(&self) -> Arc<Version> {
        Arc::clone(&lock(&self.current).latest)
    }

    /// From now on, only a version that can hold these is good. If the latest cannot, the game
    /// goes back to the text from which it was built, which always can.
    pub fn require<M: Reloadable>(&self, settings: impl IntoIterator<Item = Setting>) {
        let mut current = lock(&self.current);
        let known = current.settings.len();
        for setting in settings {
            if !current.settings.iter().any(|it| it.is_like(&setting)) {
                current.settings.push(setting);
            }
        }
        if let Err(errors) = current.latest.check::<M>(&current.settings[known..]) {
            self.set_latest(&mut current, built::<M>());
            drop(current);
            refuse::<M>(errors);
        }
    }

    fn watch<M: Reloadable>(&self, mut used: Snapshot) {
        let mut previous = used.again();
        loop {
            thread::sleep(BETWEEN_READINGS);
            let current = used.again();
            if current != used && current == previous {
                let version;
                (version, used) = read::<M>();
                match version.and_then(|version| self.publish::<M>(version)) {
                    Ok(warnings) => announce::<M>(NoticeKind::Reloaded, warnings),
                    Err(errors) => refuse::<M>(errors),
                }
            }
            previous = current;
        }
    }

    /// Gives the version's warnings.
    fn publish<M: Reloadable>(&self, version: Version) -> Result<String, String> {
        let (mut current, warnings) = (lock(&self.current), version.warnings.clone());
        version.check::<M>(&current.settings)?;
        self.set_latest(&mut current, version);
        Ok(warnings)
    }

    fn set_latest(&self, current: &mut Current, version: Version) {
        current.latest = Arc::new(version);
        self.number.store(current.latest.number, Ordering::Release);
    }
}

fn read<M: Reloadable>() -> (Result<Version, String>, Snapshot) {
    let disk = Disk::new(M::FSM_FILES);
    (Version::build::<M>(&disk.roots(M::FSM_ROOTS), &disk), disk.into_snapshot())
}

/// The compiler gets the very files that it accepted when the game was built. Only a limit that
/// the game has put on the parser can stop it, and then there is no machine to run.
fn built<M: Reloadable>() -> Version {
    let roots: Vec<_> = M::FSM_ROOTS.iter().map(|&(_, file)| M::FSM_FILES[file].path).collect();
    Version::build::<M>(&roots, &Embedded(M::FSM_FILES)).unwrap_or_else(|errors| {
        panic!("hot reload cannot compile `{}`:\n{errors}", M::FSM_SCHEMA.machine_name())
    })
}

fn refuse<M: Reloadable>(errors: String) {
    announce::<M>(NoticeKind::Refused, errors);
}
