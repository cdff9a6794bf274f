//! Reads what an editor sends.
//!
//! The parameter types of `lsp_types` refuse a whole message for one missing field, such as a
//! document's version. So each part is read alone, and only if it is needed.

use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::Value;

pub(super) type Refusal = (ErrorCode, String);

/// The parameters of one message.
#[derive(Clone, Copy)]
pub(super) struct Params<'a>(pub &'a Value);

/// A document as an editor names it when it opens or changes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Identity {
    pub uri: String,
    pub version: Option<i32>,
    pub language_id: Option<String>,
}

impl<'a> Params<'a> {
    /// The part at a path such as `textDocument.uri`, if it is there and of that type.
    pub fn get<T: Deserialize<'a>>(self, path: &str) -> Option<T> {
        T::deserialize(self.part(path)).ok()
    }

    pub fn need<T: Deserialize<'a>>(self, path: &str) -> Result<T, Refusal> {
        self.get(path).ok_or_else(|| {
            (
                ErrorCode::InvalidParams,
                format!("`{path}` is missing or malformed"),
            )
        })
    }

    /// The items of the list at a path.
    pub fn each(self, path: &str) -> impl Iterator<Item = Params<'a>> {
        self.part(path).as_array().into_iter().flatten().map(Params)
    }

    fn part(self, path: &str) -> &'a Value {
        path.split('.').fold(self.0, |part, key| &part[key])
    }
}
