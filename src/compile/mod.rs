//! Syntax trees to a checked program, in which names have become slots.

mod catalogue;
mod effects;
mod emphasis;
mod expr;
mod hoist;
mod lower;
mod names;
mod op;
mod outline;
mod program;
mod references;
mod resolve;
mod scope;
mod symbols;
mod translation;
mod usage;
mod walk;

pub(crate) use usage::Usage;

use crate::base::{
    Cause, Effects, Faults, FileId, Name, Names, Outcome, Settings, Signature, Sources, Span, bail,
    fault,
};
use crate::syntax::{SourceReader, ast};
#[cfg(feature = "tools")]
pub(crate) use catalogue::BUILT_IN_ACTIONS;
#[cfg(any(test, feature = "tools"))]
pub(crate) use catalogue::ParameterKind;
pub(crate) use catalogue::{
    Action, ActionRole, Appearance, Catalogue, CatalogueFile, Check, Component, Condition, Drive,
    Feature, NameStyle, Test, Type, TypeKind,
};
#[cfg(test)]
pub(crate) use catalogue::{Parameter, State};
use effects::{Context, Graph, Unit};
pub(crate) use expr::{BuiltinId, DefineId, Expr, Key, Node, Prose, Slot, Variable};
pub(crate) use op::{
    Arm, Arms, Assignment, Contest, ContestRule, Instruction, Loop, Memory, Menu, Op, Pc, Response,
    Root, Site, Stop, Trigger,
};
pub(crate) use outline::{Construct, OutlineLine};
pub(crate) use program::{Define, Hook, Origin, Program, Role, Script};
pub(crate) use references::Target;
#[cfg(feature = "tools")]
pub(crate) use references::{Access, Reference};
use scope::Scope;
pub(crate) use symbols::{Symbol, Symbols};
pub(crate) use translation::{
    Book, Language, Owner, Selection, Term, Translatable, Translatables, Translation, Use, context,
};

/// A parsed `.osl` file and where it stands in its game.
pub(crate) struct Module {
    /// Its path within its folder.
    pub path: String,
    /// 0 for the game itself, and one more for each mod.
    pub layer: usize,
    pub tree: std::rc::Rc<ast::File>,
}

/// Compiles one script, `define` or typed line at a time.
struct Compiler<'a> {
    symbols: &'a Symbols,
    settings: &'a Settings,
    names: &'a Names,
    faults: &'a mut Faults,
    graph: &'a mut Graph,
    unit: Unit,
    context: Context,
    scope: Scope,
    code: lower::Code,
    /// For the next set of alternatives.
    salt: u64,
    /// The base catalogue sees only the built-ins, whatever a game calls its own things.
    is_base: bool,
}

pub(crate) fn compile(
    (modules, catalogue_files): (&[Module], &[CatalogueFile]),
    (sources, mut names, settings): (Sources, Names, Settings),
    builtins: Vec<&'static Signature>,
    faults: &mut Faults,
) -> Program {
    let (mut symbols, definitions) =
        Symbols::gather(modules, builtins, (&sources, &settings), &mut names, faults);
    let mut graph = Graph::default();
    let mut compile_script = |unit, (tree, key): &(&ast::Script, _)| {
        Compiler::new(&symbols, &settings, &names, faults, &mut graph, unit).script(tree, key)
    };
    let ids = (0..).map(crate::base::ScriptId);
    let mut scripts: Vec<Script> = ids
        .zip(&definitions.scripts)
        .map(|(id, script)| compile_script(Unit::Script(id), script))
        .collect();
    for script in &definitions.unusable_scripts {
        compile_script(Unit::Loose, script);
    }
    let defines = (0..)
        .map(DefineId)
        .zip(&definitions.defines)
        .map(|(id, tree)| {
            Compiler::new(
                &symbols,
                &settings,
                &names,
                faults,
                &mut graph,
                Unit::Define(id),
            )
            .define(tree)
        });
    let defines = defines.collect();

    let catalogue = catalogue::Builder {
        symbols: &symbols,
        settings: &settings,
        names: &mut names,
        faults,
        graph: &mut graph,
        scripts: &mut scripts,
        work: Default::default(),
    }
    .build(catalogue_files);
    symbols.effects = graph.settle(faults);
    lower::check_line_ids(&scripts, faults);
    symbols.stores.extend(graph.stores);
    Program::new(
        (scripts, defines, catalogue),
        symbols,
        (sources, names, settings),
    )
}

impl Program {
    /// Compiles an expression that a host or a user typed. It must be pure.
    pub fn typed_expression(
        &self,
        sources: &Sources,
        file: FileId,
        names: &mut Names,
    ) -> Outcome<Expr> {
        let tree = self.read(sources, file, names, |reader| reader.lone_expression())?;
        self.typed(
            names,
            Context::pure("an evaluated expression"),
            |compiler| Ok(compiler.expr(&tree)),
        )
    }

    /// Checks that what a host wants to set is a name or a property, and nothing more.
    pub fn check_settable(&self, sources: &Sources, file: FileId, names: &mut Names) -> Outcome {
        let tree = self.read(sources, file, names, |reader| reader.lone_expression())?;
        match tree.kind {
            ast::ExprKind::Name(_) | ast::ExprKind::Path(..) => Ok(()),
            _ => {
                bail!(tree.span => "this cannot be set"; "name a variable or an `entity.property`")
            }
        }
    }

    /// Compiles wording from a world file. It sees `self`, `actor` and `target`, as the catalogue's
    /// does.
    pub fn typed_prose(
        &self,
        sources: &Sources,
        file: FileId,
        names: &mut Names,
    ) -> Outcome<Prose> {
        let tree = self.read(sources, file, names, |reader| reader.lone_prose())?;
        self.typed(names, Context::pure("a message"), |compiler| {
            let locals = [Name::SELF, Name::ACTOR, Name::TARGET].map(|name| ast::Ident {
                name,
                span: tree.span,
            });
            compiler.scope.declare_in_order(&locals);
            Ok(compiler.prose(&tree))
        })
    }

    /// Compiles a typed assignment, which may read `newValue`.
    pub fn typed_assignment(
        &self,
        sources: &Sources,
        file: FileId,
        names: &mut Names,
    ) -> Outcome<Script> {
        let tree = self.read(sources, file, names, |reader| reader.lone_action())?;
        match &tree.kind {
            ast::StatementKind::Assign {
                target:
                    ast::Expr {
                        kind: ast::ExprKind::Name(name),
                        span,
                    },
                ..
            } if name.is_scratch() => {
                bail!(
                    *span =>
                    "`{}` is a scratch variable, which each run starts without", names.text(*name);
                    "use a longer name"
                )
            }
            ast::StatementKind::Assign { .. } => {
                self.typed_block(&vec![tree], names, "an assignment from outside a script")
            }
            _ => {
                bail!(
                    tree.span =>
                    "this is not an assignment";
                    "write `name = value` or `entity.property = value`"
                )
            }
        }
    }

    /// Compiles statements that a builder typed.
    #[cfg(feature = "tools")]
    pub fn typed_statements(
        &self,
        sources: &Sources,
        file: FileId,
        names: &mut Names,
    ) -> Outcome<Script> {
        let mut faults = Faults::default();
        let tree = SourceReader::new(sources, file, names, &self.settings.limits, &mut faults)
            .script_file();
        faults.first_error()?;
        let script = tree
            .headerless
            .filter(|_| tree.scripts.is_empty() && tree.declarations.is_empty());
        let script =
            script.ok_or_else(|| fault!("this is not a statement"; "as in `do gold += 5`"))?;
        self.typed_block(&script.body, names, "a typed statement")
    }

    /// Reads a text that is one piece of code, whose first fault is its result.
    fn read<T>(
        &self,
        sources: &Sources,
        file: FileId,
        names: &mut Names,
        read: impl FnOnce(SourceReader) -> Outcome<T>,
    ) -> Outcome<T> {
        let limits = &self.settings.limits;
        let mut faults = Faults::default();
        read(SourceReader::new(sources, file, names, limits, &mut faults))
    }

    fn typed_block(
        &self,
        block: &ast::Block,
        names: &Names,
        place: &'static str,
    ) -> Outcome<Script> {
        let span = block.first().map(|first| first.span).unwrap_or_default();
        self.typed(names, Context::silent(place), |compiler| {
            Ok(compiler.action_script(block, &[], "typed".into(), span))
        })
    }

    fn typed<T>(
        &self,
        names: &Names,
        context: Context,
        build: impl FnOnce(&mut Compiler) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut faults = Faults::default();
        let mut graph = Graph::default();
        let mut compiler = Compiler::new(
            &self.symbols,
            &self.settings,
            names,
            &mut faults,
            &mut graph,
            Unit::Loose,
        );
        compiler.context = context;
        compiler.scope.sees_callers_scratch = context.forbids(Effects::ROLLS);
        let built = build(&mut compiler)?;
        graph.check(&self.symbols.effects, &mut faults);
        faults.first_error().map(|()| built)
    }
}

impl<'a> Compiler<'a> {
    fn new(
        symbols: &'a Symbols,
        settings: &'a Settings,
        names: &'a Names,
        faults: &'a mut Faults,
        graph: &'a mut Graph,
        unit: Unit,
    ) -> Self {
        Compiler {
            symbols,
            settings,
            names,
            faults,
            graph,
            unit,
            context: Default::default(),
            scope: Default::default(),
            code: Default::default(),
            salt: 0,
            is_base: false,
        }
    }

    fn define(&mut self, tree: &ast::Define) -> Define {
        let name = self.names.text(tree.name.name).clone();
        self.salt = crate::base::hash_text(name.folded());
        self.context = Context::silent("a `define`");
        self.scope.sees_callers_scratch = true;
        self.scope.has_it = tree.kind.is_some();
        self.scope.declare_parameters(&tree.parameters);
        Define {
            name,
            span: tree.name.span,
            body: self.expr(&tree.body),
        }
    }

    /// Reports that a name is not what its place needs, unless a faulty line may have defined it.
    fn unknown(
        &mut self,
        name: Name,
        span: Span,
        what: &str,
        candidates: impl FnOnce(&Self) -> Vec<Name>,
        hint: &str,
    ) {
        if self.symbols.doubtful.contains(&name) || self.faults.is_full() {
            return;
        }
        let typed = self.names.text(name);
        let candidates = candidates(self)
            .into_iter()
            .map(|candidate| self.names.text(candidate));
        let unknown = fault!(span => "there is no {what} called `{}`", crate::base::excerpt(typed));
        self.faults.push(
            unknown
                .suggest(typed, candidates)
                .hint(hint)
                .because(Cause::UnknownName),
        );
    }
}
