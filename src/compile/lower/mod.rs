//! Lowers scripts to flat operations.

mod assignment;
mod contest;
mod menu;
mod places;
mod playing;
mod prose_lines;
mod statement;
mod varying;

use super::effects::Context;
use super::symbols::assigned_in;
use super::{
    Compiler, Construct, Expr, Hook, Instruction, Loop, Memory, Op, Origin, OutlineLine, Pc, Role,
    Script, Site, Slot, Stop,
};
use crate::base::{
    Effects, Name, ScriptKind, Span, Text, Value, fault, hash_text, same_name, series, with_stack,
};
use crate::syntax::ast::{self, Offer, StatementKind};
pub(super) use prose_lines::check_line_ids;

/// The operations of the script being compiled, and what encloses the present statement.
#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    outline: Vec<OutlineLine>,
    /// That of the next line of the outline.
    depth: usize,
    stops: Vec<Stop>,
    sites: Vec<Site>,
    statement: Span,
    held: Vec<(Span, Slot)>,
    /// The loops that `break` could leave.
    loops: Vec<OpenLoop>,
    /// The `foreach` loops and `for` responses, whose variables a save must hold.
    turns: Vec<Loop>,
    /// Where each menu asks.
    menus: Vec<Pc>,
    pub places: places::Places,
    is_ending: bool,
}

struct OpenLoop {
    start: Pc,
    breaks: Vec<Pc>,
}

impl Compiler<'_> {
    pub(super) fn script(&mut self, tree: &ast::Script, key: &Text) -> Script {
        self.salt = hash_text(key.folded());
        self.scope.assigned = assigned_in(tree);
        self.scope.declare_parameters(&tree.parameters);
        self.reserve_scratch_for_fragments(&tree.body);
        self.find_places(&tree.body);
        self.code.is_ending = tree.kind == ScriptKind::Ending;
        for parameter in &tree.parameters {
            self.outline(OutlineLine {
                name: Some(parameter.name),
                ..OutlineLine::new(Construct::Parameter)
            });
        }
        for role in &tree.roles {
            let list = role
                .from
                .span
                .to(role.by.as_ref().unwrap_or(&role.from).span);
            self.outline(OutlineLine {
                name: Some(role.name.name),
                ..OutlineLine::with_code(Construct::Role, list)
            });
        }
        let condition = tree
            .staging
            .condition
            .as_ref()
            .map(|condition| self.pure("a staging condition", condition));
        let weight = tree
            .weight
            .as_ref()
            .map(|weight| self.pure("a weight", weight));
        let priority = tree
            .priority
            .as_ref()
            .map(|priority| self.pure("a priority", priority));
        let offer = self.offer(&tree.offer);
        let roles = self.roles(&tree.roles);
        let hooks = self.hooks(tree);
        let header = tree.name.map_or(tree.span, |name| name.span);
        if tree.kind == ScriptKind::Status {
            self.context = Context::silent("a status page");
        } else if let Some(place) = hooks.iter().find_map(|hook| hook.silent_place()) {
            self.context = Context::silent(place);
        } else if key.folded().starts_with("fragment_") && key.folded().ends_with("willchange") {
            self.context = Context::silent("a watcher");
        }
        if tree.kind == ScriptKind::Scene || hooks.contains(&Hook::Host) {
            self.begin_statement(Span {
                end: header.start,
                ..header
            });
            self.outline(OutlineLine::new(Construct::Start));
            self.mark_stop();
            self.emit(
                if tree.kind == ScriptKind::Scene {
                    Op::BeforeScene
                } else {
                    Op::OfferToHost
                },
                header,
            );
        }
        let is_guarded = hooks
            .iter()
            .any(|hook| !matches!(hook, Hook::Host | Hook::Test));
        let skip = condition
            .clone()
            .filter(|_| is_guarded)
            .map(|condition| self.jump_unless(condition));
        self.block(&tree.body);
        self.land(skip);
        Script {
            kind: tree.kind,
            origin: if tree.name.is_some() {
                Origin::Header
            } else {
                Origin::File
            },
            picture: tree.staging.picture.clone(),
            side: tree.staging.side,
            rest: match &tree.rest {
                Some(rest) => Some(self.settings.calendar.minutes(rest)),
                None => tree
                    .staging
                    .may_repeat
                    .then(|| self.settings.repeat_after()),
            },
            has_own_rest: tree.rest.is_some(),
            tags: tree
                .tags
                .iter()
                .map(|tag| self.names.text(tag.name).clone())
                .collect(),
            span: tree.span,
            condition,
            hooks,
            weight,
            priority,
            offer,
            roles,
            ..self.finish_script(key.clone(), &tree.parameters, header)
        }
    }

    /// A block that has no header: an action's `do`, or what was typed.
    pub(super) fn action_script(
        &mut self,
        body: &ast::Block,
        locals: &[ast::Ident],
        key: Text,
        at: Span,
    ) -> Script {
        self.salt = hash_text(key.folded());
        self.scope.declare_in_order(locals);
        self.reserve_scratch_for_fragments(body);
        self.find_places(body);
        self.block(body);
        self.finish_script(key, locals, at)
    }

    fn finish_script(&mut self, key: Text, parameters: &[ast::Ident], header: Span) -> Script {
        self.begin_statement(header);
        self.emit(Op::Return(Expr::constant(Value::Nothing, header)), header);
        let parts = self.parts();
        let counters_gone_to = self.aim_gotos();
        let Code {
            instructions,
            stops,
            sites,
            outline,
            ..
        } = std::mem::take(&mut self.code);
        Script {
            key,
            kind: ScriptKind::Code,
            origin: Origin::Action,
            parameters: parameters.iter().map(|parameter| parameter.name).collect(),
            scratch: std::mem::take(&mut self.scope.scratch),
            slots: self.scope.slots,
            code: instructions,
            span: header,
            stops,
            sites,
            has_memories: outline.iter().any(|line| line.is_remembered),
            outline,
            counters_gone_to,
            parts,
            owner: None,
            picture: None,
            side: None,
            condition: None,
            rest: None,
            has_own_rest: false,
            tags: Vec::new(),
            hooks: Vec::new(),
            weight: None,
            priority: None,
            offer: Offer::default(),
            roles: Vec::new(),
        }
    }

    pub(super) fn block(&mut self, block: &[ast::Statement]) {
        with_stack(|| {
            for statement in block {
                self.statement(statement);
            }
        });
    }

    /// Adds a line to the script's outline.
    pub(super) fn outline(&mut self, line: OutlineLine) {
        self.code.outline.push(OutlineLine {
            depth: self.code.depth,
            ..line
        });
    }

    /// What the next line of the outline is remembered by.
    fn next_memory(&self) -> Memory {
        self.code.outline.len() as Memory
    }

    /// Lowers a block that stands under the last line of the outline.
    pub(super) fn inner_block(&mut self, block: &[ast::Statement]) {
        self.code.depth += 1;
        self.block(block);
        self.code.depth -= 1;
    }

    pub(super) fn pc(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    pub(super) fn emit(&mut self, op: Op, span: Span) -> Pc {
        self.code.instructions.push(Instruction { op, span });
        self.pc() - 1
    }

    pub(super) fn jump_unless(&mut self, condition: Expr) -> Pc {
        let span = condition.span;
        let condition = self.hoist(condition);
        self.emit(Op::JumpUnless(condition, 0), span)
    }

    /// Makes earlier jumps lead to the next operation.
    pub(super) fn land(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let here = self.pc();
        for jump in jumps {
            match &mut self.code.instructions[jump as usize].op {
                Op::Jump(target)
                | Op::JumpUnless(_, target)
                | Op::Next(_, target)
                | Op::Once(_, target) => *target = here,
                Op::Contest(contest) => contest.if_lost = here,
                _ => {}
            }
        }
    }

    /// Ends the last statement, and frees the slots that it held.
    pub(super) fn begin_statement(&mut self, span: Span) {
        let Code {
            sites,
            statement,
            held,
            ..
        } = &mut self.code;
        for &(_, slot) in held.iter() {
            self.scope.release(slot);
        }
        let held = std::mem::take(held);
        if let Some(site) = sites
            .last_mut()
            .filter(|site| site.span == *statement && !held.is_empty())
        {
            site.held = held;
        }
        *statement = span;
    }

    /// A slot for the value of the code at a span, until the statement ends.
    pub(super) fn slot_for(&mut self, span: Span) -> Slot {
        let slot = self.scope.temporary();
        self.code.held.push((span, slot));
        slot
    }

    /// Notes that a frame can wait at the next operation.
    pub(super) fn mark_stop(&mut self) {
        let pc = self.pc();
        let Code {
            stops,
            sites,
            outline,
            turns,
            statement,
            held,
            ..
        } = &mut self.code;
        if sites.last().is_none_or(|site| site.span != *statement) {
            sites.push(Site {
                span: *statement,
                loops: turns.clone(),
                held: Vec::new(),
            });
        }
        stops.push(Stop {
            pc,
            site: sites.len() - 1,
            held: held.len(),
            line: outline.len() - 1,
            may_wait: false,
        });
    }

    /// A fragment may use any scratch variable, and hands it back to its caller.
    fn reserve_scratch_for_fragments(&mut self, body: &ast::Block) {
        let mut calls_fragment = false;
        for statement in body {
            statement
                .walk(&mut |inner| calls_fragment |= matches!(inner.kind, StatementKind::Call(_)));
        }
        for letter in Name::scratch().filter(|_| calls_fragment) {
            self.scope.scratch_slot(letter);
        }
    }

    fn offer(&mut self, tree: &Offer<ast::Expr>) -> Offer<Expr> {
        Offer {
            label: tree.label.as_ref().map(|label| self.shown_prose(label)),
            verbs: tree.verbs.clone(),
            needs: self.needs(&tree.needs),
        }
    }

    fn roles(&mut self, trees: &[ast::Role]) -> Vec<Role> {
        let mut seen = crate::base::Map::default();
        let roles = trees.iter().map(|ast::Role { name, from, by }| {
            if let Some(first) = seen.insert(name.name, name.span) {
                let twice = fault!(
                    name.span =>
                    "this role is cast twice";
                    "give each role a name of its own"
                );
                self.faults
                    .push(twice.related("it is first cast here", first));
            }
            let from = self.pure("a casting list", from);
            let by = by.as_ref().map(|by| self.pure("a casting list", by));
            Role {
                name: name.name,
                variable: self.variable(*name),
                from,
                by,
                span: name.span,
            }
        });
        roles.collect()
    }

    fn hooks(&mut self, tree: &ast::Script) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for tag in &tree.tags {
            let typed = self.names.text(tag.name);
            let Some(&(hook, word, allowed)) =
                Hook::ALL.iter().find(|(_, word, _)| same_name(word, typed))
            else {
                continue;
            };
            if tree.kind != ScriptKind::Code {
                let inert = fault!(
                    tag.span =>
                    "`@{word}` makes only a code script a hook, so here it is a plain tag";
                    "give the tag a script of its own, in three lines: `code: opening`, `@{word}` \
                     and `trigger` with this one's name"
                );
                self.faults.push(inert.warning("hook-on-scene"));
            } else if let Some(extra) = tree
                .parameters
                .get(allowed.len())
                .filter(|_| hook != Hook::Host)
            {
                let given = if allowed.is_empty() {
                    "nothing".to_owned()
                } else {
                    format!("only {}", series(allowed, "and"))
                };
                self.faults.push(fault!(
                    extra.span =>
                    "a `@{word}` hook is given {given}";
                    "remove this parameter"
                ));
            } else if !hooks.contains(&hook) {
                hooks.push(hook);
            }
            if hook == Hook::Host && tree.kind == ScriptKind::Code {
                self.does(Effects::ASKS, tag.span);
            }
        }
        hooks
    }
}
