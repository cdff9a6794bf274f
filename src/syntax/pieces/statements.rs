//! Statements that fit on one line.

use pest::iterators::{Pair, Pairs};

use crate::base::{Cue, Outcome, TimeUnit, bail};
use crate::syntax::ast::{Contest, Delay, Expr, ExprKind, Ident, StatementKind};
use crate::syntax::expression::arithmetic;
use crate::syntax::{Rule, SourceReader};

impl SourceReader<'_> {
    pub(super) fn statement(&mut self, pair: Pair<Rule>) -> Outcome<StatementKind> {
        let mut parts = pair.clone().into_inner();
        let starts_with = |word: &str| {
            pair.as_str()
                .get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        Ok(match pair.as_rule() {
            Rule::cue => {
                let cues = [
                    ("music", Cue::Music),
                    ("speaker", Cue::Speaker),
                    ("picture", Cue::Picture),
                ];
                let cue = cues
                    .into_iter()
                    .find(|(word, _)| starts_with(word))
                    .map_or(Cue::Sound, |(_, cue)| cue);
                StatementKind::Cue(cue, self.expression_among(&mut parts)?)
            }
            Rule::loop_exit if starts_with("break") => StatementKind::Break,
            Rule::loop_exit => StatementKind::Continue,
            Rule::jump if starts_with("call") => StatementKind::Call(self.played(&mut parts)?),
            Rule::jump => StatementKind::Goto(self.played(&mut parts)?),
            Rule::return_value => {
                StatementKind::Return(self.optional(&parts, Rule::expression, Self::expression)?)
            }
            Rule::expect => StatementKind::Expect(self.condition_among(&mut parts)?),
            Rule::trigger => self.trigger(parts)?,
            Rule::part => StatementKind::Part(self.name_among(&mut parts)?),
            Rule::ask_again => StatementKind::AskAgain,
            Rule::advance => {
                let count = self.expression_among(&mut parts)?;
                StatementKind::Advance(count, unit_among(&parts).unwrap_or(TimeUnit::Season))
            }
            Rule::untrigger => StatementKind::Untrigger {
                script: self.name_among(&mut parts)?,
                with: self.with(parts),
            },
            _ => self.action(pair)?,
        })
    }

    /// The name or the call after `call`, `goto` or `trigger`.
    fn played(&mut self, parts: &mut Pairs<Rule>) -> Outcome<Expr> {
        parts.next();
        self.path(&mut parts.clone().peekable())
    }

    fn trigger(&mut self, mut parts: Pairs<Rule>) -> Outcome<StatementKind> {
        let script = self.played(&mut parts)?;
        let unit = unit_among(&parts);
        let mut delay = None;
        if let Some(written) = parts
            .clone()
            .find(|part| part.as_rule() == Rule::expression)
        {
            let span = self.span(&written);
            if unit.is_some() && self.text[span.range()].eq_ignore_ascii_case("next") {
                bail!(span => "a delay is a number"; "for the next season, write `1 season`");
            }
            let rules: Vec<Rule> = written
                .clone()
                .into_inner()
                .map(|part| part.as_rule())
                .collect();
            delay = Some(Delay {
                count: self.expression(written)?,
                unit: unit.unwrap_or(TimeUnit::Season),
                may_be_argument: unit.is_none() && rules == [Rule::group],
            });
        }
        Ok(StatementKind::Trigger {
            script,
            delay,
            with: self.with(parts),
        })
    }

    pub(in crate::syntax) fn action(&mut self, pair: Pair<Rule>) -> Outcome<StatementKind> {
        let mut parts = pair.into_inner();
        let target = self.path(&mut self.next(&mut parts)?.into_inner().peekable())?;
        let Some(assign) = parts.next() else {
            return match target.kind {
                ExprKind::Call(..) => Ok(StatementKind::Perform(target)),
                ExprKind::Name(_) => bail!(target.span => "a name alone is not a statement";
                    "a call needs its parentheses, as in `Name()`; prose starts with `text:`"),
                _ => {
                    bail!(
                        target.span =>
                        "this value is not used";
                        "store it, as in `x = …`, or show it with `text: <…>`"
                    )
                }
            };
        };
        match target.kind {
            ExprKind::Name(_) | ExprKind::Path(..) => {}
            ExprKind::Dice { .. } => {
                bail!(
                    target.span =>
                    "this is a roll of dice, so it cannot be a variable";
                    "choose another name"
                )
            }
            ExprKind::It => {
                bail!(
                    target.span =>
                    "`it` is a reserved word, so it cannot be a variable";
                    "choose another name"
                )
            }
            _ => {
                bail!(
                    target.span =>
                    "only a variable or a property can be assigned to";
                    "to compare, put it in brackets: `[a = b] …`"
                )
            }
        }
        let operator = assign
            .as_str()
            .strip_suffix('=')
            .filter(|operator| !operator.is_empty())
            .map(arithmetic);
        Ok(StatementKind::Assign {
            target,
            operator,
            value: self.expression_among(&mut parts)?,
        })
    }

    pub(super) fn contest(&mut self, mut parts: Pairs<Rule>) -> Outcome<Contest> {
        let skill = self.ident(&self.find(&mut parts, Rule::word)?);
        let person = self.optional(&parts, Rule::group, Self::group)?;
        let opposition = self.ident(&self.find(&mut parts, Rule::word)?);
        let difficulty = self.expression_among(&mut parts)?;
        let bonus = self.optional(&parts, Rule::bonus, |reader, bonus| {
            reader.expression_among(&mut bonus.into_inner())
        })?;
        Ok(Contest {
            skill,
            person,
            opposition,
            difficulty,
            bonus,
            win: None,
            lose: None,
        })
    }

    fn optional(
        &mut self,
        parts: &Pairs<Rule>,
        rule: Rule,
        build: impl FnOnce(&mut Self, Pair<Rule>) -> Outcome<Expr>,
    ) -> Outcome<Option<Expr>> {
        parts
            .clone()
            .find(|part| part.as_rule() == rule)
            .map(|part| build(self, part))
            .transpose()
    }

    fn with(&mut self, parts: Pairs<Rule>) -> Vec<Ident> {
        let names = parts
            .filter(|part| part.as_rule() == Rule::with)
            .flat_map(|with| with.into_inner().skip(1));
        names.map(|name| self.ident(&name)).collect()
    }
}

fn unit_among(parts: &Pairs<Rule>) -> Option<TimeUnit> {
    let unit = parts.clone().find(|part| part.as_rule() == Rule::unit)?;
    TimeUnit::named(unit.as_str())
}
