//! Grammatical cases. `<dat(self)>` puts a value in one, and `<case: der/den/dem>` gives the forms.
//!
//! Neither is code: they are taken out of a translation's tree before it is compiled, and only
//! their places are kept.

use super::placeholders::Checker;
use super::{Language, Selection, Term};
use crate::base::{Name, Outcome, Value, bail, same_name, series, with_stack};
use crate::compile::Prose;
use crate::syntax::ast::{self, ExprKind, Part};

const SUBJECT: &str = "case";

impl Checker<'_> {
    pub(super) fn take_cases(&mut self, prose: &mut ast::Prose<ast::Expr>) -> Outcome {
        for part in &mut prose.parts {
            match part {
                Part::Value(expr) => {
                    if let Some(case) = self.take_case(expr) {
                        self.language.cases.insert(expr.span, case);
                    }
                }
                Part::Selector(subject, choices) if self.is_case_subject(subject) => {
                    self.check_forms(choices.len())?;
                    subject.kind = ExprKind::Literal(Value::Nothing);
                    let selectors = &mut self.language.selectors;
                    selectors.insert(subject.span, Selection::Case);
                }
                _ => {}
            }
            if let Part::Selector(_, choices) | Part::Alternatives { choices, .. } = part {
                for choice in choices {
                    with_stack(|| self.take_cases(choice))?;
                }
            }
        }
        Ok(())
    }

    /// The case may stand inside a call, as in `Capital(dat(self))`.
    fn take_case(&self, expr: &mut ast::Expr) -> Option<usize> {
        let ExprKind::Call(callee, arguments) = &mut expr.kind else {
            return None;
        };
        let [argument] = &mut arguments[..] else {
            return None;
        };
        let Some(case) = self.case_called(callee.name) else {
            return with_stack(|| self.take_case(argument));
        };
        *expr = arguments.pop()?;
        Some(case)
    }

    fn case_called(&self, name: Name) -> Option<usize> {
        let mut cases = self.language.grammar.cases().iter();
        cases.position(|case| same_name(case, self.names.text(name)))
    }

    fn is_case_subject(&self, subject: &ast::Expr) -> bool {
        let ExprKind::Name(name) = subject.kind else {
            return false;
        };
        !self.language.grammar.cases().is_empty() && same_name(self.names.text(name), SUBJECT)
    }

    fn check_forms(&self, forms: usize) -> Outcome {
        let cases = self.language.grammar.cases();
        if forms != cases.len() {
            bail!(
                "this <case: …> has {forms} forms, and the language has {} cases", cases.len();
                "give one each for {}, with / between", series(cases, "and")
            );
        }
        Ok(())
    }
}

impl Language {
    /// The case that a phrase puts its `what` in, which is worded before the phrase is.
    pub fn case_of_what(&self, phrase: &Prose) -> usize {
        let Some(translation) = self.prose.get(&phrase.span) else {
            return 0;
        };
        let mut case = 0;
        translation.prose.for_each_expr(&mut |expr| {
            if let Some(&given) = self.cases.get(&expr.span)
                && self.sources.text(expr.span).contains("what")
            {
                case = given;
            }
        });
        case
    }

    /// A term's singular in one case, if nothing else varies in it.
    pub fn plain_form(&self, term: &Term, case: usize) -> Option<String> {
        let mut text = String::new();
        for part in &term.forms[0].prose.parts {
            match part {
                Part::Plain(plain) => text.push_str(plain),
                Part::Selector(subject, forms)
                    if self.selectors.get(&subject.span) == Some(&Selection::Case) =>
                {
                    let form = forms.get(case)?;
                    if !form.parts.is_empty() {
                        text.push_str(form.as_plain()?);
                    }
                }
                _ => return None,
            }
        }
        Some(text)
    }
}
