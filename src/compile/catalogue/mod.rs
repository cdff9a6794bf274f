//! Checks the entries of `.dat` files and compiles them, with the compiler that scripts use.

mod actions;
mod features;
mod merge;
mod model;
mod states;
mod subjects;
mod things;
mod values;

use std::sync::Arc;

use super::effects::{Context, Graph, Unit};
use super::{Compiler, Expr, Prose, Script, Symbols};
use crate::base::{
    Faults, FileId, Map, Name, Names, Set, Settings, Span, Text, excerpt, fault, series,
};
use crate::syntax::{CatalogueEntry, Literal, ast};
use merge::Merged;
pub(crate) use model::*;
#[cfg(feature = "tools")]
pub(crate) use subjects::BUILT_IN_ACTIONS;

/// How many names are compared with an unknown one, so that a huge file of mistakes is still
/// checked quickly.
const MOST_CANDIDATES: usize = 5000;

/// A parsed `.dat` file.
pub(crate) struct CatalogueFile {
    pub file: FileId,
    /// `None` for the base catalogue, 0 for the game itself, and one more for each mod.
    pub layer: Option<usize>,
    pub definitions: std::rc::Rc<Vec<CatalogueEntry>>,
}

pub(super) struct Builder<'a> {
    pub symbols: &'a Symbols,
    pub settings: &'a Settings,
    pub names: &'a mut Names,
    pub faults: &'a mut Faults,
    pub graph: &'a mut Graph,
    /// Each `do` block is added to the game's scripts.
    pub scripts: &'a mut Vec<Script>,
    pub work: Work,
}

#[derive(Default)]
pub(super) struct Work {
    catalogue: Catalogue,
    base_files: Set<FileId>,
    /// How each definition starts, by its place.
    heads: std::collections::BTreeMap<Span, Text>,
    /// The parameters of the feature or condition being compiled.
    parameters: Vec<Name>,
    /// Whether the action being compiled has spoken of `target`.
    has_target: bool,
    /// Each place that names an item type, which can be checked only when all are known.
    named_items: Vec<(Text, Span)>,
    /// An inherited entry is compiled once.
    actions: Map<(Span, Vec<Name>), Option<Arc<Action>>>,
    states: Map<(Span, Vec<Name>), Option<Arc<State>>>,
    conditions: Map<(Span, Vec<Name>), Option<Arc<Condition>>>,
    defaults: Map<Span, Option<Arc<Expr>>>,
    appearances: Map<Span, Option<Arc<Prose>>>,
}

impl Builder<'_> {
    pub fn build(mut self, files: &[CatalogueFile]) -> Catalogue {
        self.work.base_files = files
            .iter()
            .filter(|file| file.layer.is_none())
            .map(|file| file.file)
            .collect();
        for head in files.iter().flat_map(|file| file.definitions.iter()) {
            if let Some((name, _)) = head.name() {
                let written = format!("{} \"{name}\"", head.word);
                self.work.heads.insert(head.span, written.into());
            }
        }
        let merged = merge::merge(files, &self.settings.limits, self.faults);
        let of = |word: &'static str| {
            merged
                .iter()
                .filter(move |definition| definition.head.is(word))
        };
        for definition in of("feature_type") {
            self.declare_feature(definition);
        }
        for definition in of("condition_type") {
            self.declare_condition(definition);
        }
        for (position, definition) in of("condition_type").enumerate() {
            self.fill_condition(position, definition);
        }
        for (position, definition) in of("feature_type").enumerate() {
            self.fill_feature(position, definition);
        }
        for definition in &merged {
            let kinds = [TypeKind::Item, TypeKind::Prop, TypeKind::Character];
            for kind in kinds
                .into_iter()
                .filter(|kind| definition.head.is(kind.word()))
            {
                self.thing_type(kind, definition);
            }
        }
        for definition in of("component_type") {
            self.component(definition);
        }
        for definition in of("name_style") {
            self.name_style(definition);
        }
        for definition in of("material_type") {
            self.material(definition);
        }
        for definition in of("phrasebook") {
            self.phrasebook(definition);
        }
        self.add_missing_items();
        self.check_subjects();
        // A game that replaces a base feature is not to blame for what the base types still give
        // it.
        if files.iter().any(|file| file.layer.is_some()) {
            self.faults
                .forget(|span| self.work.base_files.contains(&span.file));
        }
        self.work.catalogue
    }

    /// Compiles code that sees `self`, `actor`, `target` and the present parameters.
    fn compile<T>(
        &mut self,
        at: Span,
        unit: Unit,
        context: Context,
        build: impl FnOnce(&mut Compiler, &[ast::Ident]) -> T,
    ) -> T {
        let locals = [Name::SELF, Name::ACTOR, Name::TARGET]
            .into_iter()
            .chain(self.work.parameters.iter().copied());
        let locals: Vec<_> = locals.map(|name| ast::Ident { name, span: at }).collect();
        let mut compiler = Compiler::new(
            self.symbols,
            self.settings,
            self.names,
            self.faults,
            self.graph,
            unit,
        );
        compiler.context = context;
        compiler.is_base = self.work.base_files.contains(&at.file);
        let built = build(&mut compiler, &locals);
        self.work.has_target |= compiler.scope.has_read_target;
        built
    }

    fn pure<T>(
        &mut self,
        at: Span,
        place: &'static str,
        build: impl FnOnce(&mut Compiler) -> T,
    ) -> T {
        self.compile(at, Unit::Loose, Context::pure(place), |compiler, locals| {
            compiler.scope.sees_callers_scratch = true;
            compiler.scope.declare_in_order(locals);
            build(compiler)
        })
    }

    fn expression(&mut self, literal: &Literal) -> Expr {
        self.pure(literal.span, "a catalogue's condition", |compiler| {
            compiler.expr(&literal.expression())
        })
    }

    fn prose(&mut self, literal: &Literal) -> Option<Prose> {
        let tree = literal.prose()?;
        Some(
            self.pure(literal.span, "a catalogue's wording", |compiler| {
                compiler.prose(&tree)
            }),
        )
    }

    fn is_base(&self, entry: &CatalogueEntry) -> bool {
        self.work.base_files.contains(&entry.span.file)
    }

    /// Reports an entry that has no meaning where it stands.
    fn misplaced(&mut self, entry: &CatalogueEntry, place: &str, known: &[&str]) {
        let fault = if entry.word.is_empty() {
            fault!(
                entry.span =>
                "no name stands before this value";
                "a parameter is its name and then its values, as in `RANGE 5`"
            )
        } else {
            fault!(entry.span => "`{}` has no meaning in {place}", excerpt(&entry.word))
                .suggest(&entry.word, known)
                .hint(if known.is_empty() {
                    "remove it".to_owned()
                } else {
                    format!("{place} takes {}", series(known, "and"))
                })
        };
        self.refuse(entry, fault);
    }

    fn refuse(&mut self, entry: &CatalogueEntry, fault: crate::base::Fault) {
        if !entry.is_faulty {
            self.faults.push(fault);
        }
    }

    /// Reports what is given twice in one block, but for the words that may be.
    fn check_repeats<'e>(&mut self, entries: impl IntoIterator<Item = &'e CatalogueEntry>) {
        const REPEATABLE: [&str; 10] = [
            "",
            "feature",
            "condition",
            "when",
            "any",
            "all",
            "not",
            "needs",
            "blocked_by",
            "chatter",
        ];
        let may_repeat = |entry: &CatalogueEntry| {
            use ActionRole::{After, Before, Topic};
            REPEATABLE.contains(&entry.word.folded())
                || matches!(actions::role_of(entry), Some(Before | After | Topic))
        };
        let mut seen = Map::default();
        for entry in entries.into_iter().filter(|entry| !may_repeat(entry)) {
            if let Some(first) = seen.insert(merge::identity(entry), entry.span) {
                let twice = fault!(
                    entry.span =>
                    "this `{}` is given twice", excerpt(&entry.word);
                    "keep one of the two"
                );
                self.refuse(entry, twice.related("it is first given here", first));
            }
        }
    }

    /// An item type that is named but not defined stands as a bare one, so that the game can be
    /// tried.
    fn add_missing_items(&mut self) {
        let mut missing = Vec::new();
        for (name, span) in std::mem::take(&mut self.work.named_items) {
            match self.work.catalogue.types.get(&name) {
                Some(known) if known.kind == TypeKind::Item => {}
                // These came later than games that hand out a "door" with no definition.
                Some(other)
                    if self.work.base_files.contains(&other.span.file)
                        && matches!(name.folded(), "door" | "gate") =>
                {
                    self.work.catalogue.types.shift_remove(&name);
                    missing.push(Type::new(name, TypeKind::Item, span));
                }
                Some(other) => self.faults.push(fault!(
                    span =>
                    "\"{}\" is defined by `{}`, so it is not an item",
                    excerpt(&name),
                    other.kind.word();
                    "name an `item_type`"
                )),
                None => {
                    let candidates = if missing.len() < 1000 {
                        MOST_CANDIDATES
                    } else {
                        0
                    };
                    let unknown =
                        fault!(span => "there is no item type \"{}\" yet", excerpt(&name))
                            .suggest(
                                &name,
                                self.work
                                    .catalogue
                                    .type_names(Some(TypeKind::Item))
                                    .take(candidates),
                            )
                            .hint(
                                "until an `item_type` defines it, such an item has only its name",
                            );
                    self.faults.push(unknown.warning("unknown-item-type"));
                    missing.push(Type::new(name, TypeKind::Item, span));
                }
            }
        }
        for bare in missing {
            self.add_type(bare, false);
        }
    }
}
