//! Reads what was typed as an answer, or says in the reader's language why it is none.

use super::joints::Joints;
use super::menu::Choice;
use super::{About, Answer, Machine, Question};
use crate::base::{Fault, HostValue, Limit, Outcome, Value, bail, excerpt, typed_form};
use crate::interpreter::host_values;
use crate::interpreter::phrasebook;
use crate::interpreter::translation;

/// Why an answer does not fit.
enum Misfit {
    /// The responses that could be chosen, and the one that was if it is locked, with the reason.
    Response(Vec<String>, Option<(u32, String)>),
    /// The phrase that says what would fit.
    Other(&'static str, About),
}

/// Checks an answer against the waiting question, and changes nothing.
pub(crate) fn understand(machine: &mut Machine, answer: &HostValue) -> Outcome<Answer> {
    if let (Some(Question::Menu(choices)), HostValue::Number(number)) =
        (&machine.run.question, answer)
        && let Some(choice @ Choice { body: Ok(body), .. }) = choices
            .iter()
            .find(|choice| f64::from(choice.number) == *number)
    {
        return Ok(Answer::Response(*body, choice.element.clone()));
    }
    let typed = match answer {
        HostValue::Text(text) => text.trim().to_owned(),
        HostValue::Number(number) => number.to_string(),
        HostValue::Bool(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        other => other.to_marked().unwrap_or_default(),
    };
    translation::for_reader(machine, |machine| match fit(machine, answer, &typed)? {
        Ok(answer) => Ok(answer),
        Err(misfit) => Err(refusal(machine, misfit, &typed)?),
    })
}

fn fit(machine: &Machine, answer: &HostValue, typed: &str) -> Outcome<Result<Answer, Misfit>> {
    let number = typed_form(typed).replace(['–', '−'], "-");
    let number = number.parse::<f64>().ok();
    let value = match &machine.run.question {
        None => bail!("no question is waiting for an answer"),
        Some(Question::HostCall) => {
            return Ok(Ok(Answer::Returned(host_values::taken_from_host(
                machine, answer,
            )?)));
        }
        Some(Question::Menu(choices)) => {
            let open = || {
                choices
                    .iter()
                    .filter(|choice| choice.body.is_ok())
                    .map(|choice| choice.number.to_string())
            };
            return Ok(
                match choices
                    .iter()
                    .find(|choice| Some(f64::from(choice.number)) == number)
                {
                    Some(choice @ Choice { body: Ok(body), .. }) => {
                        Ok(Answer::Response(*body, choice.element.clone()))
                    }
                    Some(Choice {
                        body: Err(reason),
                        number,
                        ..
                    }) => Err(Misfit::Response(
                        open().collect(),
                        Some((*number, reason.clone())),
                    )),
                    None => Err(Misfit::Response(open().collect(), None)),
                },
            );
        }
        Some(Question::YesNo) => {
            let typed = typed_form(typed);
            let is_own = |list| {
                phrasebook::own_phrase_list(machine, list)
                    .iter()
                    .any(|word| typed_form(word) == typed)
            };
            let lists = [("yes_words", true), ("no_words", false)];
            let meant = lists.iter().find(|(list, _)| is_own(list)).or_else(|| {
                lists
                    .iter()
                    .find(|(list, _)| phrasebook::is_among(machine, &typed, list))
            });
            let given = if let HostValue::Bool(truth) = answer {
                Some(*truth)
            } else {
                meant.map(|(_, truth)| *truth)
            };
            given
                .map(Value::Bool)
                .ok_or_else(|| Misfit::Other("answer_yes_or_no", About::default()))
        }
        Some(Question::Name { default }) => {
            machine
                .limits
                .check(Limit::ValueSize, typed.chars().count() as u64)?;
            Ok(if typed.is_empty() {
                default.as_str().into()
            } else {
                typed.into()
            })
        }
        &Some(Question::Number { min, max }) => {
            let is_whole = min.fract() == 0.0 && max.fract() == 0.0;
            let fitting = number.filter(|number| {
                (min..=max).contains(number) && (!is_whole || number.fract() == 0.0)
            });
            fitting.and_then(Value::number).ok_or_else(|| {
                let bounds = About {
                    count: max.to_string().into(),
                    ..About::what(min.to_string())
                };
                Misfit::Other(
                    if is_whole {
                        "answer_whole_number"
                    } else {
                        "answer_number"
                    },
                    bounds,
                )
            })
        }
        Some(Question::From { values, options }) => {
            let is_meant = |index: &usize| match number {
                Some(position) => (index + 1) as f64 == position,
                None => {
                    typed_form(&options[*index]) == typed_form(typed)
                        || host_values::for_host(machine, &values[*index]) == *answer
                }
            };
            let mut meant = (0..values.len()).filter(is_meant);
            match (meant.next(), meant.next()) {
                (Some(index), None) => Ok(values[index].clone()),
                _ => Err(Misfit::Other(
                    "answer_position",
                    About::what(Value::count(values.len())),
                )),
            }
        }
    };
    Ok(value.map(Answer::Value))
}

fn refusal(machine: &mut Machine, misfit: Misfit, typed: &str) -> Outcome<Fault> {
    let (locked, hint) = match misfit {
        Misfit::Response(open, locked) => {
            let open = Joints::of(machine, "or").series(&open);
            (
                locked,
                phrasebook::phrase(machine, "answer_response", About::what(open))?,
            )
        }
        Misfit::Other(hint, about) => (None, phrasebook::phrase(machine, hint, about)?),
    };
    let message = match locked {
        Some((number, reason)) => phrasebook::phrase(
            machine,
            "response_locked",
            About {
                count: Value::Whole(number.into()),
                ..About::what(reason)
            },
        )?,
        None => phrasebook::phrase(machine, "no_answer", About::what(&*excerpt(typed)))?,
    };
    Ok(Fault::new(message).hint(hint))
}
