//! Keeps other sites out. Any page in the writer's browser can send requests to this computer.

use hyper::header::{CONTENT_TYPE, HOST, ORIGIN};
use hyper::{HeaderMap, StatusCode};

pub(super) type Refusal = (StatusCode, String);

pub(super) const MOST_HEADER_BYTES: usize = 64 << 10;
pub(super) const MOST_BODY_BYTES: usize = 64 << 10;

/// Sent with every response. With Trusted Types required, the page could not turn text into markup
/// if it tried.
pub(super) const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src \
         'self' blob:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for \
         'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// A site can point a name of its own at this computer, so the host is checked as well as the
/// origin.
pub(super) fn check_sender(headers: &HeaderMap, port: u16) -> Result<(), Refusal> {
    let host = headers
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    if !matches!(name, "127.0.0.1" | "localhost") || named_port != port.to_string() {
        return Err((
            StatusCode::FORBIDDEN,
            format!("The workbench answers only at http://127.0.0.1:{port}/."),
        ));
    }
    if headers
        .get_all(ORIGIN)
        .iter()
        .any(|origin| *origin != format!("http://{host}"))
    {
        return Err((
            StatusCode::FORBIDDEN,
            "The workbench answers only its own page.".to_owned(),
        ));
    }
    Ok(())
}

/// A browser lets no other site send this type without asking first.
pub(super) fn check_json(headers: &HeaderMap) -> Result<(), Refusal> {
    let essence = headers
        .get(CONTENT_TYPE)
        .and_then(|kind| kind.to_str().ok()?.split(';').next());
    match essence {
        Some(kind) if kind.trim().eq_ignore_ascii_case("application/json") => Ok(()),
        _ => Err((
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "The content type must be application/json.".to_owned(),
        )),
    }
}
