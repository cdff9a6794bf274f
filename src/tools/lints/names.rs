//! Variables and properties that are read but never set, or set but never read.

use super::Lints;
use super::dictionary::{Dictionary, is_likely_slip, suggesting};
use super::survey::Holder;
use crate::base::{
    Fault, Map, Name, Named, ScriptId, Set, Span, Text, Value, excerpt, fault, with_stack,
};
use crate::compile::{Expr, Node, Op, Script, Slot, Variable};

impl<'g> Lints<'g> {
    pub(super) fn variables(&mut self) {
        let survey = self.survey;
        let world = self.world;
        let symbols = &self.program.symbols;
        let set = || {
            survey
                .stores
                .keys()
                .chain(&survey.given)
                .filter_map(|holder| holder.variable())
        };
        let others = symbols
            .all()
            .map(|(name, _)| name)
            .chain(symbols.builtin_names());
        let known = self.dictionary(set().chain(others));
        for (name, &span) in survey
            .reads
            .iter()
            .filter_map(|(holder, span)| Some((holder.variable()?, span)))
        {
            if survey.is_set(Holder::Variable(name)) {
                continue;
            }
            let typed = excerpt(world.spelling(name));
            let near = known.near(world.spelling(name));
            // A game with no starting world is given its entities by --world.
            let may_be_entity = survey.owners.contains(&name) || name == Name::PLAYER;
            if name == symbols.subject && self.game.has_world_files() {
                let unset = fault!(
                    span =>
                    "`{typed}` is never set, and a property with nothing before its dot is that \
                     one's"
                );
                self.warn(
                    "never-set",
                    unset.hint(format!("add {typed} = \"@id\" under [vars] in the world")),
                );
            } else if name != symbols.subject
                && (self.game.has_world_files() || !may_be_entity || near.is_some())
            {
                let unset = suggesting(
                    self.dotted(
                        name,
                        fault!(span => "`{typed}` is read, but nothing sets it"),
                    ),
                    near,
                );
                let otherwise = if self.game.has_world_files() {
                    format!("for a text, write '{typed}")
                } else {
                    "check does not see a --world".to_owned()
                };
                let hint = match &*crate::base::fold(&typed) {
                    "yes" | "on" => "for a truth, write `true`".to_owned(),
                    "no" | "off" => "for a truth, write `false`".to_owned(),
                    _ => format!("assign it, or declare `var {typed} = 0`; {otherwise}"),
                };
                self.warn("never-set", unset.hint(hint));
            }
        }
        let read = survey
            .reads
            .keys()
            .filter_map(|holder| holder.variable())
            .chain(survey.advice_names.keys().copied());
        let read = self.dictionary(read);
        for (name, &span) in survey
            .stores
            .iter()
            .filter_map(|(holder, span)| Some((holder.variable()?, span)))
        {
            if !self.is_read(Holder::Variable(name)) {
                let unread = fault!(
                    span =>
                    "`{}` is set, but nothing reads it", excerpt(world.spelling(name))
                );
                let unread = suggesting(self.dotted(name, unread), read.near(world.spelling(name)));
                self.warn(
                    "never-read",
                    unread.hint(
                        "use it or remove it; if only the host reads it, add `# allow: never-read`",
                    ),
                );
            }
        }
    }

    pub(super) fn properties(&mut self) {
        let survey = self.survey;
        let world = self.world;
        let known = self.dictionary(self.own_properties().into_iter());
        let reads = survey
            .reads
            .iter()
            .filter_map(|(holder, span)| Some((world.spelling(holder.property()?), *span)));
        let roles = self
            .program
            .scripts
            .iter()
            .flat_map(|script| &script.roles)
            .filter_map(|role| role.by.as_ref());
        let symbols = survey
            .arguments(Named::Property)
            .map(|(_, given)| given)
            .chain(roles);
        let symbols = symbols.filter_map(|given| Some((given.as_text()?, given.span)));
        let mut said = Set::default();
        for (code, (typed, span)) in reads
            .map(|read| ("never-set", read))
            .chain(symbols.map(|symbol| ("unknown-symbol", symbol)))
        {
            if self.may_be_set(typed) || !said.insert((code, typed)) {
                continue;
            }
            let near = known.near(typed);
            if self.is_worth_telling(typed, near) {
                let unset = suggesting(
                    fault!(
                        span =>
                        "the property `{}` is read, but nothing has it or sets it", excerpt(typed)
                    ),
                    near,
                );
                self.warn(
                    code,
                    unset.hint("give it to an entity in the world, or assign it"),
                );
            }
        }
        for (&name, &span) in &survey.advice_names {
            let typed = world.spelling(name);
            if !survey.is_set(Holder::Variable(name)) && !self.may_be_set(typed) {
                let near = known.near(typed);
                if self.is_worth_telling(typed, near) {
                    let unset = suggesting(
                        fault!(
                            span =>
                            "no advisor has `{}`, and it is no variable", excerpt(typed)
                        ),
                        near,
                    );
                    self.warn(
                        "never-set",
                        unset.hint("give the property to a person in the world"),
                    );
                }
            }
        }
        self.unread_properties();
    }

    /// A host or a whole record's placeholder may read any property, so only a slip for another is
    /// reported.
    fn unread_properties(&mut self) {
        let survey = self.survey;
        let world = self.world;
        let mut used = self.own_properties();
        used.retain(|&name| {
            survey.given.contains(&Holder::Property(name)) || self.is_read(Holder::Property(name))
        });
        let used = self.dictionary(used.into_iter());
        for (name, &span) in survey
            .stores
            .iter()
            .filter_map(|(holder, span)| Some((holder.property()?, span)))
        {
            let holder = Holder::Property(name);
            let typed = world.spelling(name);
            if !self.is_read(holder)
                && !survey.given.contains(&holder)
                && let Some(near) = used.near(typed).filter(|near| is_likely_slip(typed, near))
            {
                let unread = fault!(
                    span =>
                    "the property `{}` is set, but nothing reads it", excerpt(typed)
                );
                self.warn("never-read", suggesting(unread, Some(near)));
            }
        }
    }

    /// `a` to `z` start unset in each run, and hide any entity with such an id.
    pub(super) fn scratch_variables(&mut self) {
        let lent = Lent::of(&self.program.scripts);
        for (id, script) in (0..).map(ScriptId).zip(&self.program.scripts) {
            for (name, span) in unset_scratch(script) {
                let letter = self.world.spelling(name);
                if lent.may_have(id, name) {
                    continue;
                } else if self.world.entity_with_id(name).is_some() {
                    let hidden = fault!(
                        span =>
                        "`{letter}` is a scratch variable, so it cannot name the entity with \
                         that id";
                        "give the entity an id of two letters or more"
                    );
                    let place = self.game.places().entity(letter);
                    self.warn(
                        "one-letter-id",
                        place.into_iter().fold(hidden, |hidden, at| {
                            hidden.related("the entity is here", at)
                        }),
                    );
                } else {
                    self.warn("never-set", fault!(
                        span =>
                        "`{letter}` is read, but this script never sets it";
                        "`a` to `z` start unset in each run; use a longer name, or hand it over \
                         by `trigger … with {letter}`"
                    ));
                }
            }
        }
    }

    /// Suggests the subject's property of the same name, if it has one.
    fn dotted(&self, name: Name, fault: Fault) -> Fault {
        let property = Text::from(format!(".{}", self.world.spelling(name)));
        suggesting(fault, self.subject_has(name).then_some(&property))
    }

    pub(super) fn dictionary(&self, names: impl Iterator<Item = Name>) -> Dictionary<'g> {
        Dictionary::of(
            names
                .filter(|name| !name.is_scratch())
                .map(|name| self.world.spelling(name)),
        )
    }

    fn is_read(&self, holder @ (Holder::Variable(name) | Holder::Property(name)): Holder) -> bool {
        let survey = self.survey;
        let is_spelt =
            || survey.spelt.contains(&name) || survey.may_spell(self.world.spelling(name));
        // Only a watch can come to a variable by a text.
        let goes_by_text = matches!(holder, Holder::Property(_)) || survey.has_computed_watches;
        survey.reads.contains_key(&holder)
            || survey.perhaps_read.contains(&name)
            || (goes_by_text && is_spelt())
    }

    /// A computed key is a text, an entity or a script.
    fn may_be_set(&self, property: &Text) -> bool {
        let survey = self.survey;
        let name = self.world.names().find_text(property);
        let is_key = || {
            let is_own = |name| {
                self.world.entity_with_id(name).is_some()
                    || self.program.symbols.get(name).is_some()
            };
            survey.may_spell(property) || name.is_some_and(is_own)
        };
        name.is_some_and(|name| name.is_scratch() || survey.is_set(Holder::Property(name)))
            || (survey.has_computed_stores && is_key())
    }

    /// Where a property might come from elsewhere, only a likely slip is.
    fn is_worth_telling(&self, typed: &Text, near: Option<&Text>) -> bool {
        (self.game.has_world_files() && !self.survey.has_computed_stores)
            || near.is_some_and(|near| is_likely_slip(typed, near))
    }

    /// The properties that the game itself sets. The engine's and the base catalogue's would be
    /// near to anything.
    fn own_properties(&self) -> Set<Name> {
        let stores = self
            .survey
            .stores
            .iter()
            .filter(|(_, span)| !self.game.is_base(span.file));
        let types = self
            .program
            .catalogue
            .types
            .values()
            .filter(|known| !self.game.is_base(known.span.file));
        let derived = self
            .program
            .names
            .all()
            .filter(|&name| !self.program.symbols.derived(name).is_empty());
        (stores.filter_map(|(holder, _)| holder.property()))
            .chain(self.survey.in_world.iter().copied())
            .chain(types.flat_map(|known| known.defaults.keys().copied()))
            .chain(derived)
            .collect()
    }
}

impl Holder {
    pub(super) fn variable(self) -> Option<Name> {
        if let Holder::Variable(name) = self {
            Some(name)
        } else {
            None
        }
    }

    fn property(self) -> Option<Name> {
        if let Holder::Property(name) = self {
            Some(name)
        } else {
            None
        }
    }
}

/// The scratch variables that scripts get from others. `None` is any script, or any letter.
struct Lent(Set<(Option<ScriptId>, Option<Name>)>);

impl Lent {
    fn of(scripts: &[Script]) -> Lent {
        let named = |expr: &Expr| {
            if let Node::Constant(Value::Script(id)) = expr.node {
                Some(id)
            } else {
                None
            }
        };
        let mut lent = Set::default();
        for (id, script) in (0..).map(ScriptId).zip(scripts) {
            for instruction in &script.code {
                match &instruction.op {
                    Op::Fragment(fragment) => {
                        lent.extend([(Some(id), None), (named(fragment), None)])
                    }
                    Op::Trigger(trigger) => lent.extend(
                        trigger
                            .with
                            .iter()
                            .map(|(name, _)| (named(&trigger.script), Some(*name))),
                    ),
                    _ => {}
                }
            }
        }
        Lent(lent)
    }

    fn may_have(&self, id: ScriptId, letter: Name) -> bool {
        [Some(id), None].into_iter().any(|script| {
            [Some(letter), None]
                .into_iter()
                .any(|letter| self.0.contains(&(script, letter)))
        })
    }
}

/// The first reading of each letter that a script gives no value.
fn unset_scratch(script: &Script) -> Map<Name, Span> {
    fn find(expr: &Expr, unset: &[(Name, Slot)], found: &mut Map<Name, Span>) {
        match &expr.node {
            Node::AdvisorsOr(..) => {}
            Node::Local(read)
                if let Some((name, _)) = unset.iter().find(|(_, slot)| slot == read) =>
            {
                found.entry(*name).or_insert(expr.span);
            }
            _ => with_stack(|| expr.for_each_child(&mut |child| find(child, unset, found))),
        }
    }
    let mut unset = script.scratch.clone();
    let mut found = Map::default();
    unset.retain(|(name, _)| {
        *name != Name::NEW_VALUE
            && !script.parameters.contains(name)
            && script.roles.iter().all(|role| role.name != *name)
    });
    for instruction in &script.code {
        match &instruction.op {
            Op::Set(Variable::Local(set), _) => unset.retain(|(_, slot)| slot != set),
            Op::Next(over, _) => unset.retain(|(_, slot)| *slot != over.variable),
            Op::Menu(menu) => {
                for (over, _) in menu.responses.iter().filter_map(|it| it.each.as_ref()) {
                    unset.retain(|(_, slot)| *slot != over.variable);
                }
            }
            Op::Contest(contest) => unset.retain(|(_, slot)| *slot != contest.margin),
            _ => {}
        }
    }
    if !unset.is_empty() {
        script.for_each_expr(&mut |expr| find(expr, &unset, &mut found));
    }
    found
}
