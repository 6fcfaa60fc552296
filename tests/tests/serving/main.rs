//! `almanac serve`, as MCP clients meet it.

mod http;
mod lifetime;
mod sdk;
mod stdio;
mod swapping;

const APP: &str = "
    --- app.py
    def greet():
        return 'hello'

    def main():
        greet()
";

/// Waits for something that another process does. The deadline only keeps a failure from hanging the test.
#[track_caller]
fn eventually(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 60, "it did not happen");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
