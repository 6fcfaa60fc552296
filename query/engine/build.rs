//! Lays a BPE vocabulary out as a hash table that `src/pack/tokens.rs` reads in place. Loading the
//! tokenizer itself takes many times longer than making a pack.

use std::error::Error;
use std::path::Path;

#[path = "src/pack/vocabulary_layout.rs"]
mod layout;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/pack/vocabulary_layout.rs");
    let tokenizer = tiktoken_rs::cl100k_base()?;
    let mut slots = vec![layout::EMPTY; layout::SLOTS];
    for (rank, token) in (0..).map_while(|rank| Some((rank, tokenizer.decode_bytes(&[rank]).ok()?)))
    {
        let (fingerprint, mut probes) = layout::probe(&token);
        let free = probes.find(|&slot| slots[slot] == layout::EMPTY).ok_or("the table is full")?;
        slots[free] = fingerprint | u64::from(rank);
    }
    let bytes: Vec<_> = slots.into_iter().flat_map(u64::to_le_bytes).collect();
    Ok(std::fs::write(
        Path::new(&std::env::var_os("OUT_DIR").ok_or("no OUT_DIR")?).join("vocabulary"),
        bytes,
    )?)
}
