//! The HTML report: one page, with no script and nothing to fetch.

use super::plot::Plot;
use super::{Coverage, Findings, Plan, Standing};
use crate::base::{Diagnostic, ScriptId, Span, counted};
use crate::compile::Program;
use crate::tools::markup::Escaped;

/// Of the plots that nobody asked for.
const MOST_PLOTS: usize = 9;

pub(crate) struct Report<'r> {
    pub title: &'r str,
    pub program: &'r Program,
    pub plan: &'r Plan,
    pub findings: &'r Findings,
    pub coverage: &'r Coverage,
    /// The full text of each failure.
    pub told: &'r [String],
    /// For each ending, its transcript or why it has none.
    pub ways_to_endings: &'r [String],
    pub warnings: &'r [Diagnostic],
    /// Whether the plots were asked for by name. Otherwise those that never move are left out.
    pub are_plots_chosen: bool,
}

impl Report<'_> {
    pub fn page(&self) -> String {
        let title = Escaped(self.title);
        let style = include_str!("report.css");
        let Plan {
            seed, years, shard, ..
        } = self.plan;
        let shard = if shard.1 > 1 {
            format!(", shard {} of {}", shard.0 + 1, shard.1)
        } else {
            String::new()
        };
        let runs = counted(self.findings.samples.len(), "playthrough");
        let years = counted(*years as usize, "year");
        let sections = [
            (
                "Failures",
                self.told
                    .iter()
                    .map(|text| format!("<pre class=\"failure\">{}</pre>", Escaped(text)))
                    .collect(),
            ),
            ("Warnings", self.warnings.iter().map(warning).collect()),
            ("Endings", self.endings()),
            (
                Standing::RuledOut.in_words(),
                self.missed(Standing::RuledOut),
            ),
            (
                Standing::NotFound.in_words(),
                self.missed(Standing::NotFound),
            ),
            (
                Standing::Strained.in_words(),
                self.missed(Standing::Strained),
            ),
            ("Over the years", self.plots()),
            ("How often each scene came", self.frequencies()),
            ("Lines", self.listings()),
        ];
        let sections = sections.iter().filter(|(_, body)| !body.is_empty());
        let sections: String = sections
            .map(|(heading, body)| format!("<section><h2>{heading}</h2>\n{body}</section>\n"))
            .collect();
        format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <title>{title}: test \
             report</title><style>\n{style}</style></head>\n<body><h1>{title}</h1>\
             <p class=\"note\">{runs} of {years}, with seed {seed}{shard}</p>\n<div \
             class=\"cards\">{}</div>\n{sections}</body></html>\n",
            self.cards()
        )
    }

    fn cards(&self) -> String {
        let class = if self.told.is_empty() { "good" } else { "bad" };
        let failures = self.told.len();
        let noun = if failures == 1 { "failure" } else { "failures" };
        let totals = self
            .coverage
            .totals(Standing::Played)
            .map(|(noun, reached, all)| {
                format!(
                    "<div><b>{reached} <small>of {all}</small></b>{noun}s reached in play{}</div>",
                    bar(reached as f64, all as f64)
                )
            });
        format!(
            "<div class=\"{class}\"><b>{failures}</b>{noun}</div>{}",
            totals.concat()
        )
    }

    fn endings(&self) -> String {
        let mut rows = String::new();
        for (ending, way) in self.coverage.endings.iter().zip(self.ways_to_endings) {
            rows += &format!(
                "<tr><td><code>{}</code><td class=\"wide\">{}<td class=\"number\">{:.0}%<td>{}\n",
                Escaped(self.program.script(ending.script).name()),
                bar(ending.share, 100.0),
                ending.share,
                Escaped(way)
            );
        }
        if rows.is_empty() {
            return rows;
        }
        format!(
            "<table><tr><th>Ending<th><th class=\"number\">Playthroughs<th>A way to it\n{rows}</table>"
        )
    }

    fn missed(&self, wanted: Standing) -> String {
        let scenes: Vec<ScriptId> = self
            .coverage
            .scenes
            .iter()
            .filter(|(_, standing)| *standing == wanted)
            .map(|(id, _)| *id)
            .collect();
        let row = |script: ScriptId, what: String, at: Span| {
            let name = Escaped(self.program.script(script).name());
            let place = self.program.sources.place(at);
            format!(
                "<tr><td><code>{name}</code><td>{what}<td class=\"note\">{}:{}\n",
                Escaped(&place.file),
                place.line
            )
        };
        let whole = scenes.iter().map(|&id| {
            let script = self.program.script(id);
            let condition = script
                .condition
                .as_ref()
                .map(|condition| Escaped(self.program.sources.text(condition.span)));
            let needs = condition.map_or_else(String::new, |condition| {
                format!(", which needs <code>[{condition}]</code>")
            });
            row(id, format!("The whole scene{needs}"), script.header())
        });
        let responses =
            self.coverage.responses.iter().filter(|response| {
                response.standing == wanted && !scenes.contains(&response.script)
            });
        let responses = responses.map(|response| {
            let what = format!(
                "Response {}: {}",
                response.number,
                Escaped(self.program.sources.text(response.label))
            );
            row(response.script, what, response.label)
        });
        match whole.chain(responses).collect::<String>() {
            rows if rows.is_empty() => rows,
            rows => format!("<table><tr><th>Script<th>What<th>Where\n{rows}</table>"),
        }
    }

    fn plots(&self) -> String {
        let plots = self.plan.plots.iter().enumerate().map(|(position, title)| {
            (
                title,
                Plot::new(
                    &self
                        .findings
                        .samples
                        .iter()
                        .map(|run| &*run[position])
                        .collect::<Vec<_>>(),
                ),
            )
        });
        let shown = plots.filter(|(_, plot)| self.are_plots_chosen || plot.varies());
        let shown = shown.take(if self.are_plots_chosen {
            usize::MAX
        } else {
            MOST_PLOTS
        });
        match shown
            .map(|(title, plot)| plot.figure(title, self.program.settings.calendar.seasons.len()))
            .collect::<String>()
        {
            figures if figures.is_empty() => figures,
            figures => format!(
                "<p class=\"note\">By years played. The line is the median playthrough, the \
                 darker band the middle half, \
                 and the lighter one all of them.</p><div class=\"plots\">{figures}</div>"
            ),
        }
    }

    fn frequencies(&self) -> String {
        let plays = |id: ScriptId| self.findings.plays.get(&id).copied().unwrap_or_default();
        let mut scenes: Vec<ScriptId> = self.coverage.scenes.iter().map(|(id, _)| *id).collect();
        scenes.sort_by_key(|&id| std::cmp::Reverse(plays(id)));
        let runs = self.findings.samples.len() as f64;
        let Some((most, _)) = scenes.first().map(|&id| plays(id)).filter(|_| runs > 0.0) else {
            return String::new();
        };
        let rows = scenes.iter().map(|&id| {
            let name = Escaped(self.program.script(id).name());
            let (times, met) = plays(id);
            let each = times as f64 / runs;
            let share = 100.0 * met as f64 / runs;
            let bar = bar(times as f64, most as f64);
            format!(
                "<tr><td><code>{name}</code><td class=\"wide\">{bar}<td \
                class=\"number\">{each:.2}<td class=\"number\">{share:.0}%\n"
            )
        });
        format!(
            "<table><tr><th>Scene<th><th class=\"number\">Times a playthrough<th \
             class=\"number\">Playthroughs with it\n{}</table>",
            rows.collect::<String>()
        )
    }

    fn listings(&self) -> String {
        let listings = self.coverage.lines.iter().map(|(&file, reached)| {
            let lines = (1..)
                .zip(self.program.sources.file(file).lines())
                .map(|(number, line)| {
                    let class = match reached.get(&number) {
                        None => "",
                        Some(Standing::Played) => " class=\"hit\"",
                        Some(Standing::Strained) => " class=\"strained\"",
                        Some(_) => " class=\"miss\"",
                    };
                    format!("<li{class}>{}</li>", Escaped(line))
                });
            let missed = reached
                .values()
                .filter(|standing| **standing != Standing::Played)
                .count();
            let verdict = if missed == 0 {
                "all reached".to_owned()
            } else {
                format!("{} not reached in play", counted(missed, "line"))
            };
            let path = Escaped(self.program.sources.path(file));
            let bar = bar((reached.len() - missed) as f64, reached.len() as f64);
            format!(
                "<details><summary><code>{path}</code><span \
                class=\"note\">{verdict}</span>{bar}</summary><ol>{}</ol></details>\n",
                lines.collect::<String>()
            )
        });
        listings.collect()
    }
}

fn warning(warning: &Diagnostic) -> String {
    let mut text = warning.one_line();
    if let Some(place) = &warning.place {
        text += &format!("\n    {}", place.source.trim());
    }
    format!("<pre class=\"warning\">{}</pre>", Escaped(&text))
}

fn bar(part: f64, whole: f64) -> String {
    format!(
        "<span class=\"bar\"><span style=\"width:{:.1}%\"></span></span>",
        100.0 * part / whole.max(1.0)
    )
}
