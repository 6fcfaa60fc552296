//! Changes a container and gives it right checksums again, by `docs/format.md` and not by the
//! reader's own code.

use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::Choices;

const HEADER_BYTES: usize = 64;
const TABLE_FIELD: usize = 24;
const CHECKSUMS_FIELD: usize = 32;
const SEAL_FIELD: usize = 56;
const ENTRY_BYTES: usize = 32;
const BLOCK_BYTES: usize = 64 << 10;
/// The last of these are an `f32`'s infinity and NaN.
const EXTREME_CELLS: &[u32] =
    &[0, u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1, 1 << 16, 0x7f80_0000, 0x7fc0_0000];

pub(super) fn forge(sound: &[u8], choices: &mut Choices) -> Vec<u8> {
    let table_at = offset(sound, TABLE_FIELD);
    let checksums_at = offset(sound, CHECKSUMS_FIELD);
    let entries = sound[table_at..checksums_at].chunks(ENTRY_BYTES);
    let mut parts: Vec<_> =
        entries.map(|entry| offset(entry, 16)..offset(entry, 16) + offset(entry, 24)).collect();
    parts.retain(|part| part.len() >= 4);
    parts.push(table_at..checksums_at);

    let mut bytes = sound.to_vec();
    choices.repeat(6, |choices| {
        let part = if choices.one_in(64) { 0..SEAL_FIELD } else { choices.pick(&parts).clone() };
        change(&mut bytes, part, choices);
    });
    resealed(bytes, sound)
}

/// `sound` is what `bytes` were before they were changed in place.
pub(super) fn resealed(mut bytes: Vec<u8>, sound: &[u8]) -> Vec<u8> {
    let (body, checksums) = bytes.split_at_mut(offset(sound, CHECKSUMS_FIELD));
    for (block, checksum) in body[HEADER_BYTES..].chunks(BLOCK_BYTES).zip(checksums.chunks_mut(8)) {
        checksum.copy_from_slice(&xxh3_64(block).to_le_bytes());
    }
    let seal = xxh3_64(&[&body[..SEAL_FIELD], checksums].concat());
    bytes[SEAL_FIELD..HEADER_BYTES].copy_from_slice(&seal.to_le_bytes());
    bytes
}

/// The overlay of `sound`, made to name the checksum and the time of the artifact at a path.
pub(super) fn rebound(overlay: &[u8], sound: &[u8], artifact: &Path) -> Vec<u8> {
    let seal = SEAL_FIELD..HEADER_BYTES;
    let time = artifact.metadata().unwrap().modified().unwrap();
    let nanoseconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_nanos() as u64;
    let name =
        [&std::fs::read(artifact).unwrap()[seal.clone()], &nanoseconds.to_le_bytes()].concat();
    let at = memchr::memmem::find(overlay, &sound[seal]).expect("the overlay is of the artifact");
    let mut bytes = overlay.to_vec();
    bytes[at..at + name.len()].copy_from_slice(&name);
    resealed(bytes, overlay)
}

/// Most of a container is 32-bit cells, and a cell that is only a little wrong gets furthest.
fn change(bytes: &mut [u8], part: Range<usize>, choices: &mut Choices) {
    let (cells, _) = bytes[part].as_chunks_mut::<4>();
    let at = choices.below(cells.len());
    let cell = u32::from_le_bytes(cells[at]);
    match choices.below(8) {
        0 | 1 => cells[at] = (choices.below(16) as u32).to_le_bytes(),
        2 => {
            cells[at] = cell.wrapping_add_signed(*choices.pick(&[1, -1, 4, -4, 256])).to_le_bytes()
        }
        3 | 4 => cells[at] = choices.pick(EXTREME_CELLS).to_le_bytes(),
        5 => cells[at] = *choices.pick(cells),
        _ => cells[at][choices.below(4)] = choices.byte(),
    }
}

fn offset(bytes: &[u8], at: usize) -> usize {
    u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}
