//! What in a world can make a difference to where the story goes.
//!
//! Two worlds that differ only in the rest count as one. It begins with what the staging of
//! scripts reads, and adds whatever is read by an operation that matters, until nothing is added.
//! An operation that only prints does not matter, and nor does a branch over nothing but such.

use super::bounds::Bounds;
use super::clock::ClockUse;
use crate::base::{
    Cue, Effects, Name, Named, Purpose, QuestionKind, ScriptId, ScriptKind, Set, Signature,
};
use crate::compile::{
    Assignment, DefineId, Expr, Hook, Key, Node, Op, Pc, Program, Script, Slot, Symbol, Variable,
};
use crate::syntax::ast::Part;
use crate::tools::links::Spot;
use crate::world::{Watched, World};

/// What can hold a value. A record's field counts as a property.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Variable(Name),
    Property(Name),
    /// Scratch variables are lent from script to script, so they go by name.
    Scratch(Name),
    Local(ScriptId, Slot),
}

#[derive(Default)]
pub(super) struct Relevance {
    holders: Set<Holder>,
    /// The derived properties that have been read into.
    derived: Set<DefineId>,
    has_all_variables: bool,
    has_all_properties: bool,
    /// Whether things, people or the map take part, which read what they like.
    pub has_systems: bool,
    pub has_saga: bool,
    pub has_watchers: bool,
    pub has_play_counts: bool,
    /// Whether wording that varies by itself, as `<a/b>` does, is kept in a value.
    pub has_varied_wording: bool,
    pub clock: ClockUse,
    /// By script and operation.
    matters: Vec<Vec<bool>>,
    /// The variables that always hold the same entity.
    fixed_owners: Set<Name>,
}

impl Holder {
    pub fn local(program: &Program, id: ScriptId, slot: Slot) -> Holder {
        let scratch = program
            .script(id)
            .scratch
            .iter()
            .find(|(_, own)| *own == slot);
        scratch.map_or(Holder::Local(id, slot), |(name, _)| Holder::Scratch(*name))
    }

    pub fn of(program: &Program, id: ScriptId, variable: Variable) -> Holder {
        match variable {
            Variable::Global(name) => Holder::Variable(name),
            Variable::Local(slot) => Holder::local(program, id, slot),
        }
    }

    /// What an expression of a script reads by name. The locals of a `define` pass for the
    /// script's, which only makes a few more count.
    pub fn read_by(program: &Program, id: Option<ScriptId>, expr: &Expr) -> Vec<Holder> {
        let mut read = Vec::new();
        for part in program.parts_of(expr) {
            match &part.node {
                Node::Global(name) | Node::GlobalOr(name, _) => read.push(Holder::Variable(*name)),
                Node::CallersScratch(name) => read.push(Holder::Scratch(*name)),
                Node::Local(slot) | Node::Take(slot) => {
                    read.extend(id.map(|id| Holder::local(program, id, *slot)));
                }
                Node::Contestant(skill, _) => read.push(Holder::Property(*skill)),
                Node::Path(_, keys) => read.extend(keys.iter().filter_map(|key| match key {
                    Key::Named(key) => Some(Holder::Property(key.name)),
                    Key::Computed(_) => None,
                })),
                _ => {}
            }
        }
        read
    }
}

impl Relevance {
    pub fn of(
        program: &Program,
        world: &World,
        bounds: Option<&Bounds>,
        targets: &Set<Spot>,
        goal: Option<&Expr>,
    ) -> Self {
        let scripts = program.scripts.iter();
        let mut relevance = Relevance {
            matters: scripts
                .map(|script| vec![false; script.code.len()])
                .collect(),
            fixed_owners: fixed_owners(program, world),
            ..Relevance::default()
        };
        let mut reader = Reader {
            program,
            world,
            bounds,
            relevance: &mut relevance,
        };
        reader.begin(goal);
        let mut before = None;
        while before != Some(reader.relevance.size()) {
            before = Some(reader.relevance.size());
            for id in program.script_ids() {
                reader.script(id, targets);
            }
        }
        relevance
    }

    pub fn has(&self, holder: Holder) -> bool {
        match holder {
            Holder::Variable(_) if self.has_all_variables => true,
            // The engine reads these by itself, though a name only to print it or to parse a command.
            Holder::Property(name) if name.is_known() && name != Name::NAME => true,
            Holder::Property(_) if self.has_all_properties => true,
            _ => self.holders.contains(&holder),
        }
    }

    pub fn matters(&self, (id, pc): Spot) -> bool {
        self.matters[id.index()][pc as usize]
    }

    fn size(&self) -> (usize, [bool; 3]) {
        let flags = [
            self.has_all_variables,
            self.has_all_properties,
            self.has_saga,
        ];
        (self.holders.len(), flags)
    }
}

struct Reader<'r> {
    program: &'r Program,
    world: &'r World,
    bounds: Option<&'r Bounds<'r>>,
    relevance: &'r mut Relevance,
}

impl Reader<'_> {
    fn begin(&mut self, goal: Option<&Expr>) {
        let program = self.program;
        self.read_holder(Holder::Variable(Name::PLAYER));
        self.read_holder(Holder::Scratch(Name::NEW_VALUE));
        goal.inspect(|goal| self.read(None, goal));
        for (watched, _) in self.world.watches() {
            let (Watched::Variable(name) | Watched::Property(_, name)) = watched;
            self.read_name(name);
        }
        let kinds = [Name::LOCATION, Name::ITEM, Name::PROP, Name::AREA];
        if kinds
            .iter()
            .any(|&kind| self.world.of_kind(kind).next().is_some())
        {
            self.use_systems();
        }
        for id in program.script_ids() {
            let script = program.script(id);
            let needs = script.offer.needs.iter().map(|(condition, _)| condition);
            for condition in script.condition.iter().chain(needs) {
                self.read_condition(id, condition);
            }
            for expr in script.weight.iter().chain(&script.priority) {
                self.read(Some(id), expr);
            }
            for role in &script.roles {
                self.read(Some(id), &role.from);
                role.by
                    .iter()
                    .for_each(|by| self.read_named_property(Some(id), by));
            }
        }
    }

    fn script(&mut self, id: ScriptId, targets: &Set<Spot>) {
        let script = self.program.script(id);
        if script.hooks.contains(&Hook::Test) {
            return;
        }
        for pc in (0..script.code.len() as Pc).rev() {
            if self
                .bounds
                .is_some_and(|bounds| !bounds.is_possible((id, pc)))
            {
                continue;
            }
            let matters = targets.contains(&(id, pc)) || self.has_effect(id, script, pc);
            if matters && !self.relevance.matters((id, pc)) {
                self.relevance.matters[id.index()][pc as usize] = true;
                self.read_operation(id, &script.code[pc as usize].op);
            }
            if let Op::Ask {
                kind: QuestionKind::Name,
                arguments,
                result,
            } = &script.code[pc as usize].op
                && self.relevance.has(Holder::local(self.program, id, *result))
            {
                self.read_slots(id, arguments.iter().skip(1).map(|(slot, _)| *slot));
            }
        }
    }

    fn has_effect(&self, id: ScriptId, script: &Script, pc: Pc) -> bool {
        let op = &script.code[pc as usize].op;
        let mut changes_anything = false;
        op.for_each_expr(&mut |expr| changes_anything |= self.is_impure(expr));
        let has = |variable| self.relevance.has(Holder::of(self.program, id, variable));
        changes_anything
            || match op {
                Op::Say(..) => self.relevance.has_saga,
                Op::Cue(cue, _) => *cue == Cue::Speaker && has(Variable::Global(Name::SPEAKER)),
                Op::Expect(_) | Op::Perform(_) => false,
                Op::Set(variable, _) => has(*variable),
                Op::Hold(slot, _) => has(Variable::Local(*slot)),
                Op::Assign(assignment) => self.is_relevant_store(id, assignment),
                // A status page cannot change anything, so only a target in it counts.
                Op::Return(_) => script.kind != ScriptKind::Status,
                Op::Jump(target) => *target <= pc,
                Op::JumpUnless(..) | Op::Once(..) | Op::InTurn(_) | Op::OneOf(_) => {
                    self.passes_over_anything(id, script, pc)
                }
                _ => true,
            }
    }

    /// Whether anything that matters stands between a branch and the place where its ways meet.
    fn passes_over_anything(&self, id: ScriptId, script: &Script, branch: Pc) -> bool {
        let mut meeting = branch + 1;
        let mut pc = branch;
        while pc < meeting {
            if pc > branch && self.relevance.matters((id, pc)) {
                return true;
            }
            let op = &script.code[pc as usize].op;
            if !matches!(op, Op::Return(_)) {
                let next = op.successors(pc).into_iter().filter(|&next| next > pc + 1);
                meeting = next.fold(meeting, Pc::max);
            }
            pc += 1;
        }
        false
    }

    fn is_relevant_store(&self, id: ScriptId, assignment: &Assignment) -> bool {
        let is_fixed = |name| self.relevance.fixed_owners.contains(&name);
        match (&assignment.keys[..], assignment.root.variable) {
            ([Key::Named(key)], Some(Variable::Global(owner))) if is_fixed(owner) => {
                self.relevance.has(Holder::Property(key.name))
            }
            (keys, root) => {
                // A store into a record changes the whole of it.
                let holder = root.map(|root| Holder::of(self.program, id, root));
                holder.is_some_and(|holder| self.relevance.has(holder))
                    || keys.iter().any(|key| match key {
                        Key::Named(key) => self.relevance.has(Holder::Property(key.name)),
                        Key::Computed(_) => true,
                    })
            }
        }
    }

    fn is_impure(&self, expr: &Expr) -> bool {
        self.program
            .parts_of(expr)
            .iter()
            .any(|part| match &part.node {
                Node::Call(..) => true,
                Node::Builtin(id, _) => {
                    let effects = self.program.symbols.signature(*id).effects;
                    effects.any(Effects::CHANGES | Effects::RUNS_CODE)
                }
                _ => false,
            })
    }

    fn read_operation(&mut self, id: ScriptId, op: &Op) {
        match op {
            Op::Say(..) if !self.relevance.has_saga => {}
            Op::JumpUnless(condition, _) => self.read_condition(id, condition),
            Op::Menu(menu) => {
                for response in &menu.responses {
                    let needs = response.needs.iter().map(|(condition, _)| condition);
                    let list = response.each.iter().map(|(_, list)| list);
                    for expr in response.guard.iter().chain(needs).chain(list) {
                        self.read(Some(id), expr);
                    }
                    self.read_slots(id, response.each.iter().map(|(over, _)| over.variable));
                }
            }
            _ => op.for_each_expr(&mut |expr| self.read(Some(id), expr)),
        }
        match op {
            Op::Next(over, _) => self.read_slots(id, [over.list, over.position]),
            Op::Assign(assignment) => self.read_slots(id, assignment.owner),
            Op::Contest(contest) => {
                self.read_slots(id, [contest.person]);
                self.read_property(contest.skill);
            }
            Op::Ask {
                kind: QuestionKind::Number | QuestionKind::From,
                arguments,
                ..
            } => {
                self.read_slots(id, arguments.iter().skip(1).map(|(slot, _)| *slot));
            }
            _ => {}
        }
    }

    /// One that always comes out the same depends on nothing.
    fn read_condition(&mut self, id: ScriptId, condition: &Expr) {
        let is_decided = self
            .bounds
            .is_some_and(|bounds| bounds.truth(condition).is_some());
        if !is_decided || self.is_impure(condition) {
            self.read(Some(id), condition);
        }
    }

    fn read(&mut self, id: Option<ScriptId>, expr: &Expr) {
        let program = self.program;
        self.relevance
            .holders
            .extend(Holder::read_by(program, id, expr));
        let parts = program.parts_of(expr);
        self.relevance.clock.read(program, &parts);
        for part in parts {
            match &part.node {
                Node::Builtin(builtin, arguments) => {
                    self.read_builtin(id, program.symbols.signature(*builtin), arguments);
                }
                Node::Path(_, keys) if keys.iter().any(|key| matches!(key, Key::Computed(_))) => {
                    self.read_every_property();
                }
                Node::Contestant(skill, _) => {
                    self.read_property(*skill);
                    self.read_advisors();
                }
                Node::Prose(prose) if prose.as_plain().is_none() => {
                    let is_plain =
                        |part: &Part<Expr>| matches!(part, Part::Plain(_) | Part::Value(_));
                    self.relevance.has_varied_wording |= !prose.parts.iter().all(is_plain);
                    self.read_property(Name::NAME);
                }
                _ => {}
            }
        }
    }

    fn read_builtin(&mut self, id: Option<ScriptId>, signature: &Signature, arguments: &[Expr]) {
        let mut is_explained = false;
        for position in 0..signature.parameters.len() {
            let argument = arguments.get(position);
            match signature.named_by(position) {
                Some(Named::Property) => {
                    argument.inspect(|name| self.read_named_property(id, name));
                    is_explained |= signature.parameter(0) == "list";
                }
                Some(Named::Watched) => {
                    self.read_watched(argument);
                    is_explained = true;
                }
                Some(Named::Kind | Named::Script | Named::Tag) => is_explained = true,
                _ => {}
            }
        }
        match signature.purpose {
            Some(Purpose::GivesSaga) => self.relevance.has_saga = true,
            Some(Purpose::Counts) => self.relevance.has_play_counts |= is_explained,
            Some(Purpose::Destroys | Purpose::GivesDeck) => {}
            _ if is_explained => {}
            _ if signature
                .effects
                .any(Effects::READS_WORLD | Effects::CHANGES | Effects::RUNS_CODE) =>
            {
                self.use_systems();
            }
            _ => {}
        }
    }

    fn read_watched(&mut self, path: Option<&Expr>) {
        let Some(path) = path.and_then(Expr::as_text) else {
            self.relevance.has_all_variables = true;
            self.relevance.has_watchers = true;
            return self.read_every_property();
        };
        for word in path.split('.') {
            if let Some(name) = self.world.names().find(word.trim()) {
                self.read_name(name);
            }
        }
        self.read_holder(Holder::Variable(self.program.symbols.subject));
    }

    fn read_named_property(&mut self, id: Option<ScriptId>, name: &Expr) {
        self.read(id, name);
        match name
            .as_text()
            .map(|text| self.world.names().find_text(text))
        {
            Some(known) => known.into_iter().for_each(|name| self.read_property(name)),
            None => self.read_every_property(),
        }
    }

    fn read_property(&mut self, name: Name) {
        self.read_holder(Holder::Property(name));
        for (_, define) in self.program.symbols.derived(name) {
            // A derived property may read itself, of another entity.
            if self.relevance.derived.insert(*define) {
                self.read(None, &self.program.define(*define).body);
            }
        }
    }

    fn read_every_property(&mut self) {
        if !std::mem::replace(&mut self.relevance.has_all_properties, true) {
            let program = self.program;
            for name in program.names.all() {
                if !program.symbols.derived(name).is_empty() {
                    self.read_property(name);
                }
            }
        }
    }

    fn read_advisors(&mut self) {
        let is_new = self
            .relevance
            .holders
            .insert(Holder::Variable(Name::ADVISORS));
        if let Some(Symbol::Define { id, .. }) = self.program.advisors().filter(|_| is_new) {
            self.read(None, &self.program.define(id).body);
        }
    }

    fn use_systems(&mut self) {
        if !std::mem::replace(&mut self.relevance.has_systems, true) {
            self.read_every_property();
            let program = self.program;
            program.for_each_catalogue_expr(&mut |expr| self.read(None, expr));
        }
    }

    fn read_name(&mut self, name: Name) {
        self.relevance.has_watchers = true;
        self.read_holder(Holder::Variable(name));
        self.read_property(name);
    }

    fn read_slots(&mut self, id: ScriptId, slots: impl IntoIterator<Item = Slot>) {
        for slot in slots {
            self.read_holder(Holder::local(self.program, id, slot));
        }
    }

    fn read_holder(&mut self, holder: Holder) {
        self.relevance.holders.insert(holder);
    }
}

fn fixed_owners(program: &Program, world: &World) -> Set<Name> {
    let holds_entity = |name: &Name| world.variable(*name).as_entity().is_some();
    let mut fixed: Set<Name> = world.names().all().filter(holds_entity).collect();
    for script in &program.scripts {
        for role in &script.roles {
            fixed.swap_remove(&role.name);
        }
        for instruction in &script.code {
            match &instruction.op {
                Op::Set(Variable::Global(name), _) => _ = fixed.swap_remove(name),
                Op::Trigger(trigger) => {
                    fixed.retain(|name| trigger.with.iter().all(|(given, _)| given != name))
                }
                _ => {}
            }
        }
    }
    fixed
}
