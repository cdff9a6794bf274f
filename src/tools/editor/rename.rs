//! Gives something a new name everywhere, and keeps old saves working.

use super::Analysis;
use super::lookup::origins;
use super::mentions::{Act, Mention, Nature, Sort};
use crate::base::{Diagnostic, Name, Outcome, Span, Text, bail, excerpt, fault, same_name};
use crate::compile::Hook;
use crate::engine::File;
use crate::syntax::ast::Declaration;
use crate::syntax::{is_name, is_reserved};
use crate::tools::compat;

/// Text to put in place of a span. Its lines end in LF.
type Edit = (Span, String);

impl Analysis {
    /// The name at a place, if it can be renamed.
    pub fn renamable(&self, point: Span) -> Outcome<Span> {
        let (mention, sort) = self.thing_to_rename(point)?;
        self.check_is_own(&mention.name, &sort, &self.namesakes(&mention.name)[&sort])
            .map(|()| mention.span)
    }

    pub fn rename(&self, point: Span, new: &str) -> Outcome<Vec<Edit>> {
        let (mention, sort) = self.thing_to_rename(point)?;
        let new = Text::from(
            new.trim()
                .trim_start_matches(|c| c == '@' && sort == Sort::Tag),
        );
        let is_data = self.is_saved(&mention.name, &sort, &self.namesakes(&mention.name)[&sort]);
        let (mut edits, mut renamed) = self.attempt((&mention.name, &new), &sort, is_data)?;
        // Of a script or a `define`, only `compat` can tell whether a save depends on it.
        let is_lost = match self.game.as_ref().zip(renamed.game.as_ref()) {
            Some((old, new)) => !compat::compare(old, new).losses.is_empty(),
            None => sort == Sort::Global,
        };
        if is_lost && !is_data && mention.name.chars().count() > 1 {
            (edits, renamed) = self.attempt((&mention.name, &new), &sort, true)?;
        }
        let weight = |analysis: &Analysis| (analysis.game.is_none(), analysis.diagnostics.len());
        if weight(&renamed) > weight(self) {
            let is_fresh = |found: &&Diagnostic| {
                self.diagnostics
                    .iter()
                    .all(|known| known.text != found.text)
            };
            let fresh = renamed
                .diagnostics
                .iter()
                .find(is_fresh)
                .or(renamed.diagnostics.first());
            bail!(
                "that would leave a mistake in the game: {}",
                fresh.map(Diagnostic::one_line).unwrap_or_default()
            );
        }
        Ok(edits)
    }

    fn thing_to_rename(&self, point: Span) -> Outcome<(&Mention, Sort)> {
        let mention = self
            .mention_at(point)
            .ok_or_else(|| fault!("there is no name here"))?;
        Ok((mention, self.thing_of(mention).0))
    }

    /// The edits, and the game as they leave it.
    fn attempt(
        &self,
        (old, new): (&Text, &Text),
        sort: &Sort,
        is_saved: bool,
    ) -> Outcome<(Vec<Edit>, Analysis)> {
        let mut edits = self.edits((old, new), sort, is_saved)?;
        let mut lines =
            Vec::from_iter((is_saved && old != new).then(|| compat::renamed_line(old, new)));
        let [watcher, new_watcher] =
            [old, new].map(|name| Text::from(format!("fragment_{name}WillChange")));
        if matches!(sort, Sort::Global | Sort::Property)
            && self.namesakes(&watcher).contains_key(&Sort::Global)
        {
            edits.extend(self.edits((&watcher, &new_watcher), &Sort::Global, true)?);
            lines.extend((old != new).then(|| compat::renamed_line(&watcher, &new_watcher)));
        }
        if !lines.is_empty() {
            edits.push(self.declaring(&lines, &edits)?);
        }
        edits.sort();
        let mut renamed = Analysis::default();
        renamed.update(
            self.files
                .iter()
                .map(|file| self.edited(file, &edits))
                .collect(),
        );
        Ok((edits, renamed))
    }

    /// A `renamed` line applies to all that a save knows by a name, so all of that is renamed
    /// together.
    fn edits(&self, (old, new): (&Text, &Text), sort: &Sort, is_saved: bool) -> Outcome<Vec<Edit>> {
        let mut edits = Vec::new();
        let taken = self.namesakes(new);
        for (each, mentions) in self.namesakes(old) {
            let is_given =
                matches!(each, Sort::Global | Sort::Kind) || origins(&mentions).next().is_some();
            if each != *sort
                && !(is_saved
                    && is_given
                    && (each == Sort::Global || self.is_saved(old, &each, &mentions)))
            {
                continue;
            }
            self.check_is_own(old, &each, &mentions)?;
            check_spelling(new, &each)?;
            let is_in_the_way = |other: &Sort, mention: &Mention| match (&each, other) {
                (Sort::Local(scope), Sort::Global | Sort::Builtin | Sort::Local(_)) => {
                    holds(*scope, mention.span)
                }
                (Sort::Global, Sort::Local(scope) | Sort::Part(scope)) => {
                    mentions.iter().any(|own| holds(*scope, own.span))
                }
                (Sort::Part(script), Sort::Global) => holds(*script, mention.span),
                (Sort::Global, Sort::Builtin) => self.path(mention.span.file).is_some(),
                _ => each == *other,
            };
            let clash = taken
                .iter()
                .find_map(|(other, all)| all.iter().find(|mention| is_in_the_way(other, mention)));
            if let Some(clash) = clash.filter(|_| old != new) {
                bail!(
                    "`{new}` is already in use, at {}", self.trees.sources.place(clash.span);
                    "choose another name"
                );
            } else if old != new && self.means_something_to_the_engine(new, &each) {
                bail!("`{new}` means something to the engine"; "choose another name");
            }
            edits.extend(
                mentions
                    .iter()
                    .map(|mention| (mention.span, new.to_string())),
            );
        }
        if is_saved && old != new {
            self.check_history(old, new)?;
        }
        Ok(edits)
    }

    /// Whether a save holds it as data: the whole world, and the locals of a script that can wait.
    fn is_saved(&self, name: &Text, sort: &Sort, mentions: &[&Mention]) -> bool {
        match sort {
            Sort::Global => !mentions.iter().any(|mention| {
                matches!(mention.act, Act::Declares(Nature::Scene | Nature::Function))
            }),
            Sort::Local(scope) if name.chars().count() > 1 => {
                self.game.iter().map(|game| game.program()).any(|program| {
                    program.script_ids().any(|id| {
                        holds(program.script(id).span, *scope) && program.symbols.may_ask(id)
                    })
                })
            }
            other => matches!(
                other,
                Sort::Property | Sort::Kind | Sort::Type | Sort::Component
            ),
        }
    }

    fn check_is_own(&self, name: &Text, sort: &Sort, mentions: &[&Mention]) -> Outcome {
        let shown = excerpt(name);
        let is_declared = mentions
            .iter()
            .any(|mention| matches!(mention.act, Act::Declares(_)));
        match sort {
            Sort::Builtin => bail!("`{shown}` is a built-in, so it cannot be renamed"),
            Sort::Word => bail!("`{shown}` is only a word here, so there is nothing to rename"),
            Sort::Local(_) if !is_declared => {
                bail!(
                    "`{shown}` is not declared here, and other scripts or the engine may share it";
                    "change it by hand"
                )
            }
            _ if mentions
                .iter()
                .any(|mention| self.path(mention.span.file).is_none()) =>
            {
                bail!("the base catalogue has the name `{shown}`, so it cannot be renamed")
            }
            _ if self.means_something_to_the_engine(name, sort) => {
                bail!("the engine looks for the name `{shown}`, so it cannot be renamed")
            }
            _ => Ok(()),
        }
    }

    fn means_something_to_the_engine(&self, name: &Text, sort: &Sort) -> bool {
        let known = self
            .trees
            .names
            .find_text(name)
            .filter(|name| name.is_known() && !name.is_scratch());
        match sort {
            Sort::Property | Sort::Kind => known.is_some(),
            Sort::Global => {
                let is_named_in_settings =
                    |mention: &Mention| self.trees.sources.path(mention.span.file) == "thorp.toml";
                let is_subject = same_name(name, &self.trees.settings.subject)
                    && !self.all_mentions().any(is_named_in_settings);
                is_subject
                    || matches!(
                        known,
                        Some(Name::PLAYER | Name::SPEAKER | Name::ADVISORS | Name::CONTEST_SCORE)
                    )
            }
            Sort::Tag => Hook::ALL
                .iter()
                .map(|(_, hook, _)| *hook)
                .chain(["manual"])
                .any(|tag| same_name(tag, name)),
            Sort::Component => name.folded() == "guard",
            _ => false,
        }
    }

    fn check_history(&self, old: &Text, new: &Text) -> Outcome {
        if self.trees.settings.calendar.seasons.contains(old) {
            bail!(
                "`{old}` is also a season, which a `renamed` line would rename in saves";
                "change it by hand"
            );
        }
        for declaration in self
            .trees
            .scripts
            .values()
            .flat_map(|parsed| &parsed.tree.declarations)
        {
            if let Declaration::Renamed { old: gone, .. } | Declaration::Retired(gone) = declaration
                && let Some(name) = [old, new]
                    .into_iter()
                    .find(|name| *name == self.trees.names.text(gone.name))
            {
                let place = self.trees.sources.place(gone.span);
                bail!(
                    "{place} already says what became of `{name}` in old saves";
                    "if no released version had that name, remove the line first"
                );
            }
        }
        Ok(())
    }

    /// Adds lines to the end of a script file: the one that has such lines already, or else one
    /// that is being edited.
    fn declaring(&self, lines: &[String], edits: &[Edit]) -> Outcome<Edit> {
        let scripts = &self.trees.scripts;
        let is_renaming =
            |declaration: &Declaration| matches!(declaration, Declaration::Renamed { .. });
        let history = scripts
            .iter()
            .filter(|(_, parsed)| parsed.tree.declarations.iter().any(is_renaming));
        let edited = edits
            .iter()
            .map(|(span, _)| span.file)
            .filter(|file| scripts.contains_key(file));
        let file = history
            .map(|(file, _)| *file)
            .chain(edited)
            .chain(scripts.keys().copied())
            .next();
        let file = file.ok_or_else(|| {
            fault!(
                "old saves need the line `{}`, and the game has no .osl file to hold it", lines[0];
                "add an empty one"
            )
        })?;
        let text = self.trees.sources.file(file);
        let is_after_its_like = text
            .lines()
            .last()
            .is_none_or(|last| last.is_empty() || last.starts_with("renamed "));
        let breaks = usize::from(!text.is_empty()) + usize::from(!is_after_its_like);
        let added = "\n".repeat(breaks) + &lines.join("\n");
        // Neovim would put a blank line after text that is added past the last line break.
        Ok(
            match text.strip_suffix("\r\n").or(text.strip_suffix('\n')) {
                Some(before) => (file.span(before.len()..before.len()), added),
                None => (file.span(text.len()..text.len()), added + "\n"),
            },
        )
    }

    fn edited(&self, file: &File, edits: &[Edit]) -> File {
        let own: Vec<&Edit> = edits
            .iter()
            .filter(|(span, _)| self.path(span.file) == Some(&file.full_path()))
            .collect();
        let Some((first, _)) = own.first() else {
            return file.clone();
        };
        let mut text = self.typed_text(first.file).to_owned();
        for (span, new) in own.iter().rev() {
            text.replace_range(
                self.typed_offset(span.file, span.start)..self.typed_offset(span.file, span.end),
                new,
            );
        }
        let mut file = file.clone();
        file.bytes = text.into();
        file
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && (outer.start..=outer.end).contains(&inner.start)
}

fn check_spelling(new: &str, sort: &Sort) -> Outcome {
    let is_quoted = matches!(
        sort,
        Sort::Type | Sort::Component | Sort::Feature | Sort::Condition
    );
    let is_dice = new
        .strip_prefix(['d', 'D'])
        .is_some_and(|sides| sides.parse::<u64>().is_ok());
    if is_quoted
        && (new.is_empty() || new.contains(|c: char| c.is_control() || "\"“”„\\<@/:".contains(c)))
    {
        bail!("this name cannot be empty, or hold a quote or any of \\ < @ / :");
    } else if !is_quoted && !is_name(new) {
        bail!(
            "`{}` cannot be a name", excerpt(new);
            "use one word that starts with a letter, with `_` for a space"
        );
    } else if matches!(
        sort,
        Sort::Global | Sort::Local(_) | Sort::Part(_) | Sort::Parameter(_)
    ) && (is_reserved(new) || is_dice)
    {
        bail!("`{new}` is a reserved word or a roll of dice"; "choose another name");
    } else if *sort == Sort::Global && (new.len() == 1 || same_name(new, "newValue")) {
        bail!("`{new}` is a scratch variable, which each run starts without"; "use a longer name");
    }
    Ok(())
}
