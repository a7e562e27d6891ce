//! The window, which shows a canvas and reads the keys.
//!
//! macroquad needs the main thread for its own loop. So a game runs on another thread, in the same
//! loop as without a window, and the two take turns.

use std::sync::mpsc::{Receiver, Sender, channel};

use fsm_lang::record::Color as Hue;
use macroquad::prelude::*;

use crate::canvas::Picture;
use crate::shape::Form;
use crate::{Canvas, Key, Shape};

const HELD: [(KeyCode, Key); 4] = [
    (KeyCode::Left, Key::Left),
    (KeyCode::Right, Key::Right),
    (KeyCode::Up, Key::Jump),
    (KeyCode::Space, Key::Fire),
];
const PRESSED: [(KeyCode, Key); 5] = [
    (KeyCode::D, Key::Difficulty),
    (KeyCode::F5, Key::Save),
    (KeyCode::F9, Key::Load),
    (KeyCode::Enter, Key::Restart),
    (KeyCode::R, Key::Replay),
];
const KEYS_TO_PLAY: &str = "[Left/Right] walk  [Up] jump  [Space] fire  [D] difficulty  [F5] save  [F9] load  [Enter] restart  ";
const KEYS_TO_WATCH: &str = "[Tab] overlay  [R] write replay  [Esc] quit";

/// The built-in font is sharp at this size, and each of its letters is `LETTER` wide.
const FONT: f32 = 16.0;
const LETTER: f32 = 7.0;
const BACKGROUND: Color = Color::from_hex(0x14181f);
/// After a hitch, the game catches up by at most this many seconds.
const MOST_LAG: f32 = 0.1;

/// Shows the frames of `play` until the window is closed, and returns what `play` does.
pub fn show(
    canvas: &mut Canvas,
    is_played: bool,
    play: impl FnOnce(&mut Canvas) -> String + Send,
) -> Result<String, String> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return Err("cannot open a window, because `DISPLAY` is not set".to_owned());
    }
    let ((to_window, pictures), (to_game, keys)) = (channel(), channel());
    canvas.window = Some((to_window, keys));
    let help = [if is_played { KEYS_TO_PLAY } else { "" }, KEYS_TO_WATCH].concat();
    let window_title = "fsm-lang".to_owned();
    let conf = Conf { window_title, window_width: 1100, window_height: 720, ..Conf::default() };
    std::thread::scope(|scope| {
        let game = scope.spawn(|| {
            let account = play(canvas);
            while canvas.has_window() {
                canvas.stand_still("The game is over.");
            }
            account
        });
        macroquad::Window::from_config(conf, run(pictures, to_game, help));
        game.join().map_err(|_| "the game has crashed".to_owned())
    })
}

async fn run(pictures: Receiver<Picture>, game: Sender<Vec<Key>>, help: String) {
    prevent_quit();
    let Ok(mut picture) = pictures.recv() else { return };
    let (mut lag, mut has_overlay, mut pressed) = (0.0, false, Vec::new());
    while !is_quit_requested() && !is_key_pressed(KeyCode::Escape) {
        has_overlay ^= is_key_pressed(KeyCode::Tab);
        // A tap waits for the game's next frame, which may be some of the window's away.
        pressed
            .extend(HELD.iter().chain(&PRESSED).filter(|it| is_key_pressed(it.0)).map(|it| it.1));
        lag += get_frame_time().min(MOST_LAG);
        while lag > 0.0 {
            pressed.extend(HELD.iter().filter(|it| is_key_down(it.0)).map(|it| it.1));
            _ = game.send(std::mem::take(&mut pressed));
            let Ok(next) = pictures.recv() else { return };
            picture = next;
            lag -= picture.length.as_secs_f32();
        }

        clear_background(BACKGROUND);
        let view = View::around(&picture.scenery);
        let shapes = picture.scenery.iter().chain(&picture.shapes);
        shapes.filter(|shape| has_overlay || !shape.is_overlay).for_each(|shape| view.draw(shape));
        draw_captions(&picture.captions);
        draw_line_of_text(&help, screen_height() - FONT * 1.5, LIGHTGRAY);
        next_frame().await;
    }
}

fn draw_captions(captions: &[Result<String, String>]) {
    let (columns, mut top) = ((screen_width() / LETTER - 2.0).max(1.0) as usize, FONT / 4.0);
    for caption in captions {
        let (text, color) = match caption {
            Ok(text) => (text, WHITE),
            Err(text) => (text, Color::from_hex(0xff9c94)),
        };
        for line in text.lines() {
            for part in line.chars().collect::<Vec<_>>().chunks(columns) {
                draw_line_of_text(&String::from_iter(part), top, color);
                top += FONT;
            }
        }
    }
}

fn draw_line_of_text(text: &str, top: f32, color: Color) {
    draw_rectangle(0.0, top, screen_width(), FONT, BACKGROUND);
    draw_text(text, LETTER, top + FONT * 0.75, FONT, color);
}

/// Takes the game's units, in which `y` grows upward, to pixels.
struct View {
    centre: Vec2,
    scale: f32,
}

impl View {
    /// Fits the walls into the window, with room for text above and below.
    fn around(scenery: &[Shape]) -> Self {
        let corners = scenery.iter().flat_map(|shape| match shape.form {
            Form::Rect(opposite) => [shape.at, opposite],
            _ => [shape.at; 2],
        });
        let corners = corners.map(|it| vec2(it.x, it.y));
        let (low, high) =
            corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let room = vec2(screen_width() - FONT, screen_height() - FONT * 5.0).max(Vec2::ONE);
        Self { centre: (low + high) / 2.0, scale: (room / (high - low)).min_element() }
    }

    fn place(&self, at: crate::Vec2) -> Vec2 {
        let offset = (vec2(at.x, at.y) - self.centre) * vec2(self.scale, -self.scale);
        vec2(screen_width(), screen_height()) / 2.0 + offset
    }

    fn draw(&self, shape: &Shape) {
        let (at, color) = (self.place(shape.at), paint(shape.color));
        let line = |from: Vec2, to: Vec2| draw_line(from.x, from.y, to.x, to.y, 1.0, color);
        match shape.form {
            Form::Point => draw_circle(at.x, at.y, 3.0, color),
            Form::Label(ref text) => {
                let left = at.x - text.chars().count() as f32 * LETTER / 2.0;
                draw_text(text, left.round(), (at.y + FONT / 4.0).round(), FONT, color);
            }
            Form::Circle(radius) if shape.is_filled => {
                draw_circle(at.x, at.y, radius * self.scale, color);
            }
            Form::Circle(radius) => {
                draw_poly_lines(at.x, at.y, 64, radius * self.scale, 0.0, 1.0, color);
            }
            Form::Ray(to) => line(at, self.place(to)),
            Form::Rect(opposite) => {
                let (corner, size) =
                    (at.min(self.place(opposite)), (at - self.place(opposite)).abs());
                match shape.is_filled {
                    true => draw_rectangle(corner.x, corner.y, size.x, size.y, color),
                    false => draw_rectangle_lines(corner.x, corner.y, size.x, size.y, 3.0, color),
                }
            }
            Form::Cone { facing, half_angle, range } => {
                let middle = vec2(facing.x, -facing.y).normalize_or_zero() * range * self.scale;
                let turn = |step: i8| Vec2::from_angle(half_angle * f32::from(step) / 8.0);
                let rim = (-8..=8).map(|step| at + turn(step).rotate(middle));
                let outline: Vec<_> = [at].into_iter().chain(rim).chain([at]).collect();
                outline.windows(2).for_each(|ends| line(ends[0], ends[1]));
            }
        }
    }
}

fn paint(hue: Option<Hue>) -> Color {
    Color::from_hex(match hue {
        Some(Hue::Red) => 0xf85149,
        Some(Hue::Orange) => 0xf0883e,
        Some(Hue::Yellow) => 0xe3c341,
        Some(Hue::Green) => 0x3fb950,
        Some(Hue::Cyan) => 0x39c5cf,
        Some(Hue::Blue) => 0x58a6ff,
        Some(Hue::Purple) => 0xa371f7,
        Some(Hue::Pink) => 0xf778ba,
        _ => 0x59626f,
    })
}
