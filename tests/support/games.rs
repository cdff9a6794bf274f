//! Random games for the property tests. They use every kind of state, and may fail as they run.

use proptest::prelude::*;
use proptest::sample::select;

pub const WORLD: &str = r#"
[vars]
ourClan = "@elk"
[clan.elk]
cattle = 20
[person.asa]
gender = "female"
lore = 3
[person.orm]
gender = "male"
lore = 1
[person.wren]
lore = 2
[Omen.comet]
DREAD = 1
"#;

const LIBRARY: &str = r#"
var gold = 5
define Advisors = All('person)
define Rich = gold > 3
define Below(most) = mood < most
code: opening
@start
book = Record
StartWatching("mood")
code: fragment_moodWillChange
swings += newValue - mood
code: notice
noticed += 1
code: standard(scene)
@beforeScene
unrest += d3
code: Offer(most)
foreach round in Range(1, 2) {
    s += ChooseNumber("<Give/Offer> <round>?", 0, 3)
}
return s + most
code: fragment_ask
[ChooseYesNo("Sure, <x>?")] x += 10
news: news_Later
[gold % 3 <> 1]
text: <x> <mood> <early/late>
Response 1: Nod.
mood += 1
Response 2: Shrug.
"#;

/// What any game may have, whether or not it asks.
const EXTRAS: &str = r#"
code: Boast(n)
one of {
    [n > 1] say asa: I have <n>.
    text+: Nobody boasts
}
return n + 1
news: greeting
@hello
repeat: always
once text: Well met.
news: warning
@hello
repeat: 1 season
priority: mood
+text: Take care.
status: stores
gold += d6
text: <gold> gold.
action: rest
needs [gold > 0] "No gold."
gold -= 1
ending: ruin
[gold < -8]
sagaText: Ruined.
"#;

pub fn number(may_ask: bool) -> BoxedStrategy<String> {
    let quiet = [
        "x",
        "y",
        "gold",
        "mood",
        ".cattle",
        "Count(herd)",
        "book.debt",
        "Hour",
        "d6",
        "2",
        "7",
        "0.5",
        "Sum(Advisors, 'lore)",
        "Count(Advisors where it.lore > 1)",
        "Count(All('WOLF) where Rich)",
        "Count(EligibleScenes)",
        "Boast(y)",
    ];
    let asking = [
        "Offer(x)",
        "ChooseNumber(\"How many?\", 1, 4)",
        "Count(List(ChooseFrom(\"Which?\", herd)))",
    ];
    let leaves = [&quiet[..], if may_ask { &asking } else { &[] }].concat();
    let leaf = select(leaves).prop_map(str::to_owned);
    let combined = leaf.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            3 => (inner.clone(), select(&["+", "-", ">", "=", "AND", "OR"][..]), inner.clone()).prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            1 => (inner.clone(), inner.clone(), inner).prop_map(|(a, b, c)| format!("If({a}, {b}, {c})")),
        ]
    });
    combined.boxed()
}

pub fn statements(may_ask: bool) -> BoxedStrategy<String> {
    let fixed = [
        "herd += Create('cow)",
        "Destroy(First(herd))",
        "herd = Shuffle(herd)",
        "text: <asa> <nods/sighs> at <his/her> <gold> coins.",
        "text: <He/She> waits.",
        "saga: Year <Year>.",
        "trigger news_Later 1 with x, mood",
        "trigger news_Later 30 hours",
        "untrigger news_Later",
        "AddSceneTag(scene_One, \"@manual\")",
        "RemoveSceneTag(scene_One, \"@*\")",
        "StopWatching(\"mood\")",
        "test Lore vs Doubt 2\nwin: { gold += q }",
        "y = Count(EligibleScenes)\ntext: <gold/silver/iron/tin/lead/salt/wool/mead>",
        "g = Create('person)\ng.isGuest = true\ng = 0",
        "foreach guest in Advisors where it.isGuest {\nKill(guest)\n}",
        "g = Create('person)\nforeach guest in List(g, asa) {\nKill(guest)\nbreak\n}\ng = 0",
        "g = Create('Wolf)\ntext: <g.kind>",
        "Destroy(Create('WOLF))",
        "Destroy(All('wolf))",
        "g = Create('omen)\ntext: <g.kind>\nDestroy(All('OMEN))",
        "test Dread(asa) vs DOUBT 2\nwin: { book.dread = 1 }",
        "asa.(\"Luck\") = 1",
        "asa.(\"LUCK\") = nothing",
        "orm.(\"lucK\") += 1",
        "book.(\"Owed\") = 1\nbook.(\"OWED\") += 1\ntext: <Keys(book)>",
        "StartWatching(\"Famine\", notice)",
        "StartWatching(\"asa.luck\", notice)",
        "StopWatching(\"FAMINE\")",
        "Boast(gold)",
        "say orm @dry: <He/She> has <gold>.",
        "text+: And then",
        "call Draw(ScriptsWithTag(\"@hello\"))",
        "trigger Draw(ScriptsWithTag(\"@hello\")) 2 days",
    ];
    let fixed = [
        &fixed[..],
        // Time that is added comes sooner or later as time is passed in pieces.
        if may_ask {
            &["call fragment_ask", "advance 20 days"]
        } else {
            &[]
        },
    ]
    .concat();
    let target = select(&["x", "y", "gold", "mood", ".cattle", "book.debt", "asa.lore"][..]);
    let simple = prop_oneof![
        select(fixed).prop_map(str::to_owned),
        (target, select(&["=", "+=", "-="][..]), number(may_ask))
            .prop_map(|(target, operator, value)| format!("{target} {operator} 0 + {value}")),
    ];
    let block = |statement: BoxedStrategy<String>| {
        prop::collection::vec(statement, 1..4).prop_map(|lines| lines.join("\n"))
    };
    let statement = simple.prop_recursive(2, 12, 3, move |inner| {
        let body = block(inner).boxed();
        let branch = (number(may_ask), body.clone(), body.clone()).prop_map(|(test, a, b)| format!("if [{test}] {{\n{a}\n}} else {{\n{b}\n}}"));
        let each = body.clone().prop_map(|body| format!("foreach cow in herd + 1 {{\n{body}\ntext: <List(cow)>\n}}"));
        let varying = (select(&["once", "in turn", "one of"][..]), body.clone(), body.clone()).prop_map(|(head, a, b)| format!("{head} {{\n{{\n{a}\n}}\ntext: So it goes.\n{{\n{b}\n}}\n}}"));
        let hub = (body.clone(), body.clone()).prop_map(|(a, b)| {
            format!("{{\nResponse once as asked: Ask.\n{{\n{a}\nask again\n}}\nResponse once for who in Advisors: Ask <who>.\n{{\n{b}\ntext: <List(who)>\nask again\n}}\n[asked] Response: Leave.\n}}")
        });
        let menu = (body.clone(), body).prop_map(|(a, b)| {
            format!("text: So?\nResponse 1: <Go/Run>.\n{{\n{a}\n}}\n[gold > 2] Response 2: Stay.\n{{\n{b}\n}}\n[Lore > 1] <speaker> <says/thinks> go. [1]")
        });
        if may_ask { prop_oneof![branch, each, varying, menu, hub].boxed() } else { prop_oneof![branch, each, varying].boxed() }
    });
    block(statement.boxed()).boxed()
}

/// A game with a `main` script, two scenes in the deck and a seasonal hook.
pub fn game_text(may_ask: bool) -> impl Strategy<Value = String> {
    [(); 4].map(|()| statements(may_ask)).prop_map(move |[main, one, two, hook]| {
        let library = if may_ask { LIBRARY } else { LIBRARY.split("Response 1").next().unwrap() };
        format!(
            "{library}{EXTRAS}\ncode: main\nherd = List()\n{main}\n\
             scene: scene_One\n[Rich], mayRepeat\ncast envoy from Advisors\ntext: <envoy>\n{one}\n\
             scene: scene_Two\n[Season <> 'Fire AND Below(9)], mayRepeat\nweight: 2\ntext: Two\n{two}\n\
             code: harvest\n@eachSeason\nx = 1\n{hook}\n"
        )
    })
}
