//! A game's wording in another language, compiled from PO files.

mod book;
mod cases;
mod gathering;
mod grammar;
mod lines;
mod placeholders;
mod plurals;

pub(crate) use book::Book;
pub(crate) use gathering::Translatables;
pub(crate) use grammar::Grammar;
pub(crate) use lines::{Owner, Translatable, Use, context};

use super::{Program, Prose};
use crate::base::{Faults, Map, Name, Set, Sources, Span, excerpt, fault, fold, po};
use crate::syntax::ast::LineTags;
use placeholders::Checker;
use plurals::Plurals;

pub(crate) struct Language {
    #[cfg(feature = "tools")]
    pub code: String,
    /// The game's files, then the PO files, then each translation that has placeholders.
    pub sources: Sources,
    pub grammar: Grammar,
    /// By the place of the source line.
    pub prose: Map<Span, Translation>,
    /// A timetable's `says`, by its text.
    pub sayings: Map<String, Translation>,
    /// By the place of the selector's subject.
    pub selectors: Map<Span, Selection>,
    /// The case that a placeholder asks for, by the place of its value.
    pub cases: Map<Span, usize>,
    terms: Map<String, Term>,
    /// Those that are only for one script, type or entity, whose folded name is their context.
    owned_terms: Map<String, Term>,
    lists: Map<String, Vec<String>>,
}

#[derive(Clone)]
pub(crate) struct Translation {
    pub prose: Prose,
    /// Its line in the PO file.
    pub place: Span,
}

/// A text that the world holds as a value, such as a name. Its forms see `self` and `count`.
#[derive(Clone)]
pub(crate) struct Term {
    /// The singular, and then any plurals. Never empty.
    pub forms: Vec<Translation>,
    pub gender: Option<usize>,
}

/// What a selector in a translation goes by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selection {
    /// The source line has it too, so a thing or a text counts as true.
    AsInSource,
    /// A thing or a text counts by its grammatical gender.
    Agreement,
    /// It has no subject, and goes by the person last named.
    Pronoun,
    /// It goes by the case that was asked for.
    Case,
}

impl Language {
    /// A translation that cannot be used is left out, with a warning.
    pub fn new(
        (program, lines): (&Program, &[Translatable]),
        (code, book, sources): (&str, &Book, Sources),
        is_in_world: &dyn Fn(Name) -> bool,
        faults: &mut Faults,
    ) -> Language {
        let grammar = Grammar::new(code, book, faults);
        let language = Language {
            #[cfg(feature = "tools")]
            code: code.to_owned(),
            sources,
            grammar,
            prose: Map::default(),
            sayings: Map::default(),
            selectors: Map::default(),
            cases: Map::default(),
            terms: Map::default(),
            owned_terms: Map::default(),
            lists: Map::default(),
        };
        let mut checker = Checker {
            program,
            names: program.names.clone(),
            is_in_world,
            language,
        };
        let mut unclaimed: Set<&str> = book.keys().collect();
        for line in lines {
            unclaimed.swap_remove(&*Book::key(&line.context, &line.text));
            if let Some(owner) = line.owner_as_context() {
                unclaimed.swap_remove(&*Book::key(owner, &line.text));
            }
            if let Err(fault) = checker.add_owned_term(line, book) {
                faults.push(fault.warning("translation"));
            }
            match book
                .find(line)
                .map(|(text, place)| (checker.add(line, &text, place), place))
            {
                Some((Ok(()), _)) => continue,
                Some((Err(fault), place)) => {
                    faults.push(fault.unplaced().at(place).warning("translation"))
                }
                None => {}
            }
            // The values in a phrase, or in a line with no words of its own, are translated all the
            // same.
            if let Use::Prose(prose, _) = line.usage
                && (line.is_phrase() || !line.has_words())
            {
                checker.language.prose.insert(
                    prose.span,
                    Translation {
                        prose: prose.clone(),
                        place: prose.span,
                    },
                );
            }
        }
        checker
            .language
            .warn_of_contexts(book, &unclaimed, lines, faults);
        // A save or a script may hold a text that the game's files do not list.
        for key in unclaimed
            .into_iter()
            .filter(|key| !key.contains(['<', '\u{4}']))
        {
            let term = book
                .get("", key)
                .and_then(|(text, place)| checker.term(key, text, place).ok());
            checker
                .language
                .terms
                .extend(term.map(|term| (key.to_owned(), term)));
        }
        checker.language.name_directions(program);
        checker.language
    }

    pub fn term(&self, context: &str, text: &str) -> Option<&Term> {
        self.terms.get(&po::key(context, text))
    }

    pub fn has_owned_terms(&self) -> bool {
        !self.owned_terms.is_empty()
    }

    pub fn owned_term(&self, owner: &str, text: &str) -> Option<&Term> {
        self.owned_terms.get(&Book::key(owner, text))
    }

    /// Warns of entries for a line of the game, whose context is the name of nothing that has it.
    fn warn_of_contexts(
        &self,
        book: &Book,
        unclaimed: &Set<&str>,
        lines: &[Translatable],
        faults: &mut Faults,
    ) {
        let mut owners: Map<&str, Set<&str>> = Map::default();
        let mut known_contexts = Set::from_iter(context::ALL.map(fold));
        for line in lines {
            let of_text = owners.entry(&line.text).or_default();
            of_text.extend(line.owner_as_context());
            known_contexts.insert(fold(&line.context));
        }
        for (context, text) in unclaimed.iter().filter_map(|key| key.split_once('\u{4}')) {
            if let Some(owners) = owners.get(text)
                && !known_contexts.contains(context)
                && !LineTags::is_id(context)
                && let Some((_, place)) = book.get(context, text)
            {
                let mut fault = fault!(
                    place =>
                    "this translation is never used: nothing called \"{}\" has its line",
                    excerpt(context)
                );
                fault = match owners.first() {
                    Some(owner) => fault.hint(format!(
                        "a `msgctxt` names the script, type or entity that has the line, such as \
                         \"{owner}\""
                    )),
                    None => fault.hint("keep the `msgctxt` that `thorp strings` gives it"),
                };
                faults.push(fault.warning("translation"));
            }
        }
    }

    /// A list of the phrasebook, by its folded name.
    pub fn phrase_list(&self, key: &str) -> Option<&[String]> {
        self.lists.get(&key.to_uppercase()).map(Vec::as_slice)
    }

    /// An action's verbs, or the words that a thing answers to.
    pub fn list<S: AsRef<str>>(
        &self,
        context: &str,
        source: impl IntoIterator<Item = S>,
    ) -> &[String] {
        self.lists
            .get(&po::key(context, &lines::joined(source)))
            .map_or(&[], Vec::as_slice)
    }

    /// An exit that is a direction needs no entry of its own.
    fn name_directions(&mut self, program: &Program) {
        let source = program
            .catalogue
            .phrases
            .get("directions")
            .into_iter()
            .flatten();
        for (source, text) in source.zip(self.lists.get("DIRECTIONS").into_iter().flatten()) {
            let shown = text.split('/').next().unwrap_or(text);
            let forms = vec![Translation::plain(shown, source.span)];
            self.terms
                .entry(source.as_plain().unwrap_or_default().to_owned())
                .or_insert(Term {
                    forms,
                    gender: None,
                });
        }
    }
}

impl Checker<'_> {
    /// A text is found by its words when it is shown, so its owner's entry is kept beside the
    /// common one.
    fn add_owned_term(&mut self, line: &Translatable, book: &Book) -> crate::base::Outcome {
        if let Use::Text = line.usage
            && let Some(owner) = line.owner_as_context()
            && let Some((text, place)) = book.get(owner, &line.text)
        {
            let term = self.term(&line.text, text, place);
            let term = term.map_err(|fault| fault.unplaced().at(place))?;
            let key = Book::key(owner, &line.text);
            self.language.owned_terms.insert(key, term);
        }
        Ok(())
    }

    fn add(&mut self, line: &Translatable, text: &str, place: Span) -> crate::base::Outcome {
        let key = po::key(&line.context, &line.text);
        match &line.usage {
            Use::Prose(source, locals) => {
                let mut prose = self.prose(text, place, Some(source), locals)?;
                if line.has_emphasis {
                    super::emphasis::mark(&mut prose.prose);
                }
                if line.is_phrase() {
                    self.language
                        .lists
                        .insert(line.context.clone(), split(&line.text, text));
                }
                self.language.prose.insert(source.span, prose);
            }
            Use::Saying => {
                let prose = self.saying(&line.text, text, place)?;
                self.language.sayings.insert(key, prose);
            }
            Use::Text => {
                let term = self.term(&line.text, text, place)?;
                self.language.terms.insert(key, term);
            }
            Use::Words => drop(self.language.lists.insert(key, split(&line.text, text))),
            Use::PhraseList => {
                let wanted = split(&line.text, &line.text).len();
                let given = split(&line.text, text);
                if ["DIRECTIONS", "SHORT_DIRECTIONS", "TIME_UNITS"].contains(&&*line.context)
                    && given.len() != wanted
                {
                    return Err(
                        fault!("this list has {} words, and its source has {wanted}", given.len();
                        "give one for each, in the same order, with commas between"),
                    );
                }
                self.language.lists.insert(line.context.clone(), given);
            }
        }
        Ok(())
    }
}

/// The items of a list, which are one to a line if its source's are, or are laid out in columns.
fn split(source: &str, text: &str) -> Vec<String> {
    let separators: &[char] = if source.contains('\n') || source.contains("  ") {
        &['\n']
    } else {
        &[',', '、', '，', '،']
    };
    text.split(separators)
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}
