//! A file's table of contents.

use super::{Analysis, Nature};
use crate::base::{FileId, ScriptKind, Span, with_stack};
use crate::syntax::CatalogueEntry;
use crate::syntax::ast::{Declaration, Ident, Script, StatementKind};

pub(crate) struct Heading {
    pub name: String,
    /// The word that starts it.
    pub detail: String,
    pub nature: Nature,
    pub whole: Span,
    pub head: Span,
    pub inner: Vec<Heading>,
}

impl Analysis {
    pub fn outline(&self, file: FileId) -> Vec<Heading> {
        let definitions = self
            .trees
            .catalogues
            .get(&file)
            .into_iter()
            .flat_map(|parsed| parsed.tree.iter());
        let mut headings: Vec<Heading> = definitions
            .filter_map(|head| block_heading(head, Nature::Type))
            .collect();
        if let Some(parsed) = self.trees.scripts.get(&file) {
            headings.extend(
                parsed
                    .tree
                    .scripts
                    .iter()
                    .filter_map(|script| self.script_heading(script)),
            );
            headings.extend(parsed.tree.declarations.iter().filter_map(|declaration| {
                match declaration {
                    Declaration::Var { name, .. } => {
                        Some(self.heading(*name, "var", Nature::Variable, name.span))
                    }
                    Declaration::Define(define) => Some(self.heading(
                        define.name,
                        "define",
                        Nature::Function,
                        define.name.span.to(define.body.span),
                    )),
                    Declaration::Renamed { .. } | Declaration::Retired(_) => None,
                }
            }));
        }
        headings.sort_by_key(|heading| heading.head);
        headings
    }

    fn script_heading(&self, script: &Script) -> Option<Heading> {
        let name = script.name?;
        let mut inner = Vec::new();
        for statement in &script.body {
            statement.walk(&mut |statement| {
                if let StatementKind::Part(part) = statement.kind {
                    inner.push(self.heading(part, "part", Nature::Word, statement.span));
                }
                let StatementKind::Menu(menu) = &statement.kind else {
                    return;
                };
                inner.extend(menu.responses.iter().map(|response| Heading {
                    name: match self.trees.sources.text(response.label.span) {
                        label if menu.is_numbered => format!("{}. {label}", response.number),
                        label => label.to_owned(),
                    },
                    detail: "Response".to_owned(),
                    nature: Nature::Word,
                    whole: response.span.to(response.label.span),
                    head: response.span,
                    inner: Vec::new(),
                }));
            });
        }
        let word = self
            .trees
            .sources
            .text(script.span)
            .split(':')
            .next()
            .unwrap_or_default()
            .trim();
        let nature = if script.kind == ScriptKind::Code {
            Nature::Function
        } else {
            Nature::Scene
        };
        let end = inner
            .iter()
            .map(|response| response.whole.end)
            .fold(script.span.end, u32::max);
        Some(Heading {
            inner,
            ..self.heading(name, word, nature, Span { end, ..script.span })
        })
    }

    fn heading(&self, name: Ident, detail: &str, nature: Nature, whole: Span) -> Heading {
        let head = name.span;
        let name = self.trees.sources.text(name.span).to_owned();
        Heading {
            name,
            detail: detail.to_owned(),
            nature,
            whole,
            head,
            inner: Vec::new(),
        }
    }
}

fn block_heading(entry: &CatalogueEntry, nature: Nature) -> Option<Heading> {
    let (name, head) = entry
        .name()
        .filter(|(name, _)| entry.block.is_some() && !name.trim().is_empty())?;
    let inner = with_stack(|| {
        entry
            .entries()
            .iter()
            .filter_map(|inner| block_heading(inner, Nature::Property))
            .collect()
    });
    let whole = Span {
        end: end_of(entry),
        ..entry.span
    };
    Some(Heading {
        name: name.to_string(),
        detail: entry.word.to_string(),
        nature,
        whole,
        head,
        inner,
    })
}

fn end_of(entry: &CatalogueEntry) -> u32 {
    let own = entry
        .literals
        .last()
        .map_or(entry.span.end, |last| last.span.end);
    entry
        .entries()
        .last()
        .map_or(own, |last| with_stack(|| end_of(last)))
}
