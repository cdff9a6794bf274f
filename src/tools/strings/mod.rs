//! `thorp strings`: a game's lines as a PO file for translators, as bare prose for a spell
//! checker, or counted, listed and given ids for actors.

mod bare;
mod count;
mod ids;
mod layout;
mod merge;
mod plain;
mod rows;
mod sheet;

use ferrocat_po::{Header, PoItem};

pub(crate) use count::count;
pub(crate) use ids::add_ids;
pub(crate) use plain::plain;
pub(crate) use sheet::sheet;

use crate::base::{Entity, Error, Limit, Map, Name, Outcome, Sources, po};
use crate::compile::{Book, Translatable};
use crate::engine::{File, Game, plain_code};
use layout::Layout;

/// A line that stands in a great many places lists only its first.
const MOST_PLACES: usize = 5;

/// A PO file to write or update.
pub(crate) struct Target<'t> {
    /// Empty for a template.
    pub language: &'t str,
    pub project: &'t str,
    pub old: Option<&'t File>,
    /// The game's folders. A place is given from the folder that it is in.
    pub folders: &'t [String],
}

pub(crate) struct Updated {
    pub text: String,
    pub lines: usize,
    pub untranslated: usize,
    pub fuzzy: usize,
}

pub(crate) fn update(game: &Game, target: &Target) -> Result<Updated, Error> {
    let mut sources = Sources::default();
    let limits = (&game.program().settings.limits, Limit::SourceBytes);
    let mut read = || {
        let is_other = |file: &File| {
            target
                .old
                .is_none_or(|old| old.full_path() != file.full_path())
        };
        let inherited = game.book(&plain_code(target.language), &mut sources, is_other)?;
        let mut read_file = |old: &File| {
            let file = sources.decode(&old.full_path(), &old.bytes, limits, |text| text)?;
            let (mut po, _) = po::read(&sources, file)?;
            let layout = Layout::of(&mut po, sources.file(file));
            Outcome::Ok((po, layout))
        };
        let (old, layout) = target
            .old
            .map(&mut read_file)
            .transpose()?
            .unwrap_or_default();
        // A template lists what any language has translated apart, so that merging keeps it.
        let mut given = old.items.clone();
        for file in game.locales().iter().filter(|_| target.language.is_empty()) {
            given.extend(read_file(file)?.0.items);
        }
        Outcome::Ok((inherited, old, layout, given))
    };
    let (inherited, mut file, layout, given) =
        read().map_err(|fault| fault.into_error(&sources))?;
    let entries = entries(game, target, &inherited, &given);
    file.items = merge::merge(entries, std::mem::take(&mut file.items));
    complete_header(&mut file.headers, target);
    let live = || file.items.iter().filter(|entry| !entry.obsolete);
    let is_missing = |entry: &&PoItem| {
        po::translation(entry).is_none()
            && inherited
                .get(entry.msgctxt.as_deref().unwrap_or_default(), &entry.msgid)
                .is_none()
    };
    Ok(Updated {
        text: layout.write(&file),
        lines: live().count(),
        untranslated: live().filter(is_missing).count(),
        fuzzy: live().filter(|entry| po::is_fuzzy(entry)).count(),
    })
}

/// The game's own lines in the order of its files, and then the base's.
fn all_lines(game: &Game) -> Vec<Translatable<'_>> {
    let world = game.starting_world();
    let places = game.places();
    let locate = |entity: Entity, name: Name| {
        let id = world.id(entity);
        let in_holder = || {
            places.element(
                &world.id(world.link(entity, Name::AT)?),
                "props",
                usize::MAX,
            )
        };
        places
            .element(&id, world.spelling(name), usize::MAX)
            .or_else(in_holder)
            .or_else(|| places.entity(&id))
    };
    let mut lines = game.lines(&locate);
    lines.sort_by_key(|line| (is_base(game, line), line.span.is_none(), line.span));
    lines
}

/// Those that have something to translate.
fn lines(game: &Game) -> Vec<Translatable<'_>> {
    let mut lines = all_lines(game);
    // A PO file cannot hold the other control characters.
    let is_writable = |line: &Translatable| {
        !line
            .text
            .contains(|c: char| c.is_control() && !c.is_whitespace())
    };
    lines.retain(|line| (line.has_words() || is_phrase(line)) && is_writable(line));
    lines
}

/// Even one of placeholders alone has a word order.
fn is_phrase(line: &Translatable) -> bool {
    line.is_phrase() && line.text.contains('<')
}

fn is_base(game: &Game, line: &Translatable) -> bool {
    line.span.is_some_and(|span| game.is_base(span.file))
}

/// Each line under the contexts that it is to be listed with: its usual one, its owner's name if a
/// translator has used that, or both.
fn with_contexts<'g>(
    game: &'g Game,
    target: &Target,
    old: &[PoItem],
) -> Vec<(String, Translatable<'g>)> {
    let mut by_key = Map::default();
    for entry in old {
        let context = entry.msgctxt.as_deref().unwrap_or_default();
        by_key.insert(Book::key(context, &entry.msgid), entry);
    }
    let mut listed = Vec::new();
    for line in lines(game) {
        let owned = line.owner_as_context();
        let owned = owned.and_then(|owner| by_key.get(&Book::key(owner, &line.text)));
        let Some(owned) = owned else {
            listed.push((line.context.clone(), line));
            continue;
        };
        let needs_usual = target.language.is_empty()
            || po::translation(owned).is_none()
            || by_key.contains_key(&Book::key(&line.context, &line.text));
        if needs_usual {
            listed.push((line.context.clone(), line.clone()));
        }
        listed.push((owned.msgctxt.clone().unwrap_or_default(), line));
    }
    listed
}

fn entries(game: &Game, target: &Target, inherited: &Book, old: &[PoItem]) -> Vec<PoItem> {
    let sources = &game.program().sources;
    let mut entries = Map::<String, PoItem>::default();
    let overridden: crate::base::Set<String> = old.iter().map(po::key_of).collect();
    let one_line = |text: &str| text.replace(char::is_control, " ");
    for (context, line) in with_contexts(game, target, old) {
        let key = po::key(&context, &line.text);
        let given = inherited.find(&line);
        let is_direction = || {
            game.program().catalogue.phrases["directions"]
                .iter()
                .any(|way| way.as_plain() == Some(&line.text))
        };
        let is_settled = if is_base(game, &line) {
            given.is_some()
        } else {
            line.context.is_empty() && is_direction()
        };
        if is_settled && !overridden.contains(&key) {
            continue;
        }
        let entry = entries.entry(key).or_insert_with(|| PoItem {
            msgctxt: Some(context).filter(|context| !context.is_empty()),
            msgid: line.text.clone(),
            extracted_comments: given
                .iter()
                .map(|(text, _)| one_line(&format!("Left empty, it reads: {text}")))
                .collect(),
            ..PoItem::default()
        });
        let place = line.span.map(|span| {
            let path = sources.path(span.file);
            let within = target.folders.iter().find_map(|folder| {
                path.strip_prefix(folder.trim_end_matches('/'))?
                    .strip_prefix('/')
            });
            format!("{}:{}", within.unwrap_or(path), sources.line(span).0)
        });
        for (list, comment) in [
            (&mut entry.extracted_comments, Some(line.about)),
            (&mut entry.references, place),
        ] {
            let comment = comment.map(|comment| one_line(&comment));
            list.extend(
                comment.filter(|comment| list.len() < MOST_PLACES && !list.contains(comment)),
            );
        }
    }
    entries.into_values().collect()
}

/// Adds the fields that `msgfmt --check` asks for. A translator's editor fills the empty ones.
fn complete_header(headers: &mut Vec<Header>, target: &Target) {
    const CONTENT_TYPE: (&str, &str) = ("Content-Type", "text/plain; charset=UTF-8");
    let fields = [
        ("Project-Id-Version", target.project),
        ("PO-Revision-Date", ""),
        ("Last-Translator", ""),
        ("Language-Team", ""),
        ("Language", target.language),
        ("MIME-Version", "1.0"),
        CONTENT_TYPE,
        ("Content-Transfer-Encoding", "8bit"),
    ];
    for (key, value) in fields {
        match headers
            .iter_mut()
            .find(|header| header.key.eq_ignore_ascii_case(key))
        {
            Some(header) if key == CONTENT_TYPE.0 => header.value = value.to_owned(),
            Some(_) => {}
            None => headers.push(Header {
                key: key.to_owned(),
                value: value.replace(char::is_control, " "),
            }),
        }
    }
}
