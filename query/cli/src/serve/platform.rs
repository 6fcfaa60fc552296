//! How each operating system asks a server to stop, and what it tells of its client.

/// Completes when the process is asked to stop, by a user or by a container's runtime.
pub(super) async fn stop_requested() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// The current folder of the program that started this one, where the system tells it.
pub(super) fn folder_of_parent() -> Option<std::path::PathBuf> {
    let parent = almanac_host::platform::parent_id().filter(|_| cfg!(target_os = "linux"))?;
    std::fs::read_link(format!("/proc/{parent}/cwd")).ok()
}
