//! Headers, what stands under them, and declarations.

use pest::iterators::{Pair, Pairs};

use super::Piece;
use crate::base::{Duration, Fault, Outcome, ScriptKind, Span, Text, Value, bail, excerpt, fault};
use crate::syntax::ast::{Declaration, Define, Expr, ExprKind, Ident, Prose, Role, Staging};
use crate::syntax::keywords::{HEADERS, MAY_REPEAT, SIDES};
use crate::syntax::scan::ScannedLine;
use crate::syntax::{Rule, SourceReader};

impl SourceReader<'_> {
    pub(super) fn header(&mut self, mut parts: Pairs<Rule>) -> Outcome<Piece> {
        let kind = script_kind(self.next(&mut parts)?.as_str()).unwrap_or(ScriptKind::Code);
        let name = self.name_among(&mut parts)?;
        let parameters = self.parameters(parts.next())?;
        if let Some(first) = parameters.first().filter(|_| kind != ScriptKind::Code) {
            bail!(
                first.span =>
                "only a `code:` script takes parameters";
                "give a scene its values by `trigger … with`"
            );
        }
        Ok(Piece::Header {
            kind,
            name: Some(name),
            parameters,
        })
    }

    fn parameters(&mut self, list: Option<Pair<Rule>>) -> Outcome<Vec<Ident>> {
        let parameters: Vec<Ident> = list
            .into_iter()
            .flat_map(Pair::into_inner)
            .map(|name| self.ident(&name))
            .collect();
        let mut seen = crate::base::Set::default();
        match parameters
            .iter()
            .find(|parameter| !seen.insert(parameter.name))
        {
            Some(twice) => {
                bail!(twice.span => "two parameters have this name"; "give each a name of its own")
            }
            None => Ok(parameters),
        }
    }

    pub(super) fn declaration(
        &mut self,
        rule: Rule,
        mut parts: Pairs<Rule>,
    ) -> Outcome<Declaration> {
        parts.next();
        let first = self.next(&mut parts)?;
        let name = self.word_or_string(&first);
        Ok(match rule {
            Rule::var => {
                let value = self.expression_among(&mut parts)?;
                match value.kind {
                    ExprKind::Literal(value) if !matches!(value, Value::Nothing) => {
                        Declaration::Var { name, value }
                    }
                    _ => {
                        bail!(
                            value.span =>
                            "a `var` takes a plain number, a text, `true` or `false`";
                            "to work a value out, use `define`, or set it in a @start script"
                        )
                    }
                }
            }
            Rule::define => {
                let second = parts
                    .peek()
                    .filter(|second| second.as_rule() != Rule::expression);
                let (kind, name, parameters) = match second {
                    Some(property) if property.as_rule() == Rule::word => {
                        (Some(name.name), self.ident(&property), Vec::new())
                    }
                    parameters => (None, name, self.parameters(parameters)?),
                };
                Declaration::Define(Define {
                    kind,
                    name,
                    parameters,
                    body: self.expression_among(&mut parts)?,
                })
            }
            Rule::renamed => Declaration::Renamed {
                old: name,
                new: self.word_or_string(&self.next(&mut parts.skip(1))?),
            },
            _ => Declaration::Retired(name),
        })
    }

    fn word_or_string(&mut self, pair: &Pair<Rule>) -> Ident {
        let text = if pair.as_rule() == Rule::string {
            &self.text[self.inside_quotes(pair)]
        } else {
            pair.as_str()
        };
        Ident {
            name: self.names.intern(text),
            span: self.span(pair),
        }
    }

    pub(super) fn staging(&mut self, parts: Pairs<Rule>) -> Outcome<Staging> {
        let mut staging = Staging::default();
        for part in parts {
            let text = part.as_str();
            let span = self.span(&part);
            let side = SIDES
                .into_iter()
                .find(|side| text.eq_ignore_ascii_case(side));
            let repeated = if part.as_rule() == Rule::condition {
                staging
                    .condition
                    .replace(self.expression_among(&mut part.into_inner())?)
                    .map(|_| "conditions")
            } else if let Some(side) = side {
                staging.side.replace(side).map(|_| "sides")
            } else if text.eq_ignore_ascii_case(MAY_REPEAT) {
                staging.may_repeat = true;
                None
            } else if part.as_rule() == Rule::string {
                staging
                    .picture
                    .replace(Text::from(&self.text[self.inside_quotes(&part)]))
                    .map(|_| "pictures")
            } else {
                // The picture comes first, so a later word is more likely a slip.
                let is_late = staging.picture.is_some()
                    || staging.side.is_some()
                    || staging.condition.is_some();
                if is_late {
                    return Err(fault!(
                        span =>
                        "`{}` has no meaning in a staging line", excerpt(text)
                    )
                    .suggest(text, ["left", "right", "mayRepeat"])
                    .hint(
                        "a staging line is `picture, left, [condition], mayRepeat`; prose \
                            starts with `text:`",
                    ));
                }
                staging.picture = Some(text.into());
                None
            };
            if let Some(things) = repeated {
                bail!(
                    span =>
                    "a staging line cannot have two {things}";
                    "it is `picture, left, [condition], mayRepeat`"
                );
            }
        }
        Ok(staging)
    }

    pub(super) fn rest(&mut self, mut parts: Pairs<Rule>) -> Outcome<Duration> {
        let Some(span) = parts.find(|part| part.as_rule() == Rule::duration) else {
            return Ok(Duration::default());
        };
        let at = self.span(&span);
        span.as_str().parse().map_err(|fault: Fault| fault.at(at))
    }

    pub(super) fn caption(&mut self, line: &ScannedLine, span: Span) -> Outcome<Prose<Expr>> {
        let label = self.prose_of(line)?;
        if label.parts.is_empty() {
            bail!(span => "this label is empty"; "write what the player reads after the colon");
        }
        Ok(label)
    }

    pub(super) fn verbs(&mut self, parts: Pairs<Rule>) -> Outcome<Vec<Text>> {
        let mut verbs = Vec::new();
        for string in parts.filter(|part| part.as_rule() == Rule::string) {
            let verb = self.text[self.inside_quotes(&string)].trim();
            if verb.is_empty() {
                bail!(self.span(&string) => "this verb is empty"; "write what the player types");
            }
            verbs.push(verb.into());
        }
        Ok(verbs)
    }

    pub(super) fn role(&mut self, mut parts: Pairs<Rule>) -> Outcome<Role> {
        let name = self.name_among(&mut parts)?;
        let from = self.expression_among(&mut parts)?;
        let by = parts
            .nth(1)
            .map(|property| self.expression(property))
            .transpose()?;
        Ok(Role { name, from, by })
    }
}

pub(super) fn script_kind(word: &str) -> Option<ScriptKind> {
    HEADERS
        .into_iter()
        .find(|(header, _)| word.eq_ignore_ascii_case(header))
        .map(|(_, kind)| kind)
}
