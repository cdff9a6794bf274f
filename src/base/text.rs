//! Immutable text that compares without regard to case, and small helpers for wording.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use super::{fold, hash_text};

/// Giving back so little room would cost a copy.
const SPARE_BYTES: usize = 96;

#[derive(Clone)]
pub(crate) struct Text(Arc<Spellings>);

struct Spellings {
    typed: String,
    characters: usize,
    /// Whether it can be compared byte by byte, but for case.
    is_plain: bool,
    /// Its characters in lower case, if it is plain and they fit. Otherwise zeros.
    short: [u64; 2],
    /// Worked out when first needed. Most texts are only shown.
    key: OnceLock<Key>,
    /// Where it was last found among the fields of a record. Records that are built alike agree.
    last_position: AtomicU32,
}

struct Key {
    /// `None` when folding changes nothing.
    folded: Option<Box<str>>,
    hash: u64,
}

impl Text {
    /// A text that differs from its other letter cases, as the characters of a grid do.
    pub fn exact(typed: &str) -> Text {
        let key = Key {
            folded: None,
            hash: hash_text(typed),
        };
        Text(Arc::new(Spellings {
            typed: typed.into(),
            characters: typed.chars().count(),
            is_plain: false,
            short: [0; 2],
            key: key.into(),
            last_position: AtomicU32::new(0),
        }))
    }

    #[inline]
    pub fn folded(&self) -> &str {
        self.key().folded.as_deref().unwrap_or(&self.0.typed)
    }

    #[inline]
    pub fn characters(&self) -> usize {
        self.0.characters
    }

    pub fn bytes_held(&self) -> u64 {
        self.0.typed.len() as u64
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Only a guess, which must be checked.
    #[inline(always)]
    pub(super) fn last_position(&self) -> usize {
        self.0.last_position.load(Ordering::Relaxed) as usize
    }

    #[inline(always)]
    pub(super) fn note_position(&self, position: usize) {
        self.0
            .last_position
            .store(position as u32, Ordering::Relaxed);
    }

    fn equals_in_full(&self, other: &Text) -> bool {
        if self.0.is_plain && other.0.is_plain {
            self.0.typed.eq_ignore_ascii_case(&other.0.typed)
        } else {
            self.key().hash == other.key().hash && self.folded() == other.folded()
        }
    }

    #[inline]
    fn key(&self) -> &Key {
        self.0.key.get_or_init(|| {
            let folded = fold(&self.0.typed);
            let hash = hash_text(&folded);
            Key {
                folded: (*folded != *self.0.typed).then(|| folded.into()),
                hash,
            }
        })
    }
}

impl From<String> for Text {
    fn from(mut typed: String) -> Text {
        if typed.capacity() - typed.len() > SPARE_BYTES {
            typed.shrink_to_fit();
        }
        let is_plain = typed.is_ascii();
        let characters = if is_plain {
            typed.len()
        } else {
            typed.chars().count()
        };
        Text(Arc::new(Spellings {
            short: if is_plain { short_form(&typed) } else { [0; 2] },
            typed,
            characters,
            is_plain,
            key: OnceLock::new(),
            last_position: AtomicU32::new(0),
        }))
    }
}

/// Each character takes seven bits, so nine fit in a word. The first word has its highest bit set.
fn short_form(ascii: &str) -> [u64; 2] {
    if ascii.len() > 18 || ascii.contains('\0') {
        return [0; 2];
    }
    let pack = |bytes: &[u8]| {
        bytes.iter().fold(0, |word, byte| {
            word << 7 | u64::from(byte.to_ascii_lowercase())
        })
    };
    let (first, rest) = ascii.as_bytes().split_at(ascii.len().min(9));
    [pack(first) | 1 << 63, pack(rest)]
}

impl From<&str> for Text {
    fn from(typed: &str) -> Text {
        typed.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0.typed
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[inline(always)]
    fn eq(&self, other: &Text) -> bool {
        if Arc::ptr_eq(&self.0, &other.0) {
            true
        } else if self.0.short[0] != 0 && other.0.short[0] != 0 {
            (self.0.short[0] == other.0.short[0]) & (self.0.short[1] == other.0.short[1])
        } else {
            self.equals_in_full(other)
        }
    }
}

impl Eq for Text {}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key().hash);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.typed.fmt(f)
    }
}

/// "A", "A and B", "A, B and C".
pub(crate) fn series<S: AsRef<str>>(
    items: impl IntoIterator<Item = S>,
    last_joint: &str,
) -> String {
    let mut items = items.into_iter().peekable();
    let mut joined = items
        .next()
        .map_or_else(String::new, |first| first.as_ref().to_owned());
    while let Some(item) = items.next() {
        match items.peek() {
            Some(_) => joined.push_str(", "),
            None => joined.extend([" ", last_joint, " "]),
        }
        joined.push_str(item.as_ref());
    }
    joined
}

/// "1 value", "2 values".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As much of a user's text as fits in a message.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut rest = text.chars();
    rest.next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(rest)
        .collect()
}
