//! A whole compiled game. It never changes, and many worlds may share it.

use super::references::{Access, Target};
use super::{
    Catalogue, DefineId, Expr, Instruction, Node, OutlineLine, Site, Slot, Stop, Symbol, Symbols,
    Variable,
};
use crate::base::{
    Cause, Effects, Map, Minutes, Name, Names, Outcome, ScriptId, ScriptKind, Set, Settings,
    Sources, Span, Text, excerpt, fault, same_name,
};
use crate::syntax::ast::Offer;

pub(crate) struct Program {
    /// In path order, then written order, then the files' own scripts, and last the catalogue's
    /// actions.
    pub scripts: Vec<Script>,
    pub defines: Vec<Define>,
    pub catalogue: Catalogue,
    pub symbols: Symbols,
    pub sources: Sources,
    pub names: Names,
    pub settings: Settings,
    hooks: Map<Hook, Vec<ScriptId>>,
    by_key: Map<Text, ScriptId>,
    endings: Vec<ScriptId>,
    actions: Vec<ScriptId>,
    status_pages: Vec<ScriptId>,
}

pub(crate) struct Script {
    /// What a save knows it by: its name, or for a file's own script the file's.
    pub key: Text,
    pub kind: ScriptKind,
    pub origin: Origin,
    /// For a `do` block, the definition that it stands in.
    pub owner: Option<Text>,
    pub picture: Option<Text>,
    pub side: Option<&'static str>,
    pub condition: Option<Expr>,
    /// How long it stays out of the deck once it has played. `None` is for ever.
    pub rest: Option<Minutes>,
    /// Whether `repeat:` has said so, and not `mayRepeat`.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only `why` says which")
    )]
    pub has_own_rest: bool,
    /// Without their `@`.
    pub tags: Vec<Text>,
    pub hooks: Vec<Hook>,
    pub weight: Option<Expr>,
    pub priority: Option<Expr>,
    pub offer: Offer<Expr>,
    /// The names after `as` that a `goto` leads to.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only `check` asks")
    )]
    pub counters_gone_to: Vec<Name>,
    /// Each `part:`, and where it begins.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only `graph` shows them")
    )]
    pub parts: Vec<(Name, super::Pc)>,
    pub roles: Vec<Role>,
    /// They are in the first slots.
    pub parameters: Vec<Name>,
    pub scratch: Vec<(Name, Slot)>,
    pub slots: u32,
    /// It always ends in a return.
    pub code: Vec<Instruction>,
    pub stops: Vec<Stop>,
    pub sites: Vec<Site>,
    pub outline: Vec<OutlineLine>,
    /// Whether a world counts the uses of any of its lines.
    pub has_memories: bool,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Header,
    /// The statements before a file's first header.
    File,
    /// A `do` block of the catalogue. Nothing can name it.
    Action,
}

pub(crate) struct Role {
    pub name: Name,
    pub variable: Variable,
    pub from: Expr,
    pub by: Option<Expr>,
    pub span: Span,
}

pub(crate) struct Define {
    pub name: Text,
    /// Of its name.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only tools point at it")
    )]
    pub span: Span,
    pub body: Expr,
}

/// What an expression depends on, through any `define`.
#[derive(Default)]
pub(crate) struct Reads {
    pub variables: Set<Name>,
    /// By name, of whatever entity or record.
    pub properties: Set<Name>,
    pub has_locals: bool,
    pub effects: Effects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hook {
    Start,
    BeforeScene,
    EachSeason,
    EachDay,
    EachHour,
    OnEnter,
    OnLeave,
    OnAttack,
    OnDeath,
    OnExplore,
    BeforeAction,
    AfterAction,
    Test,
    Host,
}

impl Hook {
    pub const OF_ACTIONS: [&'static str; 4] = ["who", "verb", "thing", "target"];

    /// Each with its tag and the parameters that it may declare. `@host` may declare any.
    pub const ALL: [(Hook, &'static str, &'static [&'static str]); 14] = [
        (Hook::Start, "start", &[]),
        (Hook::BeforeScene, "beforeScene", &["scene"]),
        (Hook::EachSeason, "eachSeason", &[]),
        (Hook::EachDay, "eachDay", &[]),
        (Hook::EachHour, "eachHour", &[]),
        (Hook::OnEnter, "onEnter", &["who", "place"]),
        (Hook::OnLeave, "onLeave", &["who", "place"]),
        (Hook::OnAttack, "onAttack", &["attacker", "victim"]),
        (Hook::OnDeath, "onDeath", &["who"]),
        (Hook::OnExplore, "onExplore", &["zone"]),
        (Hook::BeforeAction, "beforeAction", &Hook::OF_ACTIONS),
        (Hook::AfterAction, "afterAction", &Hook::OF_ACTIONS),
        (Hook::Test, "test", &[]),
        (Hook::Host, "host", &[]),
    ];

    /// What to call a hook that runs in the middle of a statement or a command, where nothing can
    /// wait.
    pub fn silent_place(self) -> Option<&'static str> {
        match self {
            Hook::OnEnter | Hook::OnLeave | Hook::OnAttack | Hook::OnDeath | Hook::OnExplore => {
                Some("an @on… hook")
            }
            Hook::BeforeAction | Hook::AfterAction => Some("a hook on actions"),
            _ => None,
        }
    }
}

impl Script {
    /// What people call it: for a file's own script, the file's stem.
    pub fn name(&self) -> &str {
        let file = self.key.rsplit('/').next().unwrap_or_default();
        file.rsplit_once('.')
            .filter(|_| self.origin == Origin::File)
            .map_or(&self.key, |(stem, _)| stem)
    }

    /// What a translator is told that its lines belong to, such as "scene ford".
    pub fn title(&self) -> String {
        match self.origin {
            Origin::Action => self.key.to_string(),
            _ => {
                let kind = format!("{:?}", self.kind).to_lowercase();
                format!("{kind} {}", self.name())
            }
        }
    }

    /// Whether `thorp run FILE` would play it, if it came first in that file.
    #[cfg(feature = "tools")]
    pub fn can_open_game(&self) -> bool {
        self.kind.can_be_drawn() && self.hooks.is_empty() && self.parameters.is_empty()
    }

    /// Whether the season's draw could ever bring it.
    pub fn is_card(&self) -> bool {
        self.kind.is_card() && self.condition.is_some()
    }

    /// The name in its header, or the start of a file's own script.
    pub fn header(&self) -> Span {
        self.code.last().map_or(self.span, |end| end.span)
    }

    /// The lines of the outline that a line stands under, outermost first.
    pub fn enclosing_lines(&self, line: usize) -> Vec<usize> {
        let mut enclosing = Vec::new();
        let mut depth = self.outline[line].depth;
        for outer in (0..line).rev() {
            if self.outline[outer].depth < depth {
                depth = self.outline[outer].depth;
                enclosing.push(outer);
            }
        }
        enclosing.reverse();
        enclosing
    }

    /// Where it keeps a scratch variable, if it uses that one.
    pub fn scratch_slot(&self, name: Name) -> Option<Slot> {
        self.scratch
            .iter()
            .find(|(letter, _)| *letter == name)
            .map(|(_, slot)| *slot)
    }

    /// Where it keeps a scratch variable or a parameter.
    pub fn local_slot(&self, name: Name) -> Option<Slot> {
        let parameter = self
            .parameters
            .iter()
            .position(|parameter| *parameter == name);
        parameter
            .map(|position| position as Slot)
            .or_else(|| self.scratch_slot(name))
    }
}

impl Program {
    pub(super) fn new(
        (scripts, defines, catalogue): (Vec<Script>, Vec<Define>, Catalogue),
        symbols: Symbols,
        (sources, names, settings): (Sources, Names, Settings),
    ) -> Program {
        let mut hooks = Map::<_, Vec<_>>::default();
        let mut by_key = Map::default();
        for (id, script) in (0..)
            .map(ScriptId)
            .zip(&scripts)
            .filter(|(_, script)| script.origin != Origin::Action)
        {
            for &hook in &script.hooks {
                hooks.entry(hook).or_default().push(id);
            }
            by_key.insert(script.key.clone(), id);
        }
        let of_kind = |kind| {
            let ids = by_key.values().copied();
            ids.filter(|id: &ScriptId| scripts[id.index()].kind == kind)
                .collect()
        };
        let mut program = Program {
            endings: of_kind(ScriptKind::Ending),
            actions: of_kind(ScriptKind::Action),
            status_pages: of_kind(ScriptKind::Status),
            scripts,
            defines,
            catalogue,
            symbols,
            sources,
            names,
            settings,
            hooks,
            by_key,
        };
        super::outline::mark_waiting_stops(&mut program);
        program
    }

    #[inline]
    pub fn script(&self, id: ScriptId) -> &Script {
        &self.scripts[id.index()]
    }

    /// All but the `do` blocks.
    pub fn script_ids(&self) -> impl ExactSizeIterator<Item = ScriptId> + use<> {
        (0..self.by_key.len() as u32).map(ScriptId)
    }

    pub fn define(&self, id: DefineId) -> &Define {
        &self.defines[id.0 as usize]
    }

    pub fn hooks(&self, hook: Hook) -> &[ScriptId] {
        self.hooks.get(&hook).map_or(&[], Vec::as_slice)
    }

    /// The scripts and `do` blocks that have memories, by what a save calls them.
    pub fn remembering_scripts(&self) -> Map<Text, ScriptId> {
        let mut scripts = Map::default();
        for (id, script) in (0..).map(ScriptId).zip(&self.scripts) {
            if !script.has_memories {
                continue;
            }
            let mut key = script.key.to_string();
            if let Some(owner) = &script.owner {
                key = format!("{owner} {key}");
            }
            // A type may have two actions of one name.
            while scripts.contains_key(&Text::from(&*key)) {
                key.push('+');
            }
            scripts.insert(Text::from(key), id);
        }
        scripts
    }

    pub fn endings(&self) -> &[ScriptId] {
        &self.endings
    }

    /// Those with an `action:` header, and not the catalogue's.
    pub fn actions(&self) -> &[ScriptId] {
        &self.actions
    }

    pub fn status_pages(&self) -> &[ScriptId] {
        &self.status_pages
    }

    pub fn script_with_key(&self, key: &str) -> Option<ScriptId> {
        self.script_with_text(&key.into())
    }

    pub fn script_with_text(&self, key: &Text) -> Option<ScriptId> {
        self.by_key.get(key).copied()
    }

    /// The script that a person means: by its name, else a file's own by the file's stem.
    pub fn script_called(&self, name: &str) -> Outcome<ScriptId> {
        let by_stem = || {
            self.script_ids()
                .find(|&id| same_name(self.script(id).name(), name))
        };
        self.script_with_key(name).or_else(by_stem).ok_or_else(|| {
            let names = self.script_ids().map(|id| self.script(id).name());
            fault!("there is no script called `{}`", excerpt(name))
                .suggest(name, names)
                .because(Cause::UnknownName)
        })
    }

    pub fn is_retired(&self, name: &str) -> bool {
        self.times_retired(name) > 0
    }

    pub fn times_retired(&self, name: &str) -> usize {
        self.names
            .find(name)
            .and_then(|name| self.symbols.retired.get(&name).copied())
            .unwrap_or_default()
    }

    pub fn advisors(&self) -> Option<Symbol> {
        self.symbols.get(Name::ADVISORS)
    }

    pub fn reads(&self, expr: &Expr) -> Reads {
        let mut reads = Reads::default();
        let mut entered = Set::default();
        let mut unvisited = vec![(expr, true)];
        while let Some((expr, is_outermost)) = unvisited.pop() {
            let mut defines = Vec::new();
            for reference in expr.references(&self.symbols) {
                match reference.target {
                    Target::Variable(name) => {
                        reads.variables.insert(name);
                    }
                    Target::Define(id) => defines.push(id),
                    Target::Property(name) if reference.access == Access::Reads => {
                        defines.extend(self.symbols.derived(name).iter().map(|(_, id)| id));
                    }
                    _ => {}
                }
            }
            match &expr.node {
                Node::Local(_) => reads.has_locals |= is_outermost,
                Node::CallersScratch(_) => reads.has_locals = true,
                Node::SeasonsUntil(_) => reads.effects |= Effects::READS_CLOCK,
                Node::Prose(_) => reads.effects |= Effects::READS_WORLD,
                Node::Path(_, keys) => {
                    for key in keys {
                        match key {
                            super::Key::Named(key) => _ = reads.properties.insert(key.name),
                            super::Key::Computed(_) => reads.effects |= Effects::READS_WORLD,
                        }
                    }
                }
                Node::Builtin(id, _) => reads.effects |= self.symbols.signature(*id).effects,
                _ => {}
            }
            unvisited.extend(
                defines
                    .into_iter()
                    .filter(|&id| entered.insert(id))
                    .map(|id| (&self.define(id).body, false)),
            );
            expr.for_each_child(&mut |child| unvisited.push((child, is_outermost)));
        }
        reads
    }
}
