//! Has FAISS find the centroids of an inverted index.

use almanac_format::vectors::{Code, DIMENSIONS, Vector};
use anyhow::Result;
use faiss::MetricType;
use faiss::cluster::{Clustering, ClusteringParameters};
use faiss::index::scalar_quantizer::{QuantizerType, ScalarQuantizerIndex};

/// Further rounds of k-means hardly move a centroid.
const ROUNDS: u32 = 6;
/// FAISS draws this many samples for each centroid, with a fixed seed.
const SAMPLES_PER_CENTROID: u32 = 16;

/// `count` unit vectors, which is no more than there are samples.
///
/// It clusters the codes themselves, with whole numbers for centroids. Every distance is then exact,
/// so all processors find the same, and no BLAS is needed.
pub fn train(samples: &[Code], count: usize) -> Result<Vec<Code>> {
    let mut parameters = ClusteringParameters::new();
    parameters.set_niter(ROUNDS);
    parameters.set_int_centroids(true);
    parameters.set_min_points_per_centroid(1);
    parameters.set_max_points_per_centroid(SAMPLES_PER_CENTROID);
    let dimensions = DIMENSIONS as u32;
    let mut clustering = Clustering::new_with_params(dimensions, count as u32, &parameters)?;
    let mut index =
        ScalarQuantizerIndex::new(dimensions, QuantizerType::QT_8bit_direct, MetricType::L2)?;
    let points = samples.iter().flat_map(Code::as_bytes).copied().map(f32::from);
    clustering.train(&Vec::from_iter(points), &mut index)?;
    let zero = f32::from(Code::of(&Vector::ZERO).as_bytes()[0]);
    let direction = |codes: &[f32]| Vector(std::array::from_fn(|at| codes[at] - zero));
    Ok(clustering
        .centroids()?
        .into_iter()
        .map(|it| Code::of(&direction(it).normalised()))
        .collect())
}

#[test]
fn each_cluster_gets_a_centroid_that_points_at_it() {
    use almanac_format::vectors::lists::assign;

    let sample = |number: usize| {
        let mut vector = Vector::ZERO;
        vector.0[number % 2] = 1.0;
        vector.0[2 + number] = 0.2;
        Code::of(&vector.normalised())
    };
    let samples = Vec::from_iter((0..30).map(sample));
    let homes = assign(&train(&samples, 2).unwrap(), &samples);
    assert_ne!(homes[0], homes[1]);
    assert!(homes.chunks(2).all(|pair| pair == &homes[..2]), "{homes:?}");
}
