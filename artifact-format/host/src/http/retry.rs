//! When to try again.

use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

use super::Failure;

/// Outlasts a dropped connection or a throttled request, and keeps a dead server from costing more
/// than seconds.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(200), Duration::from_millis(800), Duration::from_secs(2)];
/// For all waits of one request together. The model hub counts requests in windows of five minutes.
const MAX_WAIT: Duration = Duration::from_secs(6 * 60);

/// Tries again after a failure that may pass. `tell` hears of each wait that a server asks for.
pub fn with_retries<T>(
    tell: fn(&str),
    mut attempt: impl FnMut() -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut left = MAX_WAIT;
    for usual in PAUSES {
        let mut failure = match attempt() {
            Err(failure) if failure.kind.may_pass() => failure,
            outcome => return outcome,
        };
        let pause = failure.wait.unwrap_or_default().max(usual);
        let seconds = pause.as_secs_f64().ceil();
        if pause > left {
            failure.message += &format!(" (it asks for a wait of {seconds} s)");
            return Err(failure);
        }
        if pause > usual {
            tell(&format!("Waiting {seconds} s, as the server asks."));
        }
        tracing::info!(after = ?pause, failure = failure.message, "trying again");
        left -= pause;
        std::thread::sleep(pause);
    }
    attempt()
}

/// The wait that a refusal's headers ask for: in OpenAI's `Retry-After-Ms`, in `Retry-After`, or in
/// the hub's `RateLimit`.
pub fn stated_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let date = |name: &str| httpdate::parse_http_date(header(name)?).ok();
    // By the server's own clock, where it shows it.
    let until_date = || {
        let now = date("date").unwrap_or_else(SystemTime::now);
        Some(date("retry-after")?.duration_since(now).unwrap_or_default())
    };
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
        .or_else(|| seconds(header("retry-after")?))
        .or_else(until_date)
        .or_else(|| header("ratelimit")?.split(',').filter_map(until_reset).max())
}

/// Reads `"name";r=REMAINING;t=SECONDS`, which every response may carry, if nothing remains.
fn until_reset(limit: &str) -> Option<Duration> {
    let field = |name| limit.split(';').find_map(|field| field.trim().strip_prefix(name));
    seconds(field("t=").filter(|_| field("r=") == Some("0"))?)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_state_a_wait_is_read() {
        let now = ("date", "Wed, 21 Oct 2015 07:28:00 GMT");
        for (headers, milliseconds) in [
            (&[("retry-after", "5")][..], Some(5000)),
            (&[("retry-after", "2"), ("retry-after-ms", "1500")], Some(1500)),
            (&[now, ("retry-after", "Wed, 21 Oct 2015 07:28:09 GMT")], Some(9000)),
            (&[now, ("retry-after", "Wed Oct 21 07:28:09 2015")], Some(9000)),
            (&[("retry-after", "Wed, 21 Oct 2015 07:28:09 GMT")], Some(0)),
            (&[("ratelimit", "\"api\";r=7;t=99, \"resolvers\";r=0;t=55")], Some(55_000)),
            (&[("ratelimit", "\"resolvers\";r=2999;t=55")], None),
            (&[("retry-after", "-1")], None),
        ] {
            let parsed =
                |&(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
            let map: HeaderMap = headers.iter().map(parsed).collect();
            assert_eq!(stated_wait(&map), milliseconds.map(Duration::from_millis), "{headers:?}");
        }
    }
}
