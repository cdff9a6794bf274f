//! `thorp graph`, and the paths in `thorp why`.

use crate::support::{Folder, snapshot};

const STORY: &str = r#"var finds = 0
code: opening
@start
goto gate

scene: gate
part: knocking
Response: Knock & shout "<finds>" \\o/.
    [finds > 0] trigger answer 2 days
    goto knocking
[finds < 9] Response: Climb.
    test Climbing vs Wall 3
    win: { goto inside }
    lose: { call tumble }
afterwards:
text: Night falls.

scene: answer
[Hour < 20]
trigger Draw(ScriptsWithTag("@rumour"))

news: gossip
@rumour
text: They say.

code: tumble
finds += 1

action: rest
label: Rest <b>
text: Ah.

ending: inside
text: In.

code: check
@test
call tumble
"#;

#[test]
fn a_graph_has_each_link_with_its_guards_and_delay() {
    let folder = Folder::with(&[("g/a.osl", &STORY.replace("<b>", "\\<b\\>"))]);
    let mut all = String::new();
    for options in ["", "--from gate", "--from opening --depth 1"] {
        folder
            .thorp(&format!("graph g --out g.dot {options}"))
            .ends(0);
        all += &format!("$ thorp graph {options}\n{}\n", folder.read("g.dot"));
    }
    all += &folder.thorp("why g gossip").ends(0).out;
    snapshot("graph", &all);

    folder.thorp("graph g --out g.svg").ends(0);
    let svg = folder.read("g.svg");
    assert!(svg.contains("&lt;b") && svg.contains("&amp;") && !svg.contains("<b>"));
    folder.thorp("graph g --out g.png").ends(2).reports(".svg");
    folder
        .thorp("graph g --out g.svg --from gaet")
        .ends(1)
        .reports("did you mean `gate`");
}

#[test]
fn a_large_tangle_is_drawn_whole_and_the_same_each_time() {
    let mut story = String::new();
    for number in 0..400 {
        let [a, b] = [(number + 1) % 400, number * 7 % 400];
        story += &format!("scene: s{number}\n[luck > 1] goto s{b}\ntrigger s{a} 1\n");
    }
    let folder = Folder::with(&[("g/a.osl", &story)]);
    let pictures = [(); 2].map(|()| {
        folder.thorp("graph g --out g.svg").ends(0);
        folder.read("g.svg")
    });
    assert!(pictures[0] == pictures[1]);
    assert!((0..400).all(|number| pictures[0].contains(&format!(">s{number}</text>"))));
    assert_eq!(pictures[0].matches("url(#head)").count(), 800 + 3);
}
