//! What could be typed at a place. It goes by the text before the place, since that line seldom
//! parses yet.

use super::hover::about_builtin;
use super::mentions::{Act, Sort, sort_named_by};
use super::regions::regions_of;
use super::{Analysis, Nature};
use crate::base::{Map, Name, Named, Span, Text, fold, same_name};
use crate::compile::Hook;
use crate::engine::{builtin_called, builtin_signatures};
use crate::syntax::{Region, is_name, keywords};

pub(crate) struct Offer {
    pub nature: Nature,
    pub detail: Option<String>,
    /// Markdown.
    pub doc: Option<String>,
}

/// By the text to insert.
pub(super) type Offers = Map<Text, Offer>;

/// The place that is being typed at.
pub(super) struct Cursor<'a> {
    /// What has been typed of the word or the string, which an offer replaces.
    pub typed: Span,
    /// The line before that.
    pub before: &'a str,
    pub region: Region,
}

impl Analysis {
    pub fn completions(&self, point: Span) -> (Span, Offers) {
        let is_catalogue = self.trees.catalogues.contains_key(&point.file);
        let (line_start, line) = self.line_of(point);
        let offset = point.start as usize - line_start;
        let line_span = point.file.span(line_start..line_start + line.len());
        let region = regions_of(&self.trees, line_span).at(offset);
        let start = match region {
            Region::Quoted(start) => start + usize::from(line[start..offset].starts_with('@')),
            _ => line[..offset]
                .trim_end_matches(unicode_ident::is_xid_continue)
                .len(),
        };
        let cursor = Cursor {
            typed: Span {
                start: (line_start + start) as u32,
                ..point
            },
            before: &line[..start],
            region,
        };
        let is_source = is_catalogue || self.trees.scripts.contains_key(&point.file);
        let is_number =
            region == Region::Code && line[start..offset].starts_with(|c: char| c.is_ascii_digit());
        let offers = if region == Region::Plain || !is_source || is_number {
            Offers::default()
        } else {
            is_catalogue
                .then(|| self.catalogue_offers(&cursor))
                .flatten()
                .unwrap_or_else(|| self.code_offers(&cursor))
        };
        (cursor.typed, offers)
    }

    /// The names of a sort that the game gives a meaning or a value. Of kinds, `Create` alone may
    /// do that.
    pub(super) fn names_of(&self, sort: &Sort, cursor: &Cursor) -> Offers {
        let mut offers = Offers::default();
        for mention in self.all_mentions().filter(|mention| mention.sort == *sort) {
            let nature = match mention.act {
                _ if mention.span.file == cursor.typed.file
                    && mention.span.start == cursor.typed.start =>
                {
                    continue;
                }
                Act::Declares(nature) => nature,
                Act::Uses if !matches!(sort, Sort::Kind | Sort::Tag) => continue,
                _ if offers.contains_key(&mention.name) => continue,
                _ if *sort == Sort::Global => Nature::Variable,
                _ if *sort == Sort::Property => Nature::Property,
                _ => Nature::Word,
            };
            let is_code = matches!(nature, Nature::Function)
                || (nature == Nature::Type && self.path(mention.span.file).is_some());
            let detail = is_code.then(|| self.line_of(mention.span).1.trim().to_owned());
            let is_spelt_freely = matches!(
                sort,
                Sort::Type | Sort::Component | Sort::Feature | Sort::Condition
            );
            if is_spelt_freely || *sort == Sort::Tag || is_name(&mention.name) {
                offers.insert(
                    mention.name.clone(),
                    Offer {
                        nature,
                        detail,
                        doc: None,
                    },
                );
            }
        }
        offers
    }

    fn code_offers(&self, cursor: &Cursor) -> Offers {
        let before = cursor.before;
        let is_quoted = matches!(cursor.region, Region::Quoted(_));
        let last_word = before
            .trim_end()
            .rsplit(|c| !unicode_ident::is_xid_continue(c))
            .next()
            .unwrap_or_default();
        let mut offers = Offers::default();
        if before.ends_with('@') {
            offers.extend(words(
                Hook::ALL.iter().map(|(_, hook, _)| *hook).chain(["manual"]),
                Nature::Keyword,
            ));
            offers.extend(self.names_of(&Sort::Tag, cursor));
        } else if is_quoted || before.ends_with(['\'', '‘', '’']) {
            offers = self.symbol_offers(cursor, is_quoted);
        } else if before.ends_with('.') || same_name(last_word, "test") {
            offers = self.names_of(&Sort::Property, cursor);
            let of_all = [
                Name::ID,
                Name::KIND,
                Name::NAME,
                Name::TYPE,
                Name::AT,
                Name::LOCATION,
            ];
            offers.extend(words(
                of_all.map(|name| self.trees.names.text(name)),
                Nature::Property,
            ));
        } else if ["call", "goto", "trigger", "untrigger"].contains(&&*fold(last_word)) {
            offers = self.names_of(&Sort::Global, cursor);
            offers.retain(|_, offer| matches!(offer.nature, Nature::Scene | Nature::Function));
            if same_name(last_word, "goto") {
                offers.extend(self.parts_around(cursor));
            }
        } else {
            offers = self.value_offers(cursor);
        }
        offers
    }

    /// Those of the script whose header is the last above the cursor.
    fn parts_around(&self, cursor: &Cursor) -> Offers {
        let Some(parsed) = self.trees.scripts.get(&cursor.typed.file) else {
            return Offers::default();
        };
        let mut scripts = parsed.tree.headerless.iter().chain(&parsed.tree.scripts);
        let script = scripts.rfind(|script| script.span.start <= cursor.typed.start);
        script.map_or_else(Offers::default, |script| {
            self.names_of(&Sort::Part(script.span), cursor)
        })
    }

    fn value_offers(&self, cursor: &Cursor) -> Offers {
        let mut offers = Offers::default();
        if cursor.region == Region::Code {
            offers.extend(keywords().map(|(word, form)| {
                (
                    word.into(),
                    Offer {
                        nature: Nature::Keyword,
                        detail: form.map(str::to_owned),
                        doc: None,
                    },
                )
            }));
        }
        for builtin in builtin_signatures() {
            let offer = Offer {
                nature: Nature::Function,
                detail: Some(builtin.usage()),
                doc: Some(about_builtin(builtin)),
            };
            // A variable `total` is offered beside `Total`.
            offers.insert(Text::exact(builtin.name), offer);
        }
        let seasons = self.trees.settings.calendar.seasons.iter();
        offers.extend(words(
            seasons.map(|season| format!("Next{}Season", season.replace(' ', ""))),
            Nature::Function,
        ));
        // A script that ends in a half-typed line may seem to end before it.
        let above = self.mentions[&cursor.typed.file]
            .iter()
            .rev()
            .skip_while(|mention| mention.span.start >= cursor.typed.start);
        let own = above.take_while(|mention| {
            !matches!(
                mention.act,
                Act::Declares(Nature::Scene | Nature::Function | Nature::Type)
            )
        });
        let locals = own.filter(|mention| {
            matches!(mention.sort, Sort::Local(_) | Sort::Parameter(_)) && mention.act != Act::Uses
        });
        offers.extend(words(locals.map(|local| &local.name), Nature::Parameter));
        if self.trees.catalogues.contains_key(&cursor.typed.file) {
            offers.extend(words(["self", "actor", "target"], Nature::Parameter));
        }

        offers.extend(self.names_of(&Sort::Global, cursor));
        offers
    }

    /// What a text may name: by the built-in that it is given to, or else any season, property or
    /// kind.
    fn symbol_offers(&self, cursor: &Cursor, is_quoted: bool) -> Offers {
        let seasons =
            || words(&self.trees.settings.calendar.seasons, Nature::Word).collect::<Offers>();
        let before = cursor
            .before
            .trim_end_matches(|c: char| "\"“”„'‘’=<>≠! ".contains(c))
            .to_lowercase();
        match named_at(cursor.before).and_then(sort_named_by) {
            _ if before.ends_with("season") => seasons(),
            Some(sort) => self.names_of(&sort, cursor),
            None if before.ends_with(".type") => self.names_of(&Sort::Type, cursor),
            None if is_quoted => Offers::default(),
            None if before.ends_with(" by") => self.names_of(&Sort::Property, cursor),
            None => [Sort::Property, Sort::Kind]
                .iter()
                .flat_map(|sort| self.names_of(sort, cursor))
                .chain(seasons())
                .collect(),
        }
    }
}

pub(super) fn words<W: AsRef<str>>(
    all: impl IntoIterator<Item = W>,
    nature: Nature,
) -> impl Iterator<Item = (Text, Offer)> {
    all.into_iter().map(move |word| {
        (
            word.as_ref().into(),
            Offer {
                nature,
                detail: None,
                doc: None,
            },
        )
    })
}

/// What the code that follows this names, if it is an argument of a built-in.
fn named_at(before: &str) -> Option<Named> {
    let mut depth = 0_usize;
    let mut commas = 0;
    for (at, sign) in before.char_indices().rev() {
        match sign {
            ')' => depth += 1,
            ',' if depth == 0 => commas += 1,
            '(' if depth == 0 => {
                let name = before[..at]
                    .rsplit(|c| !unicode_ident::is_xid_continue(c))
                    .next()?;
                return builtin_called(name)?.named_by(commas);
            }
            '(' => depth -= 1,
            _ => {}
        }
    }
    None
}
