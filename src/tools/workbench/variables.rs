//! Variables, entities and their properties.

use serde::Serialize;

use super::views::{Filter, Page};
use super::{name_or_id, notation};
use crate::base::{Entity, Name, Outcome, Set, Value, excerpt, fault};
use crate::interpreter::{Machine, assign};
use crate::things::types;
use crate::tools::lints::Vocabulary;

/// Of a value that a field shows whole. One that is typed back must fit in a request.
const MOST_BYTES: usize = 30_000;

#[derive(Serialize)]
pub(crate) struct Variable {
    /// The id of the entity whose property this is.
    owner: Option<String>,
    name: String,
    /// A text as it is, and anything else in the page's notation.
    value: String,
    form: Form,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Text,
    Expression,
    /// Cut short, so storing it back would lose something.
    Summary,
}

#[derive(Serialize)]
pub(crate) struct Holder {
    id: String,
    kind: String,
    name: String,
}

/// The subject's properties, then every variable that the world has set or the game could.
pub(super) fn all(machine: &Machine, vocabulary: &Vocabulary, filter: &Filter) -> Page<Variable> {
    let world = &*machine.world;
    let symbols = &machine.program.symbols;
    let names: Set<Name> = world
        .set_variables()
        .map(|(name, _)| name)
        .chain(symbols.stores.keys().copied())
        .chain(vocabulary.variables.iter().copied())
        .collect();
    let names = names
        .into_iter()
        .filter(|name| !name.is_scratch() && world.entity_with_id(*name).is_none());
    let globals = sorted(
        machine,
        None,
        names.map(|name| (name, world.variable(name))),
    );
    let subject = world.variable(symbols.subject).as_entity();
    let own = subject.into_iter().flat_map(|subject| {
        let names = property_names(machine, vocabulary, subject).into_iter();
        sorted(
            machine,
            Some(subject),
            names.map(|name| (name, world.own(subject, name))),
        )
    });
    filter
        .page(own.chain(globals), |row| {
            format!(
                "{}.{} {}",
                row.owner.as_deref().unwrap_or_default(),
                row.name,
                row.value
            )
        })
        .map(Variable::cut_short)
}

impl Variable {
    fn cut_short(mut self) -> Variable {
        if self.value.len() > MOST_BYTES {
            self.value
                .truncate(self.value.floor_char_boundary(MOST_BYTES));
            self.value.push('…');
            self.form = Form::Summary;
        }
        self
    }
}

/// Those that an entity has, and those that a script reads from it.
fn property_names(machine: &Machine, vocabulary: &Vocabulary, owner: Entity) -> Set<Name> {
    let world = &*machine.world;
    let mut names: Set<Name> = world.own_properties(owner).map(|(name, _)| name).collect();
    for &(variable, name) in &vocabulary.paths {
        if world.variable(variable).as_entity() == Some(owner)
            && assign::check_assignable(machine, owner, name).is_ok()
        {
            names.insert(name);
        }
    }
    names
}

pub(super) fn properties(
    machine: &mut Machine,
    vocabulary: &Vocabulary,
    id: &str,
) -> Outcome<Page<Variable>> {
    let owner = entity(machine, id)?;
    let states = types::type_of(machine, owner)
        .into_iter()
        .flat_map(|known| &known.states)
        .map(|state| state.name);
    let mut names = property_names(machine, vocabulary, owner);
    names.extend(states);
    let values = names
        .into_iter()
        .map(|name| Ok((name, machine.property(owner, name)?)))
        .collect::<Outcome<Vec<_>>>()?;
    let rows = sorted(machine, Some(owner), values.into_iter());
    Ok(Page {
        total: rows.len(),
        rows: rows.into_iter().map(Variable::cut_short).collect(),
    })
}

pub(super) fn holders(machine: &mut Machine, filter: &Filter) -> Page<Holder> {
    let mut entities: Vec<Entity> = machine
        .world
        .kinds()
        .flat_map(|kind| machine.world.of_kind(kind))
        .collect();
    entities.sort_by_key(|&entity| !machine.world.has_named_id(entity));
    let mut holder = |entity| Holder {
        id: machine.world.id(entity).to_string(),
        kind: machine
            .world
            .spelling(machine.world.kind(entity))
            .to_string(),
        name: name_or_id(machine, entity),
    };
    let page = filter.page(entities, |&entity| {
        let Holder { id, kind, name } = holder(entity);
        format!("{id} {kind} {name}")
    });
    page.map(holder)
}

pub(super) fn entity(machine: &Machine, id: &str) -> Outcome<Entity> {
    machine
        .world
        .find_by_id(id)
        .ok_or_else(|| fault!("nothing in this world has the id `{}`", excerpt(id)))
}

fn sorted(
    machine: &Machine,
    owner: Option<Entity>,
    values: impl Iterator<Item = (Name, Value)>,
) -> Vec<Variable> {
    let mut values: Vec<_> = values
        .map(|(name, value)| (machine.world.spelling(name), value))
        .collect();
    values.sort_by_key(|&(name, ref value)| (value.is_nothing(), name.folded()));
    let rows = values.into_iter().map(|(name, value)| {
        // A field would hide a control character, and change a carriage return.
        let is_plain = |c: char| c == '\n' || !c.is_control();
        let (value, form) = match value.as_text() {
            Some(text) if text.chars().all(is_plain) => (text.to_string(), Form::Text),
            _ => (notation::write(machine, &value), Form::Expression),
        };
        Variable {
            owner: owner.map(|owner| machine.world.id(owner).to_string()),
            name: name.to_string(),
            value,
            form,
        }
    });
    rows.collect()
}
