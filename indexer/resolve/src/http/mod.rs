//! HTTP routes and the requests that reach them.

mod callers;
mod changes;
mod controllers;
mod handlers;
mod origins;
mod pages;
mod paths;
mod requests;
mod routes;
mod written;

pub use callers::hand_over;
pub use controllers::place_actions;
pub use requests::link;
pub use routes::assemble;
