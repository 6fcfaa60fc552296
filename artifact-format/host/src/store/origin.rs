//! Tells apart the repositories that share a store.
//!
//! Commits cannot: a fork has its parent's, and a shallow clone has none of its own past.

use std::path::Path;

use serde::{Deserialize, Serialize};

const ORIGIN_DIGITS: usize = 16;

/// A hash of where a repository lives, the same in all of its clones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin(String);

impl Origin {
    /// From the remote `origin`, or the first remote, or else the repository's own folder, which is
    /// what its clones will call their origin.
    pub fn of_checkout(root: &Path) -> Option<Self> {
        let git = |subcommand, arguments: &[&str]| {
            String::from_utf8(crate::git::run(root, subcommand, arguments).ok()?).ok()
        };
        let remotes = git("config", &["--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        let remotes = || remotes.lines().filter_map(|line| line.split_once(' '));
        let remote = remotes().find(|(key, _)| *key == "remote.origin.url").or(remotes().next());
        let address = match remote {
            Some((_, address)) => address.to_owned(),
            None => git("rev-parse", &["--git-common-dir"])?,
        };
        Some(Self::of_address(address.trim(), root))
    }

    fn of_address(address: &str, root: &Path) -> Self {
        let place = on_a_server(address).unwrap_or_else(|| {
            let file = url::Url::parse(address).ok().and_then(|url| url.to_file_path().ok());
            let folder = file.unwrap_or_else(|| root.join(address));
            let mut folder = folder.canonicalize().unwrap_or(folder);
            if folder.ends_with(".git") {
                folder.pop();
            }
            folder.display().to_string()
        });
        Self(blake3::hash(place.as_bytes()).to_hex()[..ORIGIN_DIGITS].to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The host and path, without what differs between one person's SSH and another's HTTPS.
fn on_a_server(address: &str) -> Option<String> {
    let (authority, path) = match address.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?,
        // One letter is a drive.
        None => {
            address.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?
        }
    };
    let host = authority.rsplit('@').next()?;
    let host = host.rsplit_once(':').map_or(host, |(host, _port)| host);
    Some(format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).to_lowercase())
}

/// The repository that publishes, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Its first commit, unless the clone is shallow. It tells apart the repositories that were
    /// checked out to one place in turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
}

impl Owner {
    /// `None` if that cannot be told.
    pub(super) fn is(&self, other: &Self) -> Option<bool> {
        if self.root.as_ref().zip(other.root.as_ref()).is_some_and(|(one, other)| one != other) {
            return Some(false);
        }
        Some(self.origin.as_ref()? == other.origin.as_ref()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_clone_a_repository_gives_one_origin() {
        let origin = |address| Origin::of_address(address, Path::new("/none"));
        for address in [
            "git@forge.test:Team/shop.git",
            "ssh://git@forge.test:2222/team/shop.git",
            "https://job:made-up@forge.test/team/shop/",
        ] {
            assert_eq!(origin(address), origin("https://forge.test/team/shop"), "{address}");
        }
        assert_ne!(origin("git@forge.test:fork/shop"), origin("git@forge.test:team/shop"));
        assert_eq!(origin("file:///none"), origin(".git"));
    }
}
