//! Writes a PO file so that what has not changed stays as the translator's tools laid it out.

use ferrocat_po::{PoFile, PoItem, SerializeOptions};

/// The key under which an entry carries its position in the old file through a merge.
const POSITION: &str = "thorp-position";

/// An old file's entries, each beside its lines.
#[derive(Default)]
pub(super) struct Layout {
    header: Option<(PoFile, String)>,
    entries: Vec<(PoItem, String)>,
}

impl Layout {
    pub fn of(file: &mut PoFile, text: &str) -> Layout {
        let mut blocks = blocks(text);
        let Some(headers) = blocks.len().checked_sub(file.items.len()) else {
            return Layout::default();
        };
        let entries = file.items.iter().cloned().zip(blocks.split_off(headers));
        let layout = Layout {
            entries: entries.collect(),
            header: blocks.pop().map(|block| (header_of(file), block)),
        };
        for (position, entry) in file.items.iter_mut().enumerate() {
            let mark = (POSITION.to_owned(), position.to_string());
            entry.metadata.push(mark);
        }
        layout
    }

    pub fn write(&self, file: &PoFile) -> String {
        let header = header_of(file);
        let mut blocks = vec![match &self.header {
            Some((old, lines)) if *old == header => lines.clone(),
            _ => format!("{}\n", stringify(&header).trim_end()),
        }];
        for entry in &file.items {
            blocks.push(self.block(entry.clone()));
        }
        blocks.join("\n")
    }

    fn block(&self, mut entry: PoItem) -> String {
        let mark = entry.metadata.iter().find(|(key, _)| key == POSITION);
        let old = mark.and_then(|(_, position)| self.entries.get(position.parse::<usize>().ok()?));
        let metadata = entry.metadata.iter().filter(|(key, _)| key != POSITION);
        entry.metadata = metadata.cloned().collect();
        let fresh = fresh_block(&entry);
        let Some((old, old_lines)) = old else {
            return fresh;
        };
        let old_fresh = fresh_block(old);
        if fresh == old_fresh {
            return old_lines.clone();
        }
        let mut block = lines_of(&fresh, Line::Comment);
        let earlier = lines_of(old_lines, Line::EarlierSource);
        block += &match (old.obsolete, entry.obsolete) {
            (false, true) => earlier.replace("#|", "#~|"),
            (true, false) => earlier.replace("#~|", "#|"),
            _ => earlier,
        };
        let message = lines_of(&fresh, Line::Message);
        if message == lines_of(&old_fresh, Line::Message) {
            block + &lines_of(old_lines, Line::Message)
        } else {
            block + &message
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Comment,
    /// `#| msgid "…"`, which the library does not keep.
    EarlierSource,
    Message,
}

impl Line {
    fn of(line: &str) -> Line {
        let line = line.trim_start();
        if line.starts_with("#|") || line.starts_with("#~|") {
            Line::EarlierSource
        } else if without_mark(line).starts_with(['m', '"']) {
            Line::Message
        } else {
            Line::Comment
        }
    }
}

fn without_mark(line: &str) -> &str {
    let line = line.trim_start();
    line.strip_prefix("#~").unwrap_or(line).trim_start()
}

fn lines_of(block: &str, sort: Line) -> String {
    let lines = block.split_inclusive('\n');
    lines.filter(|line| Line::of(line) == sort).collect()
}

/// The lines of the header and of each entry. An entry ends with its translation.
fn blocks(text: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut block = String::new();
    let mut has_translation = false;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let message = without_mark(line);
        let is_translation = message.starts_with("msgstr");
        if has_translation && !is_translation && !message.starts_with('"') {
            blocks.push(std::mem::take(&mut block));
            has_translation = false;
        }
        has_translation |= is_translation;
        block.extend([line, "\n"]);
    }
    if has_translation {
        blocks.push(block);
    }
    blocks
}

fn header_of(file: &PoFile) -> PoFile {
    PoFile {
        comments: file.comments.clone(),
        extracted_comments: file.extracted_comments.clone(),
        headers: file.headers.clone(),
        items: Vec::new(),
    }
}

fn fresh_block(entry: &PoItem) -> String {
    let file = stringify(&PoFile {
        items: vec![entry.clone()],
        ..PoFile::default()
    });
    let (_header, block) = file.split_once("\n\n").unwrap_or_default();
    block.to_owned()
}

fn stringify(file: &PoFile) -> String {
    let options = SerializeOptions::default()
        .with_fold_length(0)
        .with_compact_multiline(false);
    ferrocat_po::stringify_po(file, &options)
}
