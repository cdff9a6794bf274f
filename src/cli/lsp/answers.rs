//! Puts what the analysis finds into the shapes of the protocol.

use lsp_server::ErrorCode;
use lsp_types::request::{
    Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, Rename, Request,
};
use lsp_types::{
    CompletionItem, CompletionItemKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    DocumentSymbol, Documentation, Hover, HoverContents, Location, MarkupContent, MarkupKind,
    NumberOrString, Range, SymbolKind, TextEdit, Url, WorkspaceEdit,
};
use serde::Serialize;
use serde_json::Value;

use super::params::{Params, Refusal};
use super::project::Project;
use super::workspace::Workspace;
use crate::base::{Diagnostic, Fault, FileId, Sources, Span};
use crate::tools::editor::{Heading, Nature, Position};

type Question = fn(&Project, Span, Params) -> Result<Value, Refusal>;

pub(super) fn answer(
    workspace: &Workspace,
    method: &str,
    params: Params,
) -> Result<Value, Refusal> {
    let question = question(method).ok_or_else(|| {
        (
            ErrorCode::MethodNotFound,
            format!("there is no method `{method}`"),
        )
    })?;
    let uri = params.need("textDocument.uri")?;
    let mut position = match method {
        DocumentSymbolRequest::METHOD | Formatting::METHOD => Position::default(),
        _ => params.need("position")?,
    };
    let found = workspace
        .project_of(uri)
        .and_then(|(project, path)| Some((project, project.analysis.file(&path)?)));
    let Some((project, file)) = found else {
        return Ok(Value::Null);
    };
    position.character = position
        .character
        .saturating_sub(project.mark_before(file, position));
    question(project, project.analysis.point(file, position), params)
}

fn question(method: &str) -> Option<Question> {
    Some(match method {
        Completion::METHOD => |project, point, _| reply(project.completions(point)),
        HoverRequest::METHOD => |project, point, _| reply(project.hover(point)),
        GotoDefinition::METHOD => {
            |project, point, _| reply(project.locations(project.analysis.definitions(point)))
        }
        References::METHOD => |project, point, params| {
            let with_declaration = params.get("context.includeDeclaration").unwrap_or(true);
            reply(project.locations(project.analysis.references(point, with_declaration)))
        },
        DocumentSymbolRequest::METHOD => {
            |project, point, _| reply(project.symbols(&project.analysis.outline(point.file)))
        }
        Formatting::METHOD => |project, point, _| reply(project.formatting(point.file)),
        PrepareRenameRequest::METHOD => |project, point, _| {
            let name = project.analysis.renamable(point).map_err(failed)?;
            reply(project.range(name))
        },
        Rename::METHOD => {
            |project, point, params| reply(project.rename(point, params.need("newName")?)?)
        }
        _ => return None,
    })
}

pub(super) fn reply(result: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// Each with the URI of its file. One that has no place stands at the top of an open document.
pub(super) fn diagnostics(
    project: &Project,
) -> impl Iterator<Item = (String, lsp_types::Diagnostic)> {
    let all = project
        .unreadable
        .iter()
        .chain(project.analysis.diagnostics());
    all.filter_map(|diagnostic| {
        let in_source = project.marked(diagnostic).and_then(|at| project.place(at));
        let (uri, range) = match in_source.or_else(|| project.place_in_translation(diagnostic)) {
            Some(place) => place,
            None => (project.open.values().next()?.0.clone(), Range::default()),
        };
        Some((uri, project.diagnostic(diagnostic, range)))
    })
}

impl Project {
    fn diagnostic(&self, diagnostic: &Diagnostic, range: Range) -> lsp_types::Diagnostic {
        let related = diagnostic.related.iter().filter_map(|related| {
            Some(DiagnosticRelatedInformation {
                location: self.location(self.marked(related)?)?,
                message: related.text.clone(),
            })
        });
        let severity = match diagnostic.is_warning {
            true => DiagnosticSeverity::WARNING,
            false => DiagnosticSeverity::ERROR,
        };
        let message = match &diagnostic.hint {
            Some(hint) => format!("{}\n{hint}", diagnostic.text),
            None => diagnostic.text.clone(),
        };
        let code = diagnostic.warning_code().map(str::to_owned);
        lsp_types::Diagnostic {
            range,
            severity: Some(severity),
            code: code.map(NumberOrString::String),
            source: Some("thorp".to_owned()),
            message,
            related_information: Some(related.collect()),
            ..Default::default()
        }
    }

    fn hover(&self, point: Span) -> Option<Hover> {
        let (span, said) = self.analysis.hover(point)?;
        Some(Hover {
            contents: HoverContents::Markup(markdown(said)),
            range: Some(self.range(span)),
        })
    }

    fn completions(&self, point: Span) -> Vec<CompletionItem> {
        let (typed, offers) = self.analysis.completions(point);
        let range = self.range(typed);
        let items = offers.into_iter().map(|(label, offer)| CompletionItem {
            label: label.to_string(),
            kind: Some(kinds(offer.nature).0),
            text_edit: Some(TextEdit::new(range, label.to_string()).into()),
            detail: offer.detail,
            documentation: offer.doc.map(markdown).map(Documentation::MarkupContent),
            ..Default::default()
        });
        items.collect()
    }

    #[expect(
        deprecated,
        reason = "the type has no default, so its old field must be given"
    )]
    fn symbols(&self, headings: &[Heading]) -> Vec<DocumentSymbol> {
        let symbol = |heading: &Heading| DocumentSymbol {
            name: heading.name.to_string(),
            detail: Some(heading.detail.to_string()),
            kind: kinds(heading.nature).1,
            range: self.range(heading.whole),
            selection_range: self.range(heading.head),
            children: Some(self.symbols(&heading.inner)),
            tags: None,
            deprecated: None,
        };
        headings.iter().map(symbol).collect()
    }

    fn rename(&self, point: Span, new: &str) -> Result<WorkspaceEdit, Refusal> {
        let edits = self.analysis.rename(point, new).map_err(failed)?;
        let by_file = edits.chunk_by(|(a, _), (b, _)| a.file == b.file);
        let changes = by_file.filter_map(|in_one_file| {
            let path = self
                .analysis
                .path(in_one_file[0].0.file)
                .unwrap_or_default();
            let uri = Url::parse(&self.uri(path)?).ok()?;
            let edits = in_one_file.iter().map(|(span, text)| {
                TextEdit::new(self.range(*span), text.replace('\n', self.line_end(path)))
            });
            Some((uri, edits.collect()))
        });
        Ok(WorkspaceEdit::new(changes.collect()))
    }

    fn formatting(&self, file: FileId) -> Vec<TextEdit> {
        let Some((whole, text)) = self.analysis.formatted(file) else {
            return Vec::new();
        };
        vec![TextEdit::new(self.range(whole), text)]
    }

    fn locations(&self, spans: Vec<Span>) -> Vec<Location> {
        spans
            .into_iter()
            .filter_map(|span| self.location(span))
            .collect()
    }

    fn location(&self, span: Span) -> Option<Location> {
        let (uri, range) = self.place(span)?;
        Some(Location::new(Url::parse(&uri).ok()?, range))
    }

    fn marked(&self, diagnostic: &Diagnostic) -> Option<Span> {
        self.analysis.marked(diagnostic.place.as_ref()?)
    }

    /// The whole line. The analysis keeps no sources of PO files.
    fn place_in_translation(&self, diagnostic: &Diagnostic) -> Option<(String, Range)> {
        let place = diagnostic.place.as_ref()?;
        let uri = self.uri(self.analysis.translation_at(&place.file)?)?;
        let line = place.line as u32 - 1;
        let length = place.source.encode_utf16().count() as u32;
        let [start, end] = [0, length].map(|character| lsp_types::Position { line, character });
        Some((uri, Range { start, end }))
    }

    /// With the URI as the editor spelt it.
    fn place(&self, span: Span) -> Option<(String, Range)> {
        Some((self.uri(self.analysis.path(span.file)?)?, self.range(span)))
    }

    fn range(&self, span: Span) -> Range {
        // No file is long enough to overflow these.
        let [start, end] = self.analysis.ends(span).map(|at| lsp_types::Position {
            line: at.line as u32,
            character: (at.character + self.mark_before(span.file, at)) as u32,
        });
        Range { start, end }
    }

    /// Most editors take a byte-order mark off as they open a file. One that sends it counts it.
    fn mark_before(&self, file: FileId, position: Position) -> usize {
        let open = self
            .analysis
            .path(file)
            .and_then(|path| self.open.get(path));
        usize::from(position.line == 0 && open.is_some_and(|(_, has_mark)| *has_mark))
    }
}

fn kinds(nature: Nature) -> (CompletionItemKind, SymbolKind) {
    match nature {
        Nature::Scene => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Nature::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Nature::Variable | Nature::Parameter => {
            (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE)
        }
        Nature::Entity => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Nature::Property => (CompletionItemKind::PROPERTY, SymbolKind::PROPERTY),
        Nature::Type => (CompletionItemKind::CLASS, SymbolKind::CLASS),
        Nature::Word => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Nature::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
    }
}

fn markdown(text: impl Into<String>) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value: text.into(),
    }
}

fn failed(fault: Fault) -> Refusal {
    (
        ErrorCode::RequestFailed,
        fault.report(&Sources::default()).one_line(),
    )
}
