//! `ink-peer STORY.ink [CHOICES]` compiles a story and prints it as it is played. CHOICES is a file with one digit
//! for each choice to make, from 0. Without it the story stops at its first choice.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is a command"
)]

use std::error::Error;
use std::io::{BufWriter, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = std::env::args().skip(1).map(std::fs::read_to_string);
    let (source, choices) = (
        files.next().ok_or("name a story")??,
        files.next().transpose()?.unwrap_or_default(),
    );
    let json = bladeink_compiler::Compiler::new().compile(&source)?;
    let (mut story, mut out) = (
        bladeink::story::Story::new(&json)?,
        BufWriter::new(std::io::stdout().lock()),
    );
    let mut choices = choices.bytes();
    loop {
        out.write_all(story.continue_maximally()?.as_bytes())?;
        for choice in story.get_current_choices() {
            writeln!(out, "  {}", choice.text)?;
        }
        let Some(digit) = choices.next() else {
            return Ok(out.flush()?);
        };
        story.choose_choice_index(usize::from(digit - b'0'))?;
    }
}
