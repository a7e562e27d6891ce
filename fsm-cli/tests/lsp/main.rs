//! `fsm lsp`. In the texts, `$` is the cursor.

mod client;
mod completion;
mod corpus;
mod diagnostics;
mod keywords;
mod names;
mod session;
mod views;
