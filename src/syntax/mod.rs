//! Source text to a syntax tree.
//!
//! A file is cut into lines (`scan`), each line is parsed alone into pieces (`pieces`), and the
//! pieces are fitted into blocks and scripts (`blocks`, `scripts`). So one faulty line never hides
//! the next. The `layout` keeps where each line, piece and comment stood.
//!
//! # What pest does not parse
//!
//! The rules in `grammar/` cover expressions, the pieces of one line, and the entries of one
//! definition in a catalogue. The rest is written by hand:
//!
//! - **Where a line ends, and its strings and comments** (`scan`, `catalogue::mask`). Pest stops at
//!   its first error and recurses without bound, so it is given one line, whose nesting has been
//!   counted. A bracket that never closes must not swallow the lines after it.
//! - **Where prose starts** (`heads`). Quotes, brackets and `#` mean nothing in prose, so a line's
//!   end cannot be found without knowing. Advice is known only by the brackets that end it.
//! - **Prose and its placeholders** (`prose`). The forms of a placeholder all start alike and they
//!   nest, so trying each in turn takes exponential time. An expression in one goes back to pest.
//! - **Blocks, menus and scripts** (`blocks`, `menus`, `scripts`), and a catalogue's blocks. They
//!   span lines, and are fitted together even around a faulty one. To pest a brace is one piece.
//! - **Precedence** (`expression`). The grammar gives a flat run of operands and operators, so a
//!   long chain does not recurse.
//! - **The words of a staging line** (`pieces`). To the grammar `left` is a word like a picture's.
//!
//! For speed, a few things that the grammar does describe never reach it: a lone brace, a line that
//! is only `text:` or `Response N:` and its prose, and a placeholder that is one name.

mod allow;
pub(crate) mod ast;
mod blocks;
mod catalogue;
mod characters;
mod expression;
mod heads;
mod keywords;
mod layout;
mod lexemes;
mod menus;
mod mistakes;
mod pieces;
mod prose;
mod regions;
mod scan;
mod scripts;
mod wording;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use crate::base::{
    Cause, Fault, Faults, FileId, Limit, Limits, Name, Names, Outcome, Sources, Span, with_stack,
    with_stack_of,
};
pub(crate) use allow::Allowances;
pub(crate) use catalogue::{CatalogueEntry, Literal, LiteralKind};
pub(crate) use characters::is_name;
pub(crate) use keywords::DEFINITION_WORDS;
#[cfg(feature = "tools")]
pub(crate) use keywords::{is_reserved, keywords};
#[cfg(feature = "tools")]
pub(crate) use lexemes::{Lexeme, Sort, Unit};
#[cfg(feature = "tools")]
pub(crate) use regions::{Region, Regions, masked_catalogue_line};
pub(crate) use wording::{code_and_strings, compact, plain_code, plain_prose, words};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/expression.pest"]
#[grammar = "grammar/statement.pest"]
#[grammar = "grammar/script.pest"]
#[grammar = "grammar/catalogue.pest"]
struct Grammar;

/// Reads one file.
pub(crate) struct SourceReader<'a> {
    file: FileId,
    text: &'a str,
    names: &'a mut Names,
    limits: &'a Limits,
    faults: &'a mut Faults,
    /// Where in the file the code that pest last saw begins.
    offset: usize,
    /// How deep in an expression or a placeholder the reader is.
    nesting: u64,
    /// Names that lines with errors may have defined.
    doubtful: Vec<Name>,
    layout: layout::Layout,
}

impl<'a> SourceReader<'a> {
    pub fn new(
        sources: &'a Sources,
        file: FileId,
        names: &'a mut Names,
        limits: &'a Limits,
        faults: &'a mut Faults,
    ) -> Self {
        SourceReader {
            file,
            text: sources.file(file),
            names,
            limits,
            faults,
            offset: 0,
            nesting: 0,
            doubtful: Vec::new(),
            layout: layout::Layout::default(),
        }
    }

    /// Reads the file as an `.osl` script.
    pub fn script_file(mut self) -> ast::File {
        let tokens = self.tokens(0, scan::Expecting::Anything);
        let mut file = scripts::assemble(tokens, self.limits, self.faults);
        file.doubtful = self.doubtful;
        file.layout = self.layout;
        file
    }

    /// Reads the whole file as one expression.
    pub fn lone_expression(mut self) -> Outcome<ast::Expr> {
        self.expression_in(0..self.text.len()).map_err(bad_syntax)
    }

    /// Reads the whole file as one line of prose.
    pub fn lone_prose(mut self) -> Outcome<ast::Prose<ast::Expr>> {
        self.prose(0..self.text.len()).map_err(bad_syntax)
    }

    /// Reads the whole file as one assignment or call.
    pub fn lone_action(mut self) -> Outcome<ast::Statement> {
        let code = self.masked(0..self.text.len()).map_err(bad_syntax)?;
        self.parse(Rule::lone_action, &code, 0, |reader, mut pairs| {
            let pair = reader.next(&mut pairs)?;
            Ok(ast::Statement {
                span: reader.span(&pair),
                kind: reader.action(pair)?,
            })
        })
        .map_err(bad_syntax)
    }

    /// Parses masked code that starts at `offset`, and builds something of the result.
    fn parse<T>(
        &mut self,
        rule: Rule,
        code: &str,
        offset: usize,
        build: impl FnOnce(&mut Self, Pairs<Rule>) -> Outcome<T>,
    ) -> Outcome<T> {
        // Pest takes several native frames for each bracket.
        let brackets = code
            .bytes()
            .filter(|&byte| byte == b'(')
            .count()
            .min(self.limits[Limit::Nesting] as usize);
        let needed = (128 << 10) + brackets * (32 << 10);
        let pairs = with_stack_of(needed, || Grammar::parse(rule, code));
        let pairs = pairs.map_err(|error| {
            mistakes::explain(&error, code, |range| {
                self.file.span(offset + range.start..offset + range.end)
            })
        })?;
        let outer = std::mem::replace(&mut self.offset, offset);
        let built = build(self, pairs);
        self.offset = outer;
        built
    }

    fn nested<T>(&mut self, span: Span, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.limits
            .check(Limit::Nesting, self.nesting + 1)
            .map_err(|fault| fault.at(span))?;
        self.nesting += 1;
        let inner = with_stack(|| read(self));
        self.nesting -= 1;
        inner
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        let start = self.offset + pair.as_span().start();
        self.file
            .span(start..start + pair.as_str().trim_end().len())
    }

    fn ident(&mut self, pair: &Pair<Rule>) -> ast::Ident {
        ast::Ident {
            name: self.names.intern(pair.as_str()),
            span: self.span(pair),
        }
    }

    /// The next part of a rule. The grammar guarantees it, so the error only stands in for a panic.
    fn next<'i>(
        &self,
        pairs: &mut impl Iterator<Item = Pair<'i, Rule>>,
    ) -> Outcome<Pair<'i, Rule>> {
        pairs.next().ok_or_else(|| {
            crate::base::fault!(
                self.file.span(self.offset..self.offset) =>
                "this line is incomplete"
            )
        })
    }

    /// The next part that is of one rule, passing over keywords.
    fn find<'i>(&self, pairs: &mut Pairs<'i, Rule>, rule: Rule) -> Outcome<Pair<'i, Rule>> {
        self.next(&mut pairs.filter(|pair| pair.as_rule() == rule))
    }
}

fn bad_syntax(fault: Fault) -> Fault {
    fault.because(Cause::Syntax)
}
