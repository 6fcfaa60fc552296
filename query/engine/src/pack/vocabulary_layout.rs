//! The layout of the token table, shared with the build script that fills it.

pub(super) const SLOTS: usize = 1 << 17;
pub(super) const EMPTY: u64 = 0;
/// A slot holds a token's rank in these bits, and its fingerprint in the others.
pub(super) const RANK_MASK: u64 = (1 << 17) - 1;

/// A token's fingerprint, which is never zero, and the slots in which to look for it.
pub(super) fn probe(token: &[u8]) -> (u64, impl Iterator<Item = usize> + use<>) {
    // FNV-1a. Its high bits are the better ones.
    let hash = token.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let hash = (hash ^ (hash >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let start = (hash >> 40) as usize;
    ((hash | 1 << 63) & !RANK_MASK, (0..SLOTS).map(move |step| (start + step) % SLOTS))
}
