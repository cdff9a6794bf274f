//! `thorp fmt`, at the command line and in an editor.

use serde_json::json;

use crate::support::editor::Editor;
use crate::support::{Folder, snapshot};

const UNTIDY: &str = "scene: gate # é\nResponse 1: Knock.\ngold-=1\n";
const TIDY: &str = "scene: gate  # é\nResponse 1: Knock.\n    gold -= 1\n";

const SCRIPT: &str = r#"

# At the top.


var  a=- 1
define  clan . rich=it .cattle>3 and not(x)
# About the gate.
scene :gate( )#beside
gate ,left,[ a>1 ] ,mayRepeat
cast p from All( 'person )by 'lore
[a AND
        b]   Response1:Knock.
gold-=1
  # Of the first response.
# Of the second.
Response 2 once  as n @t :   Wait.
{ needs[a]"x  y"
if[a]{x=1}else{ y=.5*-.cattle
Response:In
+ text + :a  b # no comment
Response: Out
# Before a brace.

} text: after
test Lore (p)vs Doubt(3+1),bonus:2
win:{ }
lose :{ trigger later(3)days with a,b }

}
    [ Default  Priority ]Go  on.[1, 2]#after advice
x = List(
1,List(
2, # two
3
),
4)
[poor] gold=0 # see [2]
Response: Again.
[poor] part: inside
  part : outside
trigger Draw(omens) 2days
say .chief@x:hi"#;

const CATALOGUE: &str = r#"// At the top.
item_type   "a"extends "b"{WORDS "a" ,"b"
"c" // beside
do {} kit "h"{"s"
"t"} feature "light"{RANGE 3 COLOR 1 2 3}
action "x"
{ needs[a>1 AND # inside
b]
"no"
do{x=1 // code
if[x]{
text:  hi {there} // you
}
}}
# Last.
} prop_type "c"{ }
"#;

#[test]
fn every_form_is_laid_out_once_and_for_all() {
    let folder = Folder::with(&[("a.osl", SCRIPT), ("a.dat", CATALOGUE)]);
    folder.thorp("fmt .").ends(0);
    snapshot("fmt", &(folder.read("a.osl") + &folder.read("a.dat")));
    folder.thorp("fmt . --check").ends(0).prints("");
}

#[test]
fn check_names_the_files_and_writes_nothing() {
    let folder = Folder::with(&[("g/a.osl", UNTIDY), ("g/b.osl", TIDY)]);
    folder.thorp("fmt g --check").ends(1).prints("g/a.osl\n");
    assert_eq!(folder.read("g/a.osl"), UNTIDY);
}

#[test]
fn a_file_with_errors_is_left_alone_and_the_others_are_not() {
    let faulty = [
        ("g/a.osl", "x=1\n[x] {\n"),
        ("g/b.dat", "item_type  \"a\" {\n"),
        ("g/heights.dat", "1   2\n3   4\n"),
    ];
    let folder = Folder::with(&faulty);
    folder.write("g/z.osl", UNTIDY);
    let mut ran = folder.thorp("fmt g").ends(1).reports("g/a.osl:2:5");
    for (name, text) in faulty {
        ran = ran.reports(&format!("{name} is left as it was"));
        assert_eq!(folder.read(name), text);
    }
    assert_eq!(folder.read("g/z.osl"), TIDY);
}

#[test]
fn a_line_that_would_turn_into_advice_is_refused() {
    let script = "if [a] { [b] say c: Take it. [1]\n}\n";
    let folder = Folder::with(&[("a.osl", script)]);
    let ran = folder.thorp("fmt a.osl").ends(1);
    ran.reports("a.osl:1:10").reports("read in another way");
    assert_eq!(folder.read("a.osl"), script);
}

#[test]
fn a_file_stays_in_the_form_that_it_was_saved_in() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        marked.encode_utf16().flat_map(bytes).collect()
    }
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\u{2028}").into(),
        |text| text.replacen('\n', "\r\n", 1).into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let folder = Folder::with(&[]);
    for saved in forms {
        folder.write("a.osl", saved(UNTIDY));
        folder.thorp("fmt a.osl").ends(0);
        assert_eq!(std::fs::read(folder.path("a.osl")).unwrap(), saved(TIDY));
    }
}

#[test]
fn an_ignored_file_is_passed_over_unless_it_is_named() {
    let folder = Folder::with(&[
        ("all/g/thorp.toml", "ignore = [\"story/old.osl\"]\n"),
        ("all/g/story/old.osl", UNTIDY),
        ("all/g/story/new.osl", TIDY),
    ]);
    for path in ["all", "all/g", "all/g/story"] {
        folder.thorp(&format!("fmt {path} --check")).ends(0);
    }
    folder.thorp("fmt all/g/story/old.osl").ends(0);
    assert_eq!(folder.read("all/g/story/old.osl"), TIDY);
}

#[test]
fn a_save_goes_on_as_it_would_have() {
    let script = "var gold=3\nscene: gate\nonce text: <Hail/Halt/Ho>.\n[gold>1 AND\ngold<9] Response \
        once: Knock.\ngold-=d6\nask again\nResponse: Pay.\n{ gold-=1+ChooseNumber(\"<How/So>  \
        many?\",1,3)\ntext: <gold> <left/remain>. \n}\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    let begun = folder.typing("run g --script gate --seed 1 --save s.toml", "1\n1\n");
    begun.ends(3);
    let go_on = || folder.typing("run g --world s.toml --json", "2\n").ends(0);
    let before = go_on();
    folder.thorp("fmt g").ends(0).reports("Formatted");
    assert_eq!(go_on(), before);
    assert_eq!(before.err, "");
    assert!(!folder.thorp("check g").err.contains("misleading-indent"));
}

#[test]
fn an_editor_gets_its_unsaved_text_laid_out() {
    let mut editor = Editor::on(&[("a.osl", "")]);
    let mut edits_to = |text: &str| {
        editor.type_in("a.osl", text);
        let params = json!({ "textDocument": { "uri": editor.uri("a.osl") } });
        editor.request("textDocument/formatting", params).unwrap()
    };
    let whole = json!({
        "start": { "line": 0, "character": 0 },
        "end": { "line": 3, "character": 0 },
    });
    assert_eq!(
        edits_to(&UNTIDY.replace('\n', "\r\n")),
        json!([{ "range": whole, "newText": TIDY.replace('\n', "\r\n") }])
    );
    assert_eq!(edits_to(TIDY), json!([]));
    assert_eq!(edits_to("x=(\n"), json!([]));
}
