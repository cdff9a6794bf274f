//! `thorp lsp`, over its pipe.

use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::{Folder, project};

const STORY: &str = include_str!("editor/story.osl");
const GAME: [(&str, &str); 3] = [
    ("story.osl", STORY),
    ("things.dat", include_str!("editor/things.dat")),
    ("world.toml", include_str!("editor/world.toml")),
];

fn editing_the_game() -> Editor {
    let mut editor = Editor::on(&GAME);
    editor.open("story.osl");
    editor
}

#[test]
fn diagnostics_are_those_of_check_and_go_when_mended() {
    let mut editor = editing_the_game();
    assert_eq!(editor.marks(), [""; 0]);
    for (old, new, marks) in [
        ("<gold>", "<glod>", &["story.osl:8 glod"][..]),
        (
            "trigger news_Leak",
            "trigger news_Leek",
            &["story.osl:13 news_Leek"],
        ),
        (
            "var gold = 5",
            "define elk = 1\nvar gold = 5",
            &["world.toml:5 elk"],
        ),
        ("Price(2)", "Price(2", &["story.osl:11 ("]),
    ] {
        editor.type_in("story.osl", &STORY.replace(old, new));
        assert_eq!(editor.marks(), marks);
        let copy = Folder::with(&GAME);
        copy.write("story.osl", STORY.replace(old, new));
        let checked: Value = serde_json::from_str(&copy.thorp("check . --json").out).unwrap();
        let shown = &editor.diagnostics()[0].1;
        assert_eq!(
            shown["message"],
            format!(
                "{}\n{}",
                checked["text"].as_str().unwrap(),
                checked["hint"].as_str().unwrap()
            )
        );
        // An error's code is for hosts, and is not shown.
        let is_warning = checked["is_warning"] == true;
        let code = if is_warning {
            &checked["code"]
        } else {
            &Value::Null
        };
        assert_eq!(
            (&shown["code"], shown["severity"] == 2),
            (code, checked["event"] == "warning")
        );
    }
    editor.type_in("story.osl", STORY);
    assert_eq!(editor.marks(), [""; 0]);
}

#[test]
fn a_change_on_the_disk_is_seen_and_closing_forgets_what_was_not_saved() {
    let mut editor = editing_the_game();
    editor
        .folder
        .write("world.toml", GAME[2].1.replace("\"@elk\"", "\"@elks\""));
    editor.type_in("story.osl", STORY);
    assert_eq!(editor.marks(), ["world.toml:2 \"@elks\""]);
    editor.open("world.toml");
    editor.type_in("world.toml", GAME[2].1);
    assert_eq!(editor.marks(), [""; 0]);
    editor.close("world.toml");
    assert_eq!(editor.marks().len(), 1);
    editor.close("story.osl");
    assert_eq!(editor.marks(), [""; 0]);
}

#[test]
fn each_file_finds_its_own_game() {
    let (calls, defines) = ("Greet()\n", "code: Greet\ntext: Hello.\n");
    let mut editor = Editor::on(&[
        ("año 100%/thorp.toml", ""),
        ("año 100%/deep/a #1.osl", calls),
        ("año 100%/b.osl", defines),
        ("two/world/vars.toml", ""),
        ("two/a.osl", calls),
        ("a.osl", calls),
        ("more/b.osl", defines),
    ]);
    ["año 100%/deep/a #1.osl", "two/a.osl", "a.osl"]
        .into_iter()
        .for_each(|name| editor.open(name));
    editor.type_in("untitled:1", calls);
    assert_eq!(editor.marks(), ["two/a.osl:1 Greet", "untitled:1:1 Greet"]);
    assert_eq!(
        editor.places("definition", "año 100%/deep/a #1.osl", "|Greet"),
        ["año 100%/b.osl:1 Greet"]
    );
    assert_eq!(
        editor.places("definition", "a.osl", "|Greet"),
        ["more/b.osl:1 Greet"]
    );
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "removed": [{ "uri": editor.uri("") }] } }),
    );
    assert_eq!(editor.marks()[0], "a.osl:1 Greet");
}

#[test]
fn positions_are_right_after_emoji_a_byte_order_mark_and_crlf() {
    let mut editor = Editor::on(&[("b.osl", "\u{feff}text: 🐄 <año>\r\n")]);
    editor.type_in(
        "a.osl",
        "\u{feff}text: 🐄🐄 <año> <Gone()>\r\naño = 1\r\ntext: 👩‍🌾 <año>\r\n",
    );
    assert_eq!(editor.marks(), ["a.osl:1 Gone"]);
    assert_eq!(
        editor.places("references", "a.osl", "🐄 <año|>"),
        ["a.osl:1 año", "a.osl:2 año", "a.osl:3 año", "b.osl:1 año"]
    );
    editor.rename("a.osl", "🌾 <|año", "winters").unwrap();
    let renamed = "\u{feff}text: 🐄🐄 <winters> <Gone()>\r\nwinters = 1\r\ntext: 👩‍🌾 <winters>\r\n\r\nrenamed año to winters\r\n";
    assert_eq!(editor.folder.read("a.osl"), renamed);
}

#[test]
fn completion_follows_the_place() {
    let mut editor = editing_the_game();
    for (name, typed, wanted, unwanted) in [
        (
            "z.osl",
            "code: F(who)\n[go|",
            "gold who Count asa scene_Tinker foreach text: NextSeaSeason",
            "lore go",
        ),
        ("z.osl", "x = asa.|", "lore cattle name", "gold Count"),
        ("z.osl", "trigger |", "news_Leak", "gold Count"),
        ("z.osl", "scene: z\n@|", "trade eachSeason", "gold"),
        ("z.osl", "x = All('|", "person clan", "lore"),
        ("z.osl", "x = Best(All('person), 'l|", "lore", "clan"),
        ("z.osl", "[Season = '|", "Storm", "lore"),
        ("z.osl", "Spawn(\"Moth L|", "Moth_Lantern chair", "gold"),
        ("z.osl", "text: We have <|", "gold Count", "foreach"),
        (
            "z.osl",
            "text: We have <Max(1 / 2, elk.c|",
            "cattle",
            "gold",
        ),
        ("z.osl", "text: We have go|", "", ""),
        ("z.osl", "text: It is Asa'|", "", ""),
        ("z.osl", "text: <gold> and <red/go|", "", ""),
        ("z.osl", "Response 1: Stay.|", "", ""),
        ("z.osl", "[lore > 1] Keep the go|", "", ""),
        ("z.osl", "gold = 1  # go|", "", ""),
        ("z.osl", "music: \"go|\"", "", ""),
        ("z.dat", "it|", "item_type prop_type", "gold"),
        (
            "z.dat",
            "item_type \"a\" extends \"|",
            "Moth_Lantern",
            "light",
        ),
        (
            "z.dat",
            "item_type \"a\" {\n  |",
            "feature WORDS",
            "VERBS gold",
        ),
        (
            "z.dat",
            "item_type \"a\" {\n  feature \"|\"",
            "warmth light",
            "when_on",
        ),
        (
            "z.dat",
            "item_type \"a\" {\n  feature \"warmth\" { |",
            "DEGREES condition",
            "RANGE",
        ),
        (
            "z.dat",
            "item_type \"a\" { feature \"light\" {\n any { condition \"w|",
            "when_on",
            "light",
        ),
        (
            "z.dat",
            "item_type \"a\" { feature \"light\" {\n condition \"near_creature\" { R|",
            "RANGE CREATURE_TYPE",
            "AMOUNT",
        ),
        (
            "z.dat",
            "item_type \"a\" { feature \"produce\" { ITEM_TYPE \"|",
            "Moth_Lantern",
            "light",
        ),
        (
            "z.dat",
            "prop_type \"a\" { action \"b\" {\n needs [|",
            "self gold",
            "ME",
        ),
        (
            "z.dat",
            "prop_type \"a\" { action \"b\" {\n ME \"You poke <|",
            "self",
            "ME",
        ),
        (
            "z.dat",
            "prop_type \"a\" { action \"b\" {\n ME \"You po|",
            "",
            "",
        ),
    ] {
        editor.type_in(name, &typed.replace('|', ""));
        let items = editor.ask("completion", name, typed, json!({})).unwrap();
        let labels: Vec<&str> = items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap())
            .collect();
        let has = |word: &str| labels.contains(&word) || labels.contains(&&*word.replace('_', " "));
        assert!(
            wanted.split_whitespace().all(has) && !unwanted.split_whitespace().any(has),
            "{typed}: {labels:?}"
        );
        assert_eq!(labels.is_empty(), wanted.is_empty(), "{typed}: {labels:?}");
    }
}

#[test]
fn hover_shows_a_doc_or_a_header_with_its_comment() {
    let mut editor = editing_the_game();
    let mut hover = |name, piece| {
        editor.ask("hover", name, piece, json!({})).unwrap()["contents"]["value"]
            .as_str()
            .map(str::to_owned)
    };
    let page = std::fs::read_to_string(project("docs/builtins.md")).unwrap();
    let doc = page
        .split("| `Count(list)` | ")
        .nth(1)
        .unwrap()
        .split(" | ")
        .next()
        .unwrap();
    assert!(
        hover("story.osl", "Co|unt(")
            .unwrap()
            .starts_with(&format!("```osl\nCount(list)\n```\n\n{doc}"))
    );
    let header: Vec<&str> = STORY.lines().skip(2).take(5).collect();
    assert_eq!(
        hover("story.osl", "scene_|Tinker").unwrap(),
        format!("```osl\n{}\n```", header.join("\n"))
    );
    assert!(
        hover("story.osl", "Moth| Lantern")
            .unwrap()
            .contains("# Moths love it.\nitem_type \"Moth Lantern\"")
    );
    assert!(
        hover("things.dat", "\"li|ght")
            .unwrap()
            .contains("param \"RANGE\"")
    );
    assert_eq!(hover("story.osl", "Keep the go|ld"), None);
}

#[test]
fn definitions_and_references_cross_files_and_mind_scope() {
    let mut editor = editing_the_game();
    for (name, piece, place) in [
        ("story.osl", "trigger news|_Leak", "story.osl:18 news_Leak"),
        ("story.osl", "<|asa>", "world.toml:9 asa"),
        ("story.osl", ".|cattle", "world.toml:6 cattle"),
        ("story.osl", "<|envoy>", "story.osl:7 envoy"),
        ("story.osl", "return |gold", "story.osl:21 gold"),
        ("world.toml", "Moth| L", "things.dat:6 Moth Lantern"),
        ("things.dat", "DEG|REES 3", "things.dat:2 DEGREES"),
    ] {
        assert_eq!(editor.places("definition", name, piece), [place]);
    }
    let lore = [
        "story.osl:7",
        "story.osl:16",
        "story.osl:19",
        "world.toml:10",
        "world.toml:13",
    ]
    .map(|at| format!("{at} lore"));
    assert_eq!(editor.places("references", "story.osl", "[lo|re"), lore);
    editor.type_in(
        "half.osl",
        "[gold > Price(asa.\ntext: gold <gold> <gold/tin> <\n",
    );
    assert_eq!(
        editor.places("definition", "half.osl", "Pri|ce"),
        ["story.osl:21 Price"]
    );
    assert_eq!(
        editor.places("references", "half.osl", "[|gold")[..3],
        ["half.osl:1 gold", "half.osl:2 gold", "story.osl:1 gold"]
    );
}

#[test]
fn the_outline_lists_scripts_responses_and_definitions() {
    fn names(symbols: &Value) -> String {
        let name = |symbol: &Value| {
            format!(
                "{}({})",
                symbol["name"].as_str().unwrap(),
                names(&symbol["children"])
            )
        };
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
            .replace("()", "")
    }
    let mut editor = editing_the_game();
    editor.type_in("story.osl", &STORY.replace("Price(2)", "Price("));
    let mut outline = |name| names(&editor.ask("documentSymbol", name, "|", json!({})).unwrap());
    assert_eq!(
        outline("story.osl"),
        "gold scene_Tinker(1. Buy. 2. Refuse.) news_Leak Price Advisors"
    );
    assert_eq!(outline("things.dat"), "warmth Moth Lantern(warmth light)");
}

#[test]
fn a_save_plays_on_alike_after_any_renaming() {
    let mut editor = editing_the_game();
    editor
        .folder
        .thorp("run . --script scene_Tinker --seed 1 --save .save.toml")
        .ends(3);
    let go_on = "run . --world .save.toml --choose 1,2,2 --advance 1season";
    let before = editor.folder.thorp(go_on).ends(0);
    for (name, piece, new) in [
        ("story.osl", "var |gold", "silver"),
        ("story.osl", "<|asa>", "runa"),
        ("story.osl", "by '|lore", "wisdom"),
        ("story.osl", "scene_|Tinker", "scene_Pedlar"),
        ("story.osl", "news_|Leak", "news_Drip"),
        ("story.osl", "|Price", "Cost"),
        ("story.osl", "return |gold", "count"),
        ("world.toml", "[|clan", "tribes"),
        ("things.dat", "Moth| Lantern", "Storm Lamp"),
        ("things.dat", "\"|warmth", "heat"),
        ("things.dat", "|DEGREES", "GLOW"),
    ] {
        editor.rename(name, piece, new).unwrap();
        assert_eq!(editor.marks(), [""; 0], "{new}");
    }
    crate::support::snapshot(
        "renamed",
        &GAME
            .map(|(name, _)| editor.folder.read(name))
            .join("\n---\n"),
    );
    assert_eq!(
        editor
            .folder
            .thorp(go_on)
            .ends(0)
            .out
            .replace("runa", "asa"),
        before.out
    );
}

#[test]
fn renaming_takes_along_a_watcher_and_whatever_a_save_knows_by_the_same_name() {
    let script = "StartWatching(\"debt\")\ndebt = 1\nx.debt = 2\ncode: fragment_debtWillChange\ntext: <debt>";
    let mut editor = Editor::on(&[("a.osl", script)]);
    editor.open("a.osl");
    editor.rename("a.osl", "|debt = 1", "loan").unwrap();
    let lines = "renamed debt to loan\nrenamed fragment_debtWillChange to fragment_loanWillChange";
    assert_eq!(
        editor.folder.read("a.osl"),
        format!("{}\n\n{lines}\n", script.replace("debt", "loan"))
    );
    assert!(
        editor
            .rename("a.osl", "|loan = 1", "debt")
            .unwrap_err()
            .contains("what became of `debt`")
    );
}

#[test]
fn a_renaming_that_would_break_the_game_is_refused() {
    let mut editor = editing_the_game();
    for (name, piece, new, reason) in [
        (
            "story.osl",
            "var |gold",
            "asa",
            "already in use, at story.osl:8",
        ),
        ("story.osl", "var |gold", "two words", "cannot be a name"),
        ("story.osl", "var |gold", "while", "reserved"),
        ("story.osl", "var |gold", "g", "scratch"),
        (
            "story.osl",
            "by '|lore",
            "gender",
            "means something to the engine",
        ),
        ("story.osl", "|Count", "Size", "built-in"),
        ("story.osl", "It le|aks", "drips", "no name here"),
        ("things.dat", "\"|light", "glow", "base catalogue"),
        ("world.toml", "|ourClan", "ours", "engine looks for"),
    ] {
        let refusal = editor.rename(name, piece, new).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn no_question_fails_at_any_stage_of_typing() {
    let mut editor = editing_the_game();
    for (name, whole) in &GAME {
        for (end, _) in whole.char_indices().step_by(11) {
            editor.type_in(name, &whole[..end]);
            for method in ["completion", "hover", "references", "documentSymbol"] {
                editor
                    .ask(method, name, &format!("{}|", &whole[..end]), json!({}))
                    .unwrap();
            }
        }
        editor.type_in(name, whole);
        assert_eq!(editor.marks(), [""; 0]);
    }
}

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let mut editor = editing_the_game();
    ["{\"id\":", "[1]"]
        .into_iter()
        .for_each(|body| editor.send_body(body));
    editor.send(b"\xff\n\nContent-Length: many\r\n\r\n{}");
    editor.notify("textDocument/didChange", json!(7));
    editor.notify("$/cancelRequest", json!({ "id": 9 }));
    let at = |uri: &str, line: i64| json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": 999 } });
    assert_eq!(
        editor
            .request("textDocument/hover", at(&editor.uri("story.osl"), -1))
            .unwrap_err()["code"],
        -32602
    );
    assert_eq!(
        editor.request("textDocument/hover", at(&editor.uri("story.osl"), 999)),
        Ok(Value::Null)
    );
    assert_eq!(
        editor.request("textDocument/hover", at("%", 0)),
        Ok(Value::Null)
    );
    assert_eq!(editor.refusals, [-32700, -32600]);
    assert_eq!(
        editor.places("definition", "story.osl", "|Price"),
        ["story.osl:21 Price"]
    );
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::on(&[]).exit(), Some(1));
}

#[test]
#[ignore = "needs Neovim; .ci/run runs it"]
fn neovim_shows_errors_and_renames() {
    let (folder, page) = (
        Folder::with(&GAME),
        std::fs::read_to_string(project("docs/editors.md")).unwrap(),
    );
    let set_up = page
        .split("```lua init.lua")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    folder.write(
        "init.lua",
        set_up.replace(
            "\"thorp\", \"lsp\"",
            &format!("{:?}, \"lsp\"", env!("CARGO_BIN_EXE_thorp")),
        ),
    );
    folder.write("story.osl", STORY.replace('\n', "\r\n"));
    let mut neovim = std::process::Command::new(std::env::var("NEOVIM").unwrap_or("nvim".into()));
    neovim
        .args(["--headless", "--clean", "-n", "-S"])
        .arg(project("tests/editor/neovim.lua"))
        .current_dir(folder.path(""));
    let ran = neovim
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|home| (home, folder.path(""))))
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    assert!(
        folder
            .read("story.osl")
            .contains("🐄 <envoy> counts <silver> gold for <asa>.\r\n")
    );
    assert!(
        folder
            .read("story.osl")
            .ends_with("\r\n\r\nrenamed gold to silver\r\n")
    );
    assert!(folder.read("world.toml").contains("silver = 9"));
    folder.thorp("check . --deny-warnings").ends(0);
}

#[test]
fn places_in_a_world_file_are_those_of_the_text_as_it_was_typed() {
    let world = "[location.hall]\nexits = { süd = \"@hall\", öst = “@hall” }\n\n[clan.élan]\nsüd = \"@hall\"\n\
        rôle = { âge = 007, motto = “a \"🐂\"”, home =\u{a0}\"@hall\", kin = \"@élan\" }\n";
    let mut editor = Editor::on(&[("a.osl", "text: <hall> <élan>\n"), ("world.toml", world)]);
    editor.open("a.osl");
    for piece in ["clan.|élan", "clan.élan|", "kin = \"@|élan"] {
        assert_eq!(
            editor.places("definition", "world.toml", piece),
            ["world.toml:4 élan"]
        );
    }
    editor.rename("a.osl", "<|hall", "lodge").unwrap();
    editor.rename("world.toml", "clan.él|an", "moose").unwrap();
    let renamed = world.replace("hall", "lodge").replace("élan", "moose");
    assert_eq!(editor.folder.read("world.toml"), renamed);
    editor.type_in("world.toml", &format!("{renamed}über = \"@gone\"\n"));
    assert_eq!(editor.marks(), ["world.toml:7 \"@gone\""]);
}

#[test]
fn a_name_that_a_bare_key_cannot_hold_is_refused() {
    let world = "[location.hall]\nclones = { bär = 1 }\n";
    let mut editor = Editor::on(&[
        ("a.dat", "npc_type \"bär\" {}\n"),
        ("a.osl", ""),
        ("world.toml", world),
    ]);
    editor.open("a.dat");
    assert!(
        editor
            .rename("a.dat", "\"|bär", "brown bear")
            .unwrap_err()
            .contains("would leave a mistake")
    );
}

#[test]
fn a_translations_warning_stands_in_its_own_file() {
    let entry = "msgid \"Hail.\"\nmsgstr \"<nobody>\"\n";
    let mut editor = Editor::on(&[("a.osl", "text: Hail.\n"), ("locale/de.po", entry)]);
    editor.open("a.osl");
    let marks = editor.marks();
    assert!(
        matches!(&marks[..], [only] if only.starts_with("locale/de.po:2")),
        "{marks:?}"
    );
    editor.type_in("locale/de.po", &entry.replace("<nobody>", "Heil."));
    assert_eq!(editor.marks(), [""; 0]);
}

#[test]
fn only_a_client_that_can_prepare_a_renaming_is_offered_it() {
    let mut editor = Editor::on(&[]);
    for (can, offered) in [
        (false, json!(true)),
        (true, json!({ "prepareProvider": true })),
    ] {
        let capabilities = json!({ "textDocument": { "rename": { "prepareSupport": can } } });
        let answer = editor.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(answer.unwrap()["capabilities"]["renameProvider"], offered);
    }
}
