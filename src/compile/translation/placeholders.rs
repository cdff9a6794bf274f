//! Compiles one translation in the scope of its source line, and checks what its placeholders name.

use super::{Grammar, Language, Selection, Term, Translation};
use crate::base::{
    Faults, Name, Names, Outcome, Set, Span, Value, bail, capitalized, excerpt, fault, fold,
};
use crate::compile::effects::Context;
use crate::compile::{Expr, Key, Node, Program, Prose, Slot};
use crate::syntax::SourceReader;
use crate::syntax::ast::Part;

pub(super) struct Checker<'a> {
    pub program: &'a Program,
    /// The program's, and then those that only a translation has, which no world knows.
    pub names: Names,
    pub is_in_world: &'a dyn Fn(Name) -> bool,
    pub language: Language,
}

/// What a source line's placeholders are like.
#[derive(Default)]
struct Source {
    variables: Set<Name>,
    locals: Vec<(Name, Slot)>,
    subjects: Set<String>,
    salts: Vec<u64>,
    has_pronoun: bool,
    has_it: bool,
}

impl Translation {
    pub(super) fn plain(text: &str, place: Span) -> Translation {
        Translation {
            prose: Prose {
                parts: vec![Part::Plain(text.into())],
                span: place,
            },
            place,
        }
    }
}

impl Checker<'_> {
    pub fn prose(
        &mut self,
        text: &str,
        place: Span,
        original: Option<&Prose>,
        locals: &[(Name, Slot)],
    ) -> Outcome<Translation> {
        if !text.contains(['<', '\\']) {
            return Ok(Translation::plain(text, place));
        }
        let program = self.program;
        let mut source = original.map(|prose| self.study(prose)).unwrap_or_default();
        let is_base = original.is_some_and(|prose| {
            self.language
                .sources
                .path(prose.span.file)
                .starts_with("<base>")
        });
        let file = self.language.sources.add("a translation", text.to_owned());
        let sources = &self.language.sources;
        let limits = &program.settings.limits;
        let mut tree = SourceReader::new(
            sources,
            file,
            &mut self.names,
            limits,
            &mut Faults::default(),
        )
        .lone_prose()?;
        self.take_cases(&mut tree)?;
        let mut prose = program.typed(&self.names, Context::pure("a placeholder"), |compiler| {
            for &(name, slot) in locals.iter().chain(&source.locals) {
                compiler.scope.see(name, slot);
            }
            compiler.is_base = is_base;
            compiler.scope.has_it = source.has_it;
            Ok(compiler.prose(&tree))
        })?;
        for expr in expressions(&prose) {
            self.check_names(expr, &source, locals)?;
        }
        self.settle_choices(&mut prose, &mut source)?;
        Ok(Translation { prose, place })
    }

    pub fn saying(&mut self, original: &str, text: &str, place: Span) -> Outcome<Translation> {
        let file = self
            .language
            .sources
            .add("a timetable's `says`", original.to_owned());
        let original = self
            .program
            .typed_prose(&self.language.sources, file, &mut self.names)?;
        self.prose(
            text,
            place,
            Some(&original),
            &super::lines::CATALOGUE_LOCALS,
        )
    }

    /// `singular|plural|gender`, of which only the first is needed.
    pub fn term(&mut self, original: &str, text: &str, place: Span) -> Outcome<Term> {
        if original.contains(['<', '\\', '|']) {
            return Ok(Term {
                forms: vec![Translation::plain(text, place)],
                gender: None,
            });
        }
        let mut forms: Vec<&str> = text.split('|').map(str::trim).collect();
        let gender = forms[1..]
            .last()
            .and_then(|last| Grammar::gender_called(last));
        forms.truncate(forms.len() - usize::from(gender.is_some()));
        let locals = [(Name::SELF, 0), (self.names.intern("count"), 1)];
        let forms = forms
            .into_iter()
            .map(|form| self.prose(form, place, None, &locals))
            .collect::<Outcome<_>>()?;
        Ok(Term { forms, gender })
    }

    fn study(&self, prose: &Prose) -> Source {
        let mut source = Source::default();
        let sources = &self.language.sources;
        let mut unvisited = vec![prose];
        for expr in expressions(prose) {
            match expr.node {
                Node::Global(name) | Node::CallersScratch(name) => {
                    source.variables.insert(name);
                }
                Node::Local(slot) => source.locals.extend(
                    self.names
                        .find(sources.text(expr.span))
                        .map(|name| (name, slot)),
                ),
                Node::It => source.has_it = true,
                _ => {}
            }
        }
        while let Some(prose) = unvisited.pop() {
            for part in &prose.parts {
                match part {
                    Part::Selector(subject, _) => {
                        source.subjects.insert(self.spelling(subject));
                    }
                    Part::Alternatives { salt, .. } => source.salts.push(*salt),
                    _ => source.has_pronoun |= matches!(part, Part::Pronoun { .. }),
                }
                if let Part::Selector(_, choices) | Part::Alternatives { choices, .. } = part {
                    unvisited.extend(choices.iter().rev());
                }
            }
        }
        source
    }

    fn spelling(&self, subject: &Expr) -> String {
        fold(self.language.sources.text(subject.span))
            .split_whitespace()
            .collect()
    }

    fn check_names(&self, expr: &Expr, source: &Source, locals: &[(Name, Slot)]) -> Outcome {
        let symbols = &self.program.symbols;
        let is_new = |name: Name| name.index() >= self.program.names.len();
        let is_set = |name: Name| {
            [Name::PLAYER, Name::SPEAKER].contains(&name)
                || symbols.stores.contains_key(&name)
                || symbols.defaults.contains_key(&name)
                || (self.is_in_world)(name)
        };
        let unknown = match &expr.node {
            &Node::Global(name)
                if is_new(name) || !(source.variables.contains(&name) || is_set(name)) =>
            {
                name
            }
            &Node::CallersScratch(name) if !source.variables.contains(&name) => name,
            Node::Path(_, keys) => {
                let mut names = keys.iter().filter_map(|key| {
                    if let Key::Named(key) = key {
                        Some(key.name)
                    } else {
                        None
                    }
                });
                let Some(name) = names.find(|&name| is_new(name)) else {
                    return Ok(());
                };
                name
            }
            _ => return Ok(()),
        };
        let typed = self.names.text(unknown);
        let known = source
            .variables
            .iter()
            .chain(locals.iter().chain(&source.locals).map(|(name, _)| name));
        Err(fault!(
            "this translation has a placeholder with `{}`, which its line does not know",
            excerpt(typed)
        )
        .suggest(typed, known.map(|&name| self.names.text(name)))
        .hint("keep the names in a placeholder as the source has them"))
    }

    /// Decides what each selector goes by, and tells pronouns from alternatives.
    fn settle_choices(&mut self, prose: &mut Prose, source: &mut Source) -> Outcome {
        for part in &mut prose.parts {
            if let Part::Selector(subject, _) = part {
                let is_kept = source.subjects.contains(&self.spelling(subject));
                let selection = if is_kept {
                    Selection::AsInSource
                } else {
                    Selection::Agreement
                };
                self.language
                    .selectors
                    .entry(subject.span)
                    .or_insert(selection);
            } else if let Part::Alternatives { choices, salt } = part {
                let span = choices.first().map_or(prose.span, |first| first.span);
                match self.pronoun(choices).or_else(|| {
                    (source.has_pronoun && source.salts.is_empty()).then(|| choices.clone())
                }) {
                    Some(forms) => {
                        self.language.selectors.insert(span, Selection::Pronoun);
                        *part = Part::Selector(Expr::constant(Value::Nothing, span), forms);
                    }
                    None if source.salts.is_empty() => {
                        bail!(
                            "this translation picks a wording at random, and its source does not";
                            "to agree with somebody or something, name it before a colon, as in \
                             <envoy: his/her>"
                        )
                    }
                    // With the source's salts, the same alternative is picked in each language.
                    None => {
                        *salt = source.salts[0];
                        source.salts.rotate_left(1);
                    }
                }
            }
            if let Part::Selector(_, choices) | Part::Alternatives { choices, .. } = part {
                crate::base::with_stack(|| {
                    choices
                        .iter_mut()
                        .try_for_each(|choice| self.settle_choices(choice, source))
                })?;
            }
        }
        Ok(())
    }

    fn pronoun(&self, choices: &[Prose]) -> Option<Vec<Prose>> {
        let [first, second] = choices else {
            return None;
        };
        let typed = [first.as_plain()?.trim(), second.as_plain()?.trim()];
        let cased = |form: &str| {
            if typed[0].starts_with(char::is_uppercase) {
                capitalized(form)
            } else {
                form.to_owned()
            }
        };
        let forms = self.language.grammar.pronoun(typed)?;
        Some(
            forms
                .into_iter()
                .map(|form| Translation::plain(&cased(form), first.span).prose)
                .collect(),
        )
    }
}

/// Those of a line's placeholders, with all that is inside them.
fn expressions(prose: &Prose) -> Vec<&Expr> {
    let mut all = Vec::new();
    let mut next = 0;
    prose.for_each_expr(&mut |expr| all.push(expr));
    while let Some(&expr) = all.get(next) {
        expr.for_each_child(&mut |child| all.push(child));
        next += 1;
    }
    all
}
