//! Fetches a published artifact.
