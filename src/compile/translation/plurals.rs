//! Which of a selector's choices a number takes, by CLDR's rules.

use fixed_decimal::Decimal;
use icu_locale_core::Locale;
use icu_plurals::PluralCategory::{Few, Many, One, Other, Two};
use icu_plurals::{PluralCategory, PluralRules};

use crate::base::Value;

/// Codes that ICU has no data for, each with a language that CLDR gives the same rules.
const SAME_RULES: [(&str, &str); 13] = [
    ("ars", "ar"),
    ("bho", "pa"),
    ("ff", "hy"),
    ("guw", "pa"),
    ("iw", "he"),
    ("kab", "hy"),
    ("ln", "pa"),
    ("mg", "pa"),
    ("mo", "ro"),
    ("nso", "pa"),
    ("sh", "sr"),
    ("tl", "fil"),
    ("wa", "pa"),
];

/// CLDR has changed these languages' forms. A selector with this many choices means the old ones.
const FORMER_FORMS: [(&str, &[PluralCategory]); 3] = [
    ("he", &[One, Two, Many, Other]),
    ("iw", &[One, Two, Many, Other]),
    ("mt", &[One, Few, Many, Other]),
];

/// Every form that whole numbers have occurs below this, but for that of round millions.
const ENOUGH_NUMBERS: usize = 200;

pub(crate) struct Plurals {
    rules: Option<PluralRules>,
    /// The forms of whole numbers, in CLDR's order.
    forms: Vec<PluralCategory>,
    /// Other ways to lay out the choices, each known by its length.
    other_layouts: Vec<Vec<PluralCategory>>,
    samples: Vec<usize>,
}

impl Plurals {
    pub(super) fn of(code: &str) -> Plurals {
        let tag = code.split('@').next().unwrap_or(code);
        let language = tag.split('-').next().unwrap_or(tag);
        let mut plurals = Plurals {
            rules: rules_for(tag, language),
            forms: Vec::new(),
            other_layouts: Vec::new(),
            samples: Vec::new(),
        };
        for count in (1..ENOUGH_NUMBERS).chain([0]) {
            let form = plurals.form_of(&count.to_string());
            if !plurals.forms.contains(&form) {
                plurals.forms.push(form);
                plurals.samples.push(count);
            }
        }
        plurals.forms.sort();
        let of_millions = plurals.form_of("1000000");
        if !plurals.forms.contains(&of_millions) {
            let mut layout = [&plurals.forms[..], &[of_millions]].concat();
            layout.sort();
            plurals.other_layouts.push(layout);
        }
        for (changed, former) in FORMER_FORMS {
            if changed == language {
                plurals.other_layouts.push(former.to_vec());
            }
        }
        plurals
    }

    /// One number for each form.
    pub fn sample_counts(&self) -> &[usize] {
        if self.samples.len() < 2 {
            &[1, 2]
        } else {
            &self.samples
        }
    }

    /// The choice for a number. With fewer choices than the language has forms, the first is the
    /// singular. A form that has no place, such as that of fractions, takes the last.
    pub fn position(&self, count: f64, choices: usize) -> usize {
        let last = choices.saturating_sub(1);
        let mut shown = String::new();
        Value::write_number(count, &mut shown);
        if self.forms.len() < 2 {
            return usize::from(shown != "1").min(last);
        }
        let form = self.form_of(&shown);
        let mut layouts = self.other_layouts.iter();
        let position = match layouts.find(|layout| layout.len() == choices) {
            Some(layout) => layout.iter().position(|&known| known >= form),
            None if choices < self.forms.len() => (form == self.form_of("1")).then_some(0),
            None if count.abs() >= 1e6 && !self.forms.contains(&form) => {
                self.forms.iter().position(|&known| known == Other)
            }
            None => self.forms.iter().position(|&known| known == form),
        };
        position.unwrap_or(last).min(last)
    }

    /// A number counts as it is shown, since "1" and "1.0" may take different forms.
    fn form_of(&self, shown: &str) -> PluralCategory {
        match (&self.rules, shown.parse::<Decimal>()) {
            (Some(rules), Ok(number)) => rules.category_for(&number),
            _ => Other,
        }
    }
}

fn rules_for(tag: &str, language: &str) -> Option<PluralRules> {
    let same = SAME_RULES.iter().find(|(code, _)| *code == language);
    let tag = same.map_or(tag, |(_, same)| same);
    let locale: Locale = tag.parse().or_else(|_| language.parse()).ok()?;
    PluralRules::try_new_cardinal(locale.into()).ok()
}
