use core::fmt::{self, Alignment, Write};

/// Writes a number with its unit, padded as one and to the right unless told otherwise.
/// `Formatter::pad` would need a `String`, and would take the precision as a length to cut at.
pub(crate) fn write_padded(f: &mut fmt::Formatter<'_>, text: fmt::Arguments<'_>) -> fmt::Result {
    let Some(width) = f.width() else {
        return f.write_fmt(text);
    };
    let mut length = Length(0);
    length.write_fmt(text)?;
    let padding = width.saturating_sub(length.0);
    let before = match f.align() {
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        _ => padding,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    f.write_fmt(text)?;
    (before..padding).try_for_each(|_| f.write_char(fill))
}

struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}
