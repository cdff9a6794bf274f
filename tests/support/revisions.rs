//! Random scripts and random edits of them, in which every question keeps a number that says which it is.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub const LIBRARY: &str = "var open1 = true\nvar open2 = true\nvar open3 = true\n\
    code: fragment_ask\nResponse 1: Go on.\nx = 1\n\
    code: Haggle(price)\nreturn ChooseYesNo(\"Pay <price>?\")\n";
pub const WORLD: &str = "[person.asa]\nlore = 1\n";

/// What many scripts say, so that questions read alike.
const COMMON: [&str; 5] = ["Yes", "No", "Continue", "Go on.", "Are you sure?"];
const WORDS: &str = "the a our their of to and in at we they wolves river ford cattle winter hall elders raid gift \
    stranger smoke harvest oath feud hill fire bread spear night road debt song ride wait speak burn trade ask leave \
    come bring keep old cold far dark proud hungry";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    /// Some or all of the prose, labels and prompts are written anew.
    Words,
    /// Simple statements are changed, added and removed, and typos mended.
    Statements,
    /// The same, with half of the words written anew.
    WordsAndStatements,
    /// The rest change the structure, besides doing what `Statements` does.
    AddedQuestions,
    RemovedQuestions,
    Moves,
    Guards,
}

#[derive(Clone)]
enum Line {
    Say(String),
    Do(String),
    Ask {
        id: usize,
        form: usize,
        prompt: String,
    },
    Menu {
        id: usize,
        responses: Vec<(String, Vec<Line>)>,
    },
    /// An `if` and its `else`, the outcomes of a contest, or a loop.
    Branch {
        heads: [String; 2],
        blocks: [Vec<Line>; 2],
    },
}

/// The body of a script, and its questions in the order written, each with the branches that it stands under.
pub struct Written {
    pub text: String,
    pub questions: Vec<(usize, String)>,
}

pub struct Author {
    pub dice: Pcg64,
    questions: usize,
}

impl Author {
    pub fn new(seed: u64) -> Author {
        Author {
            dice: Pcg64::seed_from_u64(seed),
            questions: 0,
        }
    }

    /// A script and its update.
    pub fn two_versions(&mut self, edit: Edit) -> (Written, Written) {
        let old = self.block(3, 7);
        let mut new = old.clone();
        let rewording = match edit {
            Edit::Words => [0.3, 1.0][self.below(2)],
            Edit::WordsAndStatements => 0.5,
            _ => 0.0,
        };
        self.edit_block(&mut new, edit, rewording);
        (written(&old), written(&new))
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.random_range(0..count)
    }

    fn happens(&mut self, odds: f64) -> bool {
        self.dice.random_bool(odds)
    }

    fn sentence(&mut self) -> String {
        let words: Vec<&str> = WORDS.split_whitespace().collect();
        let length = 3 + self.below(6);
        (0..length)
            .map(|_| words[self.below(words.len())])
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn label(&mut self) -> String {
        if self.happens(0.5) {
            COMMON[self.below(COMMON.len())].to_owned()
        } else {
            self.sentence()
        }
    }

    fn plain(&mut self) -> Line {
        if self.happens(0.6) {
            return Line::Say(self.sentence());
        }
        Line::Do(format!(
            "{} += {}",
            ["gold", "mood", "cows"][self.below(3)],
            self.below(100)
        ))
    }

    /// A question, with the prose that leads up to it.
    fn question(&mut self, depth: usize) -> [Line; 2] {
        self.questions += 1;
        let id = self.questions;
        let lead = Line::Say(self.sentence());
        if self.happens(0.5) {
            return [
                lead,
                Line::Ask {
                    id,
                    form: self.below(5),
                    prompt: self.label(),
                },
            ];
        }
        let responses = (0..1 + self.below(3))
            .map(|_| self.response(depth))
            .collect();
        [lead, Line::Menu { id, responses }]
    }

    fn response(&mut self, depth: usize) -> (String, Vec<Line>) {
        let mut body = vec![Line::Say(self.sentence())];
        body.extend(self.block(depth.saturating_sub(1), 2));
        (self.label(), body)
    }

    fn guard(&mut self) -> String {
        format!(
            "if [{}{}] then",
            ["open", "shut"][self.below(2)],
            1 + self.below(3)
        )
    }

    fn block(&mut self, depth: usize, most: usize) -> Vec<Line> {
        let mut block = Vec::new();
        for _ in 0..self.below(most + 1) {
            match if depth == 0 { 0 } else { self.below(6) } {
                0 | 1 => block.push(self.plain()),
                2..=4 => block.extend(self.question(depth)),
                _ => {
                    let heads = match self.below(4) {
                        0 => [
                            format!("test Lore(asa) vs Riddle {}\nwin:", self.below(3)),
                            "lose:".to_owned(),
                        ],
                        1 => ["foreach n in List(1)".to_owned(), String::new()],
                        _ => [self.guard(), "else".to_owned()],
                    };
                    let otherwise = if heads[1].is_empty() {
                        Vec::new()
                    } else {
                        self.block(depth - 1, 2)
                    };
                    block.push(Line::Branch {
                        heads,
                        blocks: [self.block(depth - 1, 3), otherwise],
                    });
                }
            }
        }
        block
    }

    fn edit_words(&mut self, words: &mut String, rewording: f64) {
        if self.happens(rewording) {
            *words = self.sentence();
        } else if self.happens(0.1) {
            words.insert(self.below(words.len()), 'e');
        }
    }

    fn edit_block(&mut self, block: &mut Vec<Line>, edit: Edit, rewording: f64) {
        for line in block.iter_mut() {
            self.edit_line(line, edit, rewording);
        }
        if edit == Edit::Words {
            return;
        }
        let at = self.below(block.len() + 1);
        match (self.below(8), block.get_mut(at)) {
            (0, _) => block.insert(at, self.plain()),
            (1, Some(Line::Do(_))) => drop(block.remove(at)),
            (2, Some(line @ (Line::Say(_) | Line::Do(_)))) => *line = self.plain(),
            _ => {}
        }
        if self.happens(0.3) {
            self.restructure(block, edit);
        }
    }

    fn restructure(&mut self, block: &mut Vec<Line>, edit: Edit) {
        // A question goes with the line before it.
        let is_question = |at: &usize| matches!(block[*at], Line::Ask { .. } | Line::Menu { .. });
        let questions: Vec<usize> = (0..block.len()).filter(is_question).collect();
        let chosen = (!questions.is_empty()).then(|| questions[self.below(questions.len())]);
        let passage = chosen.map(|at| {
            if at > 0 && !is_question(&(at - 1)) {
                at - 1..at + 1
            } else {
                at..at + 1
            }
        });
        let taken = match (edit, passage) {
            (Edit::AddedQuestions, _) => self.question(1).to_vec(),
            (Edit::RemovedQuestions, Some(passage)) => return drop(block.drain(passage)),
            (Edit::Moves, Some(passage)) => block.drain(passage).collect(),
            (Edit::Guards, Some(passage)) => {
                let heads = [self.guard(), String::new()];
                let wrapped = Line::Branch {
                    heads,
                    blocks: [block[passage.clone()].to_vec(), Vec::new()],
                };
                return drop(block.splice(passage, [wrapped]));
            }
            _ => return,
        };
        let is_between_passages =
            |at: &usize| !matches!(block.get(*at), Some(Line::Ask { .. } | Line::Menu { .. }));
        let places: Vec<usize> = (0..=block.len()).filter(is_between_passages).collect();
        let at = places[self.below(places.len())];
        block.splice(at..at, taken);
    }

    fn edit_line(&mut self, line: &mut Line, edit: Edit, rewording: f64) {
        match line {
            Line::Say(words) | Line::Ask { prompt: words, .. } => self.edit_words(words, rewording),
            Line::Do(_) => {}
            Line::Menu { responses, .. } => {
                for (label, body) in responses.iter_mut() {
                    self.edit_words(label, rewording);
                    self.edit_block(body, edit, rewording);
                }
                let at = self.below(responses.len());
                match edit {
                    _ if self.happens(0.7) => {}
                    Edit::AddedQuestions => responses.insert(at, self.response(2)),
                    Edit::RemovedQuestions if responses.len() > 1 => drop(responses.remove(at)),
                    Edit::Moves => responses.swap(0, at),
                    _ => {}
                }
            }
            Line::Branch { heads, blocks } => {
                for block in &mut blocks[..if heads[1].is_empty() { 1 } else { 2 }] {
                    self.edit_block(block, edit, rewording);
                }
                match edit {
                    Edit::Guards if heads[0].starts_with("if") && self.happens(0.3) => {
                        heads[0] = self.guard()
                    }
                    Edit::Guards if !heads[1].is_empty() && self.happens(0.2) => blocks.swap(0, 1),
                    _ => {}
                }
            }
        }
    }
}

fn written(block: &[Line]) -> Written {
    let mut script = Written {
        text: String::new(),
        questions: Vec::new(),
    };
    write_block(block, "", &mut script);
    script
}

fn write_block(block: &[Line], under: &str, script: &mut Written) {
    for line in block {
        match line {
            Line::Say(words) => script.text += &format!("text: {words}\n"),
            Line::Do(code) => script.text += &format!("{code}\n"),
            Line::Ask { id, form, prompt } => {
                script.questions.push((*id, under.to_owned()));
                script.text += &match form {
                    0 => format!("x = ChooseYesNo(\"{prompt}\")\n"),
                    1 => format!("gold += ChooseNumber(\"{prompt}\", 1, 3)\n"),
                    2 => format!("[ChooseYesNo(\"{prompt}\")] mood += 1\n"),
                    3 => "call fragment_ask\n".to_owned(),
                    _ => format!("x = Haggle(\"{prompt}\")\n"),
                };
            }
            Line::Menu { id, responses } => {
                script.questions.push((*id, under.to_owned()));
                script.text += "{\n";
                for (number, (label, body)) in (1..).zip(responses) {
                    script.text += &format!("Response {number}: {label}\n{{\n");
                    write_block(body, under, script);
                    script.text += "}\n";
                }
                script.text += "}\n";
            }
            Line::Branch { heads, blocks } => {
                for (head, block) in heads
                    .iter()
                    .zip(blocks)
                    .filter(|(head, _)| !head.is_empty())
                {
                    script.text += &format!("{head} {{\n");
                    write_block(block, &format!("{under} {} {head}", heads[0]), script);
                    script.text += "}\n";
                }
            }
        }
    }
}
