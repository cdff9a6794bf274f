//! Words events for a reader: wrapped and spaced on a terminal, one to a line in a pipe.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::base::{Advice, Event, HostValue, Response, ScriptKind, TextPart};
use crate::engine::Captions;

const PLAIN: Style = Style::new();
const FAINT: Style = Style::new().dimmed();
const STRONG: Style = Style::new().bold();
const ADVICE: Style = AnsiColor::Cyan.on_default();
/// Ends bold and italics, and leaves the colour of the line as it is.
const END_OF_EMPHASIS: &str = "\u{1b}[22;23m";

pub(crate) struct StoryText {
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
            Event::Text {
                text,
                speaker_name,
                parts,
                ..
            } => {
                let mut text = self.emphasised(text, parts);
                if let Some(name) = speaker_name {
                    let name = self.styled(&captions.speaker.with([name, ""]), STRONG);
                    text = format!("{name} {text}").into();
                }
                self.gap(out);
                self.styled_line(("", PLAIN), (&text, PLAIN), out);
            }
            Event::Message {
                text, player: true, ..
            } => self.paragraph(text, out),
            Event::Status {
                label,
                lines,
                parts,
                ..
            } => self.status(label, lines, parts, out),
            Event::Over { .. } => {
                self.gap(out);
                self.line(("", PLAIN), (&captions.the_end, STRONG), out);
            }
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
                    self.numbered(position, &printable(option), PLAIN, out);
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
            parts,
            ..
        } in responses
        {
            match locked {
                None => self.numbered(*number, &self.emphasised(label, parts), PLAIN, out),
                Some(reason) => self.numbered(
                    *number,
                    &printable(&captions.locked.after(label, [reason, ""])),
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
            parts,
            ..
        } in advice
        {
            let numbers: Vec<String> = recommends.iter().map(u32::to_string).collect();
            let numbers = captions.or.series(&numbers);
            let advises = if recommends.is_empty() {
                String::new()
            } else {
                captions.advises.after("", [&numbers, ""])
            };
            let name = captions.speaker.with([name, ""]);
            let said = self.emphasised(text, parts);
            let line = format!("{} {said}{}", printable(&name), printable(&advises));
            self.styled_line(("  ", PLAIN), (&line, ADVICE), out);
        }
    }

    fn status(&mut self, label: &str, lines: &[String], parts: &[Vec<TextPart>], out: &mut String) {
        self.gap(out);
        self.line(("", PLAIN), (label, STRONG), out);
        for (position, line) in lines.iter().enumerate() {
            let parts = parts.get(position).map_or(&[][..], Vec::as_slice);
            self.styled_line(("  ", PLAIN), (&self.emphasised(line, parts), PLAIN), out);
        }
    }

    /// A text that is safe to print, in italics and bold where a terminal can show them.
    fn emphasised<'t>(&self, text: &'t str, parts: &[TextPart]) -> Cow<'t, str> {
        if parts.is_empty() || !self.has_color {
            return printable(text);
        }
        let mut styled = String::new();
        for part in parts {
            let style = if part.strong { STRONG } else { PLAIN };
            let style = if part.emphasis { style.italic() } else { style };
            styled.push_str(&self.styled(&part.text, style));
        }
        styled.into()
    }

    /// Each word is styled by itself, since a line may be wrapped between any two.
    fn styled(&self, text: &str, style: Style) -> String {
        let text = printable(text);
        if !self.has_color || style == PLAIN {
            return text.into_owned();
        }
        let mut styled = String::new();
        for piece in text.split_inclusive([' ', '\n']) {
            let word = piece.trim_end();
            let _ = write!(
                styled,
                "{style}{word}{END_OF_EMPHASIS}{}",
                &piece[word.len()..]
            );
        }
        styled
    }

    /// The label must be safe to print.
    fn numbered(&self, number: u32, label: &str, style: Style, out: &mut String) {
        if self.width.is_none() {
            out.extend(["  ", itoa::Buffer::new().format(number), ". ", label, "\n"]);
        } else {
            self.styled_line(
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

    fn line(&self, prefix: (&str, Style), (text, style): (&str, Style), out: &mut String) {
        self.styled_line(prefix, (&printable(text), style), out);
    }

    /// A text that is safe to print, after a prefix, with its further lines indented as far.
    fn styled_line(
        &self,
        (prefix, prefix_style): (&str, Style),
        (text, style): (&str, Style),
        out: &mut String,
    ) {
        let Some(width) = self.width else {
            return out.extend([prefix, text, "\n"]);
        };
        let [prefix_style, style] =
            [prefix_style, style].map(|style| if self.has_color { style } else { PLAIN });
        let indent = " ".repeat(prefix.len());
        for (index, line) in textwrap::wrap(text, width.saturating_sub(prefix.len()).max(10))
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

const ISOLATES: std::ops::RangeInclusive<char> = '\u{2066}'..='\u{2068}';
const END_OF_ISOLATE: char = '\u{2069}';

/// Text that a terminal will show and not obey. It may set the direction of its own words, but
/// not of what is printed after it, and it may not turn letters round.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |is_plain, byte| {
        is_plain & (b' '..=b'~').contains(&byte)
    });
    if is_plain {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            safe.push('\n');
        }
        push_printable_line(line, &mut safe);
    }
    safe.into()
}

fn push_printable_line(line: &str, safe: &mut String) {
    let mut open_isolates = 0;
    for c in line.chars() {
        // An embedding is the older form of an isolate.
        let c = match c {
            '\u{202a}' => '\u{2066}',
            '\u{202b}' => '\u{2067}',
            '\u{202c}' => END_OF_ISOLATE,
            '\u{202d}' | '\u{202e}' => char::REPLACEMENT_CHARACTER,
            c if c.is_control() && c != '\t' => char::REPLACEMENT_CHARACTER,
            c => c,
        };
        if ISOLATES.contains(&c) {
            open_isolates += 1;
        } else if c == END_OF_ISOLATE && open_isolates == 0 {
            continue;
        } else if c == END_OF_ISOLATE {
            open_isolates -= 1;
        }
        safe.push(c);
    }
    safe.extend(std::iter::repeat_n(END_OF_ISOLATE, open_isolates));
}
