//! What writers and builders use. It touches no file; the command line hands it text.

pub(crate) mod builder;
pub(crate) mod compat;
pub(crate) mod editor;
pub(crate) mod format;
pub(crate) mod graph;
pub(crate) mod import;
pub(crate) mod links;
pub(crate) mod lints;
pub(crate) mod markup;
pub(crate) mod opener;
pub(crate) mod packing;
pub(crate) mod reach;
pub(crate) mod reading;
mod saved_text;
mod screen;
pub(crate) mod shell;
pub(crate) mod story_text;
pub(crate) mod strings;
mod table;
pub(crate) mod test;
mod timetables;
pub(crate) mod why;
pub(crate) mod workbench;
