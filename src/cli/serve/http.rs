//! The server: the page's own files by GET, and all that concerns the game by POST to `/api`.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::Sender;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::guards::{self, MOST_BODY_BYTES, MOST_HEADER_BYTES, Refusal};
use super::{Message, page};
use crate::base::{Outcome, fault};

/// A status, a content type and a body.
type Reply = (StatusCode, &'static str, String);

/// Serves on a thread of its own until the program ends.
pub(super) fn listen(port: u16, desk: Sender<Message>) -> Outcome<SocketAddr> {
    let start = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
        let address = listener.local_addr()?;
        std::thread::Builder::new()
            .spawn(move || runtime.block_on(accept(listener, address.port(), desk)))?;
        std::io::Result::Ok(address)
    };
    start().map_err(|error| {
        fault!(
            "cannot listen on port {port}: {error}";
            "name another with --port, or 0 for any"
        )
    })
}

async fn accept(listener: TcpListener, port: u16, desk: Sender<Message>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Lets the open connections end, if it is for want of file handles.
            tokio::task::yield_now().await;
            continue;
        };
        let desk = desk.clone();
        let service =
            hyper::service::service_fn(move |request| respond(request, port, desk.clone()));
        let mut server = http1::Builder::new();
        tokio::spawn(
            server
                .max_buf_size(MOST_HEADER_BYTES)
                .serve_connection(TokioIo::new(stream), service),
        );
    }
}

async fn respond(
    request: Request<Incoming>,
    port: u16,
    desk: Sender<Message>,
) -> hyper::http::Result<Response<String>> {
    let (status, kind, body) = route(request, port, desk)
        .await
        .unwrap_or_else(|(status, why)| (status, "text/plain", why));
    let response = Response::builder()
        .status(status)
        .header("content-type", format!("{kind}; charset=utf-8"));
    guards::HEADERS
        .into_iter()
        .fold(response, |response, (name, value)| {
            response.header(name, value)
        })
        .body(body)
}

async fn route(
    request: Request<Incoming>,
    port: u16,
    desk: Sender<Message>,
) -> Result<Reply, Refusal> {
    guards::check_sender(request.headers(), port)?;
    match (request.method(), request.uri().path()) {
        (&Method::POST, "/api") => call(request, desk).await,
        (&Method::GET | &Method::HEAD, path) if path != "/api" => page::file(path)
            .map(|(kind, text)| (StatusCode::OK, kind, text.to_owned()))
            .ok_or_else(|| {
                (
                    StatusCode::NOT_FOUND,
                    "The workbench has no such page.".to_owned(),
                )
            }),
        _ => Err((
            StatusCode::METHOD_NOT_ALLOWED,
            "/api takes POST, and all else GET.".to_owned(),
        )),
    }
}

async fn call(request: Request<Incoming>, desk: Sender<Message>) -> Result<Reply, Refusal> {
    guards::check_json(request.headers())?;
    let too_large = |_| {
        (
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("A request has {MOST_BODY_BYTES} bytes at most."),
        )
    };
    let body = Limited::new(request.into_body(), MOST_BODY_BYTES)
        .collect()
        .await
        .map_err(too_large)?
        .to_bytes();
    let call = serde_json::from_slice(&body).map_err(|error| {
        (
            StatusCode::BAD_REQUEST,
            format!("This is not a request of the workbench: {error}."),
        )
    })?;
    let (reply, replied) = oneshot::channel();
    // If this fails the reply's sender is dropped, which the next line finds.
    let _ = desk.send(Message::Call(call, reply));
    match replied.await.map_err(|_| {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "The workbench has stopped.".to_owned(),
        )
    })? {
        Ok(json) => Ok((StatusCode::OK, "application/json", json)),
        Err(refusal) => {
            let diagnostics = serde_json::to_string(&refusal.diagnostics).unwrap_or_default();
            Ok((
                StatusCode::UNPROCESSABLE_ENTITY,
                "application/json",
                diagnostics,
            ))
        }
    }
}
