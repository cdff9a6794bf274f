//! Scripts that nothing can bring into play, and watches that have no script.

use super::Lints;
use super::tags::{MANUAL, hook_near};
use crate::base::{Named, Purpose, ScriptId, ScriptKind, Set, excerpt, fault, series};
use crate::compile::{Hook, Node, Origin, Script};

const CODE: &str = "unreachable";

struct Graph {
    /// By script: those that it names.
    edges: Vec<Vec<ScriptId>>,
    is_reached: Vec<bool>,
}

impl Lints<'_> {
    /// Of scripts that lead to each other, only the first is reported.
    pub(super) fn reach(&mut self) {
        let program = self.program;
        let count = self.program.scripts.len();
        let mut graph = Graph {
            edges: vec![Vec::new(); count],
            is_reached: vec![false; count],
        };
        let mut roots = self.roots();
        let mut named = Set::default();
        for (from, to) in self.survey.mentions.iter().copied().chain(self.watchers()) {
            from.map_or(&mut roots, |from| &mut graph.edges[from.index()])
                .push(to);
            named.extend(Some(to).filter(|_| from != Some(to)));
        }
        graph.flood(roots);
        let heads = program.script_ids().filter(|id| !named.contains(id));
        for id in heads.chain(program.script_ids()) {
            if let [_, followers @ ..] = &graph.flood(vec![id])[..] {
                self.unreachable(program.script(id), followers);
            }
        }
    }

    fn unreachable(&mut self, script: &Script, followers: &[ScriptId]) {
        let slip = script
            .tags
            .iter()
            .find_map(|tag| Some((tag, hook_near(tag)?)))
            .filter(|_| script.kind == ScriptKind::Code);
        if let Some((tag, hook)) = slip {
            return self.misspelt_tag(script, tag, hook);
        }
        let name = excerpt(script.name());
        let mut names: Vec<String> = followers
            .iter()
            .take(3)
            .map(|&id| format!("`{}`", excerpt(self.program.script(id).name())))
            .collect();
        names.extend((followers.len() > 3).then(|| format!("{} more", followers.len() - 3)));
        let also = if names.is_empty() {
            String::new()
        } else {
            format!(", which is the only way to {}", series(names, "and"))
        };
        let hint = match script.kind {
            ScriptKind::Code if is_watcher(script) => {
                "start its watch with `StartWatching`".to_owned()
            }
            ScriptKind::Code if !script.tags.is_empty() => {
                format!(
                    "none of its tags is a hook; those are \
                    {}",
                    series(Hook::ALL.map(|(_, hook, _)| format!("@{hook}")), "and")
                )
            }
            ScriptKind::Code => "call it, or tag it as a hook; if the host runs it, add `# \
                allow: unreachable`"
                .to_owned(),
            ScriptKind::Ending => "`goto` it, or give it a condition that can hold".to_owned(),
            _ if script.condition.is_some() => "it is never in the deck, so `trigger` it, or \
                `Draw` it by a tag"
                .to_owned(),
            _ => "`trigger` it, or put it in the deck with a condition such as `[true]`; if the \
                host runs it, add `# allow: unreachable`"
                .to_owned(),
        };
        self.warn(
            CODE,
            fault!(script.header() => "nothing reaches `{name}`{also}").hint(hint),
        );
    }

    fn roots(&self) -> Vec<ScriptId> {
        let survey = self.survey;
        let scripts = &self.program.scripts;
        let drawn = self.tags_given_to(|builtin| builtin.is_for(Purpose::FindsByTag));
        let removed = self.tags_given_to(|builtin| builtin.is_for(Purpose::RemovesTag));
        let has_computed_tags = survey
            .arguments(Named::Tag)
            .any(|(_, tag)| tag.as_text().is_none());
        let draws_any_tag = survey.arguments(Named::Tag).any(|(call, tag)| {
            call.signature.is_for(Purpose::FindsByTag) && tag.as_text().is_none()
        });
        let stays_manual =
            !has_computed_tags && !removed.contains(&crate::base::Text::from(MANUAL));
        let plays_by_condition = |script: &Script| {
            let may_hold = script.condition.as_ref().is_some_and(
                |condition| !matches!(&condition.node, Node::Constant(value) if !value.is_true()),
            );
            let is_manual = stays_manual && script.tags.iter().any(|tag| tag.folded() == MANUAL);
            may_hold && (script.kind == ScriptKind::Ending || (script.is_card() && !is_manual))
        };
        let starts_itself = |script: &Script| {
            script.origin == Origin::File
                || script
                    .hooks
                    .iter()
                    .any(|hook| !matches!(hook, Hook::Test | Hook::Host))
                || (plays_by_condition(script) && script.is_card())
        };
        let openers = self.openers(scripts.iter().any(starts_itself));
        let is_root = |(id, script): &(ScriptId, &Script)| {
            starts_itself(script)
                || plays_by_condition(script)
                || matches!(script.kind, ScriptKind::Action | ScriptKind::Status)
                || script.origin == Origin::Action
                || !script.hooks.is_empty()
                || openers.contains(id)
                || script
                    .tags
                    .iter()
                    .any(|tag| drawn.contains(tag) || (draws_any_tag && tag.folded() != MANUAL))
                || (!survey.texts.contains(&script.key) && survey.may_spell(&script.key))
        };
        (0..)
            .map(ScriptId)
            .zip(scripts)
            .filter(is_root)
            .map(|(id, _)| id)
            .collect()
    }

    /// What `thorp run FILE` plays. In a folder that counts only where it is likely to be how the
    /// game begins.
    fn openers(&self, starts_itself: bool) -> Set<ScriptId> {
        let program = self.program;
        let scripts = || program.script_ids().map(|id| (id, program.script(id)));
        let files: Set<_> = scripts().map(|(_, script)| script.span.file).collect();
        let is_begun_by_hand =
            program.hooks(Hook::Start).is_empty() && (files.len() == 1 || !starts_itself);
        let mut open: Set<_> = if is_begun_by_hand {
            files
        } else {
            self.game.loose_scripts().iter().copied().collect()
        };
        for (_, script) in scripts().filter(|(_, script)| script.origin == Origin::File) {
            open.swap_remove(&script.span.file);
        }
        let plain = scripts().filter(|(_, script)| script.can_open_game());
        let firsts = plain.filter(|(_, script)| open.swap_remove(&script.span.file));
        firsts
            .filter(|(_, script)| {
                !script
                    .tags
                    .iter()
                    .any(|tag| script.kind == ScriptKind::Code && hook_near(tag).is_some())
            })
            .map(|(id, _)| id)
            .collect()
    }

    /// The watchers that are found by their names. A watch that finds none is reported.
    fn watchers(&mut self) -> Vec<(Option<ScriptId>, ScriptId)> {
        let program = self.program;
        let mut found = Vec::new();
        let mut is_open = false;
        let all: Vec<ScriptId> = program
            .script_ids()
            .filter(|&id| is_watcher(program.script(id)))
            .collect();
        let known =
            super::dictionary::Dictionary::of(all.iter().map(|&id| &program.script(id).key));
        for call in self
            .survey
            .calls
            .iter()
            .filter(|call| call.signature.is_for(Purpose::StartsWatch))
        {
            let [watched] = call.arguments else { continue };
            let Some(name) = watched
                .as_text()
                .and_then(|path| path.trim().rsplit('.').next())
            else {
                is_open = true;
                continue;
            };
            let usual = format!("fragment_{name}WillChange").into();
            match program.script_with_text(&usual) {
                Some(watcher) => found.push((call.within, watcher)),
                None => {
                    let near = known.near(&usual);
                    let usual = excerpt(&usual);
                    let other = near
                        .map(|near| format!("; there is a `{}`", excerpt(near)))
                        .unwrap_or_default();
                    self.warn(
                        "no-watcher",
                        fault!(
                            call.span =>
                            "there is no script `{usual}`, so nothing is watched";
                            "write `code: {usual}`, or give a script as the second value{other}"
                        ),
                    );
                }
            }
        }
        found.extend(
            all.into_iter()
                .filter(|_| is_open)
                .map(|watcher| (None, watcher)),
        );
        found
    }
}

fn is_watcher(script: &Script) -> bool {
    script.key.folded().starts_with("fragment_") && script.key.folded().ends_with("willchange")
}

impl Graph {
    /// Returns the scripts that had not been reached before, in the order found.
    fn flood(&mut self, mut unvisited: Vec<ScriptId>) -> Vec<ScriptId> {
        let mut found = Vec::new();
        while let Some(id) = unvisited.pop() {
            if !std::mem::replace(&mut self.is_reached[id.index()], true) {
                found.push(id);
                unvisited.extend(self.edges[id.index()].iter().rev());
            }
        }
        found
    }
}
