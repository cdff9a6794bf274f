//! Merges the files of a catalogue: later layers replace or amend earlier ones, and `extends`
//! inherits.

use super::{CatalogueFile, MOST_CANDIDATES};
use crate::base::{
    Faults, Limit, Limits, Map, Outcome, Set, Span, Text, bail, excerpt, fault, series,
};
use crate::syntax::{CatalogueEntry, DEFINITION_WORDS};

/// A definition with all that it inherits.
pub(super) struct Merged<'a> {
    pub name: Text,
    pub head: &'a CatalogueEntry,
    /// The furthest definition that it extends, or else its own.
    pub root: &'a CatalogueEntry,
    pub entries: Vec<&'a CatalogueEntry>,
    pub lineage: Vec<Text>,
    /// Whether it says what words it answers to itself.
    pub has_own_words: bool,
}

#[derive(Clone, Copy)]
struct Version<'a> {
    head: &'a CatalogueEntry,
    /// `None` for the base catalogue.
    layer: Option<usize>,
}

/// Items, props and characters share one set of names, since `Spawn` takes any of them.
type Key = (&'static str, Text);

struct Versions<'a>(Map<Key, Vec<Version<'a>>>);

pub(super) fn merge<'a>(
    files: &'a [CatalogueFile],
    limits: &Limits,
    faults: &mut Faults,
) -> Vec<Merged<'a>> {
    let mut versions = Versions(Map::default());
    for file in files {
        for head in file.definitions.iter() {
            let added = versions.add(Version {
                head,
                layer: file.layer,
            });
            if !head.is_faulty {
                faults.keep(added);
            }
        }
    }
    let mut all = Vec::new();
    let mut size = 0;
    for (key, list) in &versions.0 {
        if faults.is_full() {
            break;
        }
        let last = list.len() - 1;
        let chain = faults
            .keep(versions.chain(key, last, limits))
            .unwrap_or_else(|| vec![list[last].head]);
        size += chain
            .iter()
            .flat_map(|head| head.entries())
            .map(|entry| versions.size(entry) as u64)
            .sum::<u64>();
        if faults
            .keep(
                limits
                    .check(Limit::CatalogueEntries, size)
                    .map_err(|fault| fault.at(chain[0].span)),
            )
            .is_none()
        {
            break;
        }
        let names: Set<Text> = chain.iter().filter_map(|head| trimmed_name(head)).collect();
        let mut own = chain
            .iter()
            .filter(|head| trimmed_name(head).as_ref() == Some(&key.1));
        all.push(Merged {
            name: trimmed_name(chain[0]).unwrap_or_else(|| key.1.clone()),
            head: chain[0],
            root: chain[chain.len() - 1],
            has_own_words: own.any(|head| head.entries().iter().any(|entry| entry.is("words"))),
            entries: chain.iter().rev().fold(Vec::new(), |inherited, head| {
                overlay(inherited, head.entries())
            }),
            lineage: names.into_iter().collect(),
        });
    }
    all
}

fn trimmed_name(head: &CatalogueEntry) -> Option<Text> {
    head.name().map(|(name, _)| name.trim().into())
}

fn family(head: &CatalogueEntry) -> Option<&'static str> {
    let word = DEFINITION_WORDS.into_iter().find(|word| head.is(word))?;
    Some(if matches!(word, "item_type" | "prop_type" | "npc_type") {
        "thing"
    } else {
        word
    })
}

impl<'a> Versions<'a> {
    /// Each value of an entry counts, and all that a feature brings with it.
    fn size(&self, entry: &CatalogueEntry) -> usize {
        let feature = trimmed_name(entry)
            .filter(|_| entry.is("feature"))
            .and_then(|name| self.0.get(&("feature_type", name)));
        entry.literals.len().max(1)
            + feature
                .into_iter()
                .flatten()
                .map(|version| version.head.entries().len())
                .sum::<usize>()
    }

    fn add(&mut self, version: Version<'a>) -> Outcome {
        let head = version.head;
        let Some(family) = family(head) else {
            let typed = if head.word.is_empty() {
                "this".to_owned()
            } else {
                format!("`{}`", excerpt(&head.word))
            };
            let unknown = fault!(head.span => "{typed} does not start a definition")
                .suggest(&head.word, DEFINITION_WORDS);
            let longer = DEFINITION_WORDS
                .into_iter()
                .find(|word| word.strip_suffix("_type") == Some(head.word.folded()));
            return Err(unknown.hint(match longer {
                Some(longer) => format!(
                    "a new one starts with `{longer}`; if this belongs to \
                    the definition above, move it before that one's last `}}`"
                ),
                None => format!(
                    "a definition starts with {}",
                    series(DEFINITION_WORDS, "or")
                ),
            }));
        };
        let name = trimmed_name(head)
            .filter(|name| !name.is_empty() && head.literals.len() == 1 && head.block.is_some());
        let Some(name) = name else {
            bail!(
                head.span =>
                "a definition needs one name in quotes, and then a block";
                "write `{} \"name\" {{ … }}`", head.word.folded()
            );
        };
        let versions = self.0.entry((family, name.clone())).or_default();
        if let Some(first) = versions.last().filter(|first| first.layer == version.layer) {
            let twice = fault!(
                head.literals[0].span =>
                "\"{}\" is defined twice", excerpt(&name);
                "rename or remove one of the two"
            );
            return Err(twice.related("it is first defined here", first.head.span));
        }
        versions.push(version);
        Ok(())
    }

    /// A version and all that it extends, nearest first.
    fn chain(
        &self,
        key: &Key,
        mut position: usize,
        limits: &Limits,
    ) -> Outcome<Vec<&'a CatalogueEntry>> {
        let mut key = key.clone();
        let mut chain = Vec::<&CatalogueEntry>::new();
        loop {
            let version = self.0[&key][position];
            if let Some(again) = chain
                .iter()
                .position(|head| std::ptr::eq(*head, version.head))
            {
                let names = chain[again..]
                    .iter()
                    .chain([&version.head])
                    .filter_map(|head| trimmed_name(head));
                let cycle = names
                    .map(|name| format!("\"{}\"", excerpt(&name)))
                    .collect::<Vec<_>>()
                    .join(" extends ");
                let at = version
                    .head
                    .extends
                    .as_ref()
                    .map_or(version.head.span, |(_, span)| *span);
                bail!(at => "this is a cycle: {cycle}"; "remove one `extends`");
            }
            chain.push(version.head);
            // A game rewords some phrases and keeps the rest.
            if version.head.is("phrasebook") && position > 0 {
                position -= 1;
                continue;
            }
            let Some((parent, at)) = &version.head.extends else {
                return Ok(chain);
            };
            limits
                .check(
                    Limit::Nesting,
                    chain.len() as u64 * u64::from(version.layer.is_some()),
                )
                .map_err(|fault| fault.at(*at))?;
            position = self.parent(&key, position, parent, *at)?;
            key.1 = parent.clone();
        }
    }

    /// Which version of its parent a definition inherits. The base catalogue follows a game's
    /// amendments but not its replacements, so that a game's own "chair" does not break the stool.
    fn parent(&self, child: &Key, position: usize, name: &Text, at: Span) -> Outcome<usize> {
        let version = self.0[child][position];
        let is_amendment = |later: &&Version| {
            later
                .head
                .extends
                .as_ref()
                .is_some_and(|(extended, _)| extended == name)
        };
        let parents = self.0.get(&(child.0, name.clone()));
        let parent = parents.and_then(|parents| match version.layer {
            _ if *name == child.1 => position.checked_sub(1),
            None => Some(parents[1..].iter().take_while(is_amendment).count()),
            Some(_) => Some(parents.len() - 1),
        });
        match parents.zip(parent) {
            Some((parents, parent)) if parents[parent].head.word == version.head.word => Ok(parent),
            Some((parents, parent)) => {
                bail!(
                    at =>
                    "\"{}\" is defined by `{}`, so `{}` cannot extend it",
                    excerpt(name),
                    parents[parent].head.word,
                    version.head.word;
                    "a type extends only its own kind"
                )
            }
            None if *name == child.1 => {
                bail!(
                    at =>
                    "\"{}\" extends itself, which is a cycle: there is no earlier one to amend",
                    excerpt(name);
                    "remove `extends`"
                )
            }
            None => {
                let others = self
                    .0
                    .keys()
                    .filter(|(family, _)| *family == child.0)
                    .map(|(_, name)| name);
                Err(fault!(
                    at =>
                    "there is no `{}` called \"{}\" to extend",
                    version.head.word.folded(),
                    excerpt(name)
                )
                .suggest(name, others.take(MOST_CANDIDATES)))
            }
        }
    }
}

/// A parameter is known by its word, and a named block by its name too.
pub(super) fn identity(entry: &CatalogueEntry) -> Vec<&Text> {
    let names = match entry.word.folded() {
        "drives" => 2,
        "param" | "requires_feature" => 1,
        _ => usize::from(entry.block.is_some()),
    };
    [&entry.word]
        .into_iter()
        .chain(
            entry
                .literals
                .iter()
                .take(names)
                .filter_map(|literal| literal.text()),
        )
        .collect()
}

/// What replaces an inherited entry takes its place in the order.
fn overlay<'a>(
    inherited: Vec<&'a CatalogueEntry>,
    own: &'a [CatalogueEntry],
) -> Vec<&'a CatalogueEntry> {
    let mut replacements: Map<Vec<&Text>, Vec<&CatalogueEntry>> = Map::default();
    for entry in own {
        replacements.entry(identity(entry)).or_default().push(entry);
    }
    let mut merged = Vec::new();
    for entry in inherited {
        match replacements.get_mut(&identity(entry)) {
            Some(replacing) => merged.append(replacing),
            None => merged.push(entry),
        }
    }
    merged.extend(
        own.iter()
            .filter(|entry| !replacements[&identity(entry)].is_empty()),
    );
    merged
}
