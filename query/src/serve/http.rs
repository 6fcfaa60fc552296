//! Streamable HTTP at `/mcp`, without sessions, beside `/healthz` and `/metrics`.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::Server;
use super::guard::{self, Guard};
use crate::cli::complain;
use crate::platform;
use crate::session::Context;

/// Several times the largest arguments that a tool accepts.
const MAX_REQUEST_BYTES: usize = 1 << 20;
/// Calls are mostly computation; the spare threads cover those that wait for git or the disk.
const CALLS_PER_CORE: usize = 4;

/// `8080`, `:8080` and `localhost:8080` are on loopback. Other names are not looked up.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").or_else(|| text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "expected PORT or IP:PORT, such as 8080 or 0.0.0.0:8080".into())
}

pub fn serve(
    server: Server,
    address: SocketAddr,
    hosts: impl Iterator<Item = String>,
) -> Result<()> {
    let guard = Guard::new(address, hosts, server.metrics.clone())?;
    listen(address, routes(server.concurrent(), guard), |bound| {
        complain(&format!("serving MCP at http://{bound}/mcp"))
    })
}

/// Serves until the process is asked to stop. `announce` gets the address, with the port that was
/// picked for 0.
pub fn listen(
    address: SocketAddr,
    routes: Router,
    announce: impl FnOnce(SocketAddr),
) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.max_blocking_threads(cores * CALLS_PER_CORE).enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::bind(address).await;
        let listener = listener.with_context(|| {
            format!("cannot listen on {address}; choose another --http address")
        })?;
        announce(listener.local_addr()?);
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        Ok(axum::serve(listener, routes).with_graceful_shutdown(platform::stop_requested()).await?)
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
        config.with_max_request_body_bytes(MAX_REQUEST_BYTES),
    );
    Router::new()
        .route_service("/mcp", mcp)
        .route("/metrics", get(metrics))
        .route_layer(axum::middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .route("/healthz", get(health))
        .with_state(server)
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
