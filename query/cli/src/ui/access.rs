//! Keeps the machine's other users out: loopback is open to all of them.
//!
//! A connection that the system says is the user's own needs nothing more, so plain addresses work.
//! Any other shows a key, which the dashboard prints when it starts and a browser keeps as a
//! cookie.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use super::platform;
use crate::serve::Ends;

const REFUSAL: &str = "this dashboard is for the user who started it; open the address with \
                       `?key=` that `almanac ui` printed\n";

/// New at each start.
pub(super) struct Key(String);

impl Key {
    pub(super) fn random() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    /// What follows the `/` of the dashboard's address.
    pub(super) fn query(&self) -> String {
        format!("?key={}", self.0)
    }

    fn is(&self, given: &str) -> bool {
        self.0.as_bytes().ct_eq(given.as_bytes()).into()
    }
}

pub(super) async fn admit(
    State(key): State<Arc<Key>>,
    Extension(ends): Extension<Ends>,
    request: Request,
    next: Next,
) -> Response {
    // All ports of a host share their cookies.
    let name = format!("almanac-{}=", ends.server.port());
    let in_address = request.uri().query().and_then(|query| query.strip_prefix("key="));
    if in_address.is_some_and(|given| key.is(given)) {
        let cookie = format!("{name}{}; Path=/; HttpOnly; SameSite=Lax", key.0);
        return ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response();
    }
    let has_cookie = (request.headers().get_all(header::COOKIE).iter())
        .flat_map(|line| line.to_str().unwrap_or_default().split(';'))
        .filter_map(|cookie| cookie.trim().strip_prefix(&name))
        .any(|given| key.is(given));
    if has_cookie || platform::is_own_connection(ends) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    }
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::body::Body;
    use hyper::service::Service;
    use hyper_util::service::TowerToHyperService;

    use super::*;

    #[tokio::test]
    async fn a_stranger_needs_the_key() {
        let guard = axum::middleware::from_fn_with_state(Arc::new(Key("right".into())), admit);
        let routes = TowerToHyperService::new(Router::new().fallback(async || "").layer(guard));
        // No socket has these ends, so they are not known to be the user's.
        let server = "127.0.0.1:1".parse().unwrap();
        let ends = Ends { server, client: server };
        for (address, cookie, status) in [
            ("/", "", 403),
            ("/?key=wrong", "almanac-1=wrong", 403),
            ("/?key=", "almanac-1=", 403),
            ("/?key=right", "", 303),
            ("/risk", "theme=dark; almanac-1=right", 200),
        ] {
            let request = Request::get(address).header(header::COOKIE, cookie).extension(ends);
            let response = routes.call(request.body(Body::empty()).unwrap()).await.unwrap();
            assert_eq!(response.status(), status, "{address} {cookie}");
            assert_eq!(response.headers().contains_key(header::SET_COOKIE), status == 303);
        }
    }
}
