//! The one HTTP client that Almanac uses.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Bounds silence and not a whole transfer, which may be large and slow.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

/// An agent that takes its proxy from the environment, and drops `Authorization` when it is
/// redirected.
///
/// It trusts the system's certificates, since bundled ones fail behind a proxy that has its own
/// authority.
#[expect(
    deprecated,
    reason = "the provider with post-quantum key exchange needs a far heavier C build"
)]
pub fn http_agent() -> Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::PlatformVerifier)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("almanac/", env!("CARGO_PKG_VERSION")))
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(STALL_TIMEOUT))
        .timeout_per_write(Some(STALL_TIMEOUT))
        .build()
        .new_agent()
}
