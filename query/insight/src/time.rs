//! Commit times, which are Unix seconds: as dates, and from the periods that users write.

use almanac_engine::BadCall;

pub const DAY: i64 = 86_400;
pub const YEAR: i64 = 365 * DAY;

const UNITS: [(&[&str], i64); 5] = [
    (&["h", "hour", "hours"], DAY / 24),
    (&["d", "day", "days"], DAY),
    (&["w", "week", "weeks"], 7 * DAY),
    (&["m", "mo", "month", "months"], 30 * DAY),
    (&["y", "year", "years"], YEAR),
];

/// `2024-05-31`, in UTC.
pub fn date(time: i64) -> String {
    jiff::Timestamp::from_second(time).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}

/// The time that `7d`, `2 weeks` or `2024-05-31` means.
pub fn start_of(since: &str, now: i64) -> Result<i64, BadCall> {
    let since = since.trim().trim_end_matches(" ago").to_lowercase();
    let (number, unit) =
        since.split_at(since.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(since.len()));
    let seconds =
        UNITS.iter().find(|(names, _)| names.contains(&unit.trim())).map(|&(_, seconds)| seconds);
    let ago = number
        .parse::<i64>()
        .ok()
        .zip(seconds)
        .map(|(count, it)| now.saturating_sub(count.saturating_mul(it)).max(0));
    let midnight = || {
        format!("{since}T00:00:00Z").parse::<jiff::Timestamp>().ok().map(|time| time.as_second())
    };
    ago.or_else(midnight)
        .ok_or_else(|| BadCall("`since` must be like 36h, 7d, 2w, 3m, 1y or 2024-05-31".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_periods_and_dates() {
        let starts = ["7d", "2 Weeks ago", "1970-01-03", "999999999999999y", "7", "soon"]
            .map(|it| start_of(it, 20 * DAY).ok());
        assert_eq!(starts, [Some(13 * DAY), Some(6 * DAY), Some(2 * DAY), Some(0), None, None]);
    }
}
