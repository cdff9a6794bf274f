//! Writing that the player will see seldom or never, though it is reached.

use super::Lints;
use super::survey::Holder;
use crate::base::{Map, Name, Purpose, ScriptId, Set, Text, Value, excerpt, fault};
use crate::compile::{Expr, Node, Op};
use crate::story::bare_tag;

/// What the list of a `Draw` is seen to be made of.
#[derive(Default)]
struct Pool {
    scripts: Set<ScriptId>,
    tags: Set<Text>,
}

impl Lints<'_> {
    pub(super) fn advice_without_advisors(&mut self) {
        let program = self.program;
        if program.advisors().is_some() || self.survey.is_set(Holder::Variable(Name::ADVISORS)) {
            return;
        }
        let code = program.scripts.iter().flat_map(|script| &script.code);
        let advice = code.filter_map(|instruction| match &instruction.op {
            Op::Menu(menu) => Some(menu.advice.first()?.prose.span),
            _ => None,
        });
        if let Some(first) = advice.min() {
            let unheard = fault!(
                first =>
                "the game has no `Advisors`, so its advice is never shown";
                "say who gives it, as in `define Advisors = All('person)`"
            );
            self.warn("no-advisors", unheard);
        }
    }

    /// The usual rest suits the season's draw. A game that has chosen its own knows of it.
    pub(super) fn long_rests(&mut self) {
        let program = self.program;
        if program.settings.has_repeat_after() {
            return;
        }
        let mut first_with_tag = Map::<&Text, ScriptId>::default();
        let must_rest = |id: ScriptId| {
            let script = program.script(id);
            script.rest.is_some() && !script.has_own_rest
        };
        for id in program.script_ids().filter(|&id| must_rest(id)) {
            for tag in &program.script(id).tags {
                first_with_tag.entry(tag).or_insert(id);
            }
        }
        for call in &self.survey.calls {
            let ([list], true) = (call.arguments, call.signature.is_for(Purpose::Draws)) else {
                continue;
            };
            let pool = self.pool(list, call.within);
            let tagged = pool.tags.iter().filter_map(|tag| first_with_tag.get(tag));
            let Some(&resting) = pool.scripts.iter().chain(tagged).find(|&&id| must_rest(id))
            else {
                continue;
            };
            let resting = program.script(resting);
            let name = excerpt(resting.name());
            let seldom = fault!(
                call.span =>
                "once `{name}` has played, `Draw` passes it over for five years";
                "in place of `mayRepeat`, write `repeat: always` or `repeat: 2 seasons` under its \
                 header; or set `repeat_after` under [deck] in thorp.toml"
            );
            self.warn("long-rest", seldom.related("it is here", resting.header()));
        }
    }

    /// Follows `define`s, and the variables that the drawing script itself sets.
    fn pool(&self, list: &Expr, within: Option<ScriptId>) -> Pool {
        let program = self.program;
        let code = within.map_or(&[][..], |id| &program.script(id).code);
        let mut pool = Pool::default();
        let mut entered = Set::default();
        let mut unvisited = vec![list];
        while let Some(expr) = unvisited.pop() {
            match &expr.node {
                Node::Constant(Value::Script(id)) => _ = pool.scripts.insert(*id),
                Node::Builtin(id, arguments) => match program.symbols.signature(*id).purpose {
                    Some(Purpose::FindsByTag) => {
                        let tags = arguments.iter().filter_map(Expr::as_text);
                        pool.tags.extend(tags.map(bare_tag));
                    }
                    Some(Purpose::MakesList) => unvisited.extend(arguments),
                    _ => {}
                },
                Node::Where(list, _) => unvisited.push(list),
                Node::Define(id, _) if entered.insert(*id) => {
                    unvisited.push(&program.define(*id).body);
                }
                Node::Global(_) | Node::Local(_) if expr.span == list.span => {
                    unvisited.extend(code.iter().filter_map(|each| stored_in(expr, &each.op)));
                }
                _ => {}
            }
        }
        pool
    }
}

/// The value that an operation stores in a variable, if it is this one.
fn stored_in<'p>(variable: &Expr, op: &'p Op) -> Option<&'p Expr> {
    let Op::Set(target, value) = op else {
        return None;
    };
    let is_same = match (&variable.node, Node::from(*target)) {
        (Node::Global(read), Node::Global(set)) => *read == set,
        (Node::Local(read), Node::Local(set)) => *read == set,
        _ => false,
    };
    // A hoisted value may share its span with the list, and must not be followed for ever.
    (is_same && value.span != variable.span).then_some(value)
}
