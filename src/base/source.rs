//! The text of a game's files, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Fault, Limit, Limits, Outcome, Place, bail};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

struct Source {
    path: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl FileId {
    pub fn span(self, range: Range<usize>) -> Span {
        Span {
            file: self,
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }

    pub fn holds(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

impl Sources {
    pub fn add(&mut self, path: &str, text: String) -> FileId {
        self.0.push(Arc::new(Source {
            path: path.to_owned(),
            text,
            line_starts: OnceLock::new(),
        }));
        FileId(self.0.len() as u32 - 1)
    }

    /// Adds a file as it was saved. Afterwards its lines end in LF and it has no byte-order mark.
    pub fn decode(
        &mut self,
        path: &str,
        bytes: &[u8],
        (limits, limit): (&Limits, Limit),
        tidy: impl FnOnce(String) -> String,
    ) -> Outcome<FileId> {
        if bytes.len() as u64 > limits[limit] {
            return Err(limits
                .exceeded(limit)
                .at(self.add(path, String::new()).span(0..0)));
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        // Where a file has ordinary line ends, Unicode's own may be part of a text.
        let text = if text.trim_end().contains('\n') {
            text
        } else {
            text.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n")
        };
        let file = self.add(path, tidy(text));
        let damage = if is_damaged {
            char::REPLACEMENT_CHARACTER
        } else {
            '\0'
        };
        if let Some(at) = self.file(file).find(damage) {
            bail!(
                file.span(at..at + damage.len_utf8()) =>
                "this file is not UTF-8 text";
                "save it again with the encoding UTF-8"
            );
        }
        Ok(file)
    }

    /// Forgets the file added last, which nothing may refer to any more.
    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn file(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].text
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].path
    }

    #[cfg(feature = "tools")]
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..self.0.len() as u32).map(FileId)
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).get(span.range()).unwrap_or_default()
    }

    /// The line's number, from 1, and its extent without the line end.
    pub fn line(&self, span: Span) -> (usize, Range<usize>) {
        let source = &self.0[span.file.0 as usize];
        let starts = source.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(source.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        });
        let number = starts.partition_point(|&start| start <= span.start as usize);
        (
            number,
            starts[number - 1]
                ..starts
                    .get(number)
                    .map_or(source.text.len(), |next| next - 1),
        )
    }

    pub fn place(&self, span: Span) -> Place {
        let source = &self.0[span.file.0 as usize];
        let (number, line) = self.line(span);
        let start = source
            .text
            .floor_char_boundary((span.start as usize).min(line.end));
        let end = source
            .text
            .ceil_char_boundary((span.end as usize).clamp(start, line.end));
        let parts = [line.start..start, start..end, end..line.end].map(|part| &source.text[part]);
        Place::new(&source.path, number, parts)
    }

    pub fn reports(&self, faults: impl IntoIterator<Item = Fault>) -> Vec<super::Diagnostic> {
        faults.into_iter().map(|fault| fault.report(self)).collect()
    }
}
