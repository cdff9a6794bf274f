//! `<he/she> is`, where the person may be a "they".

use super::Lints;
use super::selectors::is_among;
use super::sorts::Sort;
use super::survey::{Holder, holder_of};
use super::wording::prose_of;
use crate::base::{Entity, Name, Named, Purpose, Value, excerpt, fault};
use crate::compile::{Access, Expr, Node, Op, Origin, Prose, Script, Target};
use crate::syntax::ast::Part;

const SINGULAR_VERBS: &str = "is was has does isn't wasn't hasn't doesn't";
/// These end as a verb does, and may follow a pronoun.
const NO_VERBS: &str = "always perhaps sometimes afterwards besides as thus this his its us \
    towards upstairs downstairs indoors outdoors";

/// Who in a game is neither `male` nor `female`.
struct Others {
    /// Of the starting world, but for the player, who is seldom spoken of.
    people: Vec<Entity>,
    /// Whether play can bring more.
    are_made: bool,
}

impl Lints<'_> {
    pub(super) fn pronouns(&mut self) {
        let others = self.others();
        for script in &self.program.scripts {
            let mut named = None;
            let mut doubts = Vec::new();
            for instruction in &script.code {
                if let Op::Say(_, delivery) = &instruction.op {
                    named = delivery.speaker.as_ref().or(named);
                }
                let lines = prose_of(&instruction.op).into_iter();
                let parts = lines.flat_map(|line| {
                    line.parts
                        .iter()
                        .enumerate()
                        .map(move |(position, part)| (line, position, part))
                });
                for (line, position, part) in parts {
                    if let Part::Value(value) | Part::Selector(value, _) = part
                        && self.may_be_person(value)
                    {
                        named = Some(value);
                    } else if let Some(words) = disagreement(line, position) {
                        doubts.push((line.span, words, named));
                    }
                }
            }
            if doubts.is_empty() || self.minds_gender(script) {
                continue;
            }
            for (span, words, named) in doubts {
                if !self.may_be_they(named, script, &others) {
                    continue;
                }
                let who = named.map_or("who", |named| self.program.sources.text(named.span));
                let who = excerpt(who);
                let wrong = fault!(
                    span =>
                    "for a person who is neither `male` nor `female`, this reads \"{words}\"";
                    "choose the verb too, as in <{who}: he is/she is/they are>, or give the \
                     person a `gender`"
                );
                self.warn("pronoun-verb", wrong);
            }
        }
    }

    fn others(&self) -> Others {
        let survey = self.survey;
        let player = self.player();
        let people = self.world.of_kind(Name::PERSON);
        let people = people.filter(|&person| Some(person) != player && self.is_they(person));
        let gender = Holder::Property(Name::GENDER);
        let creates_people = survey.arguments(Named::Kind).any(|(call, kind)| {
            call.signature.is_for(Purpose::Creates)
                && kind.as_text().is_some_and(|kind| kind.folded() == "person")
        });
        let is_stored = survey.stores.contains_key(&gender);
        let mut genders = survey.values.get(&gender).into_iter().flatten();
        let has_third = genders.any(|gender| !is_male_or_female(gender.folded()));
        Others {
            people: people.collect(),
            are_made: if is_stored { has_third } else { creates_people },
        }
    }

    fn player(&self) -> Option<Entity> {
        self.entity_called(Name::PLAYER)
    }

    /// The entity that a name always means, if no script assigns it.
    fn entity_called(&self, name: Name) -> Option<Entity> {
        let is_fixed = !self.survey.stores.contains_key(&Holder::Variable(name));
        let held = self.world.variable(name).as_entity().filter(|_| is_fixed);
        self.world.entity_with_id(name).or(held)
    }

    fn fixed_entity(&self, expr: &Expr) -> Option<Entity> {
        match expr.node {
            Node::Global(name) => self.entity_called(name),
            _ => None,
        }
    }

    fn is_they(&self, person: Entity) -> bool {
        match self.world.stored(person, Name::GENDER) {
            Value::Text(gender) => !is_male_or_female(gender.folded()),
            // A type or a `define` may give one.
            _ => {
                self.world.stored(person, Name::TYPE).is_nothing()
                    && self.program.symbols.derived(Name::GENDER).is_empty()
            }
        }
    }

    fn may_be_person(&self, value: &Expr) -> bool {
        if let Some(entity) = self.fixed_entity(value) {
            return self.world.kind(entity) == Name::PERSON
                || !self.world.stored(entity, Name::GENDER).is_nothing();
        }
        let holds_text = holder_of(value)
            .and_then(|holder| self.survey.values.get(&holder))
            .is_some_and(|texts| !texts.is_empty());
        let is_builtin = matches!(value.node, Node::GlobalOr(..));
        let sort = self.survey.sort_of(self.program, value);
        !holds_text && !is_builtin && matches!(sort, Sort::Unknown | Sort::Other)
    }

    /// A script that looks at a gender, or gives one, is taken to know whom it speaks of.
    fn minds_gender(&self, script: &Script) -> bool {
        let mut minds = false;
        script.for_each_expr(&mut |expr| {
            minds |= self.program.reads(expr).properties.contains(&Name::GENDER);
        });
        for instruction in &script.code {
            for reference in instruction.references() {
                if let (Target::Property(Name::GENDER), Access::Writes) =
                    (reference.target, reference.access)
                    && let Op::Assign(assignment) = &instruction.op
                {
                    let given = assignment.value.as_text();
                    minds |= given.is_none_or(|gender| is_male_or_female(gender.folded()));
                }
            }
        }
        minds
    }

    fn may_be_they(&self, named: Option<&Expr>, script: &Script, others: &Others) -> bool {
        if let Some(person) = named.and_then(|named| self.fixed_entity(named)) {
            let is_given = self
                .survey
                .stores
                .contains_key(&Holder::Property(Name::GENDER));
            return self.is_they(person) && (!is_given || others.are_made);
        }
        if named.is_none() && names_nobody(script) {
            return true;
        }
        let is_named = |name: Name| {
            named.is_some_and(|named| matches!(named.node, Node::Global(read) if read == name))
        };
        let Some(role) = script.roles.iter().find(|role| is_named(role.name)) else {
            return others.are_made || !others.people.is_empty();
        };
        if let Node::Builtin(id, listed) = &role.from.node
            && self
                .program
                .symbols
                .signature(*id)
                .is_for(Purpose::MakesList)
        {
            let mut people = listed.iter().filter_map(|each| self.fixed_entity(each));
            return people.any(|person| self.is_they(person));
        }
        // Whoever lacks a property that the role asks about is taken not to be cast.
        let mut asked = self.program.reads(&role.from).properties;
        let ranked_by = role.by.as_ref().and_then(Expr::as_text);
        asked.extend(ranked_by.and_then(|property| self.world.names().find_text(property)));
        let may_be_cast = |&person: &Entity| {
            asked
                .iter()
                .all(|&name| !self.world.stored(person, name).is_nothing())
        };
        others.are_made || others.people.iter().any(may_be_cast)
    }
}

/// Whether a script begins a run and is only prose with no values, so that its pronouns mean nobody.
fn names_nobody(script: &Script) -> bool {
    let begins_run = script.origin == Origin::File || script.condition.is_some();
    let is_plain = |op: &Op| match op {
        Op::Say(prose, delivery) if delivery.speaker.is_none() => prose
            .parts
            .iter()
            .all(|part| matches!(part, Part::Plain(_) | Part::Pronoun { .. })),
        Op::Return(_) | Op::BeforeScene => true,
        _ => false,
    };
    begins_run && script.roles.is_empty() && script.code.iter().all(|each| is_plain(&each.op))
}

fn is_male_or_female(gender: &str) -> bool {
    matches!(gender.trim(), "male" | "female")
}

/// If this part is `<he/she>` with a verb in the singular, how the two read with "they".
fn disagreement(line: &Prose, position: usize) -> Option<String> {
    let Part::Pronoun {
        forms: ["he", ..], ..
    } = line.parts[position]
    else {
        return None;
    };
    let plain = |position: Option<usize>| match line.parts.get(position?)? {
        Part::Plain(text) => Some(text.replace('’', "'")),
        _ => None,
    };
    let before = plain(position.checked_sub(1)).unwrap_or_default();
    let asking = before.split_whitespace().next_back().unwrap_or_default();
    let asking = asking.trim_start_matches(['"', '“']);
    if asking.starts_with(char::is_uppercase) && is_among(asking, SINGULAR_VERBS) {
        return Some(format!("{asking} they"));
    }
    let after = plain(Some(position + 1))?;
    if after.starts_with("'s") {
        return Some("they's".to_owned());
    }
    let mut words = after
        .strip_prefix(' ')?
        .split(|c: char| !c.is_alphabetic() && c != '\'');
    let verb = words.next()?;
    let ends_as_verb = verb.starts_with(char::is_lowercase)
        && verb.ends_with('s')
        && !verb.ends_with("ss")
        && !is_among(verb, NO_VERBS);
    (ends_as_verb || is_among(verb, SINGULAR_VERBS)).then(|| format!("they {}", excerpt(verb)))
}
