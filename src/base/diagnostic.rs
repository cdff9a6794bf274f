//! Errors and warnings as a host or a writer sees them.

use std::fmt::{self, Display};

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use serde::{Deserialize, Serialize};

/// Why a game, a world or a command was refused.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(Diagnostic::one_line).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Error {
    /// Every fault that was found, in the order of the files. Never empty.
    pub diagnostics: Vec<Diagnostic>,
}

/// One error or warning. It implements [`miette::Diagnostic`], which can draw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(description = "One error or warning."))]
#[error("{text}")]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub text: String,
    /// How it might be mended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Whether the game can go on as if nothing were wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_warning: bool,
    /// The stable name of a warning, or of a sort of error, such as `syntax` or `limit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Where it is, if it is in a file.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// Other places that bear on it, such as the first of two definitions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Diagnostic>,
    /// The scripts that led there, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chain: Vec<Caller>,
}

/// A script that was under way when an error came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Caller {
    /// Its name.
    pub script: String,
    /// Where in it the run was.
    #[serde(flatten)]
    pub place: Place,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place {
    /// The file's path.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// The text of the line, cut if it is long, with control characters replaced.
    pub source: String,
    /// The bytes of `source` that are at fault.
    #[serde(skip)]
    marked: (usize, usize),
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Error {
        Error { diagnostics }
    }
}

impl Diagnostic {
    /// The code that a writer is shown, since `# allow:` takes it. An error's is only for hosts.
    pub(crate) fn warning_code(&self) -> Option<&str> {
        self.code.as_deref().filter(|_| self.is_warning)
    }

    #[cfg(feature = "tools")]
    pub(crate) fn is_caused_by(&self, cause: super::Cause) -> bool {
        self.code.as_deref() == Some(cause.code())
    }

    pub(crate) fn one_line(&self) -> String {
        let place = self
            .place
            .as_ref()
            .map_or_else(String::new, |place| format!("{place}: "));
        let hint = self
            .hint
            .as_ref()
            .map_or_else(String::new, |hint| format!(" ({hint})"));
        format!("{place}{}{hint}", self.text)
    }
}

impl Place {
    #[cfg(feature = "tools")]
    pub(crate) fn marked_text(&self) -> &str {
        self.source
            .get(self.marked.0..self.marked.0 + self.marked.1)
            .unwrap_or_default()
    }

    /// From the parts of a line before, at and after a fault.
    pub(super) fn new(file: &str, line: usize, [before, marked, after]: [&str; 3]) -> Place {
        const SHOWN: usize = 70;
        let column = before.chars().count() + 1;
        let printable = |c: char| {
            if c.is_control() && c != '\t' {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        };
        let mut source = String::from(if column > SHOWN + 1 { "…" } else { "" });
        source.extend(
            before
                .chars()
                .skip(column.saturating_sub(SHOWN + 1))
                .map(printable),
        );
        let start = source.len();
        source.extend(marked.chars().take(SHOWN).map(printable));
        let length = source.len() - start;
        let rest = if marked.chars().nth(SHOWN).is_some() {
            None
        } else {
            Some(after)
        };
        source.extend(rest.unwrap_or_default().chars().take(SHOWN).map(printable));
        if rest.is_none_or(|rest| rest.chars().nth(SHOWN).is_some()) {
            source.push('…');
        }
        Place {
            file: file.to_owned(),
            line,
            column,
            source,
            marked: (start, length),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl SourceCode for Place {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = self.source.as_bytes();
        let whole = (0..self.source.len()).into();
        let line = self.line.saturating_sub(1);
        let column = self.column.saturating_sub(1);
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            text,
            whole,
            line,
            column,
            1,
        )))
    }
}

impl miette::Diagnostic for Diagnostic {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.warning_code().map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.is_warning {
            miette::Severity::Warning
        } else {
            miette::Severity::Error
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.hint.as_ref().map(|hint| Box::new(hint) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.place.as_ref().map(|place| place as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let marked = self.place.as_ref()?.marked;
        Some(Box::new(std::iter::once(LabeledSpan::underline(marked))))
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn miette::Diagnostic> + 'a>> {
        Some(Box::new(self.related.iter().map(|related| related as _)))
    }
}
