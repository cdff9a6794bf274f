//! Words events for a reader: wrapped and spaced on a terminal, one to a line in a pipe.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::output::printable;
use crate::base::{Advice, Event, HostValue, Response, ScriptKind, series};
use crate::engine::Captions;

const PLAIN: Style = Style::new();
const FAINT: Style = Style::new().dimmed();
const STRONG: Style = Style::new().bold();
const ADVICE: Style = AnsiColor::Cyan.on_default();

pub(super) struct StoryText {
    /// `None` in a pipe.
    width: Option<usize>,
    has_color: bool,
    has_begun: bool,
    /// A scene has started, and has shown nothing yet.
    is_new_scene: bool,
}

impl StoryText {
    pub fn new(width: Option<usize>, has_color: bool) -> StoryText {
        StoryText {
            width,
            has_color: has_color && width.is_some(),
            has_begun: false,
            is_new_scene: false,
        }
    }

    pub fn render(&mut self, event: &Event, captions: &Captions, out: &mut String) {
        match event {
            Event::Script { kind, .. } => self.is_new_scene |= *kind != ScriptKind::Code,
            Event::Text { text }
            | Event::Message {
                text, player: true, ..
            } => self.paragraph(text, out),
            Event::Menu { responses, advice } => self.menu(responses, advice, captions, out),
            Event::ChooseYesNo { prompt } => {
                self.paragraph(&captions.yes_or_no.after(prompt, ["", ""]), out)
            }
            Event::ChooseName { prompt, default } if default.is_empty() => {
                self.paragraph(prompt, out)
            }
            Event::ChooseName { prompt, default } => {
                self.paragraph(&captions.name_default.after(prompt, [default, ""]), out)
            }
            Event::ChooseNumber { prompt, min, max } => self.paragraph(
                &captions
                    .number_range
                    .after(prompt, [&min.to_string(), &max.to_string()]),
                out,
            ),
            Event::ChooseFrom {
                prompt, options, ..
            } => {
                self.paragraph(prompt, out);
                for (position, option) in (1..).zip(options) {
                    self.numbered(position, option, PLAIN, out);
                }
            }
            _ => {}
        }
    }

    pub fn echo(&mut self, answer: &HostValue, captions: &Captions, out: &mut String) {
        let typed = match answer {
            HostValue::Bool(truth) => if *truth { &captions.yes } else { &captions.no }.clone(),
            HostValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                itoa::Buffer::new().format(*number as i64).to_owned()
            }
            HostValue::Number(number) => number.to_string(),
            HostValue::Text(text) => text.clone(),
            _ => String::new(),
        };
        self.line(("> ", FAINT), (&typed, FAINT), out);
    }

    fn menu(
        &mut self,
        responses: &[Response],
        advice: &[Advice],
        captions: &Captions,
        out: &mut String,
    ) {
        self.gap(out);
        for Response {
            number,
            label,
            locked,
        } in responses
        {
            match locked {
                None => self.numbered(*number, label, PLAIN, out),
                Some(reason) => self.numbered(
                    *number,
                    &captions.locked.after(label, [reason, ""]),
                    FAINT,
                    out,
                ),
            }
        }
        if !advice.is_empty() {
            self.gap(out);
        }
        for Advice {
            name,
            text,
            recommends,
            ..
        } in advice
        {
            let numbers = series(recommends.iter().map(u32::to_string), &captions.or);
            let advises = if recommends.is_empty() {
                String::new()
            } else {
                captions.advises.after("", [&numbers, ""])
            };
            self.line(
                ("  ", PLAIN),
                (&format!("{name}: {text}{advises}"), ADVICE),
                out,
            );
        }
    }

    fn numbered(&self, number: u32, label: &str, style: Style, out: &mut String) {
        if self.width.is_none() {
            out.extend([
                "  ",
                itoa::Buffer::new().format(number),
                ". ",
                &printable(label),
                "\n",
            ]);
        } else {
            self.line(
                (
                    &format!("  {number}. "),
                    if style == PLAIN { STRONG } else { style },
                ),
                (label, style),
                out,
            );
        }
    }

    fn paragraph(&mut self, text: &str, out: &mut String) {
        self.gap(out);
        self.line(("", PLAIN), (text, PLAIN), out);
    }

    /// On a terminal, a blank line before each paragraph and a rule before each scene.
    fn gap(&mut self, out: &mut String) {
        let is_new_scene = std::mem::take(&mut self.is_new_scene);
        let Some(width) = self
            .width
            .filter(|_| std::mem::replace(&mut self.has_begun, true))
        else {
            return;
        };
        out.push('\n');
        if is_new_scene {
            self.line(("", PLAIN), (&"─".repeat(width), FAINT), out);
            out.push('\n');
        }
    }

    /// A text after a prefix, with its further lines indented as far.
    fn line(
        &self,
        (prefix, prefix_style): (&str, Style),
        (text, style): (&str, Style),
        out: &mut String,
    ) {
        let text = printable(text);
        let Some(width) = self.width else {
            return out.extend([prefix, &text, "\n"]);
        };
        let [prefix_style, style] =
            [prefix_style, style].map(|style| if self.has_color { style } else { PLAIN });
        let indent = " ".repeat(prefix.len());
        for (index, line) in textwrap::wrap(&text, width.saturating_sub(prefix.len()).max(10))
            .iter()
            .enumerate()
        {
            let prefix = if index == 0 { prefix } else { &indent };
            let _ = writeln!(
                out,
                "{prefix_style}{prefix}{prefix_style:#}{style}{line}{style:#}"
            );
        }
    }
}
