//! Server-sent events. Both APIs say in an event's data what it is, so its name is not read.

use std::io::{self, BufRead};

/// The data of the next event that has any.
pub(super) fn next(stream: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut data = String::new();
    let mut line = Vec::new();
    loop {
        line.clear();
        let has_ended = stream.read_until(b'\n', &mut line)? == 0;
        let line = line.trim_ascii_end();
        if let Some(more) = line.strip_prefix(b"data:") {
            data.push_str(&String::from_utf8_lossy(more));
            data.push('\n');
        } else if let Some(error) = line.strip_prefix(b"error:") {
            // Older releases of llama.cpp report an error in a field of their own.
            return Ok(Some(format!(r#"{{"error": {}}}"#, String::from_utf8_lossy(error))));
        } else if line.is_empty() && !data.trim().is_empty() {
            return Ok(Some(data.trim().to_owned()));
        } else if has_ended {
            return Ok(None);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_names_and_line_ends_are_skipped() {
        let mut stream =
            &b": alive\n\nevent: a\r\ndata: 1\r\n\r\ndata:\n\ndata:2\ndata:3\n\ndata: 4"[..];
        let events: Vec<_> = std::iter::from_fn(|| super::next(&mut stream).unwrap()).collect();
        assert_eq!(events, ["1", "2\n3", "4"]);
    }
}
