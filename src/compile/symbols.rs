//! What each name in a game stands for, gathered before any of it is compiled.

use super::effects::Unit;
use super::{BuiltinId, DefineId, Module};
use crate::base::{
    Effects, Faults, Map, Name, Names, ScriptId, ScriptKind, Set, Settings, Signature, Sources,
    Span, Text, Value, fault,
};
use crate::syntax::ast::{self, Declaration, ExprKind, Ident, StatementKind};

pub(crate) struct Symbols {
    /// The variable whose property `.cattle` is.
    pub subject: Name,
    /// What `var` gave each variable.
    pub defaults: Map<Name, Value>,
    /// Each variable that the game assigns or declares, with the first place where it does.
    pub stores: Map<Name, Span>,
    pub renamed: Map<Name, Name>,
    /// How many lines retire each name.
    pub retired: Map<Name, usize>,
    own: Map<Name, Symbol>,
    derived: Map<Name, Vec<(Name, DefineId)>>,
    signatures: Vec<&'static Signature>,
    pub(super) builtins: Map<Name, BuiltinId>,
    /// `NextSeaSeason` and its fellows.
    pub(super) seasons: Map<Name, usize>,
    /// The names that any script gives a value, scratch ones included.
    pub(super) assigned: Set<Name>,
    pub(super) doubtful: Set<Name>,
    pub(super) effects: Map<Unit, Effects>,
}

#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Script {
        id: ScriptId,
        kind: ScriptKind,
        parameters: usize,
        gives_value: bool,
    },
    Define {
        id: DefineId,
        parameters: usize,
    },
}

/// The definitions that no mod has replaced, in the order of their ids.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    pub scripts: Vec<(&'a ast::Script, Text)>,
    pub defines: Vec<&'a ast::Define>,
    /// Those with a faulty header or a name that is taken. Their lines are checked all the same.
    pub unusable_scripts: Vec<(&'a ast::Script, Text)>,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Script(&'a ast::Script),
    Define(&'a ast::Define),
    Var(&'a Value),
}

/// A kind, for a derived property, and a name.
type Claims<'a> = Map<(Option<Name>, Name), (usize, Span, Definition<'a>)>;

impl Symbols {
    pub(super) fn gather<'a>(
        modules: &'a [Module],
        signatures: Vec<&'static Signature>,
        (sources, settings): (&Sources, &Settings),
        names: &mut Names,
        faults: &mut Faults,
    ) -> (Symbols, Definitions<'a>) {
        let seasons = settings
            .calendar
            .seasons
            .iter()
            .map(|season| format!("Next{}Season", season.replace(' ', "")));
        let mut symbols = Symbols {
            subject: names.intern(&settings.subject),
            builtins: signatures
                .iter()
                .zip(0..)
                .map(|(signature, id)| (names.intern(signature.name), BuiltinId(id)))
                .collect(),
            seasons: seasons
                .zip(0..)
                .map(|(name, index)| (names.intern(&name), index))
                .collect(),
            signatures,
            defaults: Map::default(),
            stores: Map::default(),
            renamed: Map::default(),
            retired: Map::default(),
            own: Map::default(),
            derived: Map::default(),
            assigned: Set::from_iter([Name::SPEAKER]),
            doubtful: modules
                .iter()
                .flat_map(|module| module.tree.doubtful.iter().copied())
                .collect(),
            effects: Map::default(),
        };
        let mut claims = Claims::default();
        let mut definitions = Definitions::default();
        for module in modules {
            symbols.claim_all(module, &mut claims, &mut definitions, names, faults);
        }
        claims.sort_by(|_, (_, a, _), _, (_, b, _)| a.cmp(b));
        for ((_, name), (_, span, definition)) in claims {
            symbols.add(name, span, definition, &mut definitions, sources);
        }
        definitions.scripts.extend(own_scripts(modules));
        for (script, _) in definitions
            .scripts
            .iter()
            .chain(&definitions.unusable_scripts)
        {
            symbols.assigned.extend(assigned_in(script));
        }
        (symbols, definitions)
    }

    pub fn get(&self, name: Name) -> Option<Symbol> {
        self.own.get(&name).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (Name, Symbol)> {
        self.own.iter().map(|(name, symbol)| (*name, *symbol))
    }

    /// Each kind for which this property is derived, and how.
    #[inline]
    pub fn derived(&self, property: Name) -> &[(Name, DefineId)] {
        if self.derived.is_empty() {
            &[]
        } else {
            self.derived.get(&property).map_or(&[], Vec::as_slice)
        }
    }

    pub fn effects_of(&self, define: DefineId) -> Effects {
        self.effects
            .get(&Unit::Define(define))
            .copied()
            .unwrap_or_default()
    }

    #[cfg(feature = "tools")]
    pub fn may_ask(&self, script: ScriptId) -> bool {
        self.effects
            .get(&Unit::Script(script))
            .is_some_and(|effects| effects.any(Effects::ASKS))
    }

    /// Those that need no parentheses.
    #[cfg(feature = "tools")]
    pub fn builtin_names(&self) -> impl Iterator<Item = Name> {
        let bare = self
            .builtins
            .iter()
            .filter(|(_, id)| self.signature(**id).parameters.is_empty());
        bare.map(|(name, _)| name)
            .chain(self.seasons.keys())
            .copied()
    }

    pub fn signature(&self, id: BuiltinId) -> &'static Signature {
        self.signatures[id.0 as usize]
    }

    fn claim_all<'a>(
        &mut self,
        module: &'a Module,
        claims: &mut Claims<'a>,
        definitions: &mut Definitions<'a>,
        names: &Names,
        faults: &mut Faults,
    ) {
        let mut claim = |kind, Ident { name, span }, definition, faults: &mut Faults| match claims
            .get(&(kind, name))
        {
            Some(&(layer, first, _)) if layer == module.layer => {
                let twice = fault!(
                    span =>
                    "`{}` is defined twice", names.text(name);
                    "rename or remove one of the two"
                );
                faults.push(twice.related("it is first defined here", first));
                false
            }
            _ => {
                claims.insert((kind, name), (module.layer, span, definition));
                true
            }
        };
        for script in &module.tree.scripts {
            if !script
                .name
                .is_some_and(|name| claim(None, name, Definition::Script(script), faults))
            {
                definitions.unusable_scripts.push((script, "".into()));
            }
        }
        for declaration in &module.tree.declarations {
            match declaration {
                Declaration::Var { name, .. } if name.name.is_scratch() => faults.push(fault!(
                    name.span =>
                    "`{}` is a scratch variable, which each run starts without",
                    names.text(name.name);
                    "use a longer name"
                )),
                Declaration::Define(ast::Define {
                    kind: Some(_),
                    name,
                    ..
                }) if matches!(name.name, Name::ID | Name::KIND) => {
                    faults.push(fault!(
                        name.span =>
                        "every entity already has `.{}`", names.text(name.name);
                        "choose another name"
                    ));
                }
                Declaration::Var { name, value } => {
                    claim(None, *name, Definition::Var(value), faults);
                }
                Declaration::Define(define) => drop(claim(
                    define.kind,
                    define.name,
                    Definition::Define(define),
                    faults,
                )),
                Declaration::Renamed { old, new } => drop(self.renamed.insert(old.name, new.name)),
                Declaration::Retired(name) => *self.retired.entry(name.name).or_default() += 1,
            }
        }
    }

    fn add<'a>(
        &mut self,
        name: Name,
        span: Span,
        definition: Definition<'a>,
        definitions: &mut Definitions<'a>,
        sources: &Sources,
    ) {
        match definition {
            Definition::Script(script) => {
                let id = ScriptId(definitions.scripts.len() as u32);
                let mut gives_value = false;
                for statement in &script.body {
                    statement.walk(&mut |inner| {
                        gives_value |= matches!(inner.kind, StatementKind::Return(Some(_)))
                    });
                }
                self.own.insert(
                    name,
                    Symbol::Script {
                        id,
                        kind: script.kind,
                        parameters: script.parameters.len(),
                        gives_value,
                    },
                );
                definitions
                    .scripts
                    .push((script, sources.text(span).into()));
            }
            Definition::Define(define) => {
                let id = DefineId(definitions.defines.len() as u32);
                match define.kind {
                    Some(kind) => self.derived.entry(name).or_default().push((kind, id)),
                    None => drop(self.own.insert(
                        name,
                        Symbol::Define {
                            id,
                            parameters: define.parameters.len(),
                        },
                    )),
                }
                definitions.defines.push(define);
            }
            Definition::Var(value) => {
                self.defaults.insert(name, value.clone());
                self.stores.insert(name, span);
                self.assigned.insert(name);
            }
        }
    }
}

/// Each file's own script, known by the file's name, or by its path if two files have one name.
fn own_scripts(modules: &[Module]) -> impl Iterator<Item = (&ast::Script, Text)> {
    let mut taken = Set::default();
    modules.iter().filter_map(move |module| {
        let script = module.tree.headerless.as_ref()?;
        let file_name = module.path.rsplit('/').next().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{number}/{}", module.path));
        let keys = [file_name.to_owned(), module.path.clone()]
            .into_iter()
            .chain(numbered);
        Some((
            script,
            keys.map(Text::from).find(|key| taken.insert(key.clone()))?,
        ))
    })
}

/// The variables to which a script gives a value, but for its parameters and loop variables with
/// long names.
pub(super) fn assigned_in(script: &ast::Script) -> Set<Name> {
    let mut assigned: Set<Name> = script.roles.iter().map(|role| role.name.name).collect();
    let mut locals: Set<Name> = script
        .parameters
        .iter()
        .map(|parameter| parameter.name)
        .collect();
    let mut passed = Vec::new();
    for statement in &script.body {
        statement.walk(&mut |statement| match &statement.kind {
            StatementKind::Assign {
                target:
                    ast::Expr {
                        kind: ExprKind::Name(name),
                        ..
                    },
                ..
            } => {
                assigned.insert(*name);
            }
            StatementKind::Foreach { variable, .. } => drop(locals.insert(variable.name)),
            StatementKind::Menu(menu) => {
                for response in &menu.responses {
                    assigned.extend(response.counter.map(|counter| counter.name));
                    locals.extend(response.each.iter().map(|(variable, _)| variable.name));
                }
            }
            StatementKind::Contest(_) => drop(assigned.insert(Name::Q)),
            StatementKind::Trigger { with, .. } => {
                passed.extend(with.iter().map(|variable| variable.name))
            }
            _ => {}
        });
    }
    assigned.retain(|name| !locals.contains(name));
    assigned.extend(locals.iter().filter(|name| name.is_scratch()));
    assigned.extend(passed.into_iter().filter(|name| locals.contains(name)));
    assigned
}
