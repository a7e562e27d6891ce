use std::borrow::Cow;

use crate::bytes::Put;

/// Ends the shapes of a frame that had too many. No shape begins with it.
pub(crate) const CUT_SHORT: u8 = 7;

/// Something to draw in the world, in the game's own units.
///
/// A place is anything that converts to `[x, y]`, such as a pair or glam's `Vec2`. A 3D game
/// gives `[x, z]` to be seen from above, or `[x, y]` from the side. A shape with a number that is
/// not finite is left out.
///
/// ```
/// # use fsm_lang::{Time, record::*};
/// # let mut recorder = Recorder::new("Cellar");
/// let [x, _, z] = [4.0, 1.5, 6.0];
/// recorder.draw(Shape::circle((x, z), 0.5).filled().color(Color::Blue));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Shape {
    form: Form,
    at: [f32; 2],
    /// What these mean, and how many count, depends on the form.
    measures: [f32; 3],
    text: Cow<'static, str>,
    color: Option<Color>,
    is_filled: bool,
}

/// In the order of `page/records.js`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Point,
    Label,
    Circle,
    Ray,
    Rect,
    Cone,
}

/// A colour that the page adjusts to suit a light or a dark theme.
///
/// ```
/// # use fsm_lang::{Time, record::*};
/// # let mut recorder = Recorder::new("Cellar");
/// let is_seen = true;
/// let color = if is_seen { Color::Red } else { Color::Gray };
/// recorder.draw(Shape::ray([0.0, 0.0], [8.0, 2.0]).color(color));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Color {
    Gray,
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Blue,
    Purple,
    Pink,
}

/// The part of the world that shapes have been drawn in: left, low, right and high.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds(pub [f32; 4]);

impl Shape {
    /// A dot whose size does not change with the zoom.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::point([2.0, 3.0]));
    /// ```
    pub fn point(at: impl Into<[f32; 2]>) -> Self {
        Self::new(Form::Point, at, [0.0; 3])
    }

    /// One line of text, centred on `at`.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::label([2.0, 4.0], format!("{} hp", 80)));
    /// ```
    pub fn label(at: impl Into<[f32; 2]>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), ..Self::new(Form::Label, at, [0.0; 3]) }
    }

    /// A body, or a range of hearing.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::circle([2.0, 3.0], 10.0));
    /// ```
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Form::Circle, center, [radius.abs(), 0.0, 0.0])
    }

    /// A straight line, such as a line of sight.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::ray([2.0, 3.0], [9.0, 5.0]));
    /// ```
    pub fn ray(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        let [x, y] = to.into();
        Self::new(Form::Ray, from, [x, y, 0.0])
    }

    /// An upright box between two opposite corners.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.scenery(Shape::rect([0.0, 0.0], [20.0, 12.0]));
    /// ```
    pub fn rect(corner: impl Into<[f32; 2]>, opposite: impl Into<[f32; 2]>) -> Self {
        let [x, y] = opposite.into();
        Self::new(Form::Rect, corner, [x, y, 0.0])
    }

    /// A field of view. It opens by `half_angle` radians to each side of the vector `facing`.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// // A right angle in all, looking along x.
    /// recorder.draw(Shape::cone([2.0, 3.0], [1.0, 0.0], 45_f32.to_radians(), 12.0));
    /// ```
    pub fn cone(
        apex: impl Into<[f32; 2]>,
        facing: impl Into<[f32; 2]>,
        half_angle: f32,
        range: f32,
    ) -> Self {
        let [x, y] = facing.into();
        Self::new(Form::Cone, apex, [range.abs(), y.atan2(x), half_angle.abs()])
    }

    /// Without this, an agent's shape has the colour of its state, and any other is gray.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.draw(Shape::point([2.0, 3.0]).color(Color::Green));
    /// ```
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Makes a circle, a box or a cone solid.
    ///
    /// ```
    /// # use fsm_lang::{Time, record::*};
    /// # let mut recorder = Recorder::new("Cellar");
    /// recorder.scenery(Shape::rect([5.0, 0.0], [6.0, 8.0]).filled());
    /// ```
    pub fn filled(self) -> Self {
        Self { is_filled: true, ..self }
    }

    fn new(form: Form, at: impl Into<[f32; 2]>, measures: [f32; 3]) -> Self {
        Self { form, at: at.into(), measures, text: "".into(), color: None, is_filled: false }
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>, bounds: &mut Bounds) {
        if !self.at.iter().chain(&self.measures).all(|number| number.is_finite()) {
            return;
        }
        let color = self.color.map_or(0, |color| color as u8 + 1);
        bytes.push(self.form as u8 | u8::from(self.is_filled) << 3 | color << 4);
        let count = match self.form {
            Form::Point | Form::Label => 0,
            Form::Circle => 1,
            Form::Ray | Form::Rect => 2,
            Form::Cone => 3,
        };
        self.at.iter().chain(&self.measures[..count]).for_each(|&number| bytes.put_f32(number));

        // How far an agent sees or hears says little about where the action is.
        let ([x, y], [first, second, _]) = (self.at, self.measures);
        bounds.include(Bounds(match self.form {
            Form::Rect => [x.min(first), y.min(second), x.max(first), y.max(second)],
            Form::Circle if self.is_filled => [x - first, y - first, x + first, y + first],
            _ => [x, y, x, y],
        }));
        if self.form == Form::Label {
            bytes.put_text(&self.text);
        }
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self([f32::MAX, f32::MAX, f32::MIN, f32::MIN])
    }
}

impl Bounds {
    pub fn include(&mut self, Self([left, low, right, high]): Self) {
        let [a, b, c, d] = self.0;
        self.0 = [a.min(left), b.min(low), c.max(right), d.max(high)];
    }

    pub fn is_empty(self) -> bool {
        self.0[0] > self.0[2]
    }
}
