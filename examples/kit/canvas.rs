//! What a game draws on. It feeds the recorder, and the window if there is one.

use std::fmt::Display;
use std::mem::take;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};

use fsm_lang::Time;
use fsm_lang::record::{Agent, Color, Recorder};

use crate::{Shape, Vec2};

const REPLAY: &str = "replay.html";
/// An error stays until the next message.
const LIFE_OF_GOOD_NEWS: Time = Time::from_secs(3);
/// Green is the player's, and cyan the overlay's.
const STATE_COLORS: [Color; 6] =
    [Color::Red, Color::Orange, Color::Yellow, Color::Blue, Color::Purple, Color::Pink];

/// What the keyboard can ask of a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Left,
    Right,
    Jump,
    Fire,
    Difficulty,
    Save,
    Load,
    Restart,
    Replay,
}

/// All that the window shows for one frame of the game.
#[derive(Clone, Default)]
pub(crate) struct Picture {
    pub scenery: Vec<Shape>,
    pub shapes: Vec<Shape>,
    pub captions: Vec<Result<String, String>>,
    pub length: Time,
}

pub struct Canvas {
    pub(crate) recorder: Recorder,
    /// The window answers each picture with the keys, once it is time for the next frame.
    pub(crate) window: Option<(Sender<Picture>, Receiver<Vec<Key>>)>,
    /// The one that is being drawn, and the one before.
    picture: Picture,
    last: Picture,
    keys: Vec<Key>,
    /// With its age.
    message: Option<(Result<String, String>, Time)>,
}

impl Canvas {
    pub fn new(recorder: Recorder) -> Self {
        let (picture, last) = Default::default();
        Self { recorder, window: None, picture, last, keys: Vec::new(), message: None }
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// A key that moves or fires counts while it is held, and any other once.
    pub fn has(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    pub fn agent(&mut self, name: impl Into<String>) -> Agent {
        self.recorder.agent(name)
    }

    pub fn scenery(&mut self, shape: Shape) {
        self.recorder.scenery(shape.recorded());
        self.picture.scenery.push(shape);
    }

    pub fn draw(&mut self, shape: Shape) {
        self.recorder.draw(shape.recorded());
        self.picture.shapes.push(shape);
    }

    /// Draws in the colour of an agent's active `states`, which the overlay names at `at`.
    pub fn pen<'a>(
        &'a mut self,
        agent: &'a Agent,
        at: Vec2,
        states: impl IntoIterator<Item: Display>,
    ) -> Pen<'a> {
        let names: Vec<_> = states.into_iter().map(|state| state.to_string()).collect();
        let names = names.join(" ");
        let color =
            STATE_COLORS[names.bytes().map(usize::from).sum::<usize>() % STATE_COLORS.len()];
        // The replay page names the states itself.
        self.picture.shapes.push(Shape::label(at, names).color(color).overlay());
        Pen { agent, color, shapes: &mut self.picture.shapes }
    }

    /// Puts text at the top of the window for this frame. An error is red.
    pub fn caption(&mut self, text: Result<String, String>) {
        self.picture.captions.push(text);
    }

    /// Shows what came of a key.
    pub fn tell(&mut self, outcome: Result<String, String>) {
        self.message = Some((outcome, Time::ZERO));
    }

    /// If there is a window, this waits until the frame has lasted for `length`.
    pub fn end_frame(&mut self, length: Time) {
        self.recorder.end_frame(length);
        let (shapes, captions) = (take(&mut self.picture.shapes), take(&mut self.picture.captions));
        self.last = Picture { scenery: self.picture.scenery.clone(), shapes, captions, length };
        self.show();
    }

    /// Shows the last frame once more, with another caption. A replay leaves this out.
    pub fn stand_still(&mut self, caption: &str) {
        self.last.captions = take(&mut self.picture.captions);
        self.last.captions.insert(0, Ok(caption.to_owned()));
        self.show();
    }

    fn show(&mut self) {
        let Some((pictures, keys)) = &self.window else { return };
        let mut picture = self.last.clone();
        self.message.take_if(|(text, age)| text.is_ok() && *age > LIFE_OF_GOOD_NEWS);
        if let Some((text, age)) = &mut self.message {
            picture.captions.push(text.clone());
            *age += picture.length;
        }
        match pictures.send(picture).ok().and_then(|()| keys.recv().ok()) {
            Some(keys) => self.keys = keys,
            None => (self.window, self.keys) = (None, Vec::new()),
        }
        if self.has(Key::Replay) {
            self.tell(self.write_replay(REPLAY.as_ref()));
        }
    }

    pub(crate) fn write_replay(&self, path: &Path) -> Result<String, String> {
        match self.recorder.save(path) {
            Ok(()) => Ok(format!("wrote {}", path.display())),
            Err(cause) => Err(format!("cannot write `{}`: {cause}", path.display())),
        }
    }
}

/// Draws one agent's shapes.
pub struct Pen<'a> {
    agent: &'a Agent,
    color: Color,
    shapes: &'a mut Vec<Shape>,
}

impl Pen<'_> {
    pub fn draw(&mut self, shape: Shape) {
        self.agent.draw(shape.recorded());
        self.shapes.push(Shape { color: shape.color.or(Some(self.color)), ..shape });
    }
}
