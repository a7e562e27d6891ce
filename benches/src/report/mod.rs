//! Tables of results, for the terminal and for the docs.

mod chart;
mod docs;
mod headlines;
mod table;

pub use chart::Chart;
pub use docs::write_docs;
pub use table::{Row, Table, markdown, thousands};
