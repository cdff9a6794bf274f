//! The plural form that a number takes in each language.

use thorp::{Command, Options, Playthrough};

use crate::support::{game, said};

/// What a selector with these choices gives for each number.
fn forms(language: &str, choices: &str, numbers: &[f64]) -> Vec<String> {
    let numbers: Vec<String> = numbers.iter().map(f64::to_string).collect();
    let script = format!(
        "code: main\nforeach n in List({}) {{\ntext: <n: cow/cows>\n}}\n",
        numbers.join(", ")
    );
    let entry = format!("msgid \"<n: cow/cows>\"\nmsgstr \"<n: {choices}>\"\n");
    let file = format!("locale/{language}.po");
    let game = game(&[("a.osl", &script), (&file, &entry)]);
    let options = Options::default().with_language(language);
    let mut play = Playthrough::open(&game, options).unwrap();
    said(&play.send(Command::run("main")).unwrap())
}

#[test]
fn rules_with_a_modulus_hold_past_a_hundred() {
    let lithuanian = forms("lt", "one/few/other", &[21.0, 22.0, 111.0, 112.0, 122.0]);
    assert_eq!(lithuanian, ["one", "few", "other", "other", "few"]);
    let arabic = forms("ar", "0/1/2/few/many/other", &[103.0, 111.0, 200.0]);
    assert_eq!(arabic, ["few", "many", "other"]);
    let serbian = forms("sr@latin", "one/few/other", &[21.0, 22.0, 25.0]);
    assert_eq!(serbian, ["one", "few", "other"]);
}

#[test]
fn a_translation_made_for_older_rules_keeps_its_meaning() {
    let numbers = [0.0, 1.5, 2.0, 1e6];
    assert_eq!(forms("fr", "a/b", &numbers), ["a", "a", "b", "b"]);
    assert_eq!(forms("fr", "a/de/b", &numbers), ["a", "a", "b", "de"]);
    let hebrew = forms("he", "one/two/many/other", &[1.0, 2.0, 5.0]);
    assert_eq!(hebrew, ["one", "two", "other"]);
    let maltese = forms("mt", "one/few/many/other", &[2.0, 5.0, 11.0, 20.0]);
    assert_eq!(maltese, ["few", "few", "many", "other"]);
}

#[test]
#[ignore = "needs Node.js; .ci/run runs it"]
fn node_agrees_on_every_number_to_300() {
    const LANGUAGES: &str = "af am ar ars as az be bg bho bn br bs ca cs cy da de el es et eu fa ff fi \
        fil fr ga gd gl gu he hi hr hu hy is it iw ka kab kk kn ky ln lt lv mg mk ml mn mo mr mt nb \
        ne nl nso pa pl pt pt-PT ro ru sh si sk sl sq sr sv sw ta te tl tr uk ur uz wa zu";
    const ASK: &str = "const order = ['zero', 'one', 'two', 'few', 'many', 'other'];
        for (const code of process.argv[1].split(' ')) {
          const rules = new Intl.PluralRules(code);
          const forms = Array.from({ length: 300 }, (_, n) => rules.select(n));
          console.log(code, order.filter((form) => forms.includes(form)).join('/'), ...forms);
        }";
    let mut node = std::process::Command::new("node");
    let answers = node.args(["-e", ASK, LANGUAGES]).output().unwrap().stdout;
    let answers = String::from_utf8(answers).unwrap();
    assert_eq!(answers.lines().count(), LANGUAGES.split(' ').count());
    let numbers: Vec<f64> = (0..300).map(f64::from).collect();
    let mut differing = Vec::new();
    for line in answers.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        if forms(words[0], words[1], &numbers) != words[2..] {
            differing.push(words[0]);
        }
    }
    assert_eq!(differing, [""; 0]);
}
