//! A game's own name that hides a built-in, in a game that means the built-in too.
//!
//! Hiding alone is no mistake: it is how an old game outlives a new built-in. So there must be a
//! sign that a use means the built-in, such as `Year` where the game always sets `year`.

use super::Lints;
use super::survey::Holder;
use crate::base::{Map, Name, Named, Purpose, Set, Span, Text, Value, fault};
use crate::compile::{Expr, Node, Op, Symbol, Variable};
use crate::engine::builtin_called;
use crate::syntax::ast::{Comparison, Part};

/// The game's own meaning of a built-in's name.
struct Hider {
    /// As the reference spells it.
    builtin: &'static str,
    /// Whether it is a variable that hides `Season`, and whose values are all spelt out.
    is_fixed_season: bool,
    what: &'static str,
    /// `None` if the starting world gives it.
    place: Option<Span>,
    /// Whether the game gives it a meaning in the built-in's own spelling.
    is_spelt_alike: bool,
}

impl Lints<'_> {
    pub(super) fn hidden_builtins(&mut self) {
        let hiders = self.hiders();
        if hiders.is_empty() {
            return;
        }
        for (name, used) in self.uses_of_builtins(&hiders) {
            let hider = &hiders[&name];
            let builtin = hider.builtin;
            let what = hider.what;
            let hidden = fault!(
                hider.place.unwrap_or(used) =>
                "a {what} of this name hides the built-in `{builtin}` from the whole game";
                "give the {what} another name; names ignore letter case"
            );
            let hidden = match hider.place {
                Some(_) => hidden.related("this seems to mean the built-in", used),
                None => hidden,
            };
            self.warn("hidden-builtin", hidden);
        }
    }

    fn hiders(&self) -> Map<Name, Hider> {
        let program = self.program;
        let mut hiders = Map::default();
        for name in program.symbols.builtin_names() {
            let Some(signature) = builtin_called(program.names.text(name)) else {
                continue;
            };
            let (what, place) = match program.symbols.get(name) {
                Some(Symbol::Script {
                    gives_value: true, ..
                }) => continue,
                Some(Symbol::Script { id, .. }) => ("script", Some(program.script(id).header())),
                Some(Symbol::Define { id, .. }) => ("`define`", Some(program.define(id).span)),
                None if self.survey.is_set(Holder::Variable(name)) => {
                    ("variable", program.symbols.stores.get(&name).copied())
                }
                None => continue,
            };
            let is_spelt_alike = match place {
                Some(place) => program.sources.text(place) == signature.name,
                None => self.world_spells(signature.name),
            };
            let hider = Hider {
                builtin: signature.name,
                is_fixed_season: signature.is_for(Purpose::GivesSeason)
                    && self.holds_only_constants(name),
                what,
                place,
                is_spelt_alike,
            };
            hiders.insert(name, hider);
        }
        hiders
    }

    /// Whether a world file has a key or an id in exactly this spelling.
    fn world_spells(&self, word: &str) -> bool {
        let sources = &self.program.sources;
        let has_word = |text: &str| {
            let mut words = text.split(|letter: char| !letter.is_alphanumeric());
            words.any(|typed| typed == word)
        };
        let files = sources.files();
        files
            .filter(|&file| sources.path(file).ends_with(".toml"))
            .flat_map(|file| sources.file(file).lines())
            .any(|line| has_word(line.split(['=', '#']).next().unwrap_or_default()))
    }

    /// For each hidden built-in, the first place that seems to mean it.
    fn uses_of_builtins(&self, hiders: &Map<Name, Hider>) -> Map<Name, Span> {
        let program = self.program;
        let mut uses = Map::<Name, Span>::default();
        let mut note = |name: Name, span: Span| {
            let first = uses.entry(name).or_insert(span);
            *first = span.min(*first);
        };
        let hidden = |expr: &Expr| {
            let name = self.bare_name(expr)?;
            Some((name, hiders.get(&name)?))
        };
        let played = self.played_scripts();
        program.for_each_expr(&mut |expr| {
            if let Some((name, hider)) = hidden(expr)
                && !hider.is_spelt_alike
                && !played.contains(&expr.span)
                && program.sources.text(expr.span) == hider.builtin
            {
                note(name, expr.span);
            }
            for operand in operands(expr) {
                if let Some((name, _)) = hidden(operand)
                    && is_script(operand)
                {
                    note(name, operand.span);
                }
            }
        });
        for prose in self.shown_prose() {
            for part in &prose.parts {
                if let Part::Value(value) = part
                    && is_script(value)
                    && let Some((name, _)) = hidden(value)
                {
                    note(name, value.span);
                }
            }
        }
        for &(subject, text, _) in &self.survey.compared {
            if let Some((name, hider)) = hidden(subject)
                && hider.is_fixed_season
                && program.settings.calendar.seasons.contains(text)
                && !self.is_given(name, text)
            {
                note(name, subject.span);
            }
        }
        uses
    }

    /// Whether every value of a variable is spelt out.
    fn holds_only_constants(&self, variable: Name) -> bool {
        let is_computed = |op: &Op| match op {
            Op::Set(Variable::Global(name), value) if *name == variable => {
                !matches!(value.node, Node::Constant(_))
            }
            _ => false,
        };
        let mut code = self.program.scripts.iter().flat_map(|script| &script.code);
        self.survey.is_set(Holder::Variable(variable))
            && !code.any(|instruction| is_computed(&instruction.op))
    }

    fn is_given(&self, variable: Name, text: &Text) -> bool {
        let values = self.survey.values.get(&Holder::Variable(variable));
        values.is_some_and(|values| values.contains(text))
    }

    fn bare_name(&self, expr: &Expr) -> Option<Name> {
        let program = self.program;
        match &expr.node {
            _ if self.game.is_base(expr.span.file) => None,
            Node::Global(name) | Node::GlobalOr(name, _) => Some(*name),
            Node::Constant(Value::Script(id)) => program.names.find_text(&program.script(*id).key),
            Node::Define(id, _) => program.names.find_text(&program.define(*id).name),
            _ => None,
        }
    }

    /// The places where only a script could be meant.
    fn played_scripts(&self) -> Set<Span> {
        let mut played = Set::default();
        for instruction in self.program.scripts.iter().flat_map(|script| &script.code) {
            match &instruction.op {
                Op::Goto(script) | Op::Fragment(script) => played.insert(script.span),
                Op::Trigger(trigger) | Op::Untrigger(trigger) => played.insert(trigger.script.span),
                _ => continue,
            };
        }
        let asked_after = self.survey.arguments(Named::Script);
        played.extend(asked_after.map(|(_, script)| script.span));
        played
    }
}

fn is_script(expr: &Expr) -> bool {
    matches!(expr.node, Node::Constant(Value::Script(_)))
}

/// What an expression treats as a number or a text, which a script never is.
fn operands(expr: &Expr) -> Vec<&Expr> {
    let is_plain = |side: &Expr| matches!(side.node, Node::Constant(_)) && !is_script(side);
    match &expr.node {
        Node::Compare(Comparison::In, _) => Vec::new(),
        Node::Compare(_, sides) if sides.iter().any(is_plain) => sides.iter().collect(),
        Node::Arithmetic(first, rest) if rest.iter().any(|(_, term)| is_plain(term)) => vec![first],
        _ => Vec::new(),
    }
}
