//! A loaded and checked game.

use std::sync::Arc;

use super::pictures::Album;
use super::{File, Role, Trees, foreign};
use crate::base::toml_input::straighten;
use crate::base::{Cause, Diagnostic, Error, Faults, Ignored, Limit, Limits, Settings, Sources};
use crate::compile::{self, CatalogueFile, Module};
use crate::interpreter::Rules;
use crate::save::{self, GameParts, StartingWorld, WorldFile};
#[cfg(feature = "tools")]
use crate::syntax::Allowances;
use crate::systems;

/// A game's scripts, settings and starting world. It never changes; a clone is cheap, and threads
/// may share one.
#[derive(Clone)]
pub struct Game(pub(super) Arc<Loaded>);

/// What every playthrough of a game shares.
pub(super) struct Loaded {
    pub rules: Rules,
    pub starting_world: Arc<StartingWorld>,
    pub pictures: Album,
    #[cfg(feature = "tools")]
    pub assets: super::assets::Assets,
    /// PO files, which are read only when their language is asked for.
    pub locales: Vec<File>,
    warnings: Vec<Diagnostic>,
    #[cfg(feature = "tools")]
    pub origins: super::origins::Origins,
    #[cfg(feature = "tools")]
    allowances: Allowances,
}

impl Game {
    /// Reads and checks a game's files. The error lists every fault in all of them.
    pub fn load(files: impl IntoIterator<Item = File>) -> Result<Game, Error> {
        Game::load_with(files, &mut Trees::default())
    }

    /// Parses only the files that `trees` does not have as they are now.
    pub(crate) fn load_with(
        files: impl IntoIterator<Item = File>,
        trees: &mut Trees,
    ) -> Result<Game, Error> {
        let files = in_layers(foreign::without_ignored(files));
        let mut sources = Sources::default();
        let mut faults = Faults::default();
        let settings = read_settings(&files, &mut sources, &mut faults);
        faults.blame(Cause::BadSettings);
        let mut modules = Vec::new();
        let mut catalogue = Vec::new();
        let mut world_files = Vec::new();
        let mut pictures = Album::default();
        let mut loose_scripts = Vec::new();
        let mut locales = Vec::new();
        let mut suspects = foreign::Suspects::default();
        #[cfg(feature = "tools")]
        let mut assets = super::assets::Assets::default();
        for (layer, file) in files {
            #[cfg(feature = "tools")]
            assets.note(&file);
            let path = file.full_path();
            let limits = &settings.limits;
            match file.role() {
                Some(role @ (Role::Script | Role::Catalogue)) => {
                    let decoded =
                        sources.decode(&path, &file.bytes, (limits, Limit::SourceBytes), |text| {
                            text
                        });
                    suspects.note(&file, &decoded);
                    let Some(id) = faults.keep(decoded) else {
                        continue;
                    };
                    loose_scripts.extend(file.folder.is_empty().then_some(id));
                    let input = (&sources, id, limits);
                    match role {
                        Role::Script => modules.push(Module {
                            path: file.path,
                            layer,
                            tree: trees.script(input, &mut faults),
                        }),
                        _ => catalogue.push(CatalogueFile {
                            file: id,
                            layer: Some(layer),
                            definitions: trees.catalogue(input, &mut faults),
                        }),
                    }
                }
                Some(Role::World) => {
                    let decoded =
                        sources.decode(&path, &file.bytes, (limits, Limit::WorldBytes), straighten);
                    let decoded =
                        faults.keep(decoded.map_err(|fault| fault.because(Cause::BadWorld)));
                    world_files.extend(decoded.map(|file| WorldFile { file, layer }));
                }
                Some(Role::Locale) => locales.push(file),
                Some(Role::Picture) => pictures.0.push(file),
                Some(Role::Settings) | None => {}
            }
        }
        // Read last, so that names keep the game's spelling.
        let base = systems::BASE_CATALOGUE.map(|(path, text)| {
            let file = sources.add(path, text.to_owned());
            CatalogueFile {
                file,
                layer: None,
                definitions: trees.catalogue((&sources, file, &Limits::default()), &mut faults),
            }
        });
        catalogue.splice(..0, base);
        let names = trees.finish(&sources, &settings);
        faults.blame(Cause::Syntax);
        let builtins = systems::all_builtins();
        let signatures = builtins.iter().map(|builtin| &builtin.signature).collect();
        let program = compile::compile(
            (&modules, &catalogue),
            (sources, names, settings),
            signatures,
            &mut faults,
        );
        faults.blame(Cause::BadSource);
        let parts = GameParts {
            program: &program,
            pictures: &pictures,
            starting_world: None,
        };
        let state = save::read(parts, &program.sources, &world_files, &mut faults);
        faults.blame(Cause::BadWorld);
        suspects.point_out(&program.sources, &mut faults);
        faults.blame(Cause::Syntax);
        let allowances = trees.allowances();
        faults.retain_warnings(|span, code| !allowances.allows(&program.sources, span, code));
        let warnings = faults.finish(&program.sources)?;
        Ok(Game(Arc::new(Loaded {
            rules: Rules::new(program, builtins, systems::SYSTEMS),
            starting_world: StartingWorld::new(state, !world_files.is_empty()),
            pictures,
            #[cfg(feature = "tools")]
            assets,
            locales,
            warnings,
            #[cfg(feature = "tools")]
            origins: super::origins::Origins::new(world_files, loose_scripts),
            #[cfg(feature = "tools")]
            allowances,
        })))
    }

    /// Whether `# allow:` silences a warning at this place.
    #[cfg(feature = "tools")]
    pub(crate) fn allows(&self, span: crate::base::Span, code: &str) -> bool {
        self.0
            .allowances
            .allows(&self.program().sources, span, code)
    }

    /// What is probably a mistake in the game, though it can be played.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The limits that a `thorp.toml` sets, for whoever must decide how much of the other files to
    /// read.
    #[cfg(feature = "tools")]
    pub(crate) fn limits_in(settings: Option<File>) -> Limits {
        read_settings(
            &in_layers(settings),
            &mut Sources::default(),
            &mut Faults::default(),
        )
        .limits
    }

    /// What a `thorp.toml` says to pass over in its folder.
    pub(crate) fn ignored_by(settings: &File) -> Ignored {
        read_settings(
            &[(0, settings.clone())],
            &mut Sources::default(),
            &mut Faults::default(),
        )
        .ignored
    }

    #[cfg(feature = "tools")]
    pub(crate) fn pictures(&self) -> &Album {
        &self.0.pictures
    }

    #[cfg(feature = "tools")]
    pub(crate) fn assets(&self) -> &super::assets::Assets {
        &self.0.assets
    }

    #[cfg(feature = "tools")]
    pub(crate) fn starting_world(&self) -> &crate::world::World {
        &self.0.starting_world.state.world
    }

    #[cfg(feature = "tools")]
    pub(crate) fn renames_since(&self, old: &Game) -> save::Renames {
        save::Renames::between(old.program(), self.program())
    }

    #[cfg(feature = "tools")]
    pub(crate) fn program(&self) -> &compile::Program {
        &self.0.rules.program
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Game").finish_non_exhaustive()
    }
}

/// Numbers the files by mod, and puts each folder's in path order. A file with no folder joins
/// those before it.
fn in_layers(files: impl IntoIterator<Item = File>) -> Vec<(usize, File)> {
    let mut layered = Vec::<(usize, File)>::new();
    let mut layer = 0;
    let mut folder = String::new();
    for file in files {
        if !file.folder.is_empty() && file.folder != folder {
            layer += usize::from(!layered.is_empty());
            folder.clone_from(&file.folder);
        }
        layered.push((layer, file));
    }
    for folder in
        layered.chunk_by_mut(|(_, a), (_, b)| a.folder == b.folder && !a.folder.is_empty())
    {
        folder.sort_by(|(_, a), (_, b)| a.path.split('/').cmp(b.path.split('/')));
    }
    layered
}

fn read_settings(files: &[(usize, File)], sources: &mut Sources, faults: &mut Faults) -> Settings {
    let mut settings = Settings::default();
    for (layer, file) in files
        .iter()
        .filter(|(_, file)| file.role() == Some(Role::Settings))
    {
        let decoded = sources.decode(
            &file.full_path(),
            &file.bytes,
            (&Limits::default(), Limit::SourceBytes),
            straighten,
        );
        if let Some(id) = faults.keep(decoded) {
            settings.read(sources, id, *layer > 0, faults);
        }
    }
    settings
}
