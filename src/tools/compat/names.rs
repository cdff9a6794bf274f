//! The names that one version of a game knows, and those of them that its saves could hold.

use crate::base::{Map, Name, Named, ScriptKind, Set, Span, Text};
use crate::compile::{Access, Hook, Program, Target, Usage, Variable};
use crate::engine::Game;
use crate::save::Namespace;
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Category {
    Script,
    Variable,
    Property,
    Entity,
    Kind,
    Type,
    Season,
}

#[derive(Default)]
pub(super) struct Inventory {
    held: Map<(Category, Text), Option<Span>>,
    known: Set<(Category, Text)>,
    /// Those that the starting world sets, which every save has.
    given: Set<(Category, Text)>,
    /// Any text in the code may name a property or a kind, as in `Best(list, 'lore)`.
    symbols: Set<Text>,
}

impl Category {
    pub const ALL: [Category; 7] = [
        Category::Script,
        Category::Variable,
        Category::Property,
        Category::Entity,
        Category::Kind,
        Category::Type,
        Category::Season,
    ];

    pub fn namespace(self) -> Namespace {
        match self {
            Category::Variable => Some(Usage::Variable),
            Category::Property => Some(Usage::Property),
            _ => None,
        }
    }

    /// Whether two of them cannot be made one without a loss.
    pub fn has_values(self) -> bool {
        matches!(
            self,
            Category::Variable | Category::Property | Category::Entity
        )
    }

    pub fn word(self) -> &'static str {
        [
            "script", "variable", "property", "entity", "kind", "type", "season",
        ][self as usize]
    }
}

impl Inventory {
    pub fn of(game: &Game) -> Inventory {
        let program = game.program();
        let mut inventory = Inventory::default();
        inventory.add_statements(program);
        inventory.add_expressions(program, game.starting_world());
        inventory.add_catalogue(program);
        inventory.add_world(program, game.starting_world());
        for season in &program.settings.calendar.seasons {
            inventory.hold(Category::Season, season, None);
        }
        inventory
    }

    pub fn held(&self, wanted: Category) -> impl Iterator<Item = (&Text, Option<Span>)> {
        self.held
            .iter()
            .filter(move |((category, _), _)| *category == wanted)
            .map(|((_, name), span)| (name, *span))
    }

    /// Those that a save could have a value for, whether play or the starting world has set it.
    pub fn saved(&self, wanted: Category) -> Vec<&str> {
        let all: Set<&(Category, Text)> = self.held.keys().chain(&self.given).collect();
        all.into_iter()
            .filter(|(category, _)| *category == wanted)
            .map(|(_, name)| &**name)
            .collect()
    }

    pub fn is_in_every_save(&self, category: Category, name: &str) -> bool {
        self.given.contains(&(category, name.into()))
    }

    pub fn known(&self, wanted: Category) -> impl Iterator<Item = &Text> {
        self.known
            .iter()
            .filter(move |(category, _)| *category == wanted)
            .map(|(_, name)| name)
    }

    pub fn knows(&self, category: Category, name: &Text) -> bool {
        self.known.contains(&(category, name.clone()))
            || (matches!(category, Category::Property | Category::Kind)
                && self.symbols.contains(name))
    }

    fn know(&mut self, category: Category, name: &Text) {
        self.known.insert((category, name.clone()));
    }

    fn give(&mut self, category: Category, name: &Text) {
        self.know(category, name);
        self.given.insert((category, name.clone()));
    }

    fn hold(&mut self, category: Category, name: &Text, span: Option<Span>) {
        self.know(category, name);
        self.held.entry((category, name.clone())).or_insert(span);
    }

    fn add_statements(&mut self, program: &Program) {
        for (id, script) in program.script_ids().zip(&program.scripts) {
            self.know(Category::Script, &script.key);
            // A scene or a @start script under another name would play again.
            let is_remembered = !matches!(script.kind, ScriptKind::Code | ScriptKind::Status)
                || script.hooks.contains(&Hook::Start)
                || script.has_memories;
            let is_watcher = script.key.folded().starts_with("fragment_")
                && script.key.folded().ends_with("willchange");
            if (is_remembered || is_watcher || program.symbols.may_ask(id))
                && !script.hooks.contains(&Hook::Test)
            {
                self.hold(Category::Script, &script.key, Some(script.header()));
            }
        }
        for script in program
            .scripts
            .iter()
            .filter(|script| !script.hooks.contains(&Hook::Test))
        {
            for role in script
                .roles
                .iter()
                .filter(|role| matches!(role.variable, Variable::Global(_)))
            {
                self.know(Category::Variable, program.names.text(role.name));
            }
            for instruction in &script.code {
                for reference in instruction.references() {
                    let (category, name) = match (reference.target, reference.access) {
                        (Target::Variable(name), Access::Writes | Access::Carries) => {
                            (Category::Variable, name)
                        }
                        (Target::Property(name), Access::Writes) => (Category::Property, name),
                        _ => continue,
                    };
                    self.hold(category, program.names.text(name), Some(instruction.span));
                }
            }
        }
    }

    fn add_expressions(&mut self, program: &Program, start: &World) {
        let played_at_once: Set<Span> = program
            .scripts
            .iter()
            .flat_map(|script| &script.code)
            .flat_map(|instruction| instruction.references())
            .filter(|reference| reference.access == Access::Plays)
            .map(|reference| reference.span)
            .collect();
        program.for_each_expr(&mut |expr| {
            for reference in expr.references(&program.symbols) {
                match (reference.target, reference.access) {
                    (Target::Variable(name), _) if start.entity_with_id(name).is_none() => {
                        self.know(Category::Variable, program.names.text(name));
                    }
                    (Target::Property(name), _) => {
                        self.know(Category::Property, program.names.text(name))
                    }
                    (Target::Script(id), Access::Holds)
                        if !played_at_once.contains(&reference.span) =>
                    {
                        let script = program.script(id);
                        self.hold(Category::Script, &script.key, Some(script.header()));
                    }
                    (Target::Text(text), _) => {
                        self.symbols.insert(text.clone());
                    }
                    (Target::Argument(Named::Kind, kind), Access::Writes) => {
                        self.hold(Category::Kind, kind, Some(reference.span))
                    }
                    (Target::Argument(Named::Kind, kind), _) => self.know(Category::Kind, kind),
                    _ => {}
                }
            }
        });
        for &name in program.symbols.stores.keys() {
            self.know(Category::Variable, program.names.text(name));
        }
    }

    fn add_catalogue(&mut self, program: &Program) {
        for known in program.catalogue.types.values() {
            self.hold(Category::Type, &known.name, Some(known.span));
            for state in &known.states {
                self.hold(
                    Category::Property,
                    program.names.text(state.name),
                    Some(known.span),
                );
            }
            for name in known.defaults.keys() {
                self.know(Category::Property, program.names.text(*name));
            }
        }
        for name in program.catalogue.components.keys() {
            self.hold(Category::Type, name, None);
        }
    }

    /// What only the starting world sets follows a patch, so of that only the entities themselves
    /// can be lost.
    fn add_world(&mut self, program: &Program, start: &World) {
        for entity in start.entities() {
            if !start.id(entity).contains('/') {
                self.hold(Category::Entity, &start.id(entity), None);
                self.give(Category::Entity, &start.id(entity));
            }
            // A kind that is left with no entities is no loss of its own.
            self.know(Category::Kind, start.spelling(start.kind(entity)));
            for (name, _) in start.own_properties(entity) {
                self.give(Category::Property, start.spelling(name));
            }
            let script = start
                .stored(entity, Name::SCRIPT)
                .as_text()
                .and_then(|name| program.script_with_key(name));
            if let Some(id) = script {
                self.hold(
                    Category::Script,
                    &program.script(id).key,
                    Some(program.script(id).header()),
                );
            }
        }
        for (name, _) in start.set_variables() {
            self.give(Category::Variable, start.spelling(name));
        }
    }
}
