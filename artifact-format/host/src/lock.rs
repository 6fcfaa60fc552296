//! Waits for a file's lock, but not for ever: its holder may have been suspended.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

/// For a lock that is held for one write. It ends before a client gives up on a hook, at 10 s.
pub const PATIENCE: Duration = Duration::from_secs(8);
const FIRST_PAUSE: Duration = Duration::from_micros(250);
/// Short, so that a writer that has waited long is not passed by every newcomer.
const LONGEST_PAUSE: Duration = Duration::from_millis(4);

/// Locks the file against everyone else.
///
/// # Errors
/// Of the kind [`ErrorKind::TimedOut`] if it stays locked.
pub fn exclusive(file: &File, patience: Duration) -> io::Result<()> {
    retry(|| file.try_lock(), patience)
}

/// As [`exclusive`], but only against those who want the file for themselves.
pub fn shared(file: &File, patience: Duration) -> io::Result<()> {
    retry(|| file.try_lock_shared(), patience)
}

fn retry(attempt: impl Fn() -> Result<(), TryLockError>, patience: Duration) -> io::Result<()> {
    let start = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        match attempt() {
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                std::thread::sleep(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
            Err(TryLockError::WouldBlock) => {
                let message = format!(
                    "another process still held its lock after {} s; let that one finish, or end \
                     it if it is suspended, and try again",
                    patience.as_secs()
                );
                return Err(io::Error::new(ErrorKind::TimedOut, message));
            }
            locked => return Ok(locked?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_lock_is_given_up_on_and_a_released_one_is_taken() {
        let holder = tempfile::NamedTempFile::new().unwrap();
        let waiter = holder.reopen().unwrap();
        shared(holder.as_file(), Duration::ZERO).unwrap();
        assert_eq!(exclusive(&waiter, LONGEST_PAUSE).unwrap_err().kind(), ErrorKind::TimedOut);
        holder.as_file().unlock().unwrap();
        exclusive(&waiter, PATIENCE).unwrap();
    }
}
