//! The two formats that have a record on each line: LCOV, and Go's profiles.

use anyhow::{Context, Result, ensure};

use super::report::{FileReport, Report};

pub(super) fn lcov(text: &str) -> Result<Report> {
    let mut report = Report::default();
    let mut context = None;
    let mut open: Option<(&str, FileReport)> = None;
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim();
        match line.split_once(':').unwrap_or((line, "")) {
            ("TN", label) => context = report.context(label),
            ("SF" | "KF", path) => {
                ensure!(open.is_none(), "the record before line {number} has no end");
                open = Some((path, FileReport::default()));
            }
            ("DA", fields) => {
                let ((_, file), (line, ran)) = (open.as_mut().zip(count(fields)))
                    .with_context(|| format!("line {number} is no LCOV record of a file's line"))?;
                file.note(line, line, ran);
                file.runs.extend(context.filter(|_| ran).map(|context| (line, context)));
            }
            ("end_of_record", _) => {
                open.take().into_iter().for_each(|(path, file)| report.file(path).absorb(file))
            }
            _ => {}
        }
    }
    ensure!(open.is_none(), "it is cut short: its last record has no end");
    Ok(report)
}

/// `line,count[,checksum]`. Some tools write large counts with an exponent.
fn count(fields: &str) -> Option<(u32, bool)> {
    let mut fields = fields.split(',').map(str::trim);
    Some((fields.next()?.parse().ok()?, fields.next()?.parse::<f64>().ok()? > 0.0))
}

/// Profiles are often joined with `cat`, so the heading and a block may come again.
pub(super) fn go_profile(text: &str) -> Result<Report> {
    let mut report = Report::default();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if !line.is_empty() && !line.starts_with("mode:") {
            let (path, first, last, ran) = block(line)
                .with_context(|| format!("line {number} is no block of a Go profile"))?;
            report.file(path).note(first, last, ran);
        }
    }
    Ok(report)
}

/// `path:line.column,line.column statements count`
fn block(line: &str) -> Option<(&str, u32, u32, bool)> {
    let (path, rest) = line.rsplit_once(':')?;
    let numbers: Option<Vec<u64>> = rest.split(['.', ',', ' ']).map(|it| it.parse().ok()).collect();
    let [first, _, last, _, _, count] = numbers?[..] else { return None };
    Some((path, first.try_into().ok()?, last.try_into().ok()?, count > 0))
}
