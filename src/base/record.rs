//! Records: fields by name, in the order they were first stored.
//!
//! A field that is removed from a long record leaves a gap, so that the later ones need not move.
//! The gaps are closed when they outnumber the fields.

use super::{Map, Set, Summary, Text, Value};

/// Up to this many later fields are moved rather than leave a gap.
const FEW_FIELDS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// A gap holds `nothing`.
    fields: Map<Text, Value>,
    gaps: usize,
    summary: Summary,
    /// Two keys are one letter in its two cases, as in a legend, so every single character keeps
    /// its case.
    keeps_case: bool,
}

impl Record {
    #[inline]
    pub fn get(&self, key: &Text) -> Option<&Value> {
        self.index_of(key).map(|index| &self.fields[index])
    }

    /// Where a field is, for a key that lies at no usual place, as an entity's id does.
    #[inline]
    pub fn search(&self, key: &Text) -> Option<usize> {
        if self.keeps_case {
            return self.search_legend(key);
        }
        self.fields.get_index_of(key)
    }

    #[inline(always)]
    pub fn index_of(&self, key: &Text) -> Option<usize> {
        let guess = key.last_position();
        match self.fields.as_slice().get_index(guess) {
            Some((found, _)) if *found == *key && !self.keeps_case => Some(guess),
            _ => self.search_and_note(key),
        }
    }

    /// The field that has been found, or else `nothing`.
    #[inline(always)]
    pub fn at(&self, index: Option<usize>) -> &Value {
        match index {
            Some(index) => &self.fields[index],
            None => &Value::Nothing,
        }
    }

    /// A field that holds a number, to be given another.
    #[inline]
    pub fn number_mut(&mut self, index: usize) -> Option<&mut Value> {
        Some(&mut self.fields[index]).filter(|field| field.is_number())
    }

    pub fn field(&self, key: &str) -> &Value {
        self.get(&key.into()).unwrap_or(&Value::Nothing)
    }

    pub fn len(&self) -> usize {
        self.fields.len() - self.gaps
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        self.fields.iter().filter(|(_, value)| !value.is_nothing())
    }

    /// As ordinary texts, which ignore letter case. A save holds no other sort.
    pub fn keys(&self) -> impl Iterator<Item = Text> {
        self.iter().map(|(key, _)| spelt(key, false))
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Replaces a field by what `change` makes of it; `nothing` removes it. Returns how many
    /// fields had to be looked at.
    pub fn update<E>(
        &mut self,
        key: &Text,
        change: impl FnOnce(Value) -> Result<Value, E>,
    ) -> Result<usize, E> {
        let Some(index) = self.index_of(key) else {
            let new = change(Value::Nothing)?;
            if !new.is_nothing() {
                self.summary.add(&new);
                self.fields.insert(spelt(key, self.keeps_case), new);
            }
            return Ok(1);
        };
        let old = std::mem::take(&mut self.fields[index]);
        self.summary.subtract(&old);
        let new = change(old)?;
        let mut looked_at = 1;
        if new.is_nothing() {
            looked_at = self.remove(index);
        } else {
            self.summary.add(&new);
            self.fields[index] = new;
        }
        if self.summary.is_too_deep() {
            self.summary = Summary::of(self.iter().map(|(_, value)| value));
            looked_at = self.len();
        }
        Ok(looked_at)
    }

    /// Removes a field that has been emptied, and returns how many had to be looked at.
    fn remove(&mut self, index: usize) -> usize {
        let moved = self.fields.len() - index;
        if self.keeps_case {
            self.fields.shift_remove_index(index);
            self.decide_on_case();
            return self.len();
        } else if self.gaps == 0 && moved <= FEW_FIELDS {
            self.fields.shift_remove_index(index);
            return moved;
        }
        // No other key of several characters keeps a capital, so nothing finds the gap.
        let gap = Text::exact(&format!("Gap{}", self.gaps));
        self.fields.insert(gap, Value::Nothing);
        self.fields.swap_remove_index(index);
        self.gaps += 1;
        if self.gaps <= self.len() {
            return 1;
        }
        self.fields.retain(|_, value| !value.is_nothing());
        std::mem::take(&mut self.gaps)
    }

    /// Decides from the keys alone, as reading a save does.
    fn decide_on_case(&mut self) {
        let folded: Set<Text> = self.fields.keys().map(|key| spelt(key, false)).collect();
        self.keeps_case = folded.len() < self.len();
        let fields = std::mem::take(&mut self.fields);
        self.fields = fields
            .into_iter()
            .map(|(key, value)| (spelt(&key, self.keeps_case), value))
            .collect();
    }

    #[inline(never)]
    fn search_and_note(&self, key: &Text) -> Option<usize> {
        let index = self.search(key)?;
        key.note_position(index);
        Some(index)
    }

    /// A legend's keys are single characters that keep their case, so those are tried as typed
    /// first.
    #[cold]
    fn search_legend(&self, key: &Text) -> Option<usize> {
        let is_capital = key.chars().nth(1).is_none() && key.folded() != &**key;
        let exact = is_capital
            .then(|| self.fields.get_index_of(&Text::exact(key)))
            .flatten();
        exact.or_else(|| self.fields.get_index_of(key))
    }
}

impl FromIterator<(Text, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(fields: I) -> Record {
        let fields: Map<_, _> = fields
            .into_iter()
            .filter(|(_, value)| !value.is_nothing())
            .collect();
        let mut record = Record {
            summary: Summary::of(fields.values()),
            fields,
            gaps: 0,
            keeps_case: false,
        };
        if record.fields.keys().any(is_exact_capital) {
            record.decide_on_case();
        }
        record
    }
}

/// A key as a record holds it.
fn spelt(key: &Text, keeps_case: bool) -> Text {
    match key.characters() {
        1 if keeps_case => Text::exact(key),
        1 => Text::from(&**key),
        _ => key.clone(),
    }
}

fn is_exact_capital(key: &Text) -> bool {
    key.characters() == 1 && super::fold(key) != key.folded()
}
