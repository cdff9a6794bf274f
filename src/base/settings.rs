//! A game's `thorp.toml`.

use super::toml_input::{self, Fields, Item};
use super::{
    Calendar, Duration, Faults, FileId, Ignored, Limit, Limits, Minutes, Outcome, Sources, Text,
    TimeUnit, bail,
};

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub title_page: TitlePage,
    /// The variable whose property `.cattle` is.
    pub subject: String,
    pub calendar: Calendar,
    pub scenes_per_season: u32,
    repeat_after: Option<Duration>,
    /// Whether stars in prose are emphasis.
    pub has_emphasis: bool,
    pub limits: Limits,
    /// Of the file read last, since each folder has its own.
    pub ignored: Ignored,
}

/// What `[game]` says.
#[derive(Clone, Debug, Default)]
pub(crate) struct TitlePage {
    pub title: Option<String>,
    pub author: Option<String>,
    /// That of the scripts.
    pub language: Option<String>,
    id: Option<String>,
}

impl TitlePage {
    /// The name under which a browser keeps the game's saves.
    #[cfg(feature = "tools")]
    pub fn shelf(&self) -> Option<String> {
        match (&self.id, &self.title, &self.author) {
            (Some(id), ..) => Some(id.clone()),
            (None, Some(title), Some(author)) => Some(format!("{title} by {author}")),
            (None, title, _) => title.clone(),
        }
    }

    fn read(&mut self, mut fields: Fields) -> Outcome {
        for (key, field) in [
            ("title", &mut self.title),
            ("author", &mut self.author),
            ("id", &mut self.id),
        ] {
            if let Some(item) = fields.take(key) {
                *field = Some(item.text()?.trim().to_owned()).filter(|text| !text.is_empty());
            }
        }
        if let Some(item) = fields.take("language") {
            let code = item.text()?.trim().replace('_', "-");
            let language = code.parse::<icu_locale_core::LanguageIdentifier>().ok();
            if language.is_none_or(|known| known.language.as_str().len() > 3) {
                bail!(item.span() => "`language` must be a language's code"; "as in language = \"fr\"");
            }
            self.language = Some(code);
        }
        fields.finish()
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            title_page: TitlePage::default(),
            subject: "ourClan".to_owned(),
            calendar: Calendar::default(),
            scenes_per_season: 1,
            repeat_after: None,
            has_emphasis: false,
            limits: Limits::default(),
            ignored: Ignored::default(),
        }
    }
}

impl Settings {
    /// How long a `mayRepeat` scene stays out of the deck.
    #[cfg(feature = "tools")]
    pub fn has_repeat_after(&self) -> bool {
        self.repeat_after.is_some()
    }

    pub fn repeat_after(&self) -> Minutes {
        match &self.repeat_after {
            Some(duration) => self.calendar.minutes(duration),
            None => 5 * self.calendar.length(TimeUnit::Year),
        }
    }

    /// Takes what a file sets, and leaves the rest as it is.
    pub fn read(&mut self, sources: &Sources, file: FileId, is_mod: bool, faults: &mut Faults) {
        let Some(document) = toml_input::parse(sources, file, faults) else {
            return;
        };
        let Some(mut top) = faults.keep(Item::new(file, &document).fields()) else {
            return;
        };
        let game = top
            .take("game")
            .map(|item| self.title_page.read(item.fields()?));
        let subject = top.take("subject").map(|item| self.read_subject(item));
        let ignore = top
            .take("ignore")
            .map(|item| Ignored::read(item).map(|ignored| self.ignored = ignored));
        let calendar = top
            .take("calendar")
            .map(|item| self.read_calendar(item.fields()?));
        let deck = top.take("deck").map(|item| self.read_deck(item.fields()?));
        let prose = top
            .take("prose")
            .map(|item| self.read_prose(item.fields()?));
        let limits = top
            .take("limits")
            .map(|item| self.read_limits(item, is_mod));
        for outcome in [
            game,
            subject,
            ignore,
            calendar,
            deck,
            prose,
            limits,
            Some(top.finish()),
        ]
        .into_iter()
        .flatten()
        {
            faults.keep(outcome);
        }
    }

    fn read_subject(&mut self, item: Item) -> Outcome {
        let subject = item.text()?.trim();
        if subject.is_empty() || !subject.chars().all(unicode_ident::is_xid_continue) {
            bail!(
                item.span() =>
                "`subject` must be the name of a variable or an entity";
                "as in subject = \"ourClan\""
            );
        }
        self.subject = subject.to_owned();
        Ok(())
    }

    fn read_calendar(&mut self, mut fields: Fields) -> Outcome {
        if let Some(list) = fields.take("seasons") {
            let mut seasons = Vec::new();
            for item in list.items()? {
                let season = Text::from(item.text()?.trim());
                if season.is_empty() || seasons.contains(&season) || seasons.len() == 1000 {
                    bail!(
                        item.span() =>
                        "each season needs a name of its own, and there may be 1000 at most"
                    );
                }
                seasons.push(season);
            }
            if seasons.is_empty() {
                bail!(list.span() => "a calendar needs at least one season");
            }
            self.calendar.seasons = seasons;
        }
        let Calendar {
            days_per_season,
            walk_minutes,
            action_minutes,
            ..
        } = &mut self.calendar;
        *days_per_season = fields.whole_or("days_per_season", 1..=100_000, *days_per_season)?;
        *walk_minutes = fields.whole_or("walk_minutes", 0..=1_000_000, *walk_minutes)?;
        *action_minutes = fields.whole_or("action_minutes", 0..=1_000_000, *action_minutes)?;
        fields.finish()
    }

    fn read_deck(&mut self, mut fields: Fields) -> Outcome {
        self.scenes_per_season =
            fields.whole_or("scenes_per_season", 0..=1000, self.scenes_per_season.into())? as u32;
        if let Some(item) = fields.take("repeat_after") {
            self.repeat_after = Some(item.duration()?);
        }
        fields.finish()
    }

    fn read_prose(&mut self, mut fields: Fields) -> Outcome {
        if let Some(item) = fields.take("emphasis") {
            self.has_emphasis = item.truth()?;
        }
        fields.finish()
    }

    fn read_limits(&mut self, item: Item, is_mod: bool) -> Outcome {
        if is_mod {
            bail!(item.span() => "a mod cannot set [limits]"; "only the game's own thorp.toml can");
        }
        let mut fields = item.fields()?;
        for &limit in Limit::ALL {
            let about = limit.about();
            self.limits[limit] =
                fields.whole_or(about.key, 1..=about.most as i64, self.limits[limit] as i64)?
                    as u64;
        }
        fields.finish()
    }
}
