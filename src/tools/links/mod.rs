//! Which script leads to which, and what must happen on the way. `graph`, `why` and `reach` share it.

mod way;
mod wording;

pub(crate) use way::{Turn, way_between, way_to};
pub(crate) use wording::{code, manner_in_words, prose_in_brief, turn_in_words};

use crate::base::{Map, Named, Purpose, ScriptId, Span, Text, TimeUnit, Value};
use crate::compile::{Expr, Node, Op, Pc, Program};
use crate::story::bare_tag;
use crate::world::World;

/// An operation of a script.
pub(crate) type Spot = (ScriptId, Pc);

pub(crate) struct Link<'p> {
    pub from: Spot,
    pub to: ScriptId,
    pub manner: Manner<'p>,
    /// Whether it is one of several that are picked by a tag.
    pub tag: Option<&'p Text>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Manner<'p> {
    Goto,
    Call,
    Trigger(Option<(&'p Expr, TimeUnit)>),
    Watch,
    /// It is kept as a value, which something else may play.
    Mention,
}

/// In the order of the source.
pub(crate) fn links(program: &Program) -> Vec<Link<'_>> {
    let mut found = Vec::new();
    for id in program.script_ids() {
        for (pc, instruction) in (0..).zip(&program.script(id).code) {
            let mut gatherer = Gatherer {
                program,
                from: (id, pc),
                span: instruction.span,
                found: &mut found,
            };
            gatherer.operation(&instruction.op);
        }
    }
    found
}

/// The scripts that a world holds in a property, such as a zone's `script`, each with where.
pub(crate) fn named_in_world(world: &World) -> Map<ScriptId, String> {
    let mut named = Map::default();
    for entity in world.entities() {
        for (property, value) in world.own_properties(entity) {
            for item in value.items() {
                if let Value::Script(script) = item {
                    let place = || format!("{}.{}", world.id(entity), world.spelling(property));
                    named.entry(*script).or_insert_with(place);
                }
            }
        }
    }
    named
}

/// What a `goto`, a `call` or a `trigger` plays, and how.
pub(crate) fn played_by(op: &Op) -> Option<(&Expr, Manner<'_>)> {
    match op {
        Op::Goto(script) => Some((script, Manner::Goto)),
        Op::Fragment(script) => Some((script, Manner::Call)),
        Op::Trigger(trigger) => {
            let delay = trigger.delay.as_ref().map(|(count, unit)| (count, *unit));
            Some((&trigger.script, Manner::Trigger(delay)))
        }
        _ => None,
    }
}

struct Gatherer<'f, 'p> {
    program: &'p Program,
    from: Spot,
    span: Span,
    found: &'f mut Vec<Link<'p>>,
}

impl<'p> Gatherer<'_, 'p> {
    fn operation(&mut self, op: &'p Op) {
        if let Op::Call { script, .. } = op {
            self.add(*script, Manner::Call, None);
        }
        let played = played_by(op);
        let unplayed = match op {
            Op::Untrigger(trigger) => Some(&trigger.script),
            _ => None,
        };
        op.for_each_expr(&mut |expr| match played {
            Some((script, manner)) if std::ptr::eq(script, expr) => self.expression(expr, manner),
            _ if unplayed.is_some_and(|script| std::ptr::eq(script, expr)) => {}
            _ => self.expression(expr, Manner::Mention),
        });
    }

    fn expression(&mut self, expr: &'p Expr, manner: Manner<'p>) {
        let parts = self.program.parts_of(expr);
        let mut asked_about = Vec::new();
        for part in parts {
            match &part.node {
                Node::Call(script, _) => self.add(*script, Manner::Call, None),
                Node::Constant(Value::Script(script)) if !asked_about.contains(&part.span) => {
                    self.add(*script, manner, None);
                }
                Node::Builtin(id, arguments) => {
                    let signature = self.program.symbols.signature(*id);
                    for (position, argument) in arguments.iter().enumerate() {
                        match signature.named_by(position) {
                            Some(Named::Script) => asked_about.push(argument.span),
                            Some(Named::Tag) if signature.is_for(Purpose::FindsByTag) => {
                                self.tagged(argument, manner);
                            }
                            Some(Named::Watched) if signature.is_for(Purpose::StartsWatch) => {
                                self.usual_watcher(arguments);
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn tagged(&mut self, tag: &'p Expr, manner: Manner<'p>) {
        let Some(tag) = tag.as_text() else { return };
        for id in self.program.script_ids() {
            if self.program.script(id).tags.contains(&bare_tag(tag)) {
                self.add(id, manner, Some(tag));
            }
        }
    }

    fn usual_watcher(&mut self, arguments: &[Expr]) {
        let [watched] = arguments else { return };
        let name = watched
            .as_text()
            .and_then(|path| path.trim().rsplit('.').next());
        let key = format!("fragment_{}WillChange", name.unwrap_or_default());
        if let Some(watcher) = self.program.script_with_key(&key) {
            self.add(watcher, Manner::Watch, None);
        }
    }

    fn add(&mut self, to: ScriptId, manner: Manner<'p>, tag: Option<&'p Text>) {
        self.found.push(Link {
            from: self.from,
            to,
            manner,
            tag,
            span: self.span,
        });
    }
}
