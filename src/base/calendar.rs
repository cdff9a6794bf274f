//! Game time: dates, spans and the calendar that relates them.

use std::str::FromStr;

use super::{Fault, Outcome, Text, bail, excerpt, fault, fold, same_name, series};

/// A length of time, or a moment counted from the first minute of year 1.
pub(crate) type Minutes = i64;

#[derive(Clone, Debug)]
pub(crate) struct Calendar {
    /// Never empty.
    pub seasons: Vec<Text>,
    pub days_per_season: i64,
    pub walk_minutes: Minutes,
    /// How long a command of the player's takes. At 0, going takes no time either.
    pub action_minutes: Minutes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    pub year: i64,
    pub season: usize,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TimeUnit {
    Minute,
    Hour,
    Day,
    Season,
    Year,
}

/// A span as people write it, such as `3seasons` or `1 day 6 hours`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Duration(Vec<(i64, TimeUnit)>);

impl Default for Calendar {
    fn default() -> Calendar {
        let seasons = ["Sea", "Fire", "Earth", "Darkness", "Storm"]
            .map(Text::from)
            .into();
        Calendar {
            seasons,
            days_per_season: 56,
            walk_minutes: 2,
            action_minutes: 0,
        }
    }
}

impl Calendar {
    pub const LAST_YEAR: i64 = 1_000_000;

    pub fn length(&self, unit: TimeUnit) -> Minutes {
        match unit {
            TimeUnit::Minute => 1,
            TimeUnit::Hour => 60,
            TimeUnit::Day => 24 * 60,
            TimeUnit::Season => self.days_per_season * 24 * 60,
            TimeUnit::Year => self.seasons.len() as i64 * self.days_per_season * 24 * 60,
        }
    }

    pub fn date(&self, moment: Minutes) -> Date {
        let count = |unit| moment / self.length(unit);
        Date {
            year: count(TimeUnit::Year) + 1,
            season: count(TimeUnit::Season) as usize % self.seasons.len(),
            day: count(TimeUnit::Day) % self.days_per_season + 1,
            hour: count(TimeUnit::Hour) % 24,
            minute: moment % 60,
        }
    }

    pub fn moment(&self, date: Date) -> Minutes {
        (date.year - 1) * self.length(TimeUnit::Year)
            + date.season as i64 * self.length(TimeUnit::Season)
            + ((date.day - 1) * 24 + date.hour) * 60
            + date.minute
    }

    /// The moment at which the hour, day or season that holds `moment` began.
    pub fn start_of(&self, unit: TimeUnit, moment: Minutes) -> Minutes {
        moment - moment % self.length(unit)
    }

    pub fn start_of_next(&self, unit: TimeUnit, moment: Minutes) -> Minutes {
        self.start_of(unit, moment) + self.length(unit)
    }

    /// The moment so long after another, if the calendar reaches it.
    pub fn after(&self, moment: Minutes, span: Minutes) -> Outcome<Minutes> {
        let later = moment.saturating_add(span);
        if later / self.length(TimeUnit::Year) >= Self::LAST_YEAR {
            bail!(
                "that is beyond the calendar's limit, the year {}", Self::LAST_YEAR;
                "use a shorter time"
            );
        }
        Ok(later)
    }

    pub fn season_named(&self, name: &str) -> Outcome<usize> {
        self.seasons
            .iter()
            .position(|season| same_name(season, name))
            .ok_or_else(|| {
                fault!("the calendar has no season `{}`", excerpt(name))
                    .suggest(name, &self.seasons)
                    .hint(format!("its seasons are {}", series(&self.seasons, "and")))
            })
    }

    pub fn minutes(&self, duration: &Duration) -> Minutes {
        let parts = duration
            .0
            .iter()
            .map(|&(count, unit)| count.saturating_mul(self.length(unit)));
        parts.fold(0, Minutes::saturating_add)
    }
}

impl TimeUnit {
    pub fn named(word: &str) -> Option<TimeUnit> {
        let word = fold(word);
        Some(match word.strip_suffix('s').unwrap_or(&word) {
            "minute" => TimeUnit::Minute,
            "hour" => TimeUnit::Hour,
            "day" => TimeUnit::Day,
            "season" => TimeUnit::Season,
            "year" => TimeUnit::Year,
            _ => return None,
        })
    }
}

impl FromStr for Duration {
    type Err = Fault;

    fn from_str(text: &str) -> Outcome<Duration> {
        let refusal = || {
            fault!(
                "`{}` is not a span of time", excerpt(text);
                "write a whole number and then minutes, hours, days, seasons or years, as in \"8 \
                 hours\""
            )
        };
        let mut parts = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() || parts.is_empty() {
            let (digits, after) = rest.split_at(
                rest.find(|c: char| !c.is_ascii_digit())
                    .unwrap_or(rest.len()),
            );
            let after = after.trim_start();
            let (word, after) = after.split_at(
                after
                    .find(|c: char| !c.is_alphabetic())
                    .unwrap_or(after.len()),
            );
            parts.push(
                digits
                    .parse()
                    .ok()
                    .zip(TimeUnit::named(word))
                    .ok_or_else(refusal)?,
            );
            rest = after.trim_start();
        }
        Ok(Duration(parts))
    }
}
