//! `almanac ui`: a read-only dashboard on loopback.
//!
//! Pages are rendered here and hold all their state in their addresses. [`views`] has one module
//! for each, [`drawing`] the pictures in them, and [`frame`] what stands around them.

mod access;
mod drawing;
mod frame;
mod platform;
mod views;
mod visit;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use almanac_engine::BadCall;
use almanac_engine::session::{Context, Options, Session};
use almanac_tools::registry::Effect;
use anyhow::{Result, ensure};
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use clap::{Arg, ArgAction};

use crate::command::{Command, Invocation, complain};
use crate::serve::{self, Calls, Guard};

pub(crate) const COMMAND: Command = Command { name: "ui", define, run };

/// Always the same, so that an address works again tomorrow and on a colleague's machine.
const DEFAULT_PORT: &str = "7365";
static STYLESHEET: LazyLock<String> =
    LazyLock::new(|| almanac_tools::html::STYLESHEET.to_owned() + include_str!("dashboard.css"));
const SCRIPT: &str = include_str!("keys.js");
const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; form-action \
         'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    // Source and decrypted memories stay out of the browser's cache on the disk.
    (header::CACHE_CONTROL, "no-store"),
];

fn define(command: clap::Command) -> clap::Command {
    let address = Arg::new("http")
        .long("http")
        .visible_alias("port")
        .value_name("ADDR")
        .default_value(DEFAULT_PORT);
    let host =
        Arg::new("allow-host").long("allow-host").value_name("NAME").action(ArgAction::Append);
    command
        .about("Browse the code, its risks and its memories in a read-only dashboard")
        .arg(
            address
                .value_parser(serve::parse_address)
                .help("PORT or IP:PORT on loopback; 0 picks a free port"),
        )
        .arg(
            host.value_delimiter(',')
                .help("A name, besides localhost, under which a forwarded port is reached"),
        )
}

fn run(Invocation { options, arguments, .. }: Invocation) -> Result<ExitCode> {
    let address: SocketAddr = *arguments.get_one("http").expect("it has a default");
    ensure!(
        address.ip().is_loopback(),
        BadCall(format!(
            "the dashboard has no TLS, so it cannot listen on {address}; forward a port with \
             `ssh -L`"
        ))
    );
    let guard = Guard::without_token(
        address,
        arguments.get_many("allow-host").into_iter().flatten().cloned(),
    )?;
    let session = Session::new(Options { read_only: true, ..options })?;
    Context::new(&session).artifact()?;
    let key = Arc::new(access::Key::random());
    let file = |kind: &'static str, text: &'static str| get(([(header::CONTENT_TYPE, kind)], text));
    let routes = Router::new()
        .route("/style.css", file("text/css; charset=utf-8", STYLESHEET.as_str()))
        .route("/keys.js", file("text/javascript; charset=utf-8", SCRIPT))
        .fallback(get(page))
        .layer(axum::middleware::from_fn_with_state(key.clone(), access::admit))
        .layer(axum::middleware::from_fn_with_state(Arc::new(guard), serve::admit))
        .layer(axum::middleware::map_response(with_headers))
        .with_state((session, Calls::side_by_side()));
    serve::listen(address, routes, |bound| {
        let keyed = format!("http://{bound}/{}", key.query());
        if platform::TELLS_OWNERS {
            complain(&format!("the dashboard is at http://{bound}/ (Ctrl-C stops it)"));
            complain(&format!("from another account or a container's host, open {keyed}"));
        } else {
            complain(&format!("the dashboard is at {keyed} (Ctrl-C stops it)"));
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

async fn page(State((session, calls)): State<(Arc<Session>, Calls)>, uri: Uri) -> Response {
    match calls.run(Effect::Reads, move || frame::page(&session, &uri)).await {
        Ok((status, page)) => (status, Html(page)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")).into_response(),
    }
}

async fn with_headers(mut response: Response) -> Response {
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
