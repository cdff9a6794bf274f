//! Decides what a name means where it stands: a local, the game's own, or a built-in.

use super::effects::{Context, Unit};
use super::{BuiltinId, Compiler, Expr, Node, Symbol, Variable};
use crate::base::{Effects, Form, Name, Named, ScriptKind, Span, Value, counted, fault};
use crate::syntax::ast::{self, ExprKind, Ident};

impl Compiler<'_> {
    /// A name with no parentheses.
    pub(super) fn name(&mut self, name: Name, span: Span) -> Expr {
        if let Some(slot) = self.scope.declared(name) {
            self.scope.has_read_target |= name == Name::TARGET;
            return Expr::new(Node::Local(slot), span);
        } else if let Some(&id) = self.symbols.builtins.get(&name).filter(|_| self.is_base) {
            return self.call_builtin(id, &[], span);
        }
        let meaning = match self.own_symbol(name) {
            None if name.is_scratch() && self.scope.sees_callers_scratch => {
                Expr::new(Node::CallersScratch(name), span)
            }
            None if name.is_scratch() => {
                Expr::new(Node::Local(self.scope.scratch_slot(name)), span)
            }
            Some(Symbol::Script {
                id,
                kind,
                parameters,
                gives_value,
            }) if kind != ScriptKind::Code || parameters > 0 || !gives_value => {
                Expr::constant(id, span)
            }
            Some(symbol) => self.call_own(symbol, Ident { name, span }, Vec::new(), span),
            None => self.variable_or_builtin(name, span),
        };
        if self.scope.is_in_advice {
            Expr::new(Node::AdvisorsOr(name, meaning.into()), span)
        } else {
            meaning
        }
    }

    /// The script or `define` of this name, unless a local hides it.
    pub(super) fn own_symbol(&self, name: Name) -> Option<Symbol> {
        let is_hidden = self.scope.declared(name).is_some()
            || (name.is_scratch() && self.scope.assigned.contains(&name));
        self.symbols
            .get(name)
            .filter(|_| !is_hidden && !self.is_base)
    }

    fn variable_or_builtin(&mut self, name: Name, span: Span) -> Expr {
        let symbols = self.symbols;
        let needs_no_arguments = |id: &&BuiltinId| symbols.signature(**id).parameters.is_empty();
        let builtin = match (
            symbols.seasons.get(&name),
            symbols.builtins.get(&name).filter(needs_no_arguments),
        ) {
            _ if symbols.assigned.contains(&name) => None,
            (Some(season), _) => Some(Expr::new(Node::SeasonsUntil(*season), span)),
            (_, builtin) => builtin.map(|&id| self.call_builtin(id, &[], span)),
        };
        Expr::new(
            builtin.map_or(Node::Global(name), |builtin| {
                Node::GlobalOr(name, builtin.into())
            }),
            span,
        )
    }

    /// A name with parentheses.
    pub(super) fn call(&mut self, callee: Ident, arguments: &[ast::Expr], span: Span) -> Expr {
        let builtin = self.symbols.builtins.get(&callee.name).copied();
        let takes_none = |symbol: &Symbol| {
            matches!(
                symbol,
                Symbol::Script { parameters: 0, .. } | Symbol::Define { parameters: 0, .. }
            )
        };
        let own = self
            .symbols
            .get(callee.name)
            .filter(|_| !self.is_base)
            .filter(|own| builtin.is_none() || arguments.is_empty() || !takes_none(own));
        match (own, builtin, self.symbols.seasons.get(&callee.name)) {
            (None, Some(id), _) => self.call_builtin(id, arguments, span),
            (None, _, Some(season)) if arguments.is_empty() => {
                Expr::new(Node::SeasonsUntil(*season), span)
            }
            (own, ..) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.expr(argument))
                    .collect();
                let Some(own) = own else {
                    let functions = |compiler: &Self| {
                        compiler
                            .symbols
                            .all()
                            .map(|(name, _)| name)
                            .chain(compiler.symbols.builtins.keys().copied())
                            .collect()
                    };
                    self.unknown(
                        callee.name,
                        callee.span,
                        "function",
                        functions,
                        "write it as a `code:` script or a `define`",
                    );
                    return Expr::constant(Value::Nothing, span);
                };
                self.call_own(own, callee, arguments, span)
            }
        }
    }

    pub(super) fn call_own(
        &mut self,
        symbol: Symbol,
        callee: Ident,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let (Symbol::Script { parameters, .. } | Symbol::Define { parameters, .. }) = symbol;
        let name = self.names.text(callee.name);
        if matches!(symbol, Symbol::Script { kind, .. } if kind != ScriptKind::Code) {
            self.faults.push(fault!(
                callee.span =>
                "`{name}` is not a code script, so it is not called with parentheses";
                "write `goto {name}` or `trigger {name}`"
            ));
        } else if parameters != arguments.len() {
            self.faults.push(fault!(
                span =>
                "`{name}` takes {}, but is given {}",
                counted(parameters, "value"),
                arguments.len();
                "give one for each parameter in its definition"
            ));
        }
        match symbol {
            Symbol::Define { id, .. } => {
                self.uses(Unit::Define(id), span);
                Expr::new(Node::Define(id, arguments.into()), span)
            }
            Symbol::Script { id, .. } => {
                self.does(Effects::RUNS_CODE, span);
                if !self.context.forbids(Effects::RUNS_CODE) {
                    self.uses(Unit::Script(id), span);
                }
                Expr {
                    may_wait: !self.context.forbids(Effects::ASKS),
                    ..Expr::new(Node::Call(id, arguments.into()), span)
                }
            }
        }
    }

    fn call_builtin(&mut self, id: BuiltinId, arguments: &[ast::Expr], span: Span) -> Expr {
        let signature = self.symbols.signature(id);
        self.does(signature.effects, span);
        let arguments = arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| self.argument(signature.named_by(position), argument));
        let mut arguments: Box<[Expr]> = arguments.collect();
        for (position, argument) in arguments.iter_mut().enumerate() {
            argument.is_shown = signature.shows(position);
        }
        if !signature.takes(arguments.len()) {
            self.faults.push(fault!(
                span =>
                "`{}` cannot take {}", signature.name, counted(arguments.len(), "value");
                "it is `{}`", signature.usage()
            ));
        }
        match signature.form {
            Form::Function => Expr::new(Node::Builtin(id, arguments), span),
            Form::If => Expr::new(
                arguments
                    .try_into()
                    .map_or(Node::Constant(Value::Nothing), Node::If),
                span,
            ),
            Form::Question(kind) => Expr {
                may_wait: !self.context.forbids(Effects::ASKS),
                ..Expr::new(Node::Ask(kind, arguments), span)
            },
        }
    }

    fn argument(&mut self, named: Option<Named>, argument: &ast::Expr) -> Expr {
        let symbol = match argument.kind {
            ExprKind::Name(name) if matches!(named, Some(Named::Script | Named::Watcher)) => {
                self.own_symbol(name)
            }
            _ => None,
        };
        let Some(Symbol::Script { id, .. }) = symbol else {
            return self.expr(argument);
        };
        if named == Some(Named::Watcher) {
            self.demand(
                Unit::Script(id),
                Context::silent("a watcher"),
                argument.span,
            );
        }
        Expr::constant(id, argument.span)
    }

    /// Whether a word after `trigger` can only be a function, so that parentheses after it are not
    /// the delay.
    pub(super) fn needs_arguments(&self, name: Name) -> bool {
        match self.own_symbol(name) {
            Some(Symbol::Define { parameters, .. }) => parameters > 0,
            Some(Symbol::Script { .. }) => false,
            None => {
                self.symbols.builtins.contains_key(&name)
                    && self.scope.declared(name).is_none()
                    && !self.symbols.assigned.contains(&name)
            }
        }
    }

    /// The word after `call`, `goto` or `trigger`.
    pub(super) fn script_word(&mut self, Ident { name, span }: Ident) -> Expr {
        match self.own_symbol(name) {
            Some(Symbol::Script { id, .. }) => return Expr::constant(id, span),
            None if self.scope.declared(name).is_none()
                && !self.symbols.assigned.contains(&name) =>
            {
                let is_script =
                    |(name, symbol)| matches!(symbol, Symbol::Script { .. }).then_some(name);
                let scripts = |compiler: &Self| {
                    let scripts = compiler.symbols.all().filter_map(is_script);
                    scripts.chain(compiler.code.places.names()).collect()
                };
                self.unknown(
                    name,
                    span,
                    "script",
                    scripts,
                    "write it under a header such as `scene:` or `code:`",
                );
            }
            _ => {}
        }
        self.name(name, span)
    }

    /// A name that is stored to.
    pub(super) fn variable(&mut self, Ident { name, span }: Ident) -> Variable {
        if let Some(slot) = self.scope.declared(name) {
            return Variable::Local(slot);
        } else if name.is_scratch() {
            return Variable::Local(self.scope.scratch_slot(name));
        }
        self.global(Ident { name, span });
        Variable::Global(name)
    }

    /// Notes that a saved variable is stored to.
    pub(super) fn global(&mut self, Ident { name, span }: Ident) {
        if let Some(symbol) = self.symbols.get(name) {
            let what = if matches!(symbol, Symbol::Script { .. }) {
                "the name of a script"
            } else {
                "a `define`"
            };
            self.faults.push(fault!(
                span =>
                "`{}` is {what}, so it cannot be assigned to", self.names.text(name);
                "give the variable another name"
            ));
        }
        self.graph.stores.entry(name).or_insert(span);
    }
}
