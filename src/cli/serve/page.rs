//! The files of `web/page`, built into the binary. No request names a file on the disk.

macro_rules! built_in {
    ($($kind:literal: $($name:literal)+,)+) => {
        [$($(($name, $kind, include_str!(concat!("../../../web/page/", $name))),)+)+]
    };
}

const FILES: &[(&str, &str, &str)] = &built_in! {
    "text/html": "index.html",
    "image/svg+xml": "icon.svg",
    "text/css": "frame.css" "story/story.css" "dock.css" "panels.css",
    "text/javascript": "main.js" "api.js" "keys.js" "asides.js" "command.js" "panels.js" "lists.js"
        "reasons.js" "deck.js" "fields.js" "variables.js" "world.js" "graph.js"
        "story/dom.js" "story/lines.js" "story/question.js" "story/offers.js",
};

/// The content type and the text of what is at a path.
pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" {
        "index.html"
    } else {
        path.strip_prefix('/')?
    };
    FILES
        .iter()
        .find(|(name, ..)| *name == wanted)
        .map(|&(_, kind, text)| (kind, text))
}
