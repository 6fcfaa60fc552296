//! `almanac serve`, as MCP clients meet it.

mod bounds;
mod first_index;
mod http;
mod lifetime;
mod sdk;
mod stdio;
mod swapping;
mod watching;

const APP: &str = "
    --- app.py
    def greet():
        return 'hello'

    def main():
        greet()
";
