//! Tags that are asked for and never given, and tags that are nearly one that means something.

use super::Lints;
use super::dictionary::{Dictionary, SHORTEST_SLIP};
use crate::base::{
    Map, Named, Purpose, ScriptKind, Set, Signature, Span, Text, excerpt, fault, nearest, same_name,
};
use crate::compile::{Hook, Script};
use crate::story::bare_tag;

pub(super) const MANUAL: &str = "manual";

impl Lints<'_> {
    pub(super) fn tags(&mut self) {
        let survey = self.survey;
        let scripts = &self.program.scripts;
        let mut uses = Map::<Text, usize>::default();
        let added = self.tags_given_to(|builtin| builtin.is_for(Purpose::AddsTag));
        for tag in scripts.iter().flat_map(|script| &script.tags).chain(&added) {
            *uses.entry(tag.clone()).or_default() += 1;
        }
        let is_open = survey
            .arguments(Named::Tag)
            .any(|(call, tag)| call.signature.is_for(Purpose::AddsTag) && tag.as_text().is_none());
        let given = Dictionary::of(uses.keys());
        for (tag, span) in survey
            .arguments(Named::Tag)
            .filter_map(|(_, tag)| Some((bare_tag(tag.as_text()?), tag.span)))
        {
            if uses.contains_key(&tag)
                || [MANUAL, "*"].contains(&tag.folded())
                || (is_open && survey.may_spell(&tag))
            {
                continue;
            }
            let hint = match given.near(&tag) {
                Some(near) => format!("did you mean `@{}`?", excerpt(near)),
                None if is_open => continue,
                None => "write it under a script's header, or add it with `AddSceneTag`".to_owned(),
            };
            self.warn(
                "unknown-symbol",
                fault!(span => "no script has the tag `@{}`", excerpt(&tag)).hint(hint),
            );
        }
        let asked = self.tags_given_to(|_| true);
        let meaningful = Dictionary::of(asked.iter().filter(|tag| uses.contains_key(*tag)));
        for script in scripts {
            for tag in script.tags.iter().filter(|tag| {
                !asked.contains(*tag) && tag.len() >= SHORTEST_SLIP && !survey.may_spell(tag)
            }) {
                let of_engine = match script.kind {
                    ScriptKind::Code => hook_near(tag).filter(|hook| hook.len() > SHORTEST_SLIP),
                    _ => nearest(tag, [MANUAL]).filter(|_| tag.folded().starts_with('m')),
                };
                // `@trader` beside `@trade` may well be meant.
                let is_kin = |near: &&Text| {
                    near.folded().starts_with(tag.folded())
                        || tag.folded().starts_with(near.folded())
                };
                let of_game = || {
                    meaningful
                        .near(tag)
                        .filter(|near| !is_kin(near))
                        .map(|near| &**near)
                };
                let is_lone = uses[tag] == 1
                    && !Hook::ALL.iter().any(|(_, hook, _)| same_name(hook, tag))
                    && tag.folded() != MANUAL;
                if let Some(meant) = of_engine.or_else(|| is_lone.then(of_game)?) {
                    self.misspelt_tag(script, tag, meant);
                }
            }
        }
    }

    /// The tags that are spelt out in calls of some built-ins.
    pub(super) fn tags_given_to(&self, is_wanted: fn(&Signature) -> bool) -> Set<Text> {
        let calls = self
            .survey
            .arguments(Named::Tag)
            .filter(|(call, _)| is_wanted(call.signature));
        calls
            .filter_map(|(_, tag)| tag.as_text().map(bare_tag))
            .collect()
    }

    pub(super) fn misspelt_tag(&mut self, script: &Script, tag: &Text, meant: &str) {
        let slip = fault!(
            self.place_of_tag(script, tag) =>
            "nothing looks for the tag `@{}`", excerpt(tag);
            "did you mean `@{}`?", excerpt(meant)
        );
        self.warn("misspelt-tag", slip);
    }

    fn place_of_tag(&self, script: &Script, tag: &Text) -> Span {
        let header = script.header();
        let text = self.program.sources.text(script.span);
        let words = text.match_indices('@').map(|(at, _)| {
            (
                at,
                text[at + 1..]
                    .split(|c| !unicode_ident::is_xid_continue(c))
                    .next(),
            )
        });
        let found = words
            .filter_map(|(at, word)| Some((at, word?)))
            .find(|(_, word)| same_name(word, tag));
        let start = script.span.start as usize;
        found.map_or(header, |(at, word)| {
            header.file.span(start + at..start + at + 1 + word.len())
        })
    }
}

/// The hook that a tag may be a slip for, unless it is one itself.
pub(super) fn hook_near(tag: &Text) -> Option<&'static str> {
    let hooks = Hook::ALL.map(|(_, hook, _)| hook);
    nearest(tag, hooks).filter(|_| !hooks.iter().any(|hook| same_name(hook, tag)))
}
