//! Gathers every line of a program that a player may read or type.

use std::sync::Arc;

use super::Grammar;
use super::lines::{CATALOGUE_LOCALS, Owner, Translatable, Use, context, joined};
use crate::base::{Map, Name, Purpose, Set, Span, Text, Value, with_stack};
use crate::compile::catalogue::State;
use crate::compile::{
    Action, ActionRole, Expr, Key, Node, Op, Program, Prose, Script, Slot, Variable,
};
use crate::syntax::ast::{LineTags, Offer};

/// The parameters of built-ins whose text may come to be shown.
const SHOWN_PARAMETERS: [&str; 3] = ["text", "value", "list"];

pub(crate) struct Translatables<'p> {
    pub all: Vec<Translatable<'p>>,
    /// The variables and properties that the engine or a placeholder shows.
    pub shown: Set<Name>,
    /// What the next lines belong to.
    pub owner: Owner,
    program: &'p Program,
    locals: Arc<[(Name, Slot)]>,
    /// An inherited line is met once for each type.
    seen: Set<Span>,
    /// Constants that are worth translating only if what holds them turns out to be shown.
    held: Vec<(Name, &'p Value, Owner, Span)>,
}

impl<'p> Translatables<'p> {
    pub fn of(program: &'p Program) -> Translatables<'p> {
        let shown = [
            Name::NAME,
            Name::PLURAL,
            Name::DESCRIPTION,
            Name::INSCRIPTION,
            Name::COLOR,
        ];
        let mut lines = Translatables {
            all: Vec::new(),
            shown: shown.into_iter().collect(),
            owner: Owner::nameless(""),
            program,
            locals: Arc::default(),
            seen: Set::default(),
            held: Vec::new(),
        };
        for script in &program.scripts {
            lines.script(script);
        }
        for define in &program.defines {
            lines.owner = Owner::new(format!("define {}", define.name), &define.name);
            lines.locals = Arc::default();
            lines.expr(&define.body, true);
        }
        lines.catalogue();
        lines.phrases();
        for (name, value, owner, span) in std::mem::take(&mut lines.held) {
            lines.owner = owner;
            lines.value_of(name, value, Some(span));
        }
        lines.owner = Owner::nameless("the calendar");
        for season in &program.settings.calendar.seasons {
            lines.add("", season, Use::Text, "a season", None);
        }
        lines
    }

    pub fn add(
        &mut self,
        context: &str,
        text: &str,
        usage: Use<'p>,
        what: &str,
        span: Option<Span>,
    ) {
        let about = format!("{}: {what}", self.owner.title);
        self.all.push(Translatable {
            context: context.to_owned(),
            text: text.trim().to_owned(),
            usage,
            owner: self.owner.name.clone(),
            has_emphasis: false,
            about,
            span,
        });
    }

    /// Adds what a player reads or types of a variable or a property.
    pub fn value_of(&mut self, name: Name, value: &Value, span: Option<Span>) {
        let texts = || value.items().iter().filter_map(Value::as_text);
        match name {
            Name::WORDS => self.add(
                context::WORDS,
                &joined(texts()),
                Use::Words,
                "any number of words to type for it",
                span,
            ),
            Name::SHORT => {
                for noun in texts() {
                    self.add(
                        context::NOUN,
                        noun,
                        Use::Text,
                        "singular|plural|m, f or n",
                        span,
                    );
                }
            }
            Name::MATERIAL | Name::MATERIALS => {
                for material in texts() {
                    let adjective = self
                        .program
                        .catalogue
                        .adjectives
                        .get(material)
                        .unwrap_or(material);
                    self.add("", material, Use::Text, "a material", span);
                    self.add(
                        context::ADJECTIVE,
                        adjective,
                        Use::Text,
                        "<material> in the phrase DESCRIBED",
                        span,
                    );
                }
            }
            _ if self.shown.contains(&name) => {
                let what = self.program.names.text(name);
                for text in texts() {
                    self.add("", text, Use::Text, what, span);
                }
            }
            _ => {}
        }
    }

    fn script(&mut self, script: &'p Script) {
        self.owner = Owner::new(script.title(), script.name());
        let names = script
            .parameters
            .iter()
            .chain(script.scratch.iter().map(|(name, _)| name));
        let own: Vec<_> = names
            .filter_map(|&name| Some((name, script.local_slot(name)?)))
            .collect();
        let mut loops = Vec::new();
        self.locals = own.clone().into();
        self.offer(&script.offer, script.header());
        for (pc, instruction) in (0..).zip(&script.code) {
            let open = loops.len();
            loops.retain(|(_, end)| pc < *end);
            if let Op::Next(over, end) = &instruction.op {
                loops.push(((over.name, over.variable), *end));
            }
            if open > 0 || !loops.is_empty() {
                self.locals = own
                    .iter()
                    .copied()
                    .chain(loops.iter().map(|(local, _)| *local))
                    .collect();
            }
            self.operation(&instruction.op);
        }
    }

    fn offer(&mut self, offer: &'p Offer<Expr>, header: Span) {
        if let Some(label) = &offer.label {
            self.shown_prose(&LineTags::default(), label, "its label");
        }
        if !offer.verbs.is_empty() {
            let verbs = joined(&offer.verbs);
            let what = "any number of verbs";
            self.add(context::VERBS, &verbs, Use::Words, what, Some(header));
        }
        for (_, reason) in &offer.needs {
            self.prose("", reason, "why it is locked");
        }
    }

    fn operation(&mut self, op: &'p Op) {
        match op {
            Op::Say(prose, delivery) => match &delivery.speaker {
                Some(speaker) => {
                    let what = format!("said by {}", self.program.sources.text(speaker.span));
                    self.shown_value(speaker);
                    self.shown_prose(&delivery.tags, prose, &what);
                }
                None => self.shown_prose(&delivery.tags, prose, "prose"),
            },
            Op::Menu(menu) => {
                for response in &menu.responses {
                    if let Some((_, list)) = &response.each {
                        self.expr(list, true);
                    }
                    let what = format!("response {}", response.number);
                    self.shown_prose(&response.tags, &response.label, &what);
                    for (_, reason) in &response.needs {
                        self.prose("", reason, "why a response is locked");
                    }
                }
                for advice in &menu.advice {
                    self.shown_prose(&LineTags::default(), &advice.prose, "advice, by `speaker`");
                }
            }
            Op::Set(Variable::Global(name), value) => self.stored(*name, value),
            Op::Assign(assignment) => match assignment.keys.last() {
                Some(Key::Named(key)) => self.stored(key.name, &assignment.value),
                _ => self.expr(&assignment.value, true),
            },
            Op::Set(_, expr) | Op::Hold(_, expr) | Op::Return(expr) | Op::StartLoop(_, expr) => {
                self.expr(expr, true)
            }
            Op::Perform(expr) | Op::JumpUnless(expr, _) => self.expr(expr, false),
            Op::Call { arguments, .. } => {
                for argument in arguments {
                    self.expr(argument, true);
                }
            }
            _ => {}
        }
    }

    fn stored(&mut self, name: Name, value: &'p Expr) {
        if let Node::Constant(constant) = &value.node {
            self.held
                .push((name, constant, self.owner.clone(), value.span));
        }
        self.expr(value, true);
    }

    /// Adds the strings in an expression, but for those that are only compared or that name
    /// something.
    fn expr(&mut self, expr: &'p Expr, may_be_shown: bool) {
        with_stack(|| match &expr.node {
            Node::Constant(Value::Text(text)) => {
                if may_be_shown
                    && self
                        .program
                        .sources
                        .text(expr.span)
                        .ends_with(['"', '”', '“'])
                {
                    self.add("", text, Use::Text, "a text", Some(expr.span));
                }
            }
            Node::Prose(prose) if may_be_shown => self.prose("", prose, "a text"),
            Node::Builtin(id, arguments) => {
                let signature = self.program.symbols.signature(*id);
                for (position, argument) in arguments.iter().enumerate() {
                    let parameter = signature
                        .parameter(position)
                        .trim_matches(|c: char| !c.is_alphabetic());
                    let is_told = signature.is_for(Purpose::Tells);
                    self.expr(
                        argument,
                        (may_be_shown || is_told) && SHOWN_PARAMETERS.contains(&parameter),
                    );
                }
            }
            Node::If(_) | Node::Arithmetic(..) => {
                expr.for_each_child(&mut |child| self.expr(child, may_be_shown))
            }
            Node::Call(..) | Node::Define(..) => {
                expr.for_each_child(&mut |child| self.expr(child, true))
            }
            _ => expr.for_each_child(&mut |child| self.expr(child, false)),
        });
    }

    /// Prose that may have an id and emphasis.
    fn shown_prose(&mut self, tags: &LineTags, prose: &'p Prose, what: &str) {
        let position = self.all.len();
        self.prose(tags.id.as_ref().map_or("", |(id, _)| id), prose, what);
        let typed = self.program.sources.text(prose.span);
        if let Some(line) = self.all.get_mut(position)
            && self.program.settings.has_emphasis
        {
            line.has_emphasis = true;
            if typed.contains('*') {
                line.text = typed.replace("\\\"", "\"");
            }
        }
    }

    fn prose(&mut self, context: &str, prose: &'p Prose, what: &str) {
        if !self.seen.insert(prose.span) {
            return;
        }
        let typed = self.program.sources.text(prose.span);
        let text = match prose.as_plain() {
            Some(plain) if !plain.contains(['<', '\\']) => plain.to_owned(),
            Some(plain) if !plain.starts_with('"') && typed.starts_with('"') => {
                typed.trim_matches('"').to_owned()
            }
            _ => typed.replace("\\\"", "\""),
        };
        self.add(
            context,
            &text,
            Use::Prose(prose, self.locals.clone()),
            what,
            Some(prose.span),
        );
        prose.for_each_expr(&mut |expr| self.shown_value(expr));
    }

    fn shown_value(&mut self, expr: &'p Expr) {
        self.note_shown(expr);
        self.expr(expr, true);
    }

    /// Notes the variable or the property whose value a placeholder shows.
    fn note_shown(&mut self, mut expr: &Expr) {
        while let Node::Builtin(id, arguments) = &expr.node
            && self.program.symbols.signature(*id).is_for(Purpose::Rewords)
            && let [reworded] = &arguments[..]
        {
            expr = reworded;
        }
        match &expr.node {
            Node::Global(name) => _ = self.shown.insert(*name),
            Node::Path(_, keys) if let Some(Key::Named(key)) = keys.last() => {
                self.shown.insert(key.name);
            }
            _ => {}
        }
    }

    fn catalogue(&mut self) {
        let catalogue = &self.program.catalogue;
        self.locals = CATALOGUE_LOCALS.into();
        for kind in catalogue.features.values() {
            self.owner = Owner::new(format!("feature_type \"{}\"", kind.name), &kind.name);
            self.behavior(&kind.states, &kind.actions, None);
            for line in kind.appearance.lines() {
                self.prose("", line, "while it is active");
            }
        }
        for (name, component) in &catalogue.components {
            self.owner = Owner::new(format!("component_type \"{name}\""), name);
            if let Some(description) = &component.description {
                self.prose("", description, "description");
            }
        }
        let mut features = Map::<&Text, Span>::default();
        for known in catalogue.types.values() {
            let title = format!("{} \"{}\"", known.kind.word(), known.name);
            self.owner = Owner::new(title, &known.name);
            for (&name, default) in &known.defaults {
                match &default.node {
                    Node::Prose(prose) => self.prose("", prose, self.program.names.text(name)),
                    Node::Constant(value) => {
                        self.held
                            .push((name, value, self.owner.clone(), default.span))
                    }
                    _ => {}
                }
            }
            for line in &known.chatter {
                self.prose("", line, "chatter");
            }
            self.behavior(&known.states, &known.actions, Some(known.span));
            for feature in &known.features {
                let kind = &catalogue.features[feature.kind];
                features.entry(&kind.name).or_insert(known.span);
                for line in feature.appearance.lines() {
                    self.prose("", line, &format!("feature \"{}\"", kind.name));
                }
                let values = kind.parameters.iter().zip(&feature.values);
                for (parameter, value) in values {
                    self.held
                        .push((parameter.name, value, self.owner.clone(), known.span));
                }
            }
        }
        self.owner = Owner::nameless("the catalogue");
        for (name, span) in features {
            self.add(context::FEATURE, name, Use::Text, "a feature", Some(span));
        }
    }

    fn behavior(
        &mut self,
        states: &'p [Arc<State>],
        actions: &'p [Arc<Action>],
        span: Option<Span>,
    ) {
        for state in states {
            let what = format!("state \"{}\"", self.program.names.text(state.name));
            for line in [&state.tag, &state.when_set, &state.when_unset]
                .into_iter()
                .flatten()
            {
                self.prose("", line, &what);
            }
        }
        for action in actions {
            let refusals = action.checks.iter().map(|check| &check.refusal);
            let wording: Vec<&Prose> = refusals
                .chain([&action.to_actor, &action.to_others])
                .flatten()
                .collect();
            let what = format!("{} \"{}\"", action.role.word(), action.name);
            let span = wording.first().map(|first| first.span).or(span);
            let (context, typed) = match action.role {
                ActionRole::Topic => (context::WORDS, "words"),
                _ => (context::VERBS, "verbs"),
            };
            if !action.verbs.is_empty() && !action.is_default_topic() {
                let about = format!("any number of {typed} for {what}");
                let span = span.or(Some(action.span));
                self.add(context, &joined(&action.verbs), Use::Words, &about, span);
            }
            for line in wording {
                self.prose("", line, &what);
            }
        }
    }

    fn phrases(&mut self) {
        let program = self.program;
        let parameters = ["what", "count", "color", "material"]
            .into_iter()
            .filter_map(|name| program.names.find(name));
        self.locals = CATALOGUE_LOCALS
            .into_iter()
            .chain(parameters.zip(3..))
            .collect();
        self.owner = Owner::nameless("the phrasebook");
        for (key, lines) in &program.catalogue.phrases {
            let context = key.to_uppercase();
            let span = lines.first().map(|first| first.span);
            match &lines[..] {
                // A translation has the one phrase `A`, and contractions for the rest.
                _ if key == "an" => {}
                [only] => self.prose(&context, only, "a phrase"),
                _ => self.add(
                    &context,
                    &joined(lines.iter().filter_map(Prose::as_plain)),
                    Use::PhraseList,
                    "a list",
                    span,
                ),
            }
        }
        self.owner = Owner::nameless("the grammar");
        let span = program
            .catalogue
            .phrases
            .values()
            .flatten()
            .map(|line| line.span)
            .max();
        for [context, example, what] in Grammar::ENTRIES.iter() {
            self.add(context, example, Use::PhraseList, what, span);
        }
    }
}
