//! Dice written as a text, such as `"2d6+1"`.

use std::str::FromStr;

use super::{Fault, excerpt, fault};

pub(crate) struct DiceText {
    /// The count, which is negative for dice that are subtracted, and the sides.
    pub dice: Vec<(i64, u64)>,
    pub bonus: f64,
}

impl FromStr for DiceText {
    type Err = Fault;

    fn from_str(text: &str) -> Result<DiceText, Fault> {
        let plain: String = text
            .split_whitespace()
            .collect::<String>()
            .to_lowercase()
            .replace(['–', '−'], "-");
        let terms = plain.strip_prefix('+').unwrap_or(&plain).replace('-', "+-");
        let mut parsed = DiceText {
            dice: Vec::new(),
            bonus: 0.0,
        };
        for term in terms.split('+').skip(usize::from(plain.starts_with('-'))) {
            parsed.add(term).ok_or_else(|| {
                fault!(
                    "\"{}\" is not a roll of dice", excerpt(text);
                    "write it like \"d6\" or \"2d6+1\""
                )
            })?;
        }
        Ok(parsed)
    }
}

impl DiceText {
    fn add(&mut self, term: &str) -> Option<()> {
        let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
        match term.split_once('d') {
            None => self.bonus += sign as f64 * f64::from(term.parse::<u32>().ok()?),
            Some((count, sides)) => {
                let count = if count.is_empty() {
                    1
                } else {
                    count.parse::<i64>().ok()?
                };
                self.dice.push((
                    sign * count,
                    sides.parse::<u32>().ok().filter(|&sides| sides > 0)?.into(),
                ));
            }
        }
        Some(())
    }
}
