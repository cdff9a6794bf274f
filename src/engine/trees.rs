//! The syntax trees of a game's files. An editor keeps them between loads, so that only what
//! changed is parsed again.

use std::rc::Rc;

use crate::base::{Faults, FileId, Limit, Limits, Map, Names, Settings, Sources};
use crate::syntax::{Allowances, CatalogueEntry, SourceReader, ast};

/// After a load, even one that failed, all of it is of that load.
#[derive(Default)]
pub(crate) struct Trees {
    pub sources: Sources,
    pub settings: Settings,
    /// It only grows, so the names in a kept tree stay valid.
    pub names: Names,
    pub scripts: Map<FileId, Parsed<ast::File>>,
    pub catalogues: Map<FileId, Parsed<Vec<CatalogueEntry>>>,
    /// How many files have been parsed in all.
    pub parse_count: usize,
}

pub(crate) struct Parsed<T> {
    pub tree: Rc<T>,
    pub faults: Faults,
    nesting: u64,
    is_in_use: bool,
}

type Input<'a> = (&'a Sources, FileId, &'a Limits);

impl Trees {
    /// Parses a game's scripts once more, since a game does not keep their trees.
    #[cfg(feature = "tools")]
    pub fn of_scripts(game: &super::Game) -> Trees {
        let program = game.program();
        let mut trees = Trees::default();
        let files = program.script_ids().map(|id| program.script(id).span.file);
        for file in files.collect::<crate::base::Set<_>>() {
            let input = (&program.sources, file, &program.settings.limits);
            trees.script(input, &mut Faults::default());
        }
        trees
    }

    pub(super) fn script(&mut self, input: Input, faults: &mut Faults) -> Rc<ast::File> {
        self.tree(
            input,
            faults,
            |trees| &mut trees.scripts,
            |reader| reader.script_file(),
        )
    }

    pub(super) fn catalogue(
        &mut self,
        input: Input,
        faults: &mut Faults,
    ) -> Rc<Vec<CatalogueEntry>> {
        self.tree(
            input,
            faults,
            |trees| &mut trees.catalogues,
            |reader| reader.catalogue_file(),
        )
    }

    /// Forgets the files that this load did not have, and gives the compiler names of its own to
    /// add to.
    pub(super) fn finish(&mut self, sources: &Sources, settings: &Settings) -> Names {
        self.scripts
            .retain(|_, parsed| std::mem::take(&mut parsed.is_in_use));
        self.catalogues
            .retain(|_, parsed| std::mem::take(&mut parsed.is_in_use));
        self.sources = sources.clone();
        self.settings = settings.clone();
        self.names.clone()
    }

    pub(super) fn allowances(&self) -> Allowances {
        let mut allowances = Allowances::default();
        for (&file, parsed) in &self.scripts {
            allowances.add_script(&self.sources, file, &parsed.tree.layout);
        }
        allowances
    }

    fn tree<T: Default>(
        &mut self,
        (sources, file, limits): Input,
        faults: &mut Faults,
        shelf: fn(&mut Trees) -> &mut Map<FileId, Parsed<T>>,
        read: fn(SourceReader) -> T,
    ) -> Rc<T> {
        if faults.is_full() {
            return Rc::default();
        }
        let nesting = limits[Limit::Nesting];
        let is_kept = shelf(self)
            .get(&file)
            .is_some_and(|parsed| parsed.nesting == nesting);
        if !is_kept || self.sources.file(file) != sources.file(file) {
            let mut faults = Faults::default();
            let tree = Rc::new(read(SourceReader::new(
                sources,
                file,
                &mut self.names,
                limits,
                &mut faults,
            )));
            shelf(self).insert(
                file,
                Parsed {
                    tree,
                    faults,
                    nesting,
                    is_in_use: true,
                },
            );
            self.parse_count += 1;
        }
        let parsed = &mut shelf(self)[&file];
        parsed.is_in_use = true;
        for fault in parsed.faults.iter() {
            faults.push(fault.clone());
        }
        parsed.tree.clone()
    }
}
