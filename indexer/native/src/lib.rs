//! All that needs FAISS or ONNX Runtime, so that every other crate builds and tests without them.
//!
//! This crate knows no repository.

pub mod centroids;
pub mod distil;
pub mod encoder;
pub mod runtime;
pub mod vector_index;
