//! The recorder's shapes, in a form that the window can read too.

use fsm_lang::record::{self, Color};

use crate::Vec2;

/// Each constructor does what that of [`record::Shape`] does.
#[derive(Clone)]
pub struct Shape {
    pub(crate) at: Vec2,
    pub(crate) form: Form,
    pub(crate) color: Option<Color>,
    pub(crate) is_filled: bool,
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) is_overlay: bool,
}

#[derive(Clone)]
pub(crate) enum Form {
    Point,
    Label(String),
    Circle(f32),
    Ray(Vec2),
    Rect(Vec2),
    Cone { facing: Vec2, half_angle: f32, range: f32 },
}

impl Shape {
    fn new(at: Vec2, form: Form) -> Self {
        Self { at, form, color: None, is_filled: false, is_overlay: false }
    }

    pub fn point(at: Vec2) -> Self {
        Self::new(at, Form::Point)
    }

    pub fn label(at: Vec2, text: impl Into<String>) -> Self {
        Self::new(at, Form::Label(text.into()))
    }

    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::new(centre, Form::Circle(radius))
    }

    pub fn ray(from: Vec2, to: Vec2) -> Self {
        Self::new(from, Form::Ray(to))
    }

    pub fn rect(corner: Vec2, opposite: Vec2) -> Self {
        Self::new(corner, Form::Rect(opposite))
    }

    pub fn cone(apex: Vec2, facing: Vec2, half_angle: f32, range: f32) -> Self {
        Self::new(apex, Form::Cone { facing, half_angle, range })
    }

    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn filled(self) -> Self {
        Self { is_filled: true, ..self }
    }

    /// The window shows it only while the debug overlay is on. A replay always does.
    pub fn overlay(self) -> Self {
        Self { is_overlay: true, ..self }
    }

    pub(crate) fn recorded(&self) -> record::Shape {
        let shape = match self.form {
            Form::Point => record::Shape::point(self.at),
            Form::Label(ref text) => record::Shape::label(self.at, text.clone()),
            Form::Circle(radius) => record::Shape::circle(self.at, radius),
            Form::Ray(to) => record::Shape::ray(self.at, to),
            Form::Rect(opposite) => record::Shape::rect(self.at, opposite),
            Form::Cone { facing, half_angle, range } => {
                record::Shape::cone(self.at, facing, half_angle, range)
            }
        };
        let shape = if self.is_filled { shape.filled() } else { shape };
        self.color.into_iter().fold(shape, record::Shape::color)
    }
}
