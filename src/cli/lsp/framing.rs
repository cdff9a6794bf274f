//! Messages on the wire. The reader of `lsp_server` allocates whatever length is claimed, so this
//! one reads the headers.

use std::io::{BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use crate::cli::Stop;

/// Whatever stands between one message and the next `Content-Length` is passed over.
pub(super) fn messages(
    mut input: impl BufRead,
) -> impl Iterator<Item = serde_json::Result<Message>> {
    std::iter::from_fn(move || {
        let mut length = None;
        for line in input.by_ref().split(b'\n') {
            let line = String::from_utf8_lossy(&line.ok()?).to_lowercase();
            match line.rsplit_once("content-length:") {
                Some((_, number)) => length = number.trim().parse().ok(),
                None if line.trim().is_empty() && length.is_some() => break,
                None => {}
            }
        }
        let mut body = Vec::new();
        input.by_ref().take(length?).read_to_end(&mut body).ok()?;
        Some(serde_json::from_str(&String::from_utf8_lossy(&body)))
    })
}

pub(super) fn send(message: impl Into<Message>) -> Result<(), Stop> {
    message
        .into()
        .write(&mut std::io::stdout().lock())
        .map_err(|_| Stop::PipeClosed)
}

/// Answers a message that could not be read. Its id is null, which no `Response` can be.
pub(super) fn refuse(error: &serde_json::Error) -> Result<(), Stop> {
    let code = if error.is_data() {
        ErrorCode::InvalidRequest
    } else {
        ErrorCode::ParseError
    } as i32;
    let body =
        json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code, "message": error.to_string() } }).to_string();
    let mut output = std::io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
        .and_then(|()| output.flush())
        .map_err(|_| Stop::PipeClosed)
}
