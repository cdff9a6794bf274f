//! Reads a `.dat` file into a tree of entries. What each entry means is the compiler's business.

mod mask;
mod slips;

use pest::iterators::{Pair, Pairs};

use super::ast::{Block, Expr, ExprKind, Prose};
use super::blocks::Assembler;
use super::keywords::DEFINITION_WORDS;
use super::scan::Expecting;
use super::{Rule, SourceReader};
use crate::base::{Limit, Outcome, Span, Text, Value, excerpt, fault};

/// A parameter, a block, or the bare literals in a block, whose word is empty.
pub(crate) struct CatalogueEntry {
    pub word: Text,
    /// Of the word.
    pub span: Span,
    pub literals: Vec<Literal>,
    pub extends: Option<(Text, Span)>,
    pub block: Option<Vec<CatalogueEntry>>,
    pub code: Option<Block>,
    /// Whether an error in it has been reported, so that what it lacks is not reported too.
    pub is_faulty: bool,
}

pub(crate) struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

pub(crate) enum LiteralKind {
    /// A number, a truth, a text with no placeholders, or the type word of a `param`.
    Plain(Value),
    Prose(Prose<Expr>),
    Condition(Expr),
}

/// The file's definitions so far, and the blocks that are still open.
#[derive(Default)]
struct Tree {
    definitions: Vec<CatalogueEntry>,
    open: Vec<(CatalogueEntry, Span)>,
    /// Braces that were opened past the limit on nesting.
    too_deep: usize,
    last_stray_end: u32,
}

impl SourceReader<'_> {
    pub fn catalogue_file(mut self) -> Vec<CatalogueEntry> {
        let mut tree = Tree::default();
        let mut start = 0;
        while start < self.text.len() && !self.faults.is_full() {
            let code = self.masked_definition(start);
            let parsed = self.parse(Rule::entries, &code, start, |reader, pairs| {
                for pair in pairs {
                    reader.add_to(&mut tree, pair);
                }
                Ok(())
            });
            self.faults.keep(parsed);
            self.close_all(&mut tree);
            start += code.len();
        }
        tree.definitions
    }

    fn add_to(&mut self, tree: &mut Tree, pair: Pair<Rule>) {
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::EOI => {}
            Rule::close if tree.too_deep > 0 => tree.too_deep -= 1,
            Rule::close if tree.open.is_empty() => self.faults.push(fault!(
                span =>
                "this `}}` closes nothing";
                "remove it, or add the `{{` that it belongs to"
            )),
            Rule::close => tree.close(),
            Rule::open => {
                self.faults.push(fault!(
                    span =>
                    "no name stands before this block";
                    "write it like `feature \"light\" {{ … }}`"
                ));
                self.open(
                    tree,
                    CatalogueEntry {
                        is_faulty: true,
                        ..CatalogueEntry::new("", span)
                    },
                    span,
                );
            }
            Rule::stray => {
                if std::mem::replace(&mut tree.last_stray_end, span.end) != span.start {
                    self.faults.push(slips::stray(pair.as_str()).at(span));
                }
                if let Some(last) = tree.siblings().last_mut() {
                    last.is_faulty = true;
                }
            }
            _ => {
                let (entry, brace) = self.entry(pair);
                let entry = if tree.too_deep == 0 {
                    self.mended(tree.siblings(), entry)
                } else {
                    entry
                };
                match brace {
                    Some(brace) => self.open(tree, entry, brace),
                    None if tree.too_deep == 0 => tree.siblings().push(entry),
                    None => {}
                }
            }
        }
    }

    fn open(&mut self, tree: &mut Tree, entry: CatalogueEntry, brace: Span) {
        if DEFINITION_WORDS.contains(&entry.word.folded()) {
            self.close_all(tree);
        }
        if tree.open.len() as u64 == self.limits[Limit::Nesting] {
            tree.too_deep += 1;
            if tree.too_deep == 1 {
                self.faults
                    .push(self.limits.exceeded(Limit::Nesting).at(brace));
                if let Some((innermost, _)) = tree.open.last_mut() {
                    innermost.is_faulty = true;
                }
            }
        } else {
            tree.open.push((
                CatalogueEntry {
                    block: Some(Vec::new()),
                    ..entry
                },
                brace,
            ));
        }
    }

    fn close_all(&mut self, tree: &mut Tree) {
        if let Some((_, brace)) = tree.open.last() {
            self.faults.push(fault!(
                *brace =>
                "this `{{` is never closed";
                "add the `}}` that ends its block, or one that is missing inside it"
            ));
        }
        tree.too_deep = 0;
        while let Some((entry, _)) = tree.open.last_mut() {
            entry.is_faulty = true;
            tree.close();
        }
    }

    /// The entry, and the brace that opens its block if it has one.
    fn entry(&mut self, pair: Pair<Rule>) -> (CatalogueEntry, Option<Span>) {
        let mut entry = CatalogueEntry::new("", self.span(&pair));
        let mut brace = None;
        for part in pair.into_inner() {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::key | Rule::k_param | Rule::k_do if entry.word.is_empty() => {
                    entry = CatalogueEntry::new(part.as_str(), span)
                }
                Rule::open => brace = Some(span),
                Rule::refused => entry.is_faulty = true,
                Rule::extends => entry.extends = self.parent(part.into_inner()),
                Rule::code => entry.code = Some(self.code(span)),
                _ => match self.literal(&part) {
                    Ok(kind) => entry.literals.push(Literal { kind, span }),
                    Err(fault) => {
                        self.faults.push(fault);
                        entry.is_faulty = true;
                    }
                },
            }
        }
        (entry, brace)
    }

    fn parent(&self, parts: Pairs<Rule>) -> Option<(Text, Span)> {
        parts.last().map(|name| {
            (
                self.text[self.inside_quotes(&name)].trim().into(),
                self.span(&name),
            )
        })
    }

    fn literal(&mut self, pair: &Pair<Rule>) -> Outcome<LiteralKind> {
        let text = pair.as_str();
        let span = self.span(pair);
        Ok(LiteralKind::Plain(match pair.as_rule() {
            Rule::bracketed => {
                return self
                    .expression_in(span.range().start + 1..span.range().end - 1)
                    .map(LiteralKind::Condition);
            }
            Rule::string => {
                let prose = self.string(pair)?;
                match prose.as_plain() {
                    Some(plain) => plain.into(),
                    None => return Ok(LiteralKind::Prose(prose)),
                }
            }
            Rule::signed => {
                let number = text
                    .replace(['–', '−'], "-")
                    .parse()
                    .ok()
                    .and_then(Value::number);
                number.ok_or_else(|| fault!(span => "this number is too large"))?
            }
            Rule::truth => text.eq_ignore_ascii_case("true").into(),
            Rule::dice_roll => {
                return Err(fault!(
                    span =>
                    "dice need quotes around them here";
                    "write \"{}\"", excerpt(text)
                ));
            }
            _ => text.trim_start_matches(['\'', '‘', '’']).into(),
        }))
    }

    /// The statements between the braces at a span.
    fn code(&mut self, braces: Span) -> Block {
        let whole = self.text;
        let inside = braces.range().start + 1..braces.range().end - 1;
        self.text = &whole[..inside.end];
        let tokens = self.tokens(inside.start, Expecting::Action);
        self.text = whole;
        let mut assembler = Assembler::new(tokens, self.limits, self.faults);
        let mut block = Vec::new();
        assembler.statements(&mut block);
        if let Some(token) = assembler.take() {
            self.faults.push(fault!(
                token.span =>
                "this cannot stand inside a `do` block";
                "move it to an .osl file, or close the block before it"
            ));
        }
        block
    }
}

impl Tree {
    fn siblings(&mut self) -> &mut Vec<CatalogueEntry> {
        self.open
            .last_mut()
            .and_then(|(entry, _)| entry.block.as_mut())
            .unwrap_or(&mut self.definitions)
    }

    fn close(&mut self) {
        if let Some((entry, _)) = self.open.pop() {
            self.siblings().push(entry);
        }
    }
}

impl CatalogueEntry {
    fn new(word: &str, span: Span) -> CatalogueEntry {
        CatalogueEntry {
            word: word.into(),
            span,
            literals: Vec::new(),
            extends: None,
            block: None,
            code: None,
            is_faulty: false,
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word.folded() == word
    }

    pub fn entries(&self) -> &[CatalogueEntry] {
        self.block.as_deref().unwrap_or_default()
    }

    /// The text after its word, as in `feature "light"`.
    pub fn name(&self) -> Option<(&Text, Span)> {
        self.literals
            .first()
            .and_then(|first| Some((first.text()?, first.span)))
    }
}

impl Literal {
    pub fn value(&self) -> Option<&Value> {
        if let LiteralKind::Plain(value) = &self.kind {
            Some(value)
        } else {
            None
        }
    }

    pub fn text(&self) -> Option<&Text> {
        self.value()?.as_text()
    }

    /// A text, with or without placeholders.
    pub fn prose(&self) -> Option<Prose<Expr>> {
        match &self.kind {
            LiteralKind::Prose(prose) => Some(prose.clone()),
            _ => Some(Prose {
                parts: vec![super::ast::Part::Plain(self.text()?.as_ref().into())],
                span: self.span,
            }),
        }
    }

    pub fn expression(&self) -> Expr {
        match &self.kind {
            LiteralKind::Plain(value) => Expr {
                kind: ExprKind::Literal(value.clone()),
                span: self.span,
            },
            LiteralKind::Prose(prose) => Expr {
                kind: ExprKind::Prose(prose.clone()),
                span: self.span,
            },
            LiteralKind::Condition(condition) => condition.clone(),
        }
    }
}
