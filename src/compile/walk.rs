//! Visits all of a program's code.

use super::{Condition, ContestRule, Expr, Key, Op, Program, Prose, Script, Test};

type Visit<'v, 'p> = &'v mut dyn FnMut(&'p Expr);

impl Op {
    /// Where its script may go on after it, if it stands at `pc`.
    #[cfg(feature = "tools")]
    pub fn successors(&self, pc: super::Pc) -> Vec<super::Pc> {
        match self {
            Op::Return(_) => Vec::new(),
            Op::Goto(script) if matches!(script.node, super::Node::Constant(_)) => Vec::new(),
            Op::Jump(target) | Op::Repeat(target) => vec![*target],
            Op::JumpUnless(_, target) | Op::Next(_, target) | Op::Once(_, target) => {
                vec![pc + 1, *target]
            }
            Op::Contest(contest) => vec![pc + 1, contest.if_lost],
            Op::InTurn(choice) | Op::OneOf(choice) => {
                let bodies = choice.arms.iter().map(|arm| arm.body);
                bodies.chain([choice.end]).collect()
            }
            Op::Menu(menu) => {
                let bodies = menu.responses.iter().map(|response| response.body);
                bodies.chain([menu.end]).collect()
            }
            _ => vec![pc + 1],
        }
    }

    /// Its outermost expressions.
    pub fn for_each_expr<'p>(&'p self, visit: Visit<'_, 'p>) {
        match self {
            Op::Set(_, expr)
            | Op::Hold(_, expr)
            | Op::JumpUnless(expr, _)
            | Op::StartLoop(_, expr)
            | Op::Advance(expr, _)
            | Op::Cue(_, expr) => visit(expr),
            Op::Perform(expr)
            | Op::Expect(expr)
            | Op::Return(expr)
            | Op::Goto(expr)
            | Op::Fragment(expr) => visit(expr),
            Op::Assign(assignment) => {
                let keys = assignment.keys.iter().filter_map(|key| {
                    if let Key::Computed(key) = key {
                        Some(key)
                    } else {
                        None
                    }
                });
                for part in [&assignment.root.expr, &assignment.value]
                    .into_iter()
                    .chain(keys)
                {
                    visit(part);
                }
            }
            Op::Say(prose, delivery) => {
                if let Some(speaker) = &delivery.speaker {
                    visit(speaker);
                }
                prose.for_each_expr(visit);
            }
            Op::InTurn(choice) | Op::OneOf(choice) => {
                for guard in choice.arms.iter().flat_map(|arm| &arm.guard) {
                    visit(guard);
                }
            }
            Op::Contest(contest) => match &contest.rule {
                ContestRule::Standard { difficulty, bonus } => {
                    for part in [difficulty, bonus] {
                        visit(part);
                    }
                }
                ContestRule::Own(score) => visit(score),
            },
            Op::Trigger(trigger) | Op::Untrigger(trigger) => {
                let delay = trigger.delay.iter().map(|(delay, _)| delay);
                let with = trigger.with.iter().map(|(_, value)| value);
                for part in [&trigger.script].into_iter().chain(delay).chain(with) {
                    visit(part);
                }
            }
            Op::Call { arguments, .. } => {
                for argument in arguments {
                    visit(argument);
                }
            }
            Op::Menu(menu) => {
                for response in &menu.responses {
                    if let Some((_, list)) = &response.each {
                        visit(list);
                    }
                    for condition in response
                        .guard
                        .iter()
                        .chain(response.needs.iter().map(|(condition, _)| condition))
                    {
                        visit(condition);
                    }
                    let reasons = response.needs.iter().map(|(_, reason)| reason);
                    for prose in [&response.label].into_iter().chain(reasons) {
                        prose.for_each_expr(visit);
                    }
                }
                for advice in &menu.advice {
                    if let Some(who) = &advice.who {
                        visit(who);
                    }
                    advice.prose.for_each_expr(visit);
                }
            }
            Op::Jump(_)
            | Op::Repeat(_)
            | Op::Next(..)
            | Op::Once(..)
            | Op::Remember(..)
            | Op::BeforeScene
            | Op::OfferToHost
            | Op::Ask { .. } => {}
        }
    }
}

impl Script {
    /// The outermost expressions of the lines under its header, but for its roles.
    pub fn preamble_exprs(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = [&self.condition, &self.weight, &self.priority]
            .into_iter()
            .flatten()
            .collect();
        for (condition, reason) in &self.offer.needs {
            all.push(condition);
            reason.for_each_expr(&mut |expr| all.push(expr));
        }
        if let Some(label) = &self.offer.label {
            label.for_each_expr(&mut |expr| all.push(expr));
        }
        all
    }

    /// The outermost expressions of its staging and its statements.
    pub fn for_each_expr<'p>(&'p self, visit: Visit<'_, 'p>) {
        let roles = self
            .roles
            .iter()
            .flat_map(|role| [&role.from].into_iter().chain(&role.by));
        for expr in self.preamble_exprs().into_iter().chain(roles) {
            visit(expr);
        }
        for instruction in &self.code {
            instruction.op.for_each_expr(visit);
        }
    }
}

impl Program {
    /// An expression and all that is inside it, through `define`s and derived properties.
    #[cfg(feature = "tools")]
    pub fn parts_of<'p>(&'p self, expr: &'p Expr) -> Vec<&'p Expr> {
        let mut entered = crate::base::Set::default();
        let mut parts = vec![expr];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            part.for_each_child(&mut |child| parts.push(child));
            let mut defines = Vec::new();
            for reference in part.references(&self.symbols) {
                match reference.target {
                    super::Target::Define(id) => defines.push(id),
                    super::Target::Property(name) => {
                        defines.extend(self.symbols.derived(name).iter().map(|(_, id)| id));
                    }
                    _ => {}
                }
            }
            defines.retain(|&id| entered.insert(id));
            parts.extend(defines.into_iter().map(|id| &self.define(id).body));
        }
        parts
    }

    /// Every expression of the scripts, the `define`s and the catalogue, with all that is inside
    /// them.
    pub fn for_each_expr<'p>(&'p self, visit: Visit<'_, 'p>) {
        let mut unvisited: Vec<&Expr> = self.defines.iter().map(|define| &define.body).collect();
        for script in &self.scripts {
            script.for_each_expr(&mut |expr| unvisited.push(expr));
        }
        self.for_each_catalogue_expr(&mut |expr| unvisited.push(expr));
        while let Some(expr) = unvisited.pop() {
            visit(expr);
            expr.for_each_child(&mut |child| unvisited.push(child));
        }
    }

    /// The outermost expressions of the catalogue, but for those of its `do` blocks, which are
    /// scripts.
    pub fn for_each_catalogue_expr<'p>(&'p self, visit: Visit<'_, 'p>) {
        let catalogue = &self.catalogue;
        let types = || catalogue.types.values();
        let features = || catalogue.features.values();
        let mut wording: Vec<&Prose> = catalogue.phrases.values().flatten().collect();
        wording.extend(types().flat_map(|known| &known.chatter).map(|line| &**line));
        for state in types()
            .flat_map(|known| &known.states)
            .chain(features().flat_map(|kind| &kind.states))
        {
            wording.extend(
                [&state.tag, &state.when_set, &state.when_unset]
                    .into_iter()
                    .flatten(),
            );
        }
        for feature in types().flat_map(|known| &known.features) {
            wording.extend(feature.appearance.lines());
        }
        wording.extend(catalogue.components.values().flat_map(|it| &it.description));
        for action in catalogue.all_actions() {
            wording.extend(
                action
                    .checks
                    .iter()
                    .map(|check| &check.refusal)
                    .chain([&action.to_actor, &action.to_others])
                    .flatten(),
            );
            for check in &action.checks {
                visit(&check.condition);
            }
        }
        for prose in wording {
            prose.for_each_expr(visit);
        }
        for default in types().flat_map(|known| known.defaults.values()) {
            visit(default);
        }
        for drive in catalogue
            .components
            .values()
            .flat_map(|component| &component.drives)
        {
            visit(&drive.condition);
        }
        let of_types = types()
            .flat_map(|known| &known.features)
            .flat_map(|feature| &feature.conditions);
        let of_kinds = features().flat_map(|kind| &kind.conditions).chain(
            catalogue
                .conditions
                .values()
                .flat_map(|kind| &kind.conditions),
        );
        let mut conditions: Vec<&Condition> = of_types
            .chain(of_kinds)
            .map(|condition| &**condition)
            .collect();
        while let Some(condition) = conditions.pop() {
            match &condition.test {
                Test::When(expr) => visit(expr),
                Test::All(inner) | Test::Any(inner) | Test::Not(inner) => {
                    conditions.extend(inner.iter().map(|each| &**each))
                }
                Test::Named(..) => {}
            }
        }
    }
}
