//! Translates a subset of Rust into the IR.
//!
//! `source` indexes the items of every file. Starting from the entry, `check` gives each function
//! a typed `tree`, and `lower` turns that into IR, asking for more functions as it meets calls.
//! The methods of Rust's own types are ordinary functions, in `prelude.rs`.

mod check;
mod lower;
mod shape;
mod source;
mod tree;
mod types;
mod unseen;

use crate::ir::Program;
use crate::request::Request;
use anyhow::Result;

pub fn translate(request: &Request) -> Result<Program> {
    // Each thread keeps every text that it has parsed, for the sake of spans, until it is told this.
    proc_macro2::extra::invalidate_current_thread_spans();
    lower::program(&source::Source::read(request.sources)?, request)
}
