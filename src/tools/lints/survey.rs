//! One pass over a game's code, which notes what it reads, sets and names.

use crate::base::{Map, Name, Purpose, ScriptId, Set, Signature, Span, Text, Value, with_stack};
use crate::compile::{ContestRule, Expr, Key, Node, Op, Program, Script, Variable};
use crate::engine::Game;
use crate::story::bare_tag;
use crate::syntax::ast::{Comparison, Part};
use crate::world::World;

/// What can hold a value. A record's field counts as a property.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Variable(Name),
    Property(Name),
}

#[derive(Default)]
pub(super) struct GameFacts<'g> {
    /// The first place where each is read, other than to work out its own new value.
    pub reads: Map<Holder, Span>,
    /// What may be read by a way that is not certain, such as a word in a text.
    pub perhaps_read: Set<Name>,
    pub stores: Map<Holder, Span>,
    /// What the starting world or the catalogue gives a value.
    pub given: Set<Holder>,
    /// The properties of the starting world's entities.
    pub in_world: Set<Name>,
    /// The variables that are read only as the owner of a property, or as that too.
    pub owners: Set<Name>,
    /// Bare names in the conditions of advice, which may be variables or properties.
    pub advice_names: Map<Name, Span>,
    pub has_computed_stores: bool,
    /// Every text that code or the world holds, but for those only compared with or asked about.
    pub texts: Set<Text>,
    /// How each text with placeholders starts, if that could be the start of a name.
    pub beginnings: Set<String>,
    /// The texts that are seen to be stored in each holder.
    pub values: Map<Holder, Set<Text>>,
    pub compared: Vec<(&'g Expr, &'g Text, Span)>,
    pub calls: Vec<Call<'g>>,
    /// Which script names which. `None` is the world, the catalogue or a `define`.
    pub mentions: Vec<(Option<ScriptId>, ScriptId)>,
    /// The script being surveyed.
    pub within: Option<ScriptId>,
    being_stored: Option<Holder>,
}

/// A call of a built-in.
pub(super) struct Call<'g> {
    pub signature: &'static Signature,
    pub arguments: &'g [Expr],
    pub within: Option<ScriptId>,
    pub span: Span,
}

type Context<'g> = (&'g Program, &'g World);

impl<'g> GameFacts<'g> {
    pub fn of(game: &'g Game) -> GameFacts<'g> {
        let (context @ (program, _), mut survey) = (
            (game.program(), game.starting_world()),
            GameFacts::default(),
        );
        for (id, script) in (0..).map(ScriptId).zip(&program.scripts) {
            survey.within = Some(id);
            survey.script(context, script);
        }
        survey.within = None;
        program
            .defines
            .iter()
            .for_each(|define| survey.expr(context, &define.body));
        program.for_each_catalogue_expr(&mut |expr| survey.expr(context, expr));
        survey.declarations(context);
        survey.world(context);
        survey
    }

    /// Each argument that is given for a parameter of this name, by any built-in.
    pub fn arguments(&self, parameter: &str) -> impl Iterator<Item = (&Call<'g>, &'g Expr)> {
        self.calls.iter().flat_map(move |call| {
            let arguments = call.arguments.iter().enumerate();
            arguments
                .filter(move |(position, _)| call.signature.parameter(*position) == parameter)
                .map(move |(_, given)| (call, given))
        })
    }

    pub fn is_set(&self, holder: Holder) -> bool {
        self.stores.contains_key(&holder) || self.given.contains(&holder)
    }

    /// Whether code could come by this word while it runs.
    pub fn may_spell(&self, word: &Text) -> bool {
        let starts = word
            .folded()
            .char_indices()
            .map(|(end, _)| &word.folded()[..end]);
        self.texts.contains(word)
            || (!self.beginnings.is_empty()
                && starts
                    .take(100)
                    .any(|start| self.beginnings.contains(start)))
    }

    fn script(&mut self, context: Context<'g>, script: &'g Script) {
        script
            .condition
            .iter()
            .chain(&script.weight)
            .for_each(|expr| self.expr(context, expr));
        for role in &script.roles {
            self.expr(context, &role.from);
            role.by
                .iter()
                .for_each(|by| self.property_name(context, by));
            // A role may be there only to make sure that somebody is.
            self.perhaps_read.insert(role.name);
            self.given.insert(Holder::Variable(role.name));
        }
        for instruction in &script.code {
            match &instruction.op {
                Op::Set(Variable::Global(name), value) => {
                    self.store(
                        Holder::Variable(*name),
                        value,
                        context.0.symbols.stores.get(name).copied(),
                    );
                }
                Op::Assign(assignment) => {
                    if let Node::Global(name) = assignment.root.expr.node {
                        self.owners.insert(name);
                    }
                    self.keys(&assignment.keys[..assignment.keys.len() - 1]);
                    match assignment.keys.last() {
                        Some(Key::Named(key)) => self.store(
                            Holder::Property(key.name),
                            &assignment.value,
                            Some(key.span),
                        ),
                        _ => self.has_computed_stores = true,
                    }
                }
                Op::Trigger(trigger) => {
                    let locals = trigger
                        .with
                        .iter()
                        .filter(|(_, value)| !matches!(value.node, Node::Global(_)));
                    self.given
                        .extend(locals.map(|(name, _)| Holder::Variable(*name)));
                }
                Op::Untrigger(trigger) if matches!(trigger.script.node, Node::Constant(_)) => {
                    trigger
                        .with
                        .iter()
                        .for_each(|(_, value)| self.expr(context, value));
                    continue;
                }
                Op::Call { script, .. } => self.mentions.push((self.within, *script)),
                Op::Contest(contest) if matches!(contest.rule, ContestRule::Own(_)) => {
                    self.perhaps_read.insert(contest.skill);
                }
                Op::Contest(contest) => {
                    self.read(Holder::Property(contest.skill), instruction.span)
                }
                _ => {}
            }
            instruction
                .op
                .for_each_expr(&mut |expr| self.expr(context, expr));
            self.being_stored = None;
        }
    }

    fn store(&mut self, holder: Holder, value: &Expr, at: Option<Span>) {
        self.stores
            .entry(holder)
            .or_insert(at.unwrap_or(value.span));
        self.values
            .entry(holder)
            .or_default()
            .extend(text_in(value).cloned());
        self.being_stored = Some(holder);
    }

    fn read(&mut self, holder: Holder, span: Span) {
        if self.being_stored != Some(holder) {
            self.reads
                .entry(holder)
                .and_modify(|first| *first = span.min(*first))
                .or_insert(span);
        }
    }

    fn keys(&mut self, keys: &[Key]) {
        for key in keys {
            if let Key::Named(key) = key {
                self.read(Holder::Property(key.name), key.span);
            }
        }
    }

    fn expr(&mut self, context @ (program, _): Context<'g>, expr: &'g Expr) {
        match &expr.node {
            Node::Constant(value) => self.value(context, value),
            Node::Global(name) => self.read(Holder::Variable(*name), expr.span),
            Node::AdvisorsOr(name, inner) if matches!(inner.node, Node::Global(_)) => {
                self.advice_names.entry(*name).or_insert(expr.span);
                self.perhaps_read.insert(*name);
                return;
            }
            Node::AdvisorsOr(name, _) | Node::GlobalOr(name, _) => {
                self.perhaps_read.insert(*name);
            }
            Node::Call(script, _) => self.mentions.push((self.within, *script)),
            Node::Path(root, keys) => {
                self.owners.extend(if let Node::Global(name) = root.node {
                    Some(name)
                } else {
                    None
                });
                self.keys(keys);
            }
            Node::Prose(prose) => match prose.parts.first() {
                Some(Part::Plain(start)) if !start.contains(' ') => {
                    self.beginnings
                        .insert(bare_tag(&(&**start).into()).folded().to_owned());
                }
                _ => self.alternatives(context, prose),
            },
            Node::Compare(comparison, sides) if self.comparison(context, *comparison, sides) => {
                return;
            }
            Node::Builtin(id, arguments) => {
                return self.call(
                    context,
                    program.symbols.signature(*id),
                    arguments,
                    expr.span,
                );
            }
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.expr(context, child)));
    }

    /// `"<scene_Rain/scene_Hail>"` is either text.
    fn alternatives(&mut self, context: Context<'g>, prose: &crate::compile::Prose) {
        if let [Part::Alternatives { choices, .. } | Part::Selector(_, choices)] = &prose.parts[..]
        {
            choices
                .iter()
                .filter_map(|choice| choice.as_plain())
                .for_each(|text| self.value(context, &text.into()));
        }
    }

    /// Returns whether it compares something with texts, and so has been dealt with.
    fn comparison(
        &mut self,
        context: Context<'g>,
        comparison: Comparison,
        [left, right]: &'g [Expr; 2],
    ) -> bool {
        let (subject, symbols) = match (comparison, &right.node) {
            (Comparison::In, Node::Builtin(id, listed))
                if context.0.symbols.signature(*id).is_for(Purpose::MakesList) =>
            {
                (left, &**listed)
            }
            (Comparison::Equal | Comparison::Unequal, Node::Constant(_)) => {
                (left, std::slice::from_ref(right))
            }
            (Comparison::Equal | Comparison::Unequal, _) => (right, std::slice::from_ref(left)),
            _ => return false,
        };
        let is_plain = symbols.iter().all(|symbol| text_in(symbol).is_some());
        if is_plain {
            self.compared.extend(
                symbols
                    .iter()
                    .filter_map(|symbol| Some((subject, text_in(symbol)?, symbol.span))),
            );
            self.expr(context, subject);
        }
        is_plain
    }

    fn call(
        &mut self,
        context: Context<'g>,
        signature: &'static Signature,
        arguments: &'g [Expr],
        span: Span,
    ) {
        self.calls.push(Call {
            signature,
            arguments,
            within: self.within,
            span,
        });
        for (position, argument) in arguments.iter().enumerate() {
            match (signature.parameter(position), &argument.node) {
                ("property", _) => self.property_name(context, argument),
                ("name", Node::Constant(Value::Text(watched))) => self.words(context.1, watched),
                ("kind" | "type" | "feature" | "parameter" | "tag", Node::Constant(_)) => {}
                // To ask after a script does not play it, but a tag may.
                ("script", Node::Constant(_)) if !signature.is_for(Purpose::AddsTag) => {}
                _ => with_stack(|| self.expr(context, argument)),
            }
        }
    }

    fn property_name(&mut self, context: Context<'g>, argument: &'g Expr) {
        match text_in(argument).map(|text| context.1.names().find_text(text)) {
            Some(name) => self.perhaps_read.extend(name),
            None => self.expr(context, argument),
        }
    }
}

pub(super) fn text_in(expr: &Expr) -> Option<&Text> {
    if let Node::Constant(value) = &expr.node {
        value.as_text()
    } else {
        None
    }
}
