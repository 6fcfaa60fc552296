//! Runs calls off the threads that serve connections, a few at a time and each for a limited time.

use std::sync::Arc;
use std::time::Duration;

use almanac_engine::leash::Leash;
use almanac_tools::registry::Effect;
use anyhow::{Result, anyhow};
use tokio::sync::Semaphore;

/// Most clients give up after a minute, and should hear why before they do.
const CALL_TIME: Duration = Duration::from_secs(50);
/// Calls are mostly computation; the spare turns cover those that wait for git or the disk.
const CALLS_PER_CORE: usize = 4;

#[derive(Clone)]
pub(crate) struct Calls {
    /// A call that is given up loses its turn at once, even while its thread waits for something.
    turns: Arc<Semaphore>,
    time: Duration,
}

struct PullOnDrop(Leash);

impl Drop for PullOnDrop {
    fn drop(&mut self) {
        self.0.pull();
    }
}

impl Calls {
    /// For one client, whose call may rest on what its last one stored.
    pub(crate) fn in_order() -> Self {
        Self { turns: Arc::new(Semaphore::new(1)), time: CALL_TIME }
    }

    pub(crate) fn side_by_side() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { turns: Arc::new(Semaphore::new(cores * CALLS_PER_CORE)), time: CALL_TIME }
    }

    /// Dropping the future stops work that reads. Work that writes is never stopped half done.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        effect: Effect,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let _turn = self.turns.acquire().await?;
        let leash = Leash::default();
        let _reader = (effect == Effect::Reads).then(|| PullOnDrop(leash.clone()));
        let running = tokio::task::spawn_blocking(move || leash.run(work));
        let seconds = self.time.as_secs();
        let ended = tokio::time::timeout(self.time, running).await.map_err(|_| match effect {
            Effect::Reads => anyhow!(
                "stopped after {seconds} seconds; narrow the question, or ask on the command line, \
                 which has no time limit"
            ),
            Effect::Writes | Effect::Destroys => anyhow!(
                "not done after {seconds} seconds, and it may still take effect; look before you \
                 repeat it"
            ),
        })?;
        ended.map_err(|error| anyhow!("internal error ({error}); please report it as a bug"))
    }

    /// Waits behind the calls that have been asked for so far.
    pub(crate) async fn drained(&self) {
        let _ = self.turns.acquire().await;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_call_past_its_time_is_stopped_and_frees_its_turn() {
        let calls = Calls { time: Duration::from_millis(1), ..Calls::in_order() };
        let (alive, ended) = mpsc::channel::<()>();
        let endless = move || {
            let _alive = alive;
            almanac_engine::leash::without_panic::<()>(|| {
                loop {
                    almanac_engine::leash::check();
                }
            })
        };
        let error = calls.run(Effect::Reads, endless).await.unwrap_err();
        assert!(error.to_string().starts_with("stopped after"), "{error}");
        assert!(ended.recv().is_err());
        assert_eq!(calls.turns.available_permits(), 1);
    }

    #[tokio::test]
    async fn a_write_that_is_given_up_is_still_finished() {
        let calls = Calls { time: Duration::from_millis(1), ..Calls::in_order() };
        let (go_on, held) = mpsc::channel();
        let (finish, finished) = mpsc::channel();
        let write = move || {
            held.recv().unwrap();
            almanac_engine::leash::check();
            finish.send(()).unwrap();
        };
        let error = calls.run(Effect::Writes, write).await.unwrap_err();
        assert!(error.to_string().contains("may still take effect"), "{error}");
        go_on.send(()).unwrap();
        assert!(finished.recv().is_ok());
    }
}
