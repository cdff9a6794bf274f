//! What the page can ask to see. A list is searched and cut here, so that a large game sends no
//! more than a small one.

use serde::{Deserialize, Serialize};

use super::{Workbench, deck, moment, people, variables};
use crate::base::{Diagnostic, Error, Outcome, fold};
use crate::interpreter::Machine;
use crate::map;
use crate::tools::graph::{self, Graph};
use crate::tools::why::{self, Reason};

#[derive(Deserialize)]
#[serde(tag = "view", rename_all = "snake_case")]
pub(crate) enum Query {
    Deck {
        standing: Option<deck::Standing>,
        #[serde(flatten)]
        filter: Filter,
    },
    Queue(Filter),
    Variables(Filter),
    Entities(Filter),
    Properties {
        id: String,
    },
    People(Filter),
    Saga(Filter),
    Problems(Filter),
    Why {
        subject: String,
    },
    Map {
        zones: bool,
    },
    /// `drawn` is the version of which the page has the picture.
    Graph {
        drawn: Option<u64>,
    },
    Save,
}

#[derive(Deserialize)]
pub(crate) struct Filter {
    search: String,
    limit: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum View {
    Deck(deck::Deck),
    Queue(Page<deck::Trigger>),
    Variables(Page<variables::Variable>),
    Entities(Page<variables::Holder>),
    People(Page<people::Person>),
    Saga(Page<SagaLine>),
    Problems(Page<Diagnostic>),
    Why(Vec<Reason>),
    Graph(GraphView),
    /// `None` for the map of a world that has none.
    File(Option<String>),
}

#[derive(Serialize)]
pub(crate) struct Page<T> {
    /// How many rows fit the search, shown or not.
    pub total: usize,
    pub rows: Vec<T>,
}

#[derive(Serialize)]
pub(crate) struct GraphView {
    version: u64,
    /// `None` if the page has it already.
    picture: Option<graph::Picture>,
    /// The scripts that are under way.
    playing: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct SagaLine {
    text: String,
    date: String,
}

impl Workbench {
    pub fn view(&mut self, query: &Query) -> Result<View, Error> {
        let play = &mut self.shell.play;
        let vocabulary = &self.vocabulary;
        Ok(match query {
            Query::Deck { standing, filter } => View::Deck(deck::deck(play, *standing, filter)?),
            Query::Queue(filter) => {
                View::Queue(play.inspect(|machine| Ok(deck::queue(machine, filter)))?)
            }
            Query::Variables(filter) => View::Variables(
                play.inspect(|machine| Ok(variables::all(machine, vocabulary, filter)))?,
            ),
            Query::Entities(filter) => {
                View::Entities(play.inspect(|machine| Ok(variables::holders(machine, filter)))?)
            }
            Query::Properties { id } => View::Variables(
                play.inspect(|machine| variables::properties(machine, vocabulary, id))?,
            ),
            Query::People(filter) => View::People(
                play.inspect_for_reader(|machine| Ok(people::whereabouts(machine, filter)))?,
            ),
            Query::Saga(filter) => {
                View::Saga(play.inspect_for_reader(|machine| saga(machine, filter))?)
            }
            Query::Problems(filter) => {
                let problems = self.errors.iter().chain(&self.warnings);
                View::Problems(
                    filter
                        .page(problems, |problem| problem.one_line())
                        .map(Clone::clone),
                )
            }
            Query::Why { subject } => View::Why(why::why(play, subject)?),
            Query::Map { zones } => {
                let game = play.game().clone();
                let view = if *zones {
                    map::View::Zones
                } else {
                    map::View::Known
                };
                View::File(play.inspect(|machine| {
                    machine
                        .world
                        .atlas()
                        .is_some()
                        .then(|| map::draw(machine, game.pictures(), view, &map::live_text))
                        .transpose()
                })?)
            }
            Query::Graph { drawn } => {
                let version = self.game_version;
                let title = &self.title;
                let game = play.game().clone();
                View::Graph(play.inspect(|machine| {
                    let program = machine.program;
                    let frames = machine.run().frames.iter();
                    Ok(GraphView {
                        version,
                        picture: (*drawn != Some(version))
                            .then(|| graph::picture(&Graph::of(&game, None, None), title)),
                        playing: frames
                            .map(|frame| program.script(frame.script).name().to_owned())
                            .collect(),
                    })
                })?)
            }
            Query::Save => View::File(Some(play.save()?)),
        })
    }
}

/// The newest line first.
fn saga(machine: &mut Machine, filter: &Filter) -> Outcome<Page<SagaLine>> {
    let mut lines = Vec::new();
    for line in machine.world.saga().to_vec().into_iter().rev() {
        lines.push(SagaLine {
            date: moment::season_of_year(machine, &line.season, line.year.into())?,
            text: line.text.to_string(),
        });
    }
    Ok(filter.page(lines, |line| format!("{} {}", line.text, line.date)))
}

impl Filter {
    /// The first rows whose words hold every word of the search.
    pub(super) fn page<T>(
        &self,
        rows: impl IntoIterator<Item = T>,
        mut words: impl FnMut(&T) -> String,
    ) -> Page<T> {
        let search = fold(self.search.trim());
        let mut found = rows
            .into_iter()
            .filter(|row| {
                search.is_empty() || {
                    let words = words(row);
                    let words = fold(&words);
                    search
                        .split_whitespace()
                        .all(|wanted| words.contains(wanted))
                }
            })
            .fuse();
        let rows: Vec<T> = found.by_ref().take(self.limit).collect();
        Page {
            total: rows.len() + found.count(),
            rows,
        }
    }
}

impl<T> Page<T> {
    pub(super) fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            total: self.total,
            rows: self.rows.into_iter().map(convert).collect(),
        }
    }
}
