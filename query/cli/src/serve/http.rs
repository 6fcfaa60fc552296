//! Streamable HTTP at `/mcp`, without sessions, beside `/healthz` and `/metrics`.

use std::net::SocketAddr;
use std::sync::Arc;

use almanac_engine::session::Context;
use anyhow::Result;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::Server;
use super::connections::listen;
use super::guard::{self, Guard};
use super::message::{self, MAX_MESSAGE_BYTES, Reading};
use crate::command::complain;

pub(super) fn serve(
    server: Server,
    address: SocketAddr,
    hosts: impl Iterator<Item = String>,
) -> Result<()> {
    let guard = Guard::new(address, hosts, server.metrics.clone())?;
    listen(address, routes(server.concurrent(), guard), |bound| {
        complain(&format!("serving MCP at http://{bound}/mcp"))
    })
}

fn routes(server: Server, guard: Guard) -> Router {
    // The guard checks Host and Origin, for `/metrics` as well.
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().disable_allowed_origins();
    let config = config.with_legacy_session_mode(false).with_json_response(true);
    let handler = server.clone();
    let mcp = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    Router::new()
        .route_service("/mcp", mcp)
        .route_layer(axum::middleware::from_fn(read_message))
        .route("/metrics", get(metrics))
        .route_layer(axum::middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .route("/healthz", get(health))
        .with_state(server)
}

/// Reads a body as a line on stdio is read, and hands it on in the form that the protocol crate
/// takes.
async fn read_message(request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let (head, body) = request.into_parts();
    // A client that broke off gets no answer, so one that hears of a failure has sent too much.
    let body = to_bytes(body, MAX_MESSAGE_BYTES).await.map(|it| message::mended(&it).into_owned());
    let (reading, status) = match &body {
        Ok(body) => (message::read(body), StatusCode::BAD_REQUEST),
        Err(_) => (message::too_long(&[]), StatusCode::PAYLOAD_TOO_LARGE),
    };
    if let Reading::Refused(error) = reading {
        let error = serde_json::to_vec(&error).unwrap_or_default();
        return (status, [(header::CONTENT_TYPE, "application/json")], error).into_response();
    }
    next.run(Request::from_parts(head, Body::from(body.unwrap_or_default()))).await
}

/// Open to load balancers, which have no token, so it names no path.
async fn health(State(server): State<Server>) -> impl IntoResponse {
    let context = Context::new(&server.session);
    if context.graph().is_ok() && context.intact().is_ok() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "no usable artifact; `almanac verify` says why\n")
    }
}

async fn metrics(State(server): State<Server>) -> impl IntoResponse {
    let text = server.metrics.exposition(&Context::new(&server.session));
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
