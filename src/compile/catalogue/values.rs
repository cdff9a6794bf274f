//! Takes the literals of an entry as what its word needs.

use super::{Builder, Parameter, ParameterKind};
use crate::base::{
    DiceText, Fault, Limit, List, Name, Outcome, Span, Text, Value, bail, excerpt, fault, series,
};
use crate::compile::Prose;
use crate::syntax::{CatalogueEntry, Literal, is_name};

fn must_be(entry: &CatalogueEntry, what: &str, example: &str) -> Fault {
    let word = excerpt(&entry.word);
    let at = entry
        .literals
        .first()
        .map_or(entry.span, |first| first.span);
    match entry.literals.len() {
        0 => fault!(at => "`{word}` has no value"; "it takes {what}, as in `{word} {example}`"),
        _ => fault!(at => "`{word}` must be {what}"; "as in `{word} {example}`"),
    }
}

impl Builder<'_> {
    /// Keeps the fault of an entry that has not been refused already.
    pub(super) fn checked<T>(&mut self, entry: &CatalogueEntry, outcome: Outcome<T>) -> Option<T> {
        if entry.block.is_some() && outcome.is_ok() {
            self.refuse(
                entry,
                fault!(
                    entry.span =>
                    "`{}` takes no block", excerpt(&entry.word);
                    "remove its braces"
                ),
            );
        }
        outcome.map_err(|fault| self.refuse(entry, fault)).ok()
    }

    pub(super) fn texts(&mut self, entry: &CatalogueEntry) -> Vec<Text> {
        let texts = entry
            .literals
            .iter()
            .map(|literal| Some(literal.text()?.trim().into()))
            .collect::<Option<Vec<Text>>>();
        let texts = texts
            .filter(|texts| !texts.is_empty())
            .ok_or_else(|| must_be(entry, "plain texts in quotes", "\"one\" \"another\""));
        self.checked(entry, texts)
            .into_iter()
            .flatten()
            .filter(|text| !text.is_empty())
            .collect()
    }

    pub(super) fn wording(&mut self, entry: &CatalogueEntry) -> Option<Prose> {
        let prose = if let [only] = &entry.literals[..] {
            self.prose(only)
        } else {
            None
        };
        self.checked(
            entry,
            prose.ok_or_else(|| must_be(entry, "one text in quotes", "\"Some words.\"")),
        )
    }

    pub(super) fn truth(&mut self, entry: &CatalogueEntry) -> bool {
        let truth = match only(entry) {
            Some(Value::Bool(truth)) => Ok(*truth),
            _ => Err(must_be(entry, "true or false", "true")),
        };
        self.checked(entry, truth).unwrap_or_default()
    }

    /// One literal as it is, or several as a list.
    pub(super) fn any_value(&mut self, entry: &CatalogueEntry) -> Option<Value> {
        let values = entry
            .literals
            .iter()
            .map(|literal| literal.value().cloned())
            .collect::<Option<Vec<_>>>();
        let value = match values.as_deref() {
            Some([only]) => Ok(only.clone()),
            Some([_, ..]) => Ok(values.into_iter().flatten().collect::<List>().into()),
            _ => Err(must_be(
                entry,
                "numbers, plain texts in quotes, `true` or `false`",
                "3",
            )),
        };
        self.checked(entry, value)
    }

    pub(super) fn value_of_kind(
        &mut self,
        entry: &CatalogueEntry,
        literals: &[Literal],
        kind: ParameterKind,
    ) -> Option<Value> {
        let value = self.read_as(literals, kind, |what, example| {
            must_be(entry, what, example)
        });
        self.checked(entry, value)
    }

    /// What follows the type of a `param`.
    fn default_of_kind(
        &mut self,
        entry: &CatalogueEntry,
        literals: &[Literal],
        kind: ParameterKind,
    ) -> Option<Value> {
        let refusal = |what: &str, example: &str| {
            fault!(
                literals[0].span =>
                "this default must be {what}";
                "as in `{example}`"
            )
        };
        let value = self.read_as(literals, kind, refusal);
        self.checked(entry, value)
    }

    fn read_as(
        &mut self,
        literals: &[Literal],
        kind: ParameterKind,
        refusal: impl Fn(&str, &str) -> Fault,
    ) -> Outcome<Value> {
        let is_number = |value: &Value| matches!(value, Value::Whole(_) | Value::Real(_));
        let values: Vec<&Value> = literals
            .iter()
            .map(|literal| literal.value().unwrap_or(&Value::Nothing))
            .collect();
        match (kind, &values[..]) {
            (ParameterKind::Number | ParameterKind::Dice, [number]) if is_number(number) => {
                Ok((*number).clone())
            }
            (ParameterKind::Number, _) => Err(refusal("one number", "3")),
            (ParameterKind::Dice, [Value::Text(dice)]) => {
                self.dice(dice).map_err(|fault| fault.at(literals[0].span))
            }
            (ParameterKind::Dice, _) => Err(refusal("dice in quotes", "\"2d6+1\"")),
            (ParameterKind::Color, [_, _, _])
                if values
                    .iter()
                    .all(|part| matches!(part, Value::Whole(0..=255))) =>
            {
                Ok(values.into_iter().cloned().collect::<List>().into())
            }
            (ParameterKind::Color, _) => Err(refusal(
                "three numbers from 0 to 255, for red, green and blue",
                "255 200 0",
            )),
            (ParameterKind::ItemType, [Value::Text(name)]) => {
                self.work
                    .named_items
                    .push((name.trim().into(), literals[0].span));
                Ok(name.trim().into())
            }
            (ParameterKind::Text, [text @ Value::Text(_)]) => Ok((*text).clone()),
            (ParameterKind::Text | ParameterKind::ItemType, _) => {
                Err(refusal("one plain text in quotes", "\"word\""))
            }
        }
    }

    fn dice(&self, text: &Text) -> Outcome<Value> {
        let count = text
            .parse::<DiceText>()?
            .dice
            .iter()
            .map(|(count, _)| count.unsigned_abs())
            .fold(0, u64::saturating_add);
        self.settings
            .limits
            .check(Limit::Dice, count)
            .map(|()| text.clone().into())
    }

    /// The name of a block such as `state "lit" { … }`.
    pub(super) fn block_name<'e>(&mut self, entry: &'e CatalogueEntry) -> Option<(&'e Text, Span)> {
        let name = entry.name().filter(|_| {
            entry.literals.len() == 1 && entry.block.is_some() && entry.extends.is_none()
        });
        if name.is_none() {
            let word = entry.word.folded();
            self.refuse(
                entry,
                fault!(
                    entry.span =>
                    "`{word}` needs one name in quotes, and then a block";
                    "write `{word} \"name\" {{ … }}`, with the braces even if they are empty"
                ),
            );
        }
        name
    }

    /// A name that code can use. Saves spell it in lower case, as scripts tend to.
    pub(super) fn property_name(&mut self, text: &Text, at: Span) -> Outcome<Name> {
        if !is_name(text) {
            bail!(
                at =>
                "\"{}\" cannot be the name of a property", excerpt(text);
                "use one word, with `_` for a space"
            );
        }
        let name = self.names.intern(text.folded());
        if [Name::ID, Name::KIND, Name::TYPE, Name::AT, Name::LOCATION].contains(&name) {
            bail!(at => "every thing already has `.{}`", text.folded(); "choose another name");
        }
        Ok(name)
    }

    /// The `param` entries of a feature or a condition.
    pub(super) fn parameters(&mut self, entries: &[&CatalogueEntry]) -> Vec<Parameter> {
        entries
            .iter()
            .filter(|entry| entry.is("param"))
            .filter_map(|entry| self.parameter(entry))
            .collect()
    }

    fn parameter(&mut self, entry: &CatalogueEntry) -> Option<Parameter> {
        let words = ParameterKind::ALL.map(|(_, word)| word);
        let head = entry.name().zip(
            entry
                .literals
                .get(1)
                .and_then(|word| Some((word.text()?, word.span))),
        );
        let declared = head.ok_or_else(|| {
            fault!(
                entry.span =>
                "`param` needs a name in quotes, and then a type";
                "as in `param \"RANGE\" number`"
            )
        });
        let declared = declared.and_then(|((name, name_span), (word, word_span))| {
            let kind = ParameterKind::ALL
                .into_iter()
                .find(|(_, known)| *known == word.folded())
                .ok_or_else(|| {
                    fault!(
                        word_span =>
                        "`{}` is not a type of parameter", excerpt(word)
                    )
                    .suggest(word, words)
                    .hint(format!("it is {}", series(words, "or")))
                })?;
            match self.names.intern(name.folded()) {
                Name::SELF | Name::ACTOR | Name::TARGET => bail!(
                    name_span =>
                    "`{name}` already has a meaning here";
                    "choose another name"
                ),
                _ if !is_name(name) => bail!(
                    name_span =>
                    "\"{}\" cannot be the name of a parameter", excerpt(name);
                    "use one word, with `_` for a space"
                ),
                name => Ok((name, kind.0)),
            }
        });
        let (name, kind) = self.checked(entry, declared)?;
        let given = &entry.literals[2..];
        let default = (!given.is_empty())
            .then(|| self.default_of_kind(entry, given, kind).unwrap_or_default());
        Some(Parameter {
            name,
            kind,
            default,
        })
    }

    /// A value for each parameter of a feature or a condition, from the entries of its block.
    pub(super) fn arguments(
        &mut self,
        head: &CatalogueEntry,
        given: &[&CatalogueEntry],
        parameters: &[Parameter],
    ) -> Vec<Value> {
        let mut values: Vec<Option<Value>> = parameters
            .iter()
            .map(|parameter| parameter.default.clone())
            .collect();
        let spellings: Vec<String> = parameters
            .iter()
            .map(|parameter| self.names.text(parameter.name).to_uppercase())
            .collect();
        let owner = format!(
            "the {} \"{}\"",
            head.word.folded(),
            head.name()
                .map(|(name, _)| excerpt(name))
                .unwrap_or_default()
        );
        let mut is_doubtful = false;
        for entry in given {
            match parameters
                .iter()
                .position(|parameter| Some(parameter.name) == self.names.find(&entry.word))
            {
                Some(position) => {
                    values[position] = Some(
                        self.value_of_kind(entry, &entry.literals, parameters[position].kind)
                            .unwrap_or_default(),
                    )
                }
                None => {
                    let blocks = ["TAG", "SET", "condition", "when", "any", "all", "not"]
                        .into_iter()
                        .filter(|_| head.is("feature"));
                    self.misplaced(
                        entry,
                        &owner,
                        &spellings
                            .iter()
                            .map(String::as_str)
                            .chain(blocks)
                            .collect::<Vec<_>>(),
                    );
                    is_doubtful = true;
                }
            }
        }
        let missing: Vec<_> = spellings
            .iter()
            .zip(&values)
            .filter(|(_, value)| value.is_none())
            .map(|(name, _)| name)
            .collect();
        if !missing.is_empty() && !is_doubtful {
            self.refuse(
                head,
                fault!(
                    head.literals[0].span =>
                    "{owner} is missing {}", series(missing, "and");
                    "give the name and its value between the braces"
                ),
            );
        }
        values.into_iter().map(Option::unwrap_or_default).collect()
    }
}

fn only(entry: &CatalogueEntry) -> Option<&Value> {
    if let [only] = &entry.literals[..] {
        only.value()
    } else {
        None
    }
}
