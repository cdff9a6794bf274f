//! Tests of the real binary and of the public API, as one program so that it is linked once.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests use files and processes"
)]

mod adventures;
mod api;
mod builder;
mod command_line;
mod conversations;
mod docs;
mod edits;
mod endings;
mod error_codes;
mod export;
mod failed_saves;
mod file_cases;
mod formatting;
mod graph;
mod growth;
mod guard;
mod ignore;
mod import;
mod import_dialects;
mod languages;
mod leaving;
mod limits;
mod lsp;
mod map;
mod newcomers;
mod planted;
mod play;
mod plurals;
mod po_files;
mod population;
mod promises;
mod properties;
mod protocol;
mod public_api;
mod random_edits;
mod reach;
mod reach_verdicts;
mod released;
mod saves;
mod serve;
mod strings;
mod support;
mod testing;
mod translation;
mod typed_files;
mod updates;
mod valley;
mod voice;
mod walking;
mod warnings;
mod why;
mod worlds;
