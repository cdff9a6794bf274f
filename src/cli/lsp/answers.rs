//! Puts what the analysis finds into the shapes of the protocol.

use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::project::Project;
use super::workspace::Workspace;
use crate::base::{Diagnostic, Fault, FileId, Sources, Span};
use crate::tools::editor::{Heading, Nature, Position};

pub(super) type Refusal = (ErrorCode, String);

type Question = fn(&Project, Span, &Value) -> Result<Value, Refusal>;

pub(super) fn answer(
    workspace: &Workspace,
    method: &str,
    params: &Value,
) -> Result<Value, Refusal> {
    let question: Question = match method.strip_prefix("textDocument/").unwrap_or_default() {
        "completion" => |project, point, _| Ok(project.completions(point)),
        "hover" => |project, point, _| {
            let shown = |(span, said)| json!({ "range": project.range(span), "contents": { "kind": "markdown", "value": said } });
            Ok(project.analysis.hover(point).map(shown).into())
        },
        "definition" => {
            |project, point, _| Ok(project.locations(project.analysis.definitions(point)))
        }
        "references" => |project, point, params| {
            Ok(project.locations(
                project
                    .analysis
                    .references(point, params["context"]["includeDeclaration"] != false),
            ))
        },
        "documentSymbol" => {
            |project, point, _| Ok(project.symbols(&project.analysis.outline(point.file)))
        }
        "prepareRename" => {
            |project, point, _| Ok(project.range(project.analysis.renamable(point).map_err(failed)?))
        }
        "rename" => |project, point, params| {
            project.rename(
                point,
                params["newName"]
                    .as_str()
                    .ok_or_else(|| missing("newName"))?,
            )
        },
        _ => {
            return Err((
                ErrorCode::MethodNotFound,
                format!("there is no method `{method}`"),
            ));
        }
    };
    let uri = params["textDocument"]["uri"]
        .as_str()
        .ok_or_else(|| missing("textDocument.uri"))?;
    let mut position = match method {
        "textDocument/documentSymbol" => Position::default(),
        _ => Position::deserialize(&params["position"]).map_err(|_| missing("position"))?,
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

/// Each with the URI of its file. One that has no place stands at the top of an open document.
pub(super) fn diagnostics(project: &Project) -> impl Iterator<Item = (String, Value)> {
    project.unreadable.iter().chain(project.analysis.diagnostics()).filter_map(|diagnostic| {
        let top = || {
            Some((
                project.open.values().next()?.0.clone(),
                json!({ "start": Position::default(), "end": Position::default() }),
            ))
        };
        let (uri, range) = project.place(diagnostic).or_else(top)?;
        let related = diagnostic.related.iter().filter_map(|related| {
            project
                .place(related)
                .map(|(uri, range)| json!({ "message": related.text, "location": { "uri": uri, "range": range } }))
        });
        let mut shown = json!({
            "range": range,
            "severity": if diagnostic.is_warning { 2 } else { 1 },
            "source": "thorp",
            "message": diagnostic.hint.iter().fold(diagnostic.text.clone(), |text, hint| format!("{text}\n{hint}")),
            "relatedInformation": related.collect::<Value>(),
        });
        if let Some(code) = diagnostic.warning_code() {
shown["code"] = code.into();
}
        Some((uri, shown))
    })
}

impl Project {
    fn completions(&self, point: Span) -> Value {
        let (typed, offers) = self.analysis.completions(point);
        let range = self.range(typed);
        let items = offers.into_iter().map(|(label, offer)| {
            let mut item = json!({ "label": *label, "kind": kinds(offer.nature).0, "textEdit": { "range": range, "newText": *label } });
            if let Some(detail) = offer.detail {
item["detail"] = detail.into();
}
            if let Some(doc) = offer.doc {
item["documentation"] = json!({ "kind": "markdown", "value": doc });
}
            item
        });
        items.collect()
    }

    fn symbols(&self, headings: &[Heading]) -> Value {
        let symbol = |heading: &Heading| {
            json!({
                "name": heading.name,
                "detail": heading.detail,
                "kind": kinds(heading.nature).1,
                "range": self.range(heading.whole),
                "selectionRange": self.range(heading.head),
                "children": self.symbols(&heading.inner),
            })
        };
        headings.iter().map(symbol).collect()
    }

    fn rename(&self, point: Span, new: &str) -> Result<Value, Refusal> {
        let mut changes = Map::new();
        for in_one_file in self
            .analysis
            .rename(point, new)
            .map_err(failed)?
            .chunk_by(|(a, _), (b, _)| a.file == b.file)
        {
            let path = self
                .analysis
                .path(in_one_file[0].0.file)
                .unwrap_or_default();
            let edit = |(span, text): &(Span, String)| json!({ "range": self.range(*span), "newText": text.replace('\n', self.line_end(path)) });
            changes.extend(
                self.uri(path)
                    .map(|uri| (uri, in_one_file.iter().map(edit).collect())),
            );
        }
        Ok(json!({ "changes": changes }))
    }

    fn locations(&self, spans: Vec<Span>) -> Value {
        spans
            .into_iter()
            .filter_map(|span| self.location(span))
            .map(|(uri, range)| json!({ "uri": uri, "range": range }))
            .collect()
    }

    fn place(&self, diagnostic: &Diagnostic) -> Option<(String, Value)> {
        self.location(self.analysis.marked(diagnostic.place.as_ref()?)?)
    }

    fn location(&self, span: Span) -> Option<(String, Value)> {
        Some((self.uri(self.analysis.path(span.file)?)?, self.range(span)))
    }

    fn range(&self, span: Span) -> Value {
        let [start, end] = self.analysis.ends(span).map(|at| Position {
            character: at.character + self.mark_before(span.file, at),
            ..at
        });
        json!({ "start": start, "end": end })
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

/// The protocol's `CompletionItemKind` and `SymbolKind`.
fn kinds(nature: Nature) -> (u8, u8) {
    match nature {
        Nature::Scene => (23, 24),
        Nature::Function => (3, 12),
        Nature::Variable | Nature::Parameter => (6, 13),
        Nature::Entity => (21, 14),
        Nature::Property => (10, 7),
        Nature::Type => (7, 5),
        Nature::Word => (20, 22),
        Nature::Keyword => (14, 20),
    }
}

fn missing(field: &str) -> Refusal {
    (
        ErrorCode::InvalidParams,
        format!("`{field}` is missing or malformed"),
    )
}

fn failed(fault: Fault) -> Refusal {
    (
        ErrorCode::RequestFailed,
        fault.report(&Sources::default()).one_line(),
    )
}
