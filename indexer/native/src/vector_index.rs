//! Has FAISS build and write the vector index.

use almanac_format::vectors::{Code, DIMENSIONS, RANGE};
use anyhow::{Context, Result};
use faiss::index::scalar_quantizer::{QuantizerType, ScalarQuantizerIndex};
use faiss::{Index, MetricType};

/// So few that their floats stay in the processor's cache.
const BATCH: usize = 512;

/// The index as a FAISS file. The crate writes only to a path.
pub fn to_bytes(codes: &[Code]) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()
        .context("cannot make a temporary file for the vector index")?;
    let path = file
        .path()
        .to_str()
        .context("the temporary folder's path is not UTF-8; set TMPDIR to another")?;
    faiss::write_index(&build(codes)?, path)
        .context("cannot write the vector index to the temporary folder")?;
    let bytes = std::fs::read(path)?;
    // FAISS only prints a complaint when closing the file fails, as it does on a full disk.
    let whole = codes.last().is_none_or(|last| bytes.ends_with(last.as_bytes()))
        && bytes.len() > codes.len() * DIMENSIONS;
    anyhow::ensure!(whole, "cannot write the vector index to {path}; is that disk full?");
    Ok(bytes)
}

fn build(codes: &[Code]) -> Result<ScalarQuantizerIndex> {
    let mut index = ScalarQuantizerIndex::new(
        DIMENSIONS as u32,
        QuantizerType::QT_8bit,
        MetricType::InnerProduct,
    )?;
    // Training takes each dimension's extremes, so these two vectors fix the ranges.
    index.train([[-RANGE; DIMENSIONS], [RANGE; DIMENSIONS]].as_flattened())?;
    for batch in codes.chunks(BATCH) {
        let vectors: Vec<_> = batch.iter().map(|code| code.vector().0).collect();
        index.add(vectors.as_flattened())?;
    }
    Ok(index)
}

#[cfg(test)]
mod tests {
    use almanac_format::container::{Container, ContainerWriter};
    use almanac_format::vectors::{SECTION, Vector, Vectors};

    use super::*;

    fn random_vector(seed: usize) -> Vector {
        let mut bytes = [0; DIMENSIONS];
        blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
        Vector(bytes.map(|byte| f32::from(byte) - 127.5)).normalised()
    }

    #[test]
    fn an_index_that_needs_blas_is_an_error() {
        let vectors: Vec<_> = (0..DIMENSIONS * 2).map(|seed| random_vector(seed).0).collect();
        let mut index =
            faiss::index_factory(DIMENSIONS as u32, "PCA8,Flat", MetricType::L2).unwrap();
        let error = index.train(vectors.as_flattened()).unwrap_err();
        assert!(error.to_string().contains("built without ssyrk_"), "{error}");
    }

    #[test]
    fn the_servers_scan_agrees_with_faiss() {
        let codes: Vec<_> =
            (0..10 * BATCH + 100).map(|seed| Code::of(&random_vector(seed))).collect();
        let folder = tempfile::tempdir().unwrap();
        let mut writer = ContainerWriter::create(&folder.path().join("index.alm")).unwrap();
        writer.add(SECTION, &to_bytes(&codes).unwrap()).unwrap();
        writer.finish().unwrap();
        let container = Container::open(&folder.path().join("index.alm")).unwrap();
        let vectors = Vectors::open(&container).unwrap().unwrap();
        assert!(
            vectors.codes(0..codes.len()).unwrap().eq(codes.iter().copied()),
            "FAISS kept the codes"
        );

        let extracted = folder.path().join("index.faiss");
        std::fs::write(&extracted, container.section(SECTION).unwrap().unwrap()).unwrap();
        let mut index = faiss::read_index(extracted.to_str().unwrap()).unwrap();
        for query in (1_000_000..1_000_005).map(random_vector) {
            let scores = vectors.scan(&query, 0..codes.len()).unwrap();
            let mut best: Vec<_> = (0..codes.len()).collect();
            best.sort_by(|&left, &right| scores[right].total_cmp(&scores[left]));
            let found = index.search(&query.0, 10).unwrap();
            for ((label, distance), &row) in found.labels.iter().zip(found.distances).zip(&best) {
                assert_eq!(label.get(), Some(row as u64));
                assert!((distance - scores[row]).abs() < 1e-4);
            }
        }
    }
}
