//! The compiled catalogue: kinds of things as data.
//!
//! Its expressions, prose and `do` blocks find `self`, `actor` and `target` in their first slots,
//! and after those the parameters of their feature or condition.

use std::sync::Arc;

use crate::base::{Map, Minutes, Name, ScriptId, Set, Span, Text, Value};
use crate::compile::{Expr, Prose};

#[derive(Default)]
pub(crate) struct Catalogue {
    pub types: Map<Text, Type>,
    pub features: Map<Text, FeatureType>,
    pub conditions: Map<Text, ConditionType>,
    pub components: Map<Text, Component>,
    pub name_styles: Map<Text, NameStyle>,
    /// How a list words each material, if not by its own name.
    pub adjectives: Map<Text, Text>,
    /// The properties that some type gives a default.
    pub defaulted: Set<Name>,
    pub driven: Set<Name>,
    pub occupancies: Set<Name>,
    /// The kinds of entity that some type lets be occupied.
    pub occupied_kinds: Vec<Name>,
    /// Whether any type has a timer.
    pub has_timers: bool,
    /// By folded name: one line, or a list of words.
    pub phrases: Map<String, Vec<Prose>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeKind {
    Item,
    Prop,
    Character,
}

pub(crate) struct Type {
    pub name: Text,
    pub kind: TypeKind,
    /// Its own name, then those of the types that it extends.
    pub lineage: Vec<Text>,
    /// Its parameters and the defaults of its states. Each is a constant or prose.
    pub defaults: Map<Name, Arc<Expr>>,
    /// Its own, then those of its features.
    pub states: Vec<Arc<State>>,
    /// Those of every role.
    pub actions: Vec<Arc<Action>>,
    pub features: Vec<Feature>,
    pub chatter: Vec<Arc<Prose>>,
    /// For each slot, the item types to roll among.
    pub kit: Vec<Vec<Text>>,
    pub span: Span,
}

pub(crate) struct State {
    pub name: Name,
    pub default: Value,
    pub is_occupancy: bool,
    pub tag: Option<Prose>,
    pub when_set: Option<Prose>,
    pub when_unset: Option<Prose>,
}

/// A block of checks, statements and messages. Its role says what sets it off.
pub(crate) struct Action {
    pub role: ActionRole,
    /// For a rule, the name of the action that it is about.
    pub name: Text,
    pub span: Span,
    /// What a player types for it. An action and a topic have at least one.
    pub verbs: Vec<Text>,
    pub checks: Vec<Check>,
    pub script: Option<ScriptId>,
    pub to_actor: Option<Prose>,
    pub to_others: Option<Prose>,
    /// Whether anything in it speaks of `target`.
    pub takes_target: bool,
    /// Whether a player names the target first, as in "buy loaf from baker".
    pub is_target_first: bool,
    pub works_when_inactive: bool,
    /// `TAKES` of an action, and `AFTER` or `EVERY` of a timer.
    pub minutes: Option<Minutes>,
    pub repeats: bool,
    /// The state that a timer needs in order to count.
    pub counts_while: Option<(Name, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActionRole {
    Action,
    Before,
    After,
    Topic,
    Timer,
}

pub(crate) struct Check {
    pub condition: Expr,
    /// `true` for `needs` and `when`, and `false` for `blocked_by`.
    pub must_hold: bool,
    pub reads_target: bool,
    pub refusal: Option<Prose>,
}

pub(crate) struct Feature {
    /// Its position among the catalogue's features.
    pub kind: usize,
    /// One for each parameter of its kind.
    pub values: Vec<Value>,
    pub conditions: Vec<Arc<Condition>>,
    pub appearance: Appearance,
}

/// How a feature shows while it is active.
#[derive(Clone, Default)]
pub(crate) struct Appearance {
    pub tag: Option<Arc<Prose>>,
    pub sentence: Option<Arc<Prose>>,
}

pub(crate) struct FeatureType {
    pub name: Text,
    /// Whether it is the base catalogue's, amended or not. Only then does its name mean anything new
    /// to the engine.
    pub is_base: bool,
    pub appearance: Appearance,
    pub parameters: Vec<Parameter>,
    pub states: Vec<Arc<State>>,
    pub actions: Vec<Arc<Action>>,
    pub conditions: Vec<Arc<Condition>>,
}

pub(crate) struct ConditionType {
    pub name: Text,
    pub parameters: Vec<Parameter>,
    pub required_features: Vec<Text>,
    pub conditions: Vec<Arc<Condition>>,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: Name,
    pub kind: ParameterKind,
    pub default: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ParameterKind {
    Number,
    Text,
    Dice,
    Color,
    ItemType,
}

pub(crate) struct Condition {
    pub test: Test,
    pub span: Span,
}

pub(crate) enum Test {
    When(Expr),
    /// A position among the catalogue's conditions, and a value for each of its parameters.
    Named(usize, Vec<Value>),
    All(Vec<Arc<Condition>>),
    Any(Vec<Arc<Condition>>),
    /// Holds unless all inside it do.
    Not(Vec<Arc<Condition>>),
}

#[derive(Default)]
pub(crate) struct Component {
    pub is_base: bool,
    /// Its `self` is the location.
    pub description: Option<Prose>,
    pub props: Vec<Text>,
    pub drives: Vec<Drive>,
}

pub(crate) struct Drive {
    pub prop_type: Text,
    pub state: Name,
    /// Its `self` is the location.
    pub condition: Expr,
}

#[derive(Default)]
pub(crate) struct NameStyle {
    pub male: Vec<Text>,
    pub female: Vec<Text>,
    pub family: Vec<Text>,
    /// Whether the samples are the only names.
    pub is_unspliced: bool,
}

impl Catalogue {
    pub fn type_names(&self, kind: Option<TypeKind>) -> impl Iterator<Item = &Text> {
        self.types
            .values()
            .filter(move |each| kind.is_none_or(|kind| each.kind == kind))
            .map(|each| &each.name)
    }

    /// Those that a type has itself or by its features, each with its feature.
    pub fn actions_of<'c>(
        &'c self,
        known: &'c Type,
    ) -> impl Iterator<Item = (&'c Action, Option<&'c Feature>)> {
        let of_features = known.features.iter().flat_map(|feature| {
            let actions = self.features[feature.kind].actions.iter();
            actions.map(move |action| (&**action, Some(feature)))
        });
        let own = known.actions.iter().map(|action| (&**action, None));
        own.chain(of_features)
    }

    /// Those of every type and every kind of feature. An inherited one comes more than once.
    pub fn all_actions(&self) -> impl Iterator<Item = &Action> {
        let of_types = self.types.values().flat_map(|known| &known.actions);
        let of_features = self.features.values().flat_map(|kind| &kind.actions);
        of_types.chain(of_features).map(|action| &**action)
    }
}

impl Action {
    /// The topic that is taken when no other fits.
    pub fn is_default_topic(&self) -> bool {
        self.role == ActionRole::Topic && self.name.folded() == "default"
    }
}

impl ActionRole {
    pub const ALL: [ActionRole; 5] = [
        ActionRole::Action,
        ActionRole::Before,
        ActionRole::After,
        ActionRole::Topic,
        ActionRole::Timer,
    ];

    /// The word that starts its block.
    pub fn word(self) -> &'static str {
        match self {
            ActionRole::Action => "action",
            ActionRole::Before => "before",
            ActionRole::After => "after",
            ActionRole::Topic => "topic",
            ActionRole::Timer => "timer",
        }
    }

    /// The words that start the entries of its block.
    pub fn entries(self) -> &'static [&'static str] {
        match self {
            ActionRole::Action => &[
                "VERBS",
                "needs",
                "blocked_by",
                "do",
                "ME",
                "OTHERS",
                "TAKES",
                "TARGET_FIRST",
                "WHEN_INACTIVE",
            ],
            ActionRole::Before => &["VERBS", "needs", "blocked_by", "do"],
            ActionRole::After => &["when", "do", "ME", "OTHERS"],
            ActionRole::Topic => &["WORDS", "when", "do", "ME", "OTHERS"],
            ActionRole::Timer => &["AFTER", "EVERY", "WHILE", "do", "ME"],
        }
    }
}

impl Appearance {
    pub fn lines(&self) -> impl Iterator<Item = &Prose> {
        self.tag.iter().chain(&self.sentence).map(|line| &**line)
    }
}

impl Type {
    pub(super) fn new(name: Text, kind: TypeKind, span: Span) -> Type {
        Type {
            lineage: vec![name.clone()],
            name,
            kind,
            defaults: Default::default(),
            states: Default::default(),
            actions: Default::default(),
            features: Default::default(),
            chatter: Default::default(),
            kit: Default::default(),
            span,
        }
    }

    pub fn state(&self, name: Name) -> Option<&State> {
        self.states
            .iter()
            .find(|state| state.name == name)
            .map(|state| &**state)
    }

    /// A default that has no placeholders.
    pub fn constant(&self, name: Name) -> &Value {
        match self.defaults.get(&name).map(|default| &default.node) {
            Some(crate::compile::Node::Constant(value)) => value,
            _ => &Value::Nothing,
        }
    }

    /// The kind of entity that an instance is.
    pub fn entity_kind(&self) -> Name {
        match self.kind {
            TypeKind::Item => Name::ITEM,
            TypeKind::Prop => Name::PROP,
            TypeKind::Character if self.constant(Name::SENTIENT).is_true() => Name::PERSON,
            TypeKind::Character => Name::CREATURE,
        }
    }
}

impl TypeKind {
    /// The word that starts its definition.
    pub fn word(self) -> &'static str {
        match self {
            TypeKind::Item => "item_type",
            TypeKind::Prop => "prop_type",
            TypeKind::Character => "npc_type",
        }
    }
}

impl ParameterKind {
    pub const ALL: [(ParameterKind, &'static str); 5] = [
        (ParameterKind::Number, "number"),
        (ParameterKind::Text, "text"),
        (ParameterKind::Dice, "dice"),
        (ParameterKind::Color, "color"),
        (ParameterKind::ItemType, "item_type"),
    ];
}
