mod facts;
mod history;
mod lang;
mod model;
mod resolve;
mod search;

fn main() {}
