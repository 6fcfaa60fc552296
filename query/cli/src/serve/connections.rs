//! Accepts HTTP connections, for MCP and for the dashboard, and bounds their number and their time.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use almanac_engine::phrase::counted;
use anyhow::{Context as _, Result};
use axum::Router;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::command::complain;

#[derive(Clone, Copy)]
struct Limits {
    connections: usize,
    /// For a request's headers, counted from when the connection opened or was last answered.
    headers: Duration,
    /// From the start of one request to that of the next.
    exchange: Duration,
    /// For the requests that are under way when the server is asked to stop.
    shutdown: Duration,
}

const LIMITS: Limits = Limits {
    // Half of the 1,024 files that a process may usually have open.
    connections: 512,
    headers: Duration::from_secs(30),
    // Longer than a request and the wait for the next, so it ends only a client that does not read.
    exchange: Duration::from_secs(120),
    // Docker kills a container after ten.
    shutdown: Duration::from_secs(8),
};

/// The addresses of a request's connection, among its extensions.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only the dashboard reads them, and the client's only on Linux")]
pub(crate) struct Ends {
    pub server: SocketAddr,
    pub client: SocketAddr,
}

/// `8080`, `:8080` and `localhost:8080` are on loopback. Other names are not looked up.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").or_else(|| text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "expected PORT or IP:PORT, such as 8080 or 0.0.0.0:8080".into())
}

/// Serves until the process is asked to stop. `announce` gets the address, with the port that was
/// picked for 0.
pub(crate) fn listen(
    address: SocketAddr,
    routes: Router,
    announce: impl FnOnce(SocketAddr),
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("cannot listen on {address}; choose another --http address")
        })?;
        announce(listener.local_addr()?);
        let unfinished = accept(listener, routes, LIMITS, super::platform::stop_requested()).await;
        if unfinished > 0 {
            complain(&format!(
                "stopping, with {} unfinished after {} seconds",
                counted(unfinished, "request"),
                LIMITS.shutdown.as_secs()
            ));
        }
        Ok(())
    });
    // A call may be waiting for git or the disk, and a plain drop would wait with it.
    runtime.shutdown_background();
    result
}

/// Returns how many connections it had to break off.
async fn accept(
    mut listener: TcpListener,
    routes: Router,
    limits: Limits,
    stop: impl Future<Output = ()>,
) -> usize {
    let (stopping, is_stopping) = watch::channel(false);
    let mut open = JoinSet::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        let (stream, client) = tokio::select! {
            biased;
            () = &mut stop => break,
            Some(_) = open.join_next() => continue,
            // This one waits and tries again when the process is out of file descriptors.
            accepted = Listener::accept(&mut listener) => accepted,
        };
        if open.len() >= limits.connections {
            let why = format!("{} connections are open; try again", limits.connections);
            let refusal = last_words("503 Service Unavailable\r\nRetry-After: 1", &why);
            let _ = stream.into_std().and_then(|mut stream| stream.write(refusal.as_bytes()));
        } else if let Ok(server) = stream.local_addr() {
            let ends = Ends { server, client };
            open.spawn(converse(stream, ends, routes.clone(), limits, is_stopping.clone()));
        }
    }
    drop(listener);
    stopping.send_replace(true);
    let _ = timeout(limits.shutdown, async { while open.join_next().await.is_some() {} }).await;
    open.len()
}

async fn converse(
    stream: TcpStream,
    ends: Ends,
    routes: Router,
    limits: Limits,
    mut is_stopping: watch::Receiver<bool>,
) {
    let _ = stream.set_nodelay(true);
    let request_began = Arc::new(Notify::new());
    let began = request_began.clone();
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        began.notify_one();
        request.extensions_mut().insert(ends);
        routes.call(request)
    });
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.headers)
        .serve_connection(TokioIo::new(stream), service);
    let ended = loop {
        tokio::select! {
            ended = &mut connection => break ended,
            Ok(()) = is_stopping.changed() => std::pin::Pin::new(&mut connection).graceful_shutdown(),
            began = timeout(limits.exchange, request_began.notified()) => if began.is_err() { return },
        }
    };
    // An idle connection is closed without a word, which its client would take for its next answer.
    let parts = connection.into_parts();
    if ended.is_err_and(|error| error.is_timeout()) && !parts.read_buf.is_empty() {
        let why = format!("the headers took over {} seconds", limits.headers.as_secs());
        let refusal = last_words("408 Request Timeout", &why);
        let _ = timeout(limits.headers, parts.io.into_inner().write_all(refusal.as_bytes())).await;
    }
}

/// A response for a connection on which no request has been read.
fn last_words(status: &str, why: &str) -> String {
    let length = why.len() + 1;
    format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Type: text/plain\r\n\
         Content-Length: {length}\r\n\r\n{why}\n"
    )
}

#[cfg(test)]
mod tests {
    use axum::routing::get;
    use tokio::io::AsyncReadExt;
    use tokio::sync::oneshot;
    use tokio::task::JoinHandle;

    use super::*;

    const SOON: Duration = Duration::from_millis(200);
    const REQUEST: &str = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";

    async fn start(limits: Limits) -> (SocketAddr, oneshot::Sender<()>, JoinHandle<usize>) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let address = listener.local_addr().unwrap();
        let routes = Router::new()
            .route("/", get(async || "here"))
            .route("/never", get(std::future::pending::<()>));
        let (stop, stopped) = oneshot::channel();
        (address, stop, tokio::spawn(accept(listener, routes, limits, async { _ = stopped.await })))
    }

    async fn send(address: SocketAddr, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(text.as_bytes()).await.unwrap();
        stream
    }

    async fn until_closed(mut stream: TcpStream) -> String {
        let mut text = String::new();
        stream.read_to_string(&mut text).await.unwrap();
        text
    }

    #[tokio::test]
    async fn slow_headers_are_told_why_and_idle_connections_are_closed() {
        let (address, _stop, _) = start(Limits { headers: SOON, ..LIMITS }).await;
        let slow = until_closed(send(address, "GET / HTTP/1.1\r\nHo").await).await;
        assert!(slow.starts_with("HTTP/1.1 408") && slow.contains("the headers took"), "{slow}");
        assert_eq!(until_closed(send(address, "").await).await, "");
        assert!(until_closed(send(address, REQUEST).await).await.ends_with("here"));
    }

    #[tokio::test]
    async fn an_exchange_that_never_ends_is_broken_off() {
        let (address, _stop, _) = start(Limits { exchange: SOON, ..LIMITS }).await;
        assert_eq!(until_closed(send(address, "GET /never HTTP/1.1\r\n\r\n").await).await, "");
    }

    #[tokio::test]
    async fn one_connection_too_many_is_refused_and_a_silent_one_does_not_hold_up_the_end() {
        let limits = Limits { connections: 1, shutdown: SOON, ..LIMITS };
        let (address, stop, server) = start(limits).await;
        let mut silent = send(address, &format!("{REQUEST}GET /never HTTP/1.1\r\n\r\n")).await;
        silent.read_u8().await.unwrap();
        assert!(until_closed(send(address, "").await).await.starts_with("HTTP/1.1 503"));
        stop.send(()).unwrap();
        assert_eq!(server.await.unwrap(), 1);
    }
}
