//! One value over the years, as an SVG: its median across the playthroughs, their middle half, and
//! their range.

use crate::base::{Map, Value};
use crate::compile::{Hook, Key, Node, Op, Program, Variable};
use crate::tools::markup::Escaped;
use crate::world::World;

/// The room that each character of a label takes.
const CHARACTER: f64 = 7.0;
const RIGHT: f64 = 350.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 148.0;

/// For each season, the least value, the three quartiles and the greatest.
pub(super) struct Plot(Vec<(usize, [f64; 5])>);

/// The subject's amounts and then the variables that scripts count with, those assigned most often
/// first.
pub(super) fn likely(program: &Program, start: &World) -> Vec<String> {
    const MOST: usize = 40;
    let subject = start.variable(program.symbols.subject).as_entity();
    let amounts = subject
        .into_iter()
        .flat_map(|subject| start.own_properties(subject));
    let amounts = amounts.filter(|(_, value)| matches!(value, Value::Whole(_) | Value::Real(_)));
    let mut counts: Map<String, usize> = amounts
        .map(|(name, _)| (format!(".{}", start.spelling(name)), 0))
        .collect();
    let scripts = program
        .scripts
        .iter()
        .filter(|script| !script.hooks.contains(&Hook::Test));
    for instruction in scripts.flat_map(|script| &script.code) {
        let name = match &instruction.op {
            // One that is only ever set afresh is a script's working, and not the story's state.
            Op::Set(Variable::Global(name), value)
                if program.reads(value).variables.contains(name) =>
            {
                program.names.text(*name).to_string()
            }
            Op::Assign(assignment) => match (&assignment.root.expr.node, &*assignment.keys) {
                (Node::Global(root), [Key::Named(key)]) if *root == program.symbols.subject => {
                    format!(".{}", program.names.text(key.name))
                }
                _ => continue,
            },
            _ => continue,
        };
        *counts.entry(name).or_default() += 1;
    }
    counts.sort_by_cached_key(|name, count| (!name.starts_with('.'), usize::MAX - count));
    counts.into_keys().take(MOST).collect()
}

impl Plot {
    pub fn new(runs: &[&[Option<f64>]]) -> Plot {
        let seasons = runs.iter().map(|run| run.len()).max().unwrap_or_default();
        let spread = |season: usize| {
            let mut values: Vec<f64> = runs.iter().filter_map(|run| *run.get(season)?).collect();
            values.sort_by(f64::total_cmp);
            let last = values.len().checked_sub(1)?;
            Some((
                season,
                [0, 1, 2, 3, 4].map(|quarter| values[(last * quarter + 2) / 4]),
            ))
        };
        Plot((0..seasons).filter_map(spread).collect())
    }

    pub fn varies(&self) -> bool {
        self.0.first().is_some_and(|(_, first)| {
            self.0
                .iter()
                .flat_map(|(_, spread)| spread)
                .any(|value| *value != first[0])
        })
    }

    pub fn figure(&self, title: &str, seasons_in_a_year: usize) -> String {
        let title = Escaped(title);
        let Some(&(last_season, [least, _, median, _, greatest])) = self.0.last() else {
            return format!(
                "<figure><figcaption><code>{title}</code><span>was never a \
                 number</span></figcaption></figure>"
            );
        };
        let all = || self.0.iter().flat_map(|(_, spread)| *spread);
        let low = all().fold(0.0, f64::min);
        let high = all().fold(0.0, f64::max);
        let step = match high / 4.0 - low / 4.0 {
            quarter if quarter.is_normal() => round_step(quarter),
            _ => 0.5,
        };
        let low = (low / step).floor();
        let high = (high / step).ceil().max(low + 1.0);
        let ticks = || (low as i64..=high as i64).map(|tick| tick as f64 * step);
        let widest = ticks().map(|tick| written(tick).len()).max();
        let left = 8.0 + CHARACTER * widest.unwrap_or_default() as f64;
        let x = |season: usize| left + (RIGHT - left) * season as f64 / last_season.max(1) as f64;
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value / step - low) / (high - low);
        let mut svg = String::new();
        for value in ticks() {
            let at = y(value);
            let label = written(value);
            svg += &format!(
                "<path class=\"grid\" d=\"M{left} {at:.1}H{RIGHT}\"/><text x=\"{}\" y=\"{:.1}\" \
                 text-anchor=\"end\">{label}</text>",
                left - 6.0,
                at + 3.5
            );
        }
        let years = last_season / seasons_in_a_year;
        for year in (0..=years).step_by(round_step((years as f64 / 6.0).max(1.0)) as usize) {
            svg += &format!(
                "<text x=\"{:.1}\" y=\"{}\" text-anchor=\"middle\">{year}</text>",
                x(year * seasons_in_a_year),
                BOTTOM + 16.0
            );
        }
        let points = |which: usize| {
            self.0
                .iter()
                .map(move |(season, spread)| format!("{:.1},{:.1} ", x(*season), y(spread[which])))
        };
        for (class, lower, upper) in [("range", 0, 4), ("middle", 1, 3)] {
            svg += &format!(
                "<polygon class=\"{class}\" points=\"{}\"/>",
                points(upper).chain(points(lower).rev()).collect::<String>()
            );
        }
        let [least, median, greatest] = [least, median, greatest].map(written);
        let line = points(2).collect::<String>();
        format!(
            "<figure><figcaption><code>{title}</code><span>ends at {median} ({least} to \
             {greatest})</span></figcaption>\
             <svg viewBox=\"0 0 360 170\" role=\"img\" aria-label=\"{title} over the \
             years\">{svg}<polyline points=\"{line}\"/></svg></figure>"
        )
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is no less.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// With commas between the thousands, and four digits that count in a fraction.
fn written(number: f64) -> String {
    let size = number.abs();
    if size != 0.0 && !(1e-9..1e15).contains(&size) {
        return format!("{number:.1e}");
    }
    let decimals = (3.0 - size.log10().floor()).clamp(0.0, 12.0) as usize;
    let digits = format!("{size:.decimals$}");
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut text = String::from(if number < 0.0 { "-" } else { "" });
    for (position, digit) in whole.char_indices() {
        if position > 0 && (whole.len() - position) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    match fraction.trim_end_matches('0') {
        "" => text,
        fraction => format!("{text}.{fraction}"),
    }
}
