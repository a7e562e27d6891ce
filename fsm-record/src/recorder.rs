use std::collections::VecDeque;
use std::mem::take;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fsm_runtime::Time;
use serde_json::json;

use crate::agent::{Agent, lock};
use crate::chunk::Chunk;
use crate::description::Descriptions;
use crate::log::Log;
use crate::page::{self, Recording};
use crate::shape::{Bounds, Shape};

pub(crate) const MEMORY_LIMIT: usize = 64 << 20;
/// No frame counts for more than this share of the time to keep.
const LONGEST_FRAME: f64 = 0.1;
const FRAMES_IN_A_CHUNK: usize = 64;
/// Memory is freed a chunk at a time, so none should be more than this share of the limit.
const CHUNKS_IN_THE_LIMIT: usize = 16;
/// The id of the shapes that are no agent's.
const WORLD: u64 = 0;

/// Keeps the latest frames of a game, and writes the page that replays them.
///
/// ```
/// # use fsm_lang::{Time, record::*};
/// let mut recorder = Recorder::new("Cellar").keep(Time::from_secs(30)).y_down();
/// recorder.scenery(Shape::rect([0.0, 0.0], [20.0, 12.0]));
/// for frame in 0..600 {
///     // Step the machines here.
///     recorder.draw(Shape::point([frame as f32 / 30.0, 3.0]));
///     recorder.end_frame(Time::frame(60));
/// }
/// assert_eq!(recorder.frames_dropped(), 0);
/// ```
pub struct Recorder {
    title: String,
    is_y_down: bool,
    keep: Time,
    memory_limit: usize,

    scenery: Vec<u8>,
    scenery_bounds: Bounds,
    world: Mutex<Log>,
    agents: Vec<(u64, Arc<Mutex<Log>>)>,
    last_id: u64,
    pub(crate) descriptions: Arc<Mutex<Descriptions>>,

    now: Time,
    /// The same, with each long frame counted as a short one.
    counted_time: Time,
    dropped_frames: u64,
    closed: VecDeque<Chunk>,
    closed_memory: usize,
    open: Chunk,
}

impl Recorder {
    /// Keeps the last 60 seconds, within 64 MiB. `title` heads the page.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// assert!(Recorder::new("Cellar").to_html().contains("Cellar"));
    /// ```
    #[must_use]
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            is_y_down: false,
            keep: Time::from_secs(60),
            memory_limit: MEMORY_LIMIT,
            scenery: Vec::new(),
            scenery_bounds: Bounds::default(),
            world: Mutex::default(),
            agents: Vec::new(),
            last_id: WORLD,
            descriptions: Arc::default(),
            now: Time::ZERO,
            counted_time: Time::ZERO,
            dropped_frames: 0,
            closed: VecDeque::new(),
            closed_memory: 0,
            open: Chunk::default(),
        }
    }

    /// How much game time to keep, if memory allows. Older frames are dropped some at a time.
    ///
    /// A frame counts for at most a tenth of this, so a stop at a breakpoint loses little.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// let mut recorder = Recorder::new("Cellar").keep(Time::from_secs(2));
    /// (0..600).for_each(|_| recorder.end_frame(Time::frame(60)));
    /// assert!((400..=480).contains(&recorder.frames_dropped()));
    /// ```
    #[must_use]
    pub fn keep(self, time: impl Into<Time>) -> Self {
        Self { keep: time.into(), ..self }
    }

    /// The most bytes that the kept frames may take. The oldest are dropped to stay within it.
    ///
    /// Besides those, a recorder holds its scenery, one description of each machine, and for each
    /// agent the current frame and the one before.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// let mut recorder = Recorder::new("Cellar").memory_limit(4096);
    /// (0..600).for_each(|_| recorder.end_frame(Time::frame(60)));
    /// assert!(recorder.memory_used() <= 4096);
    /// ```
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Draws the world with `y` growing downward, as on a screen or a grid of tiles.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// let mut recorder = Recorder::new("Cellar").y_down();
    /// recorder.scenery(Shape::label([0.0, 0.0], "top left"));
    /// ```
    #[must_use]
    pub fn y_down(self) -> Self {
        Self { is_y_down: true, ..self }
    }

    /// Adds a row to the replay. It can be given to a machine that is already running.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// let guards: Vec<Agent> = (1..=3).map(|n| recorder.agent(format!("guard {n}"))).collect();
    /// ```
    #[must_use]
    pub fn agent(&mut self, name: impl Into<String>) -> Agent {
        let log = Arc::new(Mutex::new(Log::named(name.into())));
        self.last_id += 1;
        self.agents.push((self.last_id, log.clone()));
        Agent::new(log, self.descriptions.clone())
    }

    /// Adds a shape to every frame, past and future: a wall, say.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.scenery(Shape::rect([0.0, 0.0], [20.0, 1.0]).filled());
    /// ```
    pub fn scenery(&mut self, shape: Shape) {
        shape.write(&mut self.scenery, &mut self.scenery_bounds);
    }

    /// Adds a shape that is no agent's to this frame: the player, say.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::point([2.0, 3.0]).color(Color::Green));
    /// recorder.end_frame(Time::frame(60));
    /// ```
    pub fn draw(&self, shape: Shape) {
        lock(&self.world).draw(&shape);
    }

    /// Makes one frame, which lasted `dt`, of all that was traced and drawn since the last.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.end_frame(Time::frame(60));
    /// recorder.end_frame(std::time::Duration::from_millis(20));
    /// ```
    pub fn end_frame(&mut self, dt: impl Into<Time>) {
        let (chunk, dt) = (&mut self.open, dt.into());
        let longest = self.keep.mul_f64(LONGEST_FRAME).max(Time::from_units(1));
        self.now = self.now.saturating_add(dt);
        self.counted_time = self.counted_time.saturating_add(dt.min(longest));
        chunk.take_log(WORLD, &mut lock(&self.world));
        self.agents.retain(|(id, log)| {
            // Asked first, so that nothing can be added after the last look at the log.
            let is_leaving = Arc::strong_count(log) == 1;
            chunk.take_agent(*id, &mut lock(log), self.now);
            if is_leaving {
                chunk.note_leaving(*id);
            }
            !is_leaving
        });
        chunk.end_frame(self.now, self.counted_time);

        let is_full = chunk.memory() > self.memory_limit / CHUNKS_IN_THE_LIMIT;
        if is_full || chunk.times.len() == FRAMES_IN_A_CHUNK {
            chunk.shrink();
            self.closed_memory += chunk.memory();
            self.closed.push_back(take(chunk));
        }
        self.drop_old_chunks();
    }

    fn drop_old_chunks(&mut self) {
        while let Some(oldest) = self.closed.front() {
            let age = self.counted_time.saturating_sub(oldest.counted_time);
            if age <= self.keep && self.memory_used() <= self.memory_limit {
                break;
            }
            self.closed_memory -= oldest.memory();
            self.dropped_frames += oldest.times.len() as u64;
            self.closed.pop_front();
        }
    }

    /// How many bytes the kept frames take.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// assert_eq!(recorder.memory_used(), 0);
    /// recorder.end_frame(Time::frame(60));
    /// assert!(recorder.memory_used() > 0);
    /// ```
    #[must_use]
    pub fn memory_used(&self) -> usize {
        self.closed_memory + if self.open.times.is_empty() { 0 } else { self.open.memory() }
    }

    /// How many of the oldest frames are no longer kept.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// (0..600).for_each(|_| recorder.end_frame(Time::from_secs(1)));
    /// assert!(recorder.frames_dropped() > 0);
    /// ```
    #[must_use]
    pub fn frames_dropped(&self) -> u64 {
        self.dropped_frames
    }

    /// The page for the frames that have been ended. It is one file, and needs no network.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// assert!(recorder.to_html().starts_with("<!doctype html>"));
    /// ```
    #[must_use]
    pub fn to_html(&self) -> String {
        let mut html = Vec::new();
        page::write(&[self.recording()], &mut html).expect("a `Vec` takes all that is written");
        String::from_utf8(html).expect("only text is written")
    }

    /// Writes [`Self::to_html`] to a file. Recording can go on afterwards.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// # let folder = std::env::temp_dir().join(format!("fsm-record-{}", std::process::id()));
    /// # std::fs::create_dir_all(&folder)?;
    /// recorder.save(folder.join("cellar.html"))?;
    /// # assert_eq!(std::fs::read_to_string(folder.join("cellar.html"))?, recorder.to_html());
    /// # std::fs::remove_dir_all(folder)?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be written. An older file of that name then stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        crate::file::write_with(path.as_ref(), &|output| page::write(&[self.recording()], output))
    }

    pub(crate) fn recording(&self) -> Recording<'_> {
        let chunks = self.closed.iter().chain([&self.open]).filter(|it| !it.times.is_empty());
        let mut bounds = self.scenery_bounds;
        chunks.clone().for_each(|chunk| bounds.include(chunk.bounds));
        let head = json!({
            "title": self.title,
            "isYDown": self.is_y_down,
            "firstFrame": self.dropped_frames,
            "unitsPerSecond": Time::UNITS_PER_SEC,
            "bounds": (!bounds.is_empty()).then(|| bounds.0.map(|it| it.clamp(f32::MIN, f32::MAX))),
            "scenery": STANDARD.encode(&self.scenery),
        });
        Recording { head, chunks: chunks.collect() }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("title", &self.title).finish_non_exhaustive()
    }
}
