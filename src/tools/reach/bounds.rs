//! Finds what no way of playing can come to, without playing.
//!
//! It floods the code from everything that starts by itself, and keeps for each variable the range
//! of numbers that it could ever hold. A guard that no number in range satisfies stops the flood.
//! Whatever it cannot follow counts as possible, so what it rules out is certain.

use crate::base::{Map, Name, Named, Purpose, ScriptId, ScriptKind, Span, Value, with_stack};
use crate::compile::{Expr, Hook, Node, Op, Origin, Pc, Program, Variable};
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::tools::links::{Spot, played_by};
use crate::world::{Watched, World};

/// A range that has grown this often is taken to grow for ever.
const MOST_GROWTHS: u32 = 8;
const DEEPEST_DEFINE: u32 = 8;

/// The least and the most that a value can be. `None` if it may be no number at all.
type Range = Option<(f64, f64)>;

pub(super) struct Bounds<'p> {
    program: &'p Program,
    world: &'p World,
    possible: Vec<Vec<bool>>,
    /// The variables that something sets, and how often each range has grown.
    ranges: Map<Name, (Range, u32)>,
    /// Whether a watcher may change what is stored in any variable.
    is_all_watched: bool,
    has_grown: bool,
    unvisited: Vec<Spot>,
}

impl<'p> Bounds<'p> {
    /// `entries` are the scripts that a host may play of its own accord.
    pub fn of(program: &'p Program, world: &'p World, entries: &[ScriptId]) -> Bounds<'p> {
        let mut bounds = Bounds {
            program,
            world,
            possible: Vec::new(),
            ranges: Map::default(),
            is_all_watched: false,
            has_grown: true,
            unvisited: Vec::new(),
        };
        while std::mem::take(&mut bounds.has_grown) {
            let scripts = program.scripts.iter();
            bounds.possible = scripts
                .map(|script| vec![false; script.code.len()])
                .collect();
            bounds.unvisited = entries.iter().map(|&id| (id, 0)).collect();
            bounds.start_from_the_game();
            bounds.start_from_the_world();
            while let Some((id, pc)) = bounds.unvisited.pop() {
                if !std::mem::replace(&mut bounds.possible[id.index()][pc as usize], true) {
                    bounds.visit(id, pc);
                }
            }
        }
        bounds
    }

    pub fn is_possible(&self, (id, pc): Spot) -> bool {
        self.possible[id.index()][pc as usize]
    }

    /// What a condition always comes to, if that is known.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        self.truth_within(condition, DEEPEST_DEFINE)
    }

    /// What is known of the variables in a condition, as in "`gold` is never below 10".
    pub fn facts(&self, condition: &Expr) -> Vec<(Span, String)> {
        let mut facts = Vec::new();
        for part in self.program.parts_of(condition) {
            let Node::Global(name) = part.node else {
                continue;
            };
            let fact = match self.range_of(name) {
                None => continue,
                Some(_) if !self.ranges.contains_key(&name) => {
                    "is never changed in play".to_owned()
                }
                Some((least, most)) if least == most => format!("is always {least}"),
                Some((least, most)) => match (least.is_finite(), most.is_finite()) {
                    (true, true) => format!("stays between {least} and {most}"),
                    (true, false) => format!("is never below {least}"),
                    (false, true) => format!("is never above {most}"),
                    (false, false) => continue,
                },
            };
            facts.push((part.span, fact));
        }
        facts
    }

    fn start_from_the_game(&mut self) {
        let program = self.program;
        for id in program.script_ids() {
            let script = program.script(id);
            let is_hook = |hook: &Hook| !matches!(hook, Hook::Test | Hook::Host);
            let is_always_there =
                script.hooks.iter().any(is_hook) || script.origin == Origin::Action;
            let plays_by_itself = match script.kind {
                ScriptKind::Action | ScriptKind::Status => true,
                ScriptKind::Ending => script.condition.is_some(),
                _ => script.is_card(),
            };
            let needs = script.offer.needs.iter().map(|(condition, _)| condition);
            let mut conditions = script.condition.iter().chain(needs);
            let may_hold = conditions.all(|condition| self.truth(condition) != Some(false));
            if is_always_there || (plays_by_itself && may_hold) {
                self.unvisited.push((id, 0));
            }
            // Even a script that never starts is considered, which supposes its roles.
            for role in &script.roles {
                self.store(role.variable, None);
            }
        }
        program.for_each_catalogue_expr(&mut |expr| self.evaluate(expr));
        for define in &program.defines {
            self.evaluate(&define.body);
        }
    }

    fn start_from_the_world(&mut self) {
        let world = self.world;
        let mut values: Vec<Value> = world.set_variables().map(|(_, value)| value).collect();
        values.extend(self.program.symbols.defaults.values().cloned());
        for entity in world.entities() {
            values.extend(world.own_properties(entity).map(|(_, value)| value));
        }
        while let Some(value) = values.pop() {
            match &value {
                Value::List(list) => values.extend(list.iter().cloned()),
                Value::Record(record) => values.extend(record.iter().map(|(_, it)| it.clone())),
                plain => self.hold(plain),
            }
        }
        for (watched, watcher) in world.watches() {
            self.unvisited.push((watcher, 0));
            if let Watched::Variable(name) = watched {
                self.store(Variable::Global(name), None);
            }
        }
    }

    fn visit(&mut self, id: ScriptId, pc: Pc) {
        let script = self.program.script(id);
        let op = &script.code[pc as usize].op;
        if let Some((played, _)) = played_by(op) {
            self.play(played);
        }
        op.for_each_expr(&mut |expr| match op {
            Op::Untrigger(_) if matches!(expr.node, Node::Constant(_)) => {}
            _ => self.evaluate(expr),
        });
        if pc == 0 {
            script
                .roles
                .iter()
                .for_each(|role| self.evaluate(&role.from));
        }
        let mut next = op.successors(pc);
        match op {
            Op::Set(variable, value) => self.store(*variable, self.range(value, DEEPEST_DEFINE)),
            Op::Assign(assignment) => {
                if let Some(root) = assignment.root.variable {
                    self.store(root, None);
                }
            }
            Op::Trigger(trigger) => {
                for (name, value) in &trigger.with {
                    self.store(Variable::Global(*name), self.range(value, DEEPEST_DEFINE));
                }
            }
            Op::Call { script, .. } => self.unvisited.push((*script, 0)),
            Op::JumpUnless(condition, otherwise) => match self.truth(condition) {
                Some(true) => next = vec![pc + 1],
                Some(false) => next = vec![*otherwise],
                None => {}
            },
            Op::Menu(menu) => {
                next = vec![menu.end];
                for response in &menu.responses {
                    let needs = response.needs.iter().map(|(condition, _)| condition);
                    let mut conditions = response.guard.iter().chain(needs);
                    if conditions.all(|condition| self.truth(condition) != Some(false)) {
                        next.push(response.body);
                    }
                }
            }
            _ => {}
        }
        self.unvisited.extend(next.into_iter().map(|pc| (id, pc)));
    }

    /// Unless the scripts that an expression can give are all named in it, any may be played.
    fn play(&mut self, played: &Expr) {
        if !self.gives_only_named_scripts(played) {
            self.unvisited
                .extend(self.program.script_ids().map(|id| (id, 0)));
        }
    }

    fn gives_only_named_scripts(&self, expr: &Expr) -> bool {
        let all_do = |parts: &[Expr]| {
            with_stack(|| parts.iter().all(|part| self.gives_only_named_scripts(part)))
        };
        match &expr.node {
            Node::Constant(_) => true,
            Node::If(parts) => all_do(&parts[1..]),
            Node::Builtin(id, arguments) => match self.program.symbols.signature(*id).purpose {
                Some(Purpose::Draws | Purpose::MakesList) => all_do(arguments),
                Some(Purpose::FindsByTag) => true,
                _ => false,
            },
            _ => false,
        }
    }

    /// Notes each script that evaluating an expression could run, or hand on to be run.
    fn evaluate(&mut self, expr: &Expr) {
        let program = self.program;
        match &expr.node {
            Node::Constant(value) => self.hold(value),
            Node::Call(script, _) => self.unvisited.push((*script, 0)),
            Node::Builtin(id, arguments) => {
                let signature = program.symbols.signature(*id);
                if signature.is_for(Purpose::FindsByTag) {
                    let tagged = program.script_ids().filter(|&id| {
                        !program.script(id).tags.is_empty()
                            || !self.world.history(id).added_tags.is_empty()
                    });
                    self.unvisited.extend(tagged.map(|id| (id, 0)));
                } else if signature.is_for(Purpose::AddsTag) {
                    arguments
                        .iter()
                        .take(1)
                        .for_each(|script| self.play(script));
                } else if signature.is_for(Purpose::StartsWatch) {
                    self.watch(arguments);
                } else if signature.named_by(0) == Some(Named::Script) {
                    // It only asks about the script.
                    let rest = arguments
                        .iter()
                        .filter(|it| !matches!(it.node, Node::Constant(_)));
                    return rest.for_each(|argument| with_stack(|| self.evaluate(argument)));
                }
            }
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.evaluate(child)));
    }

    fn watch(&mut self, arguments: &[Expr]) {
        let program = self.program;
        match arguments.first().and_then(Expr::as_text) {
            Some(path) => {
                if let Some(name) = self.world.names().find(path.trim()) {
                    self.store(Variable::Global(name), None);
                }
            }
            None => self.has_grown |= !std::mem::replace(&mut self.is_all_watched, true),
        }
        arguments
            .iter()
            .skip(1)
            .for_each(|watcher| self.play(watcher));
        let is_watcher = |id: &ScriptId| program.script(*id).key.folded().ends_with("willchange");
        self.unvisited
            .extend(program.script_ids().filter(is_watcher).map(|id| (id, 0)));
    }

    /// A script that is held as a value, or named by a text, may be played by whatever finds it.
    fn hold(&mut self, value: &Value) {
        let script = match value {
            Value::Script(script) => Some(*script),
            Value::Text(name) => self.program.script_called(name).ok(),
            _ => None,
        };
        self.unvisited.extend(script.map(|id| (id, 0)));
    }

    fn store(&mut self, variable: Variable, stored: Range) {
        let Variable::Global(name) = variable else {
            return;
        };
        let old = self.range_of(name);
        self.has_grown |= !self.ranges.contains_key(&name);
        let (range, growths) = self.ranges.entry(name).or_insert((old, 0));
        let joined = old
            .zip(stored)
            .map(|((least, most), (new_least, new_most))| {
                let is_endless = *growths >= MOST_GROWTHS;
                (
                    if is_endless && new_least < least {
                        f64::NEG_INFINITY
                    } else {
                        least.min(new_least)
                    },
                    if is_endless && new_most > most {
                        f64::INFINITY
                    } else {
                        most.max(new_most)
                    },
                )
            });
        if joined != old {
            *range = joined;
            *growths += 1;
            self.has_grown = true;
        }
    }

    fn range_of(&self, name: Name) -> Range {
        if self.is_all_watched || name.is_known() {
            return None;
        }
        match self.ranges.get(&name) {
            Some((range, _)) => *range,
            None => self
                .world
                .variable(name)
                .as_number()
                .map(|number| (number, number)),
        }
    }

    fn range(&self, expr: &Expr, depth: u32) -> Range {
        match &expr.node {
            Node::Constant(value) => value.as_number().map(|number| (number, number)),
            Node::Global(name) => self.range_of(*name),
            Node::Dice { count, sides } => Some((*count as f64, *count as f64 * *sides as f64)),
            Node::Compare(..) | Node::Not(_) => Some((0.0, 1.0)),
            Node::Negate(inner) => {
                with_stack(|| self.range(inner, depth)).map(|(least, most)| (-most, -least))
            }
            Node::Define(id, _) => {
                self.range(&self.program.define(*id).body, depth.checked_sub(1)?)
            }
            Node::Arithmetic(first, rest) => with_stack(|| {
                let (mut least, mut most) = self.range(first, depth)?;
                for (operator, term) in rest {
                    let (term_least, term_most) = self.range(term, depth)?;
                    (least, most) = match operator {
                        Arithmetic::Add => (least + term_least, most + term_most),
                        Arithmetic::Subtract => (least - term_most, most - term_least),
                        _ => return None,
                    };
                }
                Some((least, most)).filter(|_| least <= most)
            }),
            _ => None,
        }
    }

    fn truth_within(&self, condition: &Expr, depth: u32) -> Option<bool> {
        let truth = |part: &Expr| with_stack(|| self.truth_within(part, depth));
        match &condition.node {
            Node::Constant(value) => Some(value.is_true()),
            Node::Not(inner) => truth(inner).map(|truth| !truth),
            Node::And(parts) | Node::Or(parts) => {
                let deciding = matches!(condition.node, Node::Or(_));
                let truths: Vec<_> = parts.iter().map(truth).collect();
                if truths.contains(&Some(deciding)) {
                    Some(deciding)
                } else {
                    (!truths.contains(&None)).then_some(!deciding)
                }
            }
            Node::Define(id, _) => {
                self.truth_within(&self.program.define(*id).body, depth.checked_sub(1)?)
            }
            Node::Compare(comparison, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.range(side, depth));
                compared(*comparison, left?, right?)
            }
            _ => match self.range(condition, depth)? {
                (0.0, 0.0) => Some(false),
                (least, most) => (least > 0.0 || most < 0.0).then_some(true),
            },
        }
    }
}

/// Two values that act as one number may still be unequal, as `true` and 1 could be.
fn compared(comparison: Comparison, left: (f64, f64), right: (f64, f64)) -> Option<bool> {
    let is_below = left.1 < right.0;
    let is_above = left.0 > right.1;
    let (holds, fails) = match comparison {
        Comparison::Equal => (false, is_below || is_above),
        Comparison::Unequal => (is_below || is_above, false),
        Comparison::Less => (is_below, left.0 >= right.1),
        Comparison::AtMost => (left.1 <= right.0, is_above),
        Comparison::Greater => (is_above, left.1 <= right.0),
        Comparison::AtLeast => (left.0 >= right.1, is_below),
        Comparison::In => (false, false),
    };
    (holds || fails).then_some(holds)
}
