//! `[store]`: where artifacts are published, and whom to believe there.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Key, Table};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct StoreSettings {
    /// A folder, `s3://bucket/prefix`, or an HTTP(S) address.
    pub url: Option<String>,
    /// Tells apart the indexes that share a store.
    pub name: Option<String>,
    /// The minisign key that must have signed whatever is pulled.
    pub public_key: Option<String>,
    /// Bearer tokens, each under the `host` or `host:port` that may see it.
    pub tokens: BTreeMap<String, String>,
    /// The address of an S3-compatible service. It is sent the user's key id and session token.
    pub s3_endpoint: Option<String>,
}

impl Table for StoreSettings {
    const NAME: &str = "store";
    const KEYS: &[Key] = &[
        Key::harmless("url").or_variable("ALMANAC_STORE"),
        Key::harmless("name").or_variable("ALMANAC_STORE_NAME"),
        Key::harmless("public_key").or_variable("ALMANAC_PUBLIC_KEY"),
        Key::user_only("tokens").or_variable("ALMANAC_STORE_TOKENS"),
        Key::user_only("s3_endpoint").or_variable("ALMANAC_S3_ENDPOINT"),
    ];
}
