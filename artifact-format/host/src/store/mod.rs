//! Where artifacts are published and pulled from: a folder, an S3 bucket, or any HTTP server.
//!
//! ```text
//! v<format>/<name>/blobs/<hash>.alm.zst    a compressed artifact, named by its BLAKE3 hash
//! v<format>/<name>/commits/<commit>        a pointer: one line of JSON that names a blob, then its signature
//! v<format>/<name>/commits/<commit>-<origin>   the same, from a second repository that has the commit
//! v<format>/<name>/readable                shows whoever can read it that a refusal means absence
//! ```
//!
//! A blob is written before its pointer, and the pointer is one object. So whatever publishers race
//! or die, a pointer names a whole blob and carries that blob's signature.

mod backend;
mod folder;
mod http;
mod origin;
mod pointer;
mod prune;
mod publish;
mod pull;
mod s3;
mod signing;

use std::path::Path;

use almanac_format::container::FORMAT_VERSION;
use backend::Backend;
pub use origin::{Origin, Owner};
pub use pointer::Pointer;
pub use prune::Pruned;
pub use signing::{PublicKey, SigningKey};

pub use crate::http::Failure as StoreError;
use crate::settings::StoreSettings;

type Result<T, E = StoreError> = std::result::Result<T, E>;

const MAX_NAME_BYTES: usize = 100;

/// One named index in a store.
pub struct Store {
    backend: Box<dyn Backend>,
    name: String,
    /// Whether the user chose the name.
    is_named: bool,
    tell: fn(&str),
}

impl Store {
    /// Makes no request. A relative folder is taken from `relative_to`; `prefix` is the root's, as
    /// in the manifest.
    pub fn open(
        address: &str,
        relative_to: &Path,
        prefix: &str,
        settings: &StoreSettings,
    ) -> Result<Self> {
        let scheme = address.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        let url = || {
            url::Url::parse(address).map_err(|error| {
                StoreError::new(format!("the store's address is malformed: {error}"))
            })
        };
        let backend: Box<dyn Backend> = match scheme.as_deref() {
            None if address.is_empty() => {
                return Err(StoreError::new("the store's address is empty"));
            }
            None => Box::new(folder::Folder::new(&relative_to.join(address))),
            Some("file") => Box::new(folder::Folder::of_url(&url()?)?),
            Some("http" | "https") => Box::new(http::Server::new(url()?, settings)?),
            Some("s3") => Box::new(s3::Bucket::new(&url()?, settings)?),
            Some(other) => {
                return Err(StoreError::new(format!(
                    "{other}:// is no store; name a folder, s3://BUCKET/PREFIX or an HTTP(S) \
                     address"
                )));
            }
        };
        let name = index_name(settings.name.as_deref(), prefix)?;
        Ok(Self { backend, name, is_named: settings.name.is_some(), tell: |_| {} })
    }

    /// `tell` hears of each wait that the store asks for.
    pub fn telling(self, tell: fn(&str)) -> Self {
        Self { tell, ..self }
    }

    /// The address in one standard form, free of credentials.
    pub fn address(&self) -> String {
        self.backend.address()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn pointers(&self) -> String {
        format!("v{FORMAT_VERSION}/{}/commits/", self.name)
    }

    fn pointer_key(&self, commit: &str) -> String {
        self.pointers() + commit
    }

    /// Where a repository files a commit that another has published already.
    fn second_pointer_key(&self, commit: &str, origin: &Origin) -> String {
        format!("{}-{}", self.pointer_key(commit), origin.as_str())
    }

    fn marker_key(&self) -> String {
        format!("v{FORMAT_VERSION}/{}/readable", self.name)
    }

    fn retrying<T>(&self, attempt: impl FnMut() -> Result<T>) -> Result<T> {
        crate::http::with_retries(self.tell, attempt)
    }

    fn blobs(&self) -> String {
        format!("v{FORMAT_VERSION}/{}/blobs/", self.name)
    }

    fn blob_key(&self, pointer: &Pointer) -> String {
        format!("{}{}.alm.zst", self.blobs(), pointer.blob)
    }
}

/// Unless a name is set, each root inside a repository has its own, so that they can share a store.
fn index_name(chosen: Option<&str>, prefix: &str) -> Result<String> {
    let is_plain = |name: &str| {
        (1..=MAX_NAME_BYTES).contains(&name.len())
            && !name.starts_with('.')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    match chosen {
        Some(name) if is_plain(name) => Ok(name.to_owned()),
        Some(_) => Err(StoreError::new(
            "`store.name` may hold only letters, digits, `.`, `_` and `-`, at most 100, and no \
             dot first",
        )),
        None if prefix.is_empty() => Ok("default".to_owned()),
        None => Ok(format!("folder-{}", &blake3::hash(prefix.as_bytes()).to_hex()[..12])),
    }
}
