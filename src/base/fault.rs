//! Errors and warnings as the engine passes them around, before their places are looked up.

use super::{Caller, Cause, Diagnostic, Error, Sources, Span, excerpt, nearest};

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

/// Boxed, so that a result is no larger than a value.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    hint: Option<String>,
    span: Option<Span>,
    related: Option<(&'static str, Span)>,
    /// Innermost first: each script, and where in it the run was.
    chain: Vec<(String, Span)>,
    warning: Option<&'static str>,
    cause: Option<Cause>,
}

/// The faults of one pass over a game or a world.
#[derive(Default)]
pub(crate) struct Faults {
    errors: Vec<Fault>,
    warnings: Vec<Fault>,
}

/// Builds a [`Fault`]: `fault!(span => "message"; "hint")`. The span and the hint are optional.
macro_rules! fault {
    ($span:expr => $($rest:tt)+) => { $crate::base::fault!($($rest)+).at($span) };
    ($message:literal $(, $argument:expr)* $(; $hint:literal $(, $hint_argument:expr)*)?) => {
        $crate::base::Fault::new(format!($message $(, $argument)*))$(.hint(format!($hint $(, $hint_argument)*)))?
    };
}

/// Returns what [`fault!`] builds as an error.
macro_rules! bail {
    ($($fault:tt)+) => { return Err($crate::base::fault!($($fault)+)) };
}

pub(crate) use {bail, fault};

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details {
            message: message.into(),
            ..Details::default()
        }))
    }

    /// Places the fault, unless it already has a more exact place.
    #[cold]
    pub fn at(mut self, span: Span) -> Fault {
        self.0.span.get_or_insert(span);
        self
    }

    /// Says what sort of error this is, unless that is already known more exactly.
    #[cold]
    pub fn because(mut self, cause: Cause) -> Fault {
        self.0.cause.get_or_insert(cause);
        self
    }

    /// Takes away a place that is in no file of the game.
    pub fn unplaced(mut self) -> Fault {
        self.0.span = None;
        self
    }

    /// Gives a hint, unless the fault already has a more exact one.
    pub fn hint(mut self, hint: impl Into<String>) -> Fault {
        self.0.hint.get_or_insert_with(|| hint.into());
        self
    }

    /// Gives a second way out, after any hint that the fault has.
    pub fn or_hint(mut self, other: &str) -> Fault {
        self.0.hint = Some(match self.0.hint.take() {
            Some(first) => format!("{first}\n{other}"),
            None => other.to_owned(),
        });
        self
    }

    /// Hints at the candidate that `typed` may be a slip for.
    pub fn suggest<S: AsRef<str>>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Fault {
        let candidates: Vec<S> = candidates.into_iter().collect();
        // `Wreck` is short for `scene_Wreck`.
        let is_ending = |known: &&S| {
            known
                .as_ref()
                .split_once('_')
                .is_some_and(|(_, end)| super::same_name(end, typed))
        };
        match nearest(typed, &candidates).or_else(|| candidates.iter().find(is_ending)) {
            Some(near) => self.hint(format!("did you mean `{}`?", excerpt(near.as_ref()))),
            None => self,
        }
    }

    pub fn related(mut self, what: &'static str, span: Span) -> Fault {
        self.0.related = Some((what, span));
        self
    }

    /// Makes this a warning, with the code that `# allow:` takes.
    pub fn warning(mut self, code: &'static str) -> Fault {
        self.0.warning = Some(code);
        self
    }

    /// Adds the next script outward to the chain that led here.
    pub fn within(mut self, script: &str, span: Span) -> Fault {
        self.0.chain.push((script.to_owned(), span));
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn code(&self) -> Option<&'static str> {
        self.0.warning
    }

    pub fn report(self, sources: &Sources) -> Diagnostic {
        let Details {
            message,
            hint,
            span,
            related,
            mut chain,
            warning,
            cause,
        } = *self.0;
        // A runaway recursion would otherwise list one line a thousand times.
        chain.dedup();
        if chain.len() > 20 {
            chain.drain(10..chain.len() - 10);
        }
        Diagnostic {
            text: message,
            hint,
            is_warning: warning.is_some(),
            code: warning.or(cause.map(Cause::code)).map(str::to_owned),
            place: span.map(|span| sources.place(span)),
            related: Vec::from_iter(
                related.map(|(what, span)| Fault::new(what).at(span).report(sources)),
            ),
            chain: chain
                .into_iter()
                .map(|(script, span)| Caller {
                    script,
                    place: sources.place(span),
                })
                .collect(),
        }
    }

    /// The refusal of what a host asked for.
    pub fn into_error(self, sources: &Sources) -> Error {
        Error::new(vec![self.because(Cause::BadCommand).report(sources)])
    }
}

impl Faults {
    /// Beyond this many, a file is not a script with mistakes but something else altogether.
    pub const MOST: usize = 1000;
    /// The code of the warning that stands for all those beyond `MOST`.
    pub const MORE_WARNINGS: &str = "more-warnings";

    pub fn push(&mut self, fault: Fault) {
        if fault.code().is_none() {
            if !self.is_full() {
                self.errors.push(fault);
            }
        } else if self.warnings.len() <= Self::MOST {
            // One too many is kept, to show that there are more.
            self.warnings.push(fault);
        }
    }

    /// Keeps the fault of a failed step, so that the pass can go on.
    pub fn keep<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|fault| self.push(fault)).ok()
    }

    /// Ends a stage of a pass: the errors so far that have no cause get this one.
    pub fn blame(&mut self, cause: Cause) {
        for error in &mut self.errors {
            error.0.cause.get_or_insert(cause);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.errors.iter().chain(&self.warnings)
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= Self::MOST
    }

    /// Whether so few errors have been found that a long search for a hint is worth its time.
    pub fn has_few(&self) -> bool {
        self.errors.len() < 50
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn retain_warnings(&mut self, is_kept: impl Fn(Span, &str) -> bool) {
        self.warnings.retain(|warning| {
            warning
                .span()
                .zip(warning.code())
                .is_none_or(|(span, code)| is_kept(span, code))
        });
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(Span) -> bool) {
        for faults in [&mut self.errors, &mut self.warnings] {
            faults.retain(|fault| !fault.span().is_some_and(&is_forgotten));
        }
    }

    pub fn first_error(self) -> Outcome {
        self.errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// The warnings, or the errors if there are any, in the order of the files.
    pub fn finish(self, sources: &Sources) -> Result<Vec<Diagnostic>, Error> {
        let failed = self.has_errors();
        let is_full = self.is_full();
        let mut faults = if failed { self.errors } else { self.warnings };
        let has_more_warnings = !failed && faults.len() > Self::MOST;
        faults.truncate(Self::MOST);
        faults.sort_by_key(Fault::span);
        faults.dedup_by(|a, b| a.span() == b.span() && a.0.message == b.0.message);
        if is_full {
            let more = fault!(
                "there are more errors than these {}", Self::MOST;
                "mend these, then check again"
            );
            faults.push(more.because(Cause::Limit));
        } else if has_more_warnings {
            let more = fault!(
                "there are more warnings than these";
                "mend or allow these, then check again"
            );
            faults.push(more.warning(Self::MORE_WARNINGS));
        }
        let reports = sources.reports(faults);
        if failed {
            Err(Error::new(reports))
        } else {
            Ok(reports)
        }
    }
}
