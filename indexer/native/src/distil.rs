//! Turns a transformer into a table of one small vector for each word piece.
//!
//! Running the model on every definition would take minutes for each build. Sums of these vectors
//! rank about as well.

use std::cmp::Reverse;

use almanac_format::vectors::{DIMENSIONS, Vector};
use anyhow::{Result, ensure};
use nalgebra::{DMatrix, SymmetricEigen};

use super::encoder::Encoder;

/// Words that are common in code and that BERT's vocabulary cuts into misleading pieces: `mutex` is
/// not `mute` and `x`. They are those found in at least 7 of 874 Rust, Python and JavaScript
/// packages, plus terms of web and infrastructure work.
const PROGRAMMING_WORDS: &str = include_str!("programming_words.txt");

/// All that decides the table besides the model, so that a change here does not meet an old table
/// in the cache.
pub const RECIPE: &str = concat!(include_str!("distil.rs"), include_str!("programming_words.txt"));

const BATCH: usize = 256;

pub fn distil(encoder: &mut Encoder) -> Result<Vec<(String, Vector)>> {
    let mut entries: Vec<_> =
        encoder.pieces().into_iter().map(|(piece, id)| (piece, vec![id])).collect();
    for word in PROGRAMMING_WORDS.lines() {
        let ids = encoder.ids(word)?;
        if ids.len() > 1 {
            entries.push((word.to_owned(), ids));
        }
    }
    entries.sort_by(|left, right| (left.1.len(), &left.0).cmp(&(right.1.len(), &right.0)));

    let mut embeddings = Vec::new();
    for batch in entries
        .chunk_by(|left, right| left.1.len() == right.1.len())
        .flat_map(|run| run.chunks(BATCH))
    {
        let inputs: Vec<_> = batch.iter().map(|(_, ids)| ids.as_slice()).collect();
        embeddings.extend(encoder.encode(&inputs)?.into_iter().flatten());
    }
    ensure!(!entries.is_empty(), "the model's vocabulary has no words");
    let embeddings = DMatrix::from_vec(embeddings.len() / entries.len(), entries.len(), embeddings);
    ensure!(embeddings.iter().all(|value| value.is_finite()), "the model's output is not finite");
    Ok(entries.into_iter().map(|(piece, _)| piece).zip(reduce(embeddings)).collect())
}

/// Projects the columns onto their principal components. Centring removes what all words have in
/// common.
fn reduce(mut embeddings: DMatrix<f32>) -> Vec<Vector> {
    for mut embedding in embeddings.column_iter_mut() {
        embedding.try_normalize_mut(0.0);
    }
    let mean = embeddings.column_mean();
    embeddings.column_iter_mut().for_each(|mut embedding| embedding -= &mean);

    let eigen = SymmetricEigen::new(&embeddings * embeddings.transpose());
    let mut strongest: Vec<_> = (0..eigen.eigenvalues.len()).collect();
    strongest.sort_by_key(|&axis| Reverse(eigen.eigenvalues[axis].max(0.0).to_bits()));
    strongest.truncate(DIMENSIONS);
    let projected = eigen.eigenvectors.select_columns(&strongest).transpose() * embeddings;
    let vector = |entry: usize| {
        Vector(std::array::from_fn(|axis| projected.get((axis, entry)).copied().unwrap_or(0.0)))
    };
    (0..projected.ncols()).map(|entry| vector(entry).normalised()).collect()
}
