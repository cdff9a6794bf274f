//! One pass over a game's code, which notes what it reads, sets and names.

use super::sorts::Sort;
use crate::base::{
    Map, Name, Named, Purpose, ScriptId, Set, Signature, Span, Text, Value, with_stack,
};
use crate::compile::{Access, Expr, Key, Node, Op, Program, Reference, Script, Target};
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
    /// The names that a text consists of, by which a property could be looked up.
    pub spelt: Set<Name>,
    pub stores: Map<Holder, Span>,
    /// What the starting world or the catalogue gives a value.
    pub given: Set<Holder>,
    /// The properties of the starting world's entities.
    pub in_world: Set<Name>,
    /// The variables that are read only as the owner of a property, or as that too.
    pub owners: Set<Name>,
    /// Each variable with a property that is read from it by name.
    pub paths: Set<(Name, Name)>,
    /// Bare names in the conditions of advice, which may be variables or properties.
    pub advice_names: Map<Name, Span>,
    pub has_computed_stores: bool,
    pub has_computed_watches: bool,
    pub sorts: Map<Holder, Sort>,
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
        let context @ (program, _) = (game.program(), game.starting_world());
        let mut survey = GameFacts::default();
        for (id, script) in (0..).map(ScriptId).zip(&program.scripts) {
            survey.within = Some(id);
            survey.script(context, script);
        }
        survey.within = None;
        for define in &program.defines {
            survey.expr(context, &define.body);
        }
        program.for_each_catalogue_expr(&mut |expr| survey.expr(context, expr));
        survey.declarations(context);
        survey.world(context);
        survey
    }

    /// Each argument of a built-in that names this sort of thing.
    pub fn arguments(&self, named: Named) -> impl Iterator<Item = (&Call<'g>, &'g Expr)> {
        self.calls.iter().flat_map(move |call| {
            let arguments = call.arguments.iter().enumerate();
            arguments
                .filter(move |(position, _)| call.signature.named_by(*position) == Some(named))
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
        for expr in script.preamble_exprs() {
            self.expr(context, expr);
        }
        self.perhaps_read.extend(&script.counters_gone_to);
        for role in &script.roles {
            self.expr(context, &role.from);
            if let Some(by) = &role.by {
                self.property_name(context, by);
            }
            // A role may be there only to make sure that somebody is.
            self.perhaps_read.insert(role.name);
            self.given.insert(Holder::Variable(role.name));
        }
        for instruction in &script.code {
            for reference in instruction.references() {
                self.note(reference);
                match (reference.target, reference.access, &instruction.op) {
                    (Target::Variable(name), Access::Writes, Op::Set(_, value)) => {
                        let first = context.0.symbols.stores.get(&name).copied();
                        self.store(context.0, Holder::Variable(name), value, first);
                    }
                    (Target::Property(name), Access::Writes, Op::Assign(assignment)) => {
                        self.store(
                            context.0,
                            Holder::Property(name),
                            &assignment.value,
                            Some(reference.span),
                        );
                    }
                    _ => {}
                }
            }
            match &instruction.op {
                Op::Assign(assignment) => {
                    self.owner(&assignment.root.expr);
                    self.has_computed_stores |=
                        matches!(assignment.keys.last(), Some(Key::Computed(_)));
                }
                // A speaker that nothing sets has a warning of its own.
                Op::Say(prose, delivery)
                    if let Some(Node::Global(name)) =
                        delivery.speaker.as_ref().map(|who| &who.node) =>
                {
                    self.perhaps_read.insert(*name);
                    prose.for_each_expr(&mut |expr| self.expr(context, expr));
                    continue;
                }
                Op::Untrigger(trigger) if matches!(trigger.script.node, Node::Constant(_)) => {
                    for (_, value) in &trigger.with {
                        self.expr(context, value);
                    }
                    continue;
                }
                _ => {}
            }
            instruction
                .op
                .for_each_expr(&mut |expr| self.expr(context, expr));
            self.being_stored = None;
        }
    }

    fn store(&mut self, program: &Program, holder: Holder, value: &Expr, at: Option<Span>) {
        self.note_sort(holder, Sort::of_form(program, value));
        self.stores
            .entry(holder)
            .or_insert(at.unwrap_or(value.span));
        self.values
            .entry(holder)
            .or_default()
            .extend(value.as_text().cloned());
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

    fn note(&mut self, reference: Reference) {
        match (reference.target, reference.access) {
            (Target::Variable(name), Access::Reads) => {
                self.read(Holder::Variable(name), reference.span)
            }
            (Target::Property(name), Access::Reads) => {
                self.read(Holder::Property(name), reference.span)
            }
            (Target::Variable(name) | Target::Property(name), Access::MayRead) => {
                self.perhaps_read.insert(name);
            }
            (Target::Variable(name), Access::Gives) => {
                self.given.insert(Holder::Variable(name));
            }
            (Target::Script(script), Access::Calls) => self.mentions.push((self.within, script)),
            _ => {}
        }
    }

    fn owner(&mut self, root: &Expr) {
        if let Node::Global(name) = root.node {
            self.owners.insert(name);
        }
    }

    fn expr(&mut self, context @ (program, _): Context<'g>, expr: &'g Expr) {
        for reference in expr.references(&program.symbols) {
            self.note(reference);
        }
        match &expr.node {
            Node::Constant(value) => self.value(context, value),
            Node::AdvisorsOr(name, inner) if matches!(inner.node, Node::Global(_)) => {
                self.advice_names.entry(*name).or_insert(expr.span);
                return;
            }
            Node::Path(root, keys) => {
                self.owner(root);
                if let (Node::Global(owner), Some(Key::Named(key))) = (&root.node, keys.first()) {
                    self.paths.insert((*owner, key.name));
                }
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
            for text in choices.iter().filter_map(|choice| choice.as_plain()) {
                self.value(context, &text.into());
            }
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
        let is_plain = symbols.iter().all(|symbol| symbol.as_text().is_some());
        if is_plain {
            self.compared.extend(
                symbols
                    .iter()
                    .filter_map(|symbol| Some((subject, symbol.as_text()?, symbol.span))),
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
            match (signature.named_by(position), &argument.node) {
                (Some(Named::Property), _) => self.property_name(context, argument),
                (Some(Named::Watched), Node::Constant(Value::Text(watched))) => {
                    self.words(context.1, watched)
                }
                (
                    Some(
                        Named::Kind | Named::Type | Named::Feature | Named::Parameter | Named::Tag,
                    ),
                    Node::Constant(_),
                ) => {}
                (Some(Named::Watched), _) => {
                    self.has_computed_watches = true;
                    with_stack(|| self.expr(context, argument));
                }
                // To ask after a script does not play it, but a tag may.
                (Some(Named::Script), Node::Constant(_)) if !signature.is_for(Purpose::AddsTag) => {
                }
                _ => with_stack(|| self.expr(context, argument)),
            }
        }
    }

    fn property_name(&mut self, context: Context<'g>, argument: &'g Expr) {
        match argument
            .as_text()
            .map(|text| context.1.names().find_text(text))
        {
            Some(name) => self.spelt.extend(name),
            None => self.expr(context, argument),
        }
    }
}

/// What an expression reads, if it is no more than a name or a path.
pub(super) fn holder_of(expr: &Expr) -> Option<Holder> {
    match &expr.node {
        Node::Global(name) => Some(Holder::Variable(*name)),
        Node::AdvisorsOr(name, _) => Some(Holder::Property(*name)),
        Node::Path(_, keys) if let Some(Key::Named(key)) = keys.last() => {
            Some(Holder::Property(key.name))
        }
        _ => None,
    }
}
