//! What could be typed among the entries of a `.dat` file, by the block that is open there.

use super::completion::{Cursor, Offer, Offers, words};
use super::mentions::Sort;
use super::{Analysis, Nature};
use crate::base::{Text, fold};
use crate::compile::{ActionRole, BUILT_IN_ACTIONS, ParameterKind};
use crate::syntax::{self, DEFINITION_WORDS, Region};

const CONDITION_WORDS: &str = "condition when any all not";

/// The start of an entry: its folded word and its texts.
#[derive(Default)]
struct Head {
    word: String,
    texts: Vec<Text>,
}

#[derive(Default)]
struct Nesting {
    blocks: Vec<Head>,
    last: Head,
    open_brackets: usize,
}

impl Analysis {
    /// `None` in an expression, a placeholder or a `do` block, which are as in a script.
    pub(super) fn catalogue_offers(&self, cursor: &Cursor) -> Option<Offers> {
        let mut nesting = Nesting::default();
        let is_quoted = matches!(cursor.region, Region::Quoted(_));
        let above = &self.trees.sources.file(cursor.typed.file)[..cursor.typed.start as usize];
        // Without the quote that has just been opened.
        let above = &above[..above.floor_char_boundary(above.len() - usize::from(is_quoted))];
        for line in above.lines() {
            nesting.read(line);
        }
        let Nesting {
            blocks,
            last,
            open_brackets,
        } = nesting;
        if open_brackets > 0
            || cursor.region == Region::Placeholder
            || blocks.iter().any(|block| block.word == "do")
        {
            return None;
        }
        Some(match blocks.last() {
            _ if is_quoted => self.text_offers(cursor, &blocks, &last),
            _ if last.word == "param" && last.texts.len() == 1 => {
                words(ParameterKind::ALL.map(|(_, word)| word), Nature::Keyword).collect()
            }
            None if last.texts.is_empty() => words(DEFINITION_WORDS, Nature::Keyword).collect(),
            None => words(["extends"], Nature::Keyword).collect(),
            Some(block) => self.entry_offers(block),
        })
    }

    fn text_offers(&self, cursor: &Cursor, blocks: &[Head], entry: &Head) -> Offers {
        let is_parent = cursor.before.to_lowercase().contains("extends");
        let takes_type = |block: &Head| {
            block.word == "kit"
                || block
                    .texts
                    .first()
                    .is_some_and(|owner| self.takes_type(owner, &entry.word))
        };
        let sort = match entry.word.as_str() {
            "feature" | "requires_feature" => Sort::Feature,
            "condition" => Sort::Condition,
            "components" => Sort::Component,
            "drives" if !entry.texts.is_empty() => Sort::Property,
            "props" | "drives" | "creature_type" => Sort::Type,
            "while" => Sort::Property,
            "before" | "after" if blocks.last().is_none_or(|block| block.word != "timer") => {
                return self.action_names();
            }
            "season" => {
                return words(&self.trees.settings.calendar.seasons, Nature::Word).collect();
            }
            "feature_type" if is_parent => Sort::Feature,
            "condition_type" if is_parent => Sort::Condition,
            "component_type" if is_parent => Sort::Component,
            _ if (is_parent && blocks.is_empty()) || blocks.last().is_some_and(takes_type) => {
                Sort::Type
            }
            _ => return Offers::default(),
        };
        self.names_of(&sort, cursor)
    }

    fn action_names(&self) -> Offers {
        let definitions = self
            .trees
            .catalogues
            .values()
            .flat_map(|parsed| parsed.tree.iter());
        let actions = definitions
            .flat_map(|head| head.entries())
            .filter(|entry| entry.is("action"));
        let own = actions.filter_map(|action| Some(&**action.name()?.0));
        words(BUILT_IN_ACTIONS.into_iter().chain(own), Nature::Word).collect()
    }

    fn entry_offers(&self, block: &Head) -> Offers {
        const OF_THINGS: &str = "state action feature before after timer WORDS SHORT PLURAL DESCRIPTION MATERIALS COLOR";
        let lists: &[&str] = match block.word.as_str() {
            "item_type" | "prop_type" => &[OF_THINGS, "INSCRIPTION LANGUAGE PRICE KEY"],
            "npc_type" => &[
                OF_THINGS,
                "kit topic TALK ONCE SENTIENT RESIDENT CHATTER NAME RACE CLASS COIN LEVEL LEVEL_MODIFIER \
                 CITIZENSHIP COMPONENTS",
            ],
            "feature_type" => &[
                "param state action before after timer TAG SET",
                CONDITION_WORDS,
            ],
            "condition_type" => &["param requires_feature", CONDITION_WORDS],
            "feature" => &["TAG SET", CONDITION_WORDS],
            "any" | "all" | "not" => &[CONDITION_WORDS],
            "state" => &["DEFAULT TAG SET UNSET OCCUPANCY"],
            word if let Some(role) =
                ActionRole::ALL.into_iter().find(|role| role.word() == word) =>
            {
                role.entries()
            }
            "component_type" => &["PROPS DESCRIPTION drives"],
            "name_style" => &["MALE FEMALE FAMILY SPLICE"],
            "material_type" => &["ADJECTIVE"],
            _ => &[],
        };
        let mut offers: Offers = words(
            lists.iter().flat_map(|list| list.split(' ')),
            Nature::Keyword,
        )
        .collect();
        let owner = block
            .texts
            .first()
            .filter(|_| matches!(block.word.as_str(), "feature" | "condition"));
        for (name, kind) in owner
            .into_iter()
            .flat_map(|owner| self.parameters_of(owner))
        {
            offers.insert(
                name.clone(),
                Offer {
                    nature: Nature::Parameter,
                    detail: Some(kind.to_string()),
                    doc: None,
                },
            );
        }
        let definitions = self
            .trees
            .catalogues
            .values()
            .flat_map(|parsed| parsed.tree.iter());
        let phrases = definitions
            .filter(|head| block.word == "phrasebook" && head.is("phrasebook"))
            .flat_map(|head| head.entries());
        offers.extend(words(
            phrases
                .filter(|phrase| !phrase.literals.is_empty())
                .map(|phrase| &phrase.word),
            Nature::Word,
        ));
        offers
    }
}

impl Nesting {
    fn read(&mut self, line: &str) {
        let code = syntax::masked_catalogue_line(line);
        let mut quote = None;
        for token in syntax::words(&code) {
            let at = token.as_ptr().addr() - code.as_ptr().addr();
            match (token, quote) {
                ("\"", None) => quote = Some(at),
                ("\"", Some(open)) => {
                    let text = line
                        .get(open..=at)
                        .unwrap_or_default()
                        .trim_matches(['"', '“', '”', '„']);
                    self.last.texts.push(text.into());
                    quote = None;
                }
                (_, Some(_)) => {}
                ("[", _) => self.open_brackets += 1,
                ("]", _) => self.open_brackets = self.open_brackets.saturating_sub(1),
                ("{", _) => {
                    self.blocks.push(std::mem::take(&mut self.last));
                    self.open_brackets = 0;
                }
                ("}", _) => {
                    self.blocks.pop();
                    (self.last, self.open_brackets) = Default::default();
                }
                (word, _)
                    if self.open_brackets == 0
                        && syntax::is_name(word)
                        && fold(word) != "extends" =>
                {
                    // A definition that was left open ends where the next one starts.
                    if at == 0 && DEFINITION_WORDS.contains(&&*fold(word)) {
                        self.blocks.clear();
                    }
                    self.last = Head {
                        word: fold(word).into_owned(),
                        texts: Vec::new(),
                    };
                }
                _ => {}
            }
        }
    }
}
