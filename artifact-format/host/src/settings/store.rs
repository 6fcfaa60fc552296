//! `[store]`: where artifacts are published, and whom to believe there.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use toml::Value;

use super::{Key, Table};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct StoreSettings {
    /// A folder, `s3://bucket/prefix`, or an HTTP(S) address.
    pub url: Option<String>,
    /// Tells apart the indexes that share a store.
    pub name: Option<String>,
    /// The minisign key that must have signed whatever is pulled.
    pub public_key: Option<String>,
    /// Bearer tokens, each under the `host` or `host:port` that may see it.
    #[serde(deserialize_with = "table_or_pairs")]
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

/// A table, or `host=token,host=token` as a variable holds it. The error never quotes the value.
fn table_or_pairs<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let pair = |pair: &str| {
        pair.trim().split_once('=').map(|(host, token)| (host.to_owned(), token.to_owned()))
    };
    let tokens = match Value::deserialize(deserializer)? {
        Value::String(pairs) => pairs.split(',').map(pair).collect(),
        table => table.try_into().ok(),
    };
    tokens.ok_or_else(|| D::Error::custom("give each token its host, as in HOST=TOKEN"))
}
