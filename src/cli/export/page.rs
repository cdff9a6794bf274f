//! Puts the player's page, the engine and a game together as one piece of HTML.
//!
//! All that comes from the game is JSON in which `<` is escaped, so none of it can end its element.

use std::borrow::Cow;
use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value as Json, json};

use crate::base::hash_text;
use crate::engine::{Asset, File, Game};
use crate::tools::markup::Escaped;

pub(super) const THEME: &str = "theme.css";

macro_rules! texts {
    ($($path:literal)+) => { [$(include_str!(concat!("../../../", $path))),+] };
}

const ENGINE: &[u8] = include_bytes!("../../../bindings/web/engine.gzip");
const FRAME: &str = include_str!("../../../web/player/index.html");
const STYLES: &[&str] =
    &texts!["web/page/story/story.css" "web/player/book.css" "web/player/sheets.css"];
/// Each module comes after those that it imports.
const WORKER: &[&str] = &texts!["bindings/web/engine.js" "web/player/worker.js"];
const PLAYER: &[&str] = &texts![
    "web/page/story/dom.js" "web/page/story/lines.js" "web/page/story/question.js"
    "web/page/story/offers.js" "web/player/edition.js" "web/player/client.js" "web/player/shelf.js"
    "web/player/notices.js" "web/player/sound.js" "web/player/book.js" "web/player/session.js"
    "web/player/sheets.js" "web/player/menu.js" "web/player/main.js"
];

/// An asset and its bytes.
pub(super) type ReadAsset<'g> = (&'g Asset, Cow<'g, [u8]>);

pub(super) struct Contents<'a> {
    pub game: &'a Game,
    /// What to call a game that has no title.
    pub untitled: String,
    pub files: &'a [File],
    pub assets: &'a [ReadAsset<'a>],
    pub is_one_file: bool,
}

/// Whether it stays a file beside an index.html.
pub(super) fn is_linked(asset: &Asset) -> bool {
    asset.media_type != "text/css"
}

pub(super) fn html(contents: &Contents) -> io::Result<String> {
    let about = &contents.game.program().settings.title_page;
    let title = about.title.as_ref().unwrap_or(&contents.untitled);
    let language = about.language.as_deref().unwrap_or("en");
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    let mut files = Vec::new();
    for file in contents.files {
        packed.write_all(&file.bytes)?;
        files.push(json!({"folder": file.folder, "path": file.path, "length": file.bytes.len()}));
    }
    let packed = BASE64.encode(packed.finish()?);
    let engine = BASE64.encode(ENGINE);
    let version = [&packed, &engine, &json!(files).to_string()].map(|text| hash_text(text));
    let edition = json!({
        "title": title,
        "author": about.author,
        "shelf": about.shelf(),
        "version": format!("{version:x?}"),
        "language": language,
        "translations": Vec::from_iter(contents.game.languages()),
        "files": files,
        "packed": packed,
        "engine": engine,
        "worker": joined(WORKER),
        "assets": Vec::from_iter(contents.assets.iter().map(|asset| entry(asset, contents))),
    });

    // The frame's blanks stand between pairs of `%%`.
    let mut html = String::new();
    for (position, piece) in FRAME.split("%%").enumerate() {
        html += &match piece {
            _ if position % 2 == 0 => piece.to_owned(),
            "language" => Escaped(language).to_string(),
            "title" => Escaped(title).to_string(),
            "origin" if contents.is_one_file => String::new(),
            "origin" => " 'self' file:".to_owned(),
            "style" => STYLES.concat(),
            "script" => joined(PLAYER),
            _ => edition.to_string().replace('<', "\\u003c"),
        };
    }
    Ok(html)
}

/// The page links to an asset that has no `data`.
fn entry((asset, bytes): &ReadAsset, contents: &Contents) -> Json {
    let is_inside = contents.is_one_file || !is_linked(asset);
    let data = is_inside.then(|| BASE64.encode(bytes));
    json!({"name": asset.name, "type": asset.media_type, "data": data})
}

/// Modules as one script. They then share their names, so no two may declare the same.
fn joined(modules: &[&str]) -> String {
    let mut script = "\"use strict\";\n".to_owned();
    for line in modules.iter().flat_map(|module| module.lines()) {
        if !line.starts_with("import ") {
            script += line.strip_prefix("export ").unwrap_or(line);
            script.push('\n');
        }
    }
    script
}
