//! Reads a gettext PO file, with the place of each entry.

use ferrocat_po::{PoFile, PoItem};

use super::{FileId, Outcome, Sources, Span, bail, fault};

/// The file, and for each of its entries the first line of the translation.
pub(crate) fn read(sources: &Sources, file: FileId) -> Outcome<(PoFile, Vec<Span>)> {
    let mut kept = String::new();
    let mut places = Vec::new();
    let mut start = 0;
    for whole in sources.file(file).split_inclusive('\n') {
        let span = file.span(start..start + whole.trim_end().len());
        start += whole.len();
        let line = whole.trim();
        let is_obsolete = line.starts_with("#~");
        let line = line.strip_prefix("#~").unwrap_or(line).trim_start();
        // The library does not know `#~|`, with which msgmerge notes an obsolete entry's earlier
        // source.
        if line.starts_with('|') && whole.starts_with('#') {
            kept.push('\n');
        } else if line.starts_with('#') {
            kept.push_str(whole);
        } else {
            kept.push_str(&with_bytes_decoded(whole));
        }
        match keyword(line, is_obsolete).map_err(|fault| fault.at(span))? {
            "msgid" => places.push(span),
            "msgstr" => {
                if let Some(place) = places.last_mut() {
                    *place = span;
                }
            }
            _ => {}
        }
    }
    let po = ferrocat_po::parse_po(&kept).map_err(|error| {
        let lines = sources.file(file).split_inclusive('\n');
        let start = lines
            .take(error.position().map_or(0, |at| at.line().saturating_sub(1)))
            .map(str::len)
            .sum();
        fault!(
            file.span(start..start) =>
            "this line is not valid in a PO file: {}", error.message();
            "a line is a comment, `msgctxt`, `msgid` or `msgstr` and a text in quotes, or more \
             of that text"
        )
    })?;
    // The header is no entry.
    places.drain(..places.len().saturating_sub(po.items.len()));
    Ok((po, places))
}

/// Escapes such as `\303\251` are the bytes of UTF-8, and the library would take each for a letter.
fn with_bytes_decoded(line: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let byte = after
            .get(..3)
            .and_then(|code| match code.strip_prefix('x') {
                Some(hex) => u8::from_str_radix(hex, 16).ok(),
                None => u8::from_str_radix(code, 8).ok(),
            });
        rest = match byte {
            Some(byte) if !byte.is_ascii() => {
                bytes.push(byte);
                &after[3..]
            }
            _ if after.starts_with('\\') => {
                bytes.extend(br"\\");
                &after[1..]
            }
            _ => {
                bytes.push(b'\\');
                after
            }
        };
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).unwrap_or_else(|_| line.to_owned())
}

/// Refuses what the library would misread in silence, or would set any amount of memory aside for.
fn keyword(line: &str, is_obsolete: bool) -> Outcome<&str> {
    if !line.starts_with("msg") && !line.starts_with('"') {
        return Ok("");
    }
    let (keyword, text) = line.split_at(line.find(['"', ' ', '\t']).unwrap_or(line.len()));
    let is_plural = keyword.starts_with("msgid_plural") || keyword.starts_with("msgstr[");
    let is_harmless =
        is_obsolete && (keyword == "msgid_plural" || keyword.len() == "msgstr[0]".len());
    if is_plural && !is_harmless {
        bail!(
            "Thorp's translations have no plural entries";
            "write one `msgstr` with a selector, as in <n: cow/cows>"
        );
    }
    let inside = text
        .trim_start()
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'));
    if inside.is_none_or(|inside| {
        inside
            .replace("\\\\", "")
            .replace("\\\"", "")
            .contains(['"'])
    }) {
        bail!(
            "this text is not between two straight quotes";
            "start and end it with \", and write \\\" for a quote inside it"
        );
    }
    Ok(keyword)
}

/// An entry's context and source text as one, joined as gettext joins them.
pub(crate) fn key(context: &str, text: &str) -> String {
    if context.is_empty() {
        text.trim().to_owned()
    } else {
        format!("{context}\u{4}{}", text.trim())
    }
}

#[cfg(feature = "tools")]
pub(crate) fn key_of(entry: &PoItem) -> String {
    key(entry.msgctxt.as_deref().unwrap_or_default(), &entry.msgid)
}

pub(crate) fn is_fuzzy(entry: &PoItem) -> bool {
    entry.flags.iter().any(|flag| flag == "fuzzy")
}

pub(crate) fn translation(entry: &PoItem) -> Option<&str> {
    entry.msgstr.first().filter(|text| !text.trim().is_empty())
}
