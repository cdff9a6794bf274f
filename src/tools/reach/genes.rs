//! Changes a way to play a little, and plays one that may no longer fit.

use super::Survey;
use super::cursor::Cursor;
use super::moves::Move;
use super::whims::Whims;
use crate::base::{Map, TimeUnit};

/// How many questions in a row may come that a plan has no answer for.
const MOST_SURPRISES: usize = 60;
/// How many answers may be passed over for one that fits.
const LOOKAHEAD: usize = 6;

/// One step of a plan.
#[derive(Clone)]
pub(super) enum Gene {
    Same(Move),
    /// Another move than this one.
    Other(Move),
    /// The same, but one choice stands for all such genes of a plan.
    Instead(Move),
    Whim,
}

/// What is to be played from some point of a path on.
pub(super) struct Plan {
    /// How many of the path's moves come before it.
    pub cut: usize,
    genes: std::collections::VecDeque<Gene>,
    choices: Map<Move, Move>,
    surprises: usize,
}

impl Plan {
    pub fn new(cut: usize, genes: impl IntoIterator<Item = Gene>) -> Plan {
        Plan {
            cut,
            genes: genes.into_iter().collect(),
            choices: Map::default(),
            surprises: 0,
        }
    }

    pub fn same(moves: &[Move]) -> Plan {
        Plan::new(0, moves.iter().cloned().map(Gene::Same))
    }

    pub fn walk(cut: usize, length: usize) -> Plan {
        Plan::new(cut, std::iter::repeat_n(Gene::Whim, length))
    }

    /// Some moves, then whims, and then waits for as long as it takes.
    pub fn stride(moves: &[Move], whims: usize, seasons: usize) -> Plan {
        let same = moves.iter().cloned().map(Gene::Same);
        let waits = std::iter::repeat_n(Gene::Same(Move::Wait(TimeUnit::Season)), seasons + 1);
        Plan::new(
            0,
            same.chain(std::iter::repeat_n(Gene::Whim, whims))
                .chain(waits),
        )
    }

    pub fn varied(moves: &[Move], whims: &mut Whims) -> Plan {
        let mut genes: Vec<Gene> = moves.iter().cloned().map(Gene::Same).collect();
        let mut cut = moves.len();
        for _ in 0..whims.pick(&[1, 1, 1, 2, 2, 3, 5]).unwrap_or(1) {
            let at = if whims.chance(25) {
                genes.len().saturating_sub(whims.length(genes.len()))
            } else {
                whims.below(genes.len())
            };
            cut = cut.min(at);
            vary(&mut genes, at, whims);
        }
        // A change may put off what the path came to.
        let most = if whims.chance(10) { 200 } else { 8 };
        genes.extend(std::iter::repeat_n(Gene::Whim, whims.length(most)));
        Plan::new(cut, genes.drain(cut..))
    }

    /// Makes the next move that can be made, and gives it. `None` when the plan has run out.
    pub fn play_next(
        &mut self,
        survey: &Survey,
        cursor: &mut Cursor,
        whims: &mut Whims,
    ) -> Option<Move> {
        while !self.genes.is_empty() && (!cursor.stage.play.is_over() || survey.seeks_status) {
            let chosen = match self.next_gene(cursor)? {
                Gene::Same(same) => Some(same),
                Gene::Whim => whims.next_move(survey, cursor),
                Gene::Other(old) => other_than(&old, survey, cursor, whims),
                Gene::Instead(old) => match self.choices.get(&old) {
                    Some(choice) => Some(choice.clone()),
                    None => other_than(&old, survey, cursor, whims)
                        .inspect(|choice| _ = self.choices.insert(old, choice.clone())),
                },
            };
            let mut made = chosen.filter(|chosen| cursor.make(chosen));
            if made.is_none() && cursor.question().is_some() {
                made = whims
                    .any_move(survey, cursor, None)
                    .filter(|chosen| cursor.make(chosen));
            }
            if let Some(made) = made {
                whims.remember(&made);
                return Some(made);
            }
        }
        None
    }

    /// Answers to questions that have not come are passed over, and one that is missing is made up.
    fn next_gene(&mut self, cursor: &Cursor) -> Option<Gene> {
        let question = cursor.question();
        let meant_for = |gene: &Gene| match gene {
            Gene::Whim | Gene::Same(Move::Status) => question,
            Gene::Same(old) | Gene::Other(old) | Gene::Instead(old) => old.question(),
        };
        let mut fitting = None;
        for (position, gene) in self.genes.iter().enumerate() {
            if meant_for(gene) == question {
                fitting = Some(position);
            }
            let is_too_far =
                question.is_some() && (position == LOOKAHEAD || meant_for(gene).is_none());
            if fitting.is_some() || is_too_far {
                break;
            }
        }
        match fitting {
            Some(position) => {
                self.surprises = 0;
                self.genes.drain(..=position).next_back()
            }
            None => {
                self.surprises += 1;
                (question.is_some() && self.surprises <= MOST_SURPRISES).then_some(Gene::Whim)
            }
        }
    }
}

fn other_than(old: &Move, survey: &Survey, cursor: &mut Cursor, whims: &mut Whims) -> Option<Move> {
    let mut tries = (0..3).filter_map(|_| whims.any_move(survey, cursor, Some(old)));
    tries.find(|other| other != old).or(Some(old.clone()))
}

fn vary(genes: &mut Vec<Gene>, at: usize, whims: &mut Whims) {
    let Some(Gene::Same(old)) = genes.get(at).cloned() else {
        return;
    };
    let rest = genes.len() - at;
    // What follows a move between scenes, up to the next, is the answers that belong to it.
    let is_answer = |gene: &&Gene| matches!(gene, Gene::Same(Move::Answer(..)));
    let turn = 1 + genes[at + 1..].iter().take_while(is_answer).count();
    match whims.below(20) {
        0..=8 => genes[at] = Gene::Other(old),
        9..=11 => {
            let whims = std::iter::repeat_n(Gene::Whim, whims.length(8));
            genes.splice(at..at, whims);
        }
        12 | 13 => drop(genes.drain(at..at + whims.length(rest.min(8)))),
        14 => {
            let from = whims.below(genes.len());
            let stretch = genes[from..]
                .iter()
                .take(whims.length(16))
                .cloned()
                .collect::<Vec<_>>();
            genes.splice(at..at, stretch);
        }
        15 => {
            let repeated = genes[at..at + turn].to_vec();
            for _ in 0..whims.length(32).min(2000 / turn) {
                genes.splice(at..at, repeated.clone());
            }
        }
        16 => {
            let moved: Vec<Gene> = genes.drain(at..at + turn).collect();
            let to = at + whims.below(genes.len() - at + 1);
            genes.splice(to..to, moved);
        }
        17 | 18 => {
            let span = if whims.chance(50) {
                rest
            } else {
                whims.length(rest)
            };
            for gene in &mut genes[at..at + span] {
                if matches!(gene, Gene::Same(same) if *same == old) {
                    *gene = Gene::Instead(old.clone());
                }
            }
        }
        _ => genes[at..].fill(Gene::Whim),
    }
}
