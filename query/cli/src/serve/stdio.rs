//! MCP on stdin and stdout, for as long as the client lives.

use std::time::Duration;

use almanac_host::platform;
use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::Server;
use super::lines::Lines;

/// A client that is killed may leave stdin open in another of its children, so its own death is
/// looked for too.
const PARENT_CHECK: Duration = Duration::from_millis(500);

pub(super) fn serve(server: Server) -> Result<()> {
    let parent = platform::parent_id();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        let (lines, output) = Lines::open(server.calls.clone());
        tokio::select! {
            biased;
            () = output.broken.notified() => Ok(()),
            result = converse(server, lines) => result,
            () = orphaned(parent) => Ok(()),
        }
    });
    // A thread may still be blocked on stdin, and a plain drop would wait for it.
    runtime.shutdown_background();
    result
}

async fn converse(server: Server, lines: Lines) -> Result<()> {
    match server.serve(lines).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

async fn orphaned(parent: Option<u32>) {
    while platform::parent_id() == parent {
        tokio::time::sleep(PARENT_CHECK).await;
    }
}
