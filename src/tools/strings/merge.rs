//! Carries a translator's work over to a game's present lines.

use ferrocat_po::PoItem;

use crate::base::{Map, Set, po};
use crate::syntax::ast::LineTags;

const EARLIER_SOURCE: &str = "The source was: ";

/// How many pairs of lines are compared, so that a game written anew is still merged quickly.
const MOST_COMPARISONS: usize = 500_000;

pub(super) fn merge(mut entries: Vec<PoItem>, old: Vec<PoItem>) -> Vec<PoItem> {
    let mut by_key = Map::<String, PoItem>::default();
    // Only an obsolete entry can have plurals, and no line can take it over.
    let (with_plurals, old): (Vec<_>, Vec<_>) = old
        .into_iter()
        .partition(|entry| entry.msgid_plural.is_some());
    for entry in old {
        // Of two entries for one line, the one that play uses is kept.
        let rank = |entry: &PoItem| {
            (
                po::translation(entry).is_some(),
                !entry.obsolete,
                !po::is_fuzzy(entry),
            )
        };
        if by_key
            .get(&po::key_of(&entry))
            .is_none_or(|first| rank(first) <= rank(&entry))
        {
            by_key.insert(po::key_of(&entry), entry);
        }
    }
    follow_new_ids(&entries, &mut by_key);
    let mut new = Vec::new();
    for entry in &mut entries {
        match by_key.get_mut(&po::key_of(entry)) {
            Some(old) => take_over(entry, std::mem::take(old)),
            None => new.push(entry),
        }
    }
    let mut gone: Vec<PoItem> = by_key
        .into_values()
        .filter(|old| po::translation(old).is_some() || !old.comments.is_empty())
        .collect();
    let mut pairs = Vec::new();
    let mut is_taken = vec![false; new.len()];
    let is_small = new.len().saturating_mul(gone.len()) <= MOST_COMPARISONS;
    for (position, entry) in new.iter().enumerate() {
        let candidates = gone.iter().enumerate().filter(|(_, old)| {
            let has_gained_id = old.msgctxt.is_none() && has_id(entry);
            (old.msgctxt == entry.msgctxt || has_gained_id)
                && (is_small || has_same_owner(entry, old))
        });
        let scored = candidates
            .take(MOST_COMPARISONS / new.len())
            .map(|(index, old)| (likeness(entry, old), position, index));
        pairs.extend(scored.filter(|(likeness, ..)| *likeness >= 0.6));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, position, index) in pairs {
        if is_taken[position] || po::translation(&gone[index]).is_none() {
            continue;
        }
        is_taken[position] = true;
        let mut old = std::mem::take(&mut gone[index]);
        if !po::is_fuzzy(&old) {
            old.flags.push("fuzzy".to_owned());
            old.extracted_comments = vec![format!(
                "{EARLIER_SOURCE}{}",
                old.msgid.replace(char::is_control, " ")
            )]
            .into();
        }
        take_over(new[position], old);
    }
    let mut gone: Vec<PoItem> = gone
        .into_iter()
        .filter(|old| !old.msgid.is_empty())
        .map(set_aside)
        .collect();
    gone.sort_by_key(|old| old.obsolete);
    entries.extend(gone);
    entries.extend(with_plurals);
    entries
}

/// A line that has been given an id keeps the entry that it had without one.
fn follow_new_ids(entries: &[PoItem], old: &mut Map<String, PoItem>) {
    let mut followed = Set::default();
    for entry in entries.iter().filter(|entry| has_id(entry)) {
        let key = po::key_of(entry);
        let earlier_key = po::key("", &entry.msgid);
        if !old.contains_key(&key)
            && let Some(earlier) = old.get(&earlier_key)
        {
            old.insert(key, earlier.clone());
            followed.insert(earlier_key);
        }
    }
    for entry in entries {
        followed.swap_remove(&po::key_of(entry));
    }
    old.retain(|key, entry| !followed.contains(key) || is_added_by_hand(entry));
}

fn has_id(entry: &PoItem) -> bool {
    entry.msgctxt.as_deref().is_some_and(LineTags::is_id)
}

fn take_over(entry: &mut PoItem, old: PoItem) {
    let earlier = old
        .extracted_comments
        .iter()
        .filter(|comment| po::is_fuzzy(&old) && comment.starts_with(EARLIER_SOURCE));
    entry.extracted_comments.extend(earlier.cloned());
    entry.msgstr = old.msgstr;
    entry.comments = old.comments;
    entry.flags = old.flags;
    entry.metadata = old.metadata;
}

/// An entry with no place was added by hand, for a text that only play makes, and stays in use.
fn is_added_by_hand(old: &PoItem) -> bool {
    !old.obsolete && old.references.is_empty() && old.extracted_comments.is_empty()
}

fn set_aside(old: PoItem) -> PoItem {
    PoItem {
        obsolete: !is_added_by_hand(&old),
        references: Default::default(),
        extracted_comments: Default::default(),
        ..old
    }
}

fn has_same_owner(entry: &PoItem, old: &PoItem) -> bool {
    entry
        .extracted_comments
        .iter()
        .any(|about| old.extracted_comments.contains(about))
}

/// From 0 to 1 by the text, and more for a line that stands where the old one stood.
fn likeness(entry: &PoItem, old: &PoItem) -> f64 {
    let is_in_place = has_same_owner(entry, old)
        && entry
            .references
            .iter()
            .any(|place| old.references.contains(place));
    strsim::sorensen_dice(&entry.msgid, &old.msgid) + if is_in_place { 0.6 } else { 0.0 }
}
