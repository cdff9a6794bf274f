//! Built-ins that work on numbers.

use super::Shortcut;
use crate::base::{DiceText, Form, Limit, Outcome, Value, bail};
use crate::interpreter::eval;
use crate::interpreter::values;
use crate::interpreter::{Arguments, Group, Machine, builtin, finite};
use crate::world::Stream;

pub(super) const GROUP: Group = Group {
    title: "Numbers",
    builtins: &[
        builtin!(Min("number", "number…") NONE, "The lowest of some numbers, or of a list of them.",
            "Min(3, 1, 2)" => "1", |machine, given| fold(machine, given, f64::min)).with_shortcut(Shortcut::Min),
        builtin!(Max("number", "number…") NONE, "The highest of some numbers, or of a list of \
            them.",
            "Max(Range(1, 9))" => "9", |machine, given| fold(machine, given, f64::max)).with_shortcut(Shortcut::Max),
        builtin!(Abs("number") NONE, "The number without its sign.",
            "Abs(-4)" => "4", |machine, given| finite(given.number(machine, 0)?.abs())).with_shortcut(Shortcut::Abs),
        builtin!(Round("number") NONE, "The nearest whole number; a half goes away from zero.",
            "Round(2.5)" => "3", |machine, given| finite(given.number(machine, 0)?.round())).with_shortcut(Shortcut::Round),
        builtin!(Floor("number") NONE, "The whole number at or below it.",
            "Floor(-2.5)" => "-3", |machine, given| finite(given.number(machine, 0)?.floor())).with_shortcut(Shortcut::Floor),
        builtin!(Clamp("number", "least", "most") NONE, "The number, kept within two bounds.",
            "Clamp(12, 0, 10)" => "10", clamp).with_shortcut(Shortcut::Clamp),
        builtin!(IsNumber("value") NONE, "Whether a value is a number. `nothing` is not.",
            "IsNumber(\"3\")" => "false", |_, given| Ok(matches!(given.get(0), Value::Whole(_) | Value::Real(_)).into())),
        builtin!(Roll("dice") ROLLS, "Rolls dice that are written as a text.",
            "Roll(\"2d1+1\")" => "3", |machine, given| finite(roll_text(machine, given.get(0), Stream::Scripts)?)),
        builtin!(If("condition", "then", "otherwise") NONE, "One of two values. The other is not \
            evaluated.",
            "If(.cattle > 100, 'rich, 'poor)" => "rich", form Form::If),
    ],
};

/// Rolls a text such as `"2d6+1"`. A number stands for itself.
pub(crate) fn roll_text(machine: &mut Machine, dice: &Value, stream: Stream) -> Outcome<f64> {
    let DiceText { dice, bonus } = match (dice, dice.as_number()) {
        (_, Some(number)) => return Ok(number),
        (Value::Text(text), _) => machine.visit(text.len()).and_then(|()| text.parse())?,
        _ => {
            bail!(
                "{} is not a roll of dice", values::describe(machine, dice);
                "write it like \"d6\" or \"2d6+1\""
            )
        }
    };
    machine.limits.check(
        Limit::Dice,
        dice.iter()
            .map(|(count, _)| count.unsigned_abs())
            .fold(0, u64::saturating_add),
    )?;
    dice.into_iter().try_fold(bonus, |total, (count, sides)| {
        Ok(total
            + eval::roll(machine, stream, count.unsigned_abs(), sides)? * count.signum() as f64)
    })
}

fn fold(machine: &mut Machine, given: &Arguments, pick: fn(f64, f64) -> f64) -> Outcome<Value> {
    let mut picked = None;
    for (position, value) in given.values.iter().enumerate() {
        let numbers = if let Value::List(list) = value {
            list
        } else {
            std::slice::from_ref(value)
        };
        machine.visit(numbers.len())?;
        for number in numbers {
            let number = number
                .as_number()
                .ok_or_else(|| given.mistyped(machine, position, "numbers"))?;
            picked = Some(picked.map_or(number, |picked| pick(picked, number)));
        }
    }
    picked.map_or(Ok(Value::Nothing), finite)
}

fn clamp(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let number = given.number(machine, 0)?;
    let least = given.number(machine, 1)?;
    let most = given.number(machine, 2)?;
    if least > most {
        bail!("no number lies from {least} to {most}"; "it is `Clamp(number, least, most)`");
    }
    finite(number.clamp(least, most))
}
