//! Finds a game's translations, and compiles the one that is asked for.

use super::{File, Game};
use crate::base::{
    Cause, Diagnostic, Entity, Error, Faults, Limit, Name, Outcome, Set, Sources, Span, Value,
};
use crate::base::{excerpt, fault, series};
use crate::compile::{Book, Language, Owner, Translatable, Translatables, Use};
use crate::systems::BASE_LOCALES;
use crate::world::World;

/// The language of the engine's own phrases.
const SOURCE: &str = "en";

/// Where the starting world's files give a property of an entity.
pub(crate) type Locate<'l> = &'l dyn Fn(Entity, Name) -> Option<Span>;

/// `pt_BR` and `pt-br` are one language.
pub(crate) fn plain_code(code: &str) -> String {
    code.trim().to_lowercase().replace('_', "-")
}

impl File {
    /// The language of a PO file, by its name.
    pub(crate) fn language(&self) -> String {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        plain_code(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }
}

impl Game {
    /// The languages that the game has PO files for.
    pub(crate) fn languages(&self) -> Set<String> {
        self.0.locales.iter().map(File::language).collect()
    }

    #[cfg(feature = "tools")]
    pub(crate) fn locales(&self) -> &[File] {
        &self.0.locales
    }

    /// Whether the game or the engine has a translation for a language.
    pub(crate) fn speaks(&self, code: &str) -> bool {
        let code = plain_code(code);
        self.translations().iter().any(|known| serves(known, &code))
    }

    fn translations(&self) -> Set<String> {
        let mut known = self.languages();
        known.extend(BASE_LOCALES.map(|(code, ..)| code.to_owned()));
        known
    }

    /// A language, and the warnings of its translations that cannot be used. `None` is the source
    /// language.
    pub(crate) fn language(
        &self,
        code: &str,
    ) -> Result<(Option<Language>, Vec<Diagnostic>), Error> {
        let program = &self.0.rules.program;
        let code = plain_code(code);
        if !self.speaks(&code) {
            let mut known = self.translations();
            known.insert(SOURCE.to_owned());
            let unknown = fault!(
                "this game has no translation for the language \"{}\"", excerpt(&code);
                "it can be played in {}; `thorp strings` starts a translation",
                series(&known, "or")
            );
            return if serves(SOURCE, &code) {
                Ok((None, Vec::new()))
            } else {
                Err(unknown
                    .because(Cause::UnknownName)
                    .into_error(&program.sources))
            };
        }
        let mut sources = program.sources.clone();
        let mut faults = Faults::default();
        let book = self
            .book(&code, &mut sources, |_| true)
            .map_err(|fault| fault.because(Cause::BadTranslation).into_error(&sources))?;
        let world = &self.0.starting_world.state.world;
        let is_in_world = |name| !world.slot(name).is_nothing();
        let language = Language::new(
            (program, &self.lines(&|_, _| None)),
            (&code, &book, sources),
            &is_in_world,
            &mut faults,
        );
        faults.blame(Cause::BadTranslation);
        let warnings = faults.finish(&language.sources)?;
        Ok((Some(language), warnings))
    }

    /// The base translation, under the game's, under each mod's; a region's file is over its
    /// language's.
    pub(crate) fn book(
        &self,
        code: &str,
        sources: &mut Sources,
        is_wanted: impl Fn(&File) -> bool,
    ) -> Outcome<Book> {
        let mut book = Book::default();
        for (_, path, text) in BASE_LOCALES
            .into_iter()
            .filter(|(base, ..)| serves(base, code))
        {
            let file = sources.add(path, text.to_owned());
            book.read(sources, file)?;
        }
        let mut files: Vec<_> = self
            .0
            .locales
            .iter()
            .filter(|file| serves(&file.language(), code) && is_wanted(file))
            .collect();
        files.sort_by_key(|file| file.language().len());
        for file in files {
            let limits = (&self.0.rules.program.settings.limits, Limit::SourceBytes);
            let file = sources.decode(&file.full_path(), &file.bytes, limits, |text| text)?;
            book.read(sources, file)?;
        }
        Ok(book)
    }

    /// All that can be translated, once for each place where it stands.
    pub(crate) fn lines(&self, locate: Locate) -> Vec<Translatable<'_>> {
        let program = &self.0.rules.program;
        let world = &self.0.starting_world.state.world;
        let mut lines = Translatables::of(program);
        lines.owner = Owner::nameless("a variable");
        for (name, value) in program
            .symbols
            .defaults
            .iter()
            .map(|(name, value)| (*name, value.clone()))
            .chain(world.set_variables())
        {
            lines.value_of(name, &value, program.symbols.stores.get(&name).copied());
        }
        for entity in world.entities() {
            add_entity(&mut lines, world, entity, locate);
        }
        lines.all
    }
}

/// `sr.po` and `sr@latin.po` both serve `sr_RS@latin`.
fn serves(file: &str, wanted: &str) -> bool {
    let (file, variant) = file.split_once('@').unwrap_or((file, ""));
    let (wanted, wanted_variant) = wanted.split_once('@').unwrap_or((wanted, ""));
    let region = wanted.strip_prefix(file);
    region.is_some_and(|region| region.is_empty() || region.starts_with('-'))
        && (variant.is_empty() || variant == wanted_variant)
}

fn add_entity(lines: &mut Translatables, world: &World, entity: Entity, locate: Locate) {
    let id = world.id(entity);
    lines.owner = Owner::new(format!("{} {id}", world.spelling(world.kind(entity))), &id);
    for (name, value) in world.own_properties(entity) {
        let span = locate(entity, name);
        match name {
            Name::EXITS => {
                for (exit, _) in value.fields() {
                    lines.add("", exit, Use::Text, "an exit", span);
                }
            }
            Name::LEGEND => {
                let cells = value.fields().filter_map(|(_, cell)| cell.as_text());
                for cell in cells {
                    lines.add("", cell, Use::Text, "a cell of the grid", span);
                }
            }
            Name::TRIBE => {
                if let Some(tribe) = value.as_text() {
                    lines.add("", tribe, Use::Text, "a tribe", span);
                }
            }
            Name::TIMETABLE => {
                let fields = value
                    .items()
                    .iter()
                    .flat_map(Value::fields)
                    .filter(|(key, _)| key.folded() == "says");
                let sayings = fields.filter_map(|(_, says)| says.as_text());
                for says in sayings {
                    lines.add(
                        "",
                        says,
                        Use::Saying,
                        "what is seen of `self` on leaving",
                        span,
                    );
                }
            }
            _ => lines.value_of(name, &value, span),
        }
    }
}
