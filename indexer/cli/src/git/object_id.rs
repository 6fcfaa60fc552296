//! Names of git objects.

/// The name of a git object, in SHA-1 or SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId {
    bytes: [u8; 32],
    len: usize,
}

impl ObjectId {
    pub(crate) fn new(hash: &[u8]) -> Option<Self> {
        let mut bytes = [0; 32];
        bytes.get_mut(..hash.len())?.copy_from_slice(hash);
        matches!(hash.len(), 20 | 32).then_some(Self { bytes, len: hash.len() })
    }

    pub(crate) fn parse(hex: impl AsRef<[u8]>) -> Option<Self> {
        let (pairs, []) = hex.as_ref().as_chunks::<2>() else { return None };
        let mut bytes = [0; 32];
        let nibble = |digit: u8| char::from(digit).to_digit(16).map(|value| value as u8);
        for (byte, &[high, low]) in bytes.iter_mut().zip(pairs) {
            *byte = nibble(high)? << 4 | nibble(low)?;
        }
        Self::new(bytes.get(..pairs.len())?)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// True only if these bytes are this blob. For SHA-256 it is always false, and only reading the
    /// blob can tell.
    pub(crate) fn is_known_hash_of(&self, bytes: &[u8]) -> bool {
        let hash = |_| git2::Oid::hash_object(git2::ObjectType::Blob, bytes).ok();
        self.to_library().and_then(hash).is_some_and(|hash| hash.as_bytes() == self.bytes())
    }

    /// `None` for SHA-256, which libgit2 cannot read.
    pub(super) fn to_library(self) -> Option<git2::Oid> {
        git2::Oid::from_bytes(self.bytes()).ok()
    }
}

impl std::fmt::Display for ObjectId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
