//! The files of a game as a published page carries them: without its tests, without art that no
//! map uses, and without a word of where they lay on the writer's disk.

use crate::base::{FileId, Outcome, Set, Sources, same_name};
use crate::compile::Hook;
use crate::engine::{File, Game, Role};

/// `map_pictures` are those that a `[map]` names.
pub(crate) fn files_to_publish(
    game: &Game,
    files: &[File],
    map_pictures: &[String],
) -> Outcome<Vec<File>> {
    let folders: Set<&str> = files.iter().map(|file| &*file.folder).collect();
    let mut published = Vec::new();
    for file in files {
        let content = match file.role() {
            None => continue,
            Some(Role::Picture) if !map_pictures.iter().any(|used| same_name(used, &file.path)) => {
                continue;
            }
            Some(Role::Script) => match without_tests(game, file) {
                Some(text) => text,
                None => continue,
            },
            Some(_) => file.content()?.into_owned(),
        };
        let name = file.path.rsplit('/').next().unwrap_or_default();
        published.push(match folders.get_index_of(&*file.folder) {
            _ if file.folder.is_empty() && file.role() == Some(Role::Locale) => {
                File::new(format!("locale/{name}"), content)
            }
            _ if file.folder.is_empty() => File::new(name, content),
            Some(0) | None => File::new(&*file.path, content).in_folder("."),
            Some(number) => File::new(&*file.path, content).in_folder(format!("mod {number}")),
        });
    }
    Ok(published)
}

/// A script file with blank lines for its `@test` scripts, so that an error keeps its line.
/// `None` if it had nothing else but comments.
fn without_tests(game: &Game, file: &File) -> Option<Vec<u8>> {
    let program = game.program();
    let id = source_of(&program.sources, file)?;
    let mut tests = Vec::new();
    for &test in program.hooks(Hook::Test) {
        let span = program.script(test).span;
        tests.extend((span.file == id).then(|| span.range()));
    }
    let mut kept = String::new();
    let mut start = 0;
    for line in program.sources.file(id).split_inclusive('\n') {
        let end = start + line.len();
        let is_test = tests
            .iter()
            .any(|test| test.start < end && start < test.end);
        kept += if is_test { "\n" } else { line };
        start = end;
    }
    let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    kept.lines().any(is_code).then(|| kept.into_bytes())
}

fn source_of(sources: &Sources, file: &File) -> Option<FileId> {
    let path = file.full_path();
    sources.files().find(|&id| sources.path(id) == path)
}
