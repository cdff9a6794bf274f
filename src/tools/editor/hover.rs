//! What to say of a name, as Markdown. A game's own text stays inside a code block.

use super::Analysis;
use super::lookup::origins;
use super::mentions::{Act, Mention, Nature, Sort};
use crate::base::{Signature, Span};
use crate::engine::{Role, builtin_called};

const MOST_LINES: usize = 12;

impl Analysis {
    pub fn hover(&self, point: Span) -> Option<(Span, String)> {
        let mention = self.mention_at(point)?;
        let (sort, all) = self.thing_of(mention);
        let said = match sort {
            Sort::Builtin => about_builtin(builtin_called(&mention.name)?),
            _ => self.about(origins(&all).next()?),
        };
        Some((mention.span, said))
    }

    /// The line that defines something, the comment above it, and for a script or a type what heads
    /// its body.
    fn about(&self, origin: &Mention) -> String {
        let sources = &self.trees.sources;
        let (start, line) = self.line_of(origin.span);
        let text = sources.file(origin.span.file);
        let path = sources.path(origin.span.file);
        let is_comment =
            |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
        let mut lines: Vec<&str> = text[..start]
            .lines()
            .rev()
            .take_while(is_comment)
            .take(MOST_LINES)
            .collect();
        lines.reverse();
        lines.push(line);
        let below = text[start..].lines().skip(1).take(MOST_LINES);
        let scripts = self
            .trees
            .scripts
            .get(&origin.span.file)
            .into_iter()
            .flat_map(|parsed| &parsed.tree.scripts);
        if let Some(script) = scripts
            .into_iter()
            .find(|script| script.name.is_some_and(|name| name.span == origin.span))
        {
            let end = script
                .body
                .first()
                .map_or(script.span.end as usize, |first| self.line_of(first.span).0);
            let preamble = text[start..end.max(start)].lines().skip(1).take(MOST_LINES);
            lines.extend(preamble.filter(|line| !line.trim().is_empty()));
        } else if origin.act == Act::Declares(Nature::Type) && !line.contains('}') {
            lines
                .extend(below.take_while(|line| {
                    line.trim_start().starts_with("param ") || is_comment(line)
                }));
        } else if origin.act == Act::Declares(Nature::Entity) && line.trim_start().starts_with('[')
        {
            lines
                .extend(below.take_while(|line| !line.trim().is_empty() && !line.starts_with('[')));
        }
        let language = match Role::of(path) {
            Some(Role::Script) => "osl",
            Some(Role::Catalogue) => "thorp-catalogue",
            _ => "toml",
        };
        let quoted = lines.join("\n");
        let fence = "`".repeat(3 + quoted.matches('`').count());
        let source = if self.path(origin.span.file).is_none() {
            "\n\nFrom the base catalogue."
        } else {
            ""
        };
        format!("{fence}{language}\n{quoted}\n{fence}{source}")
    }
}

pub(super) fn about_builtin(builtin: &Signature) -> String {
    format!(
        "```osl\n{}\n```\n\n{}\n\nExample: `{}`",
        builtin.usage(),
        builtin.doc,
        builtin.example.0
    )
}
