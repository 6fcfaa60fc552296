//! Where the groups of very long lists of declarations are kept.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::DeclRef;

/// Each list that was needed, in groups. No group depends on who asked first.
#[derive(Default)]
pub struct Crowds(pub Mutex<FxHashMap<ListKey, Arc<Groups>>>);

/// What a list is grouped by, its ends and its length.
pub type ListKey = (Grouping, DeclRef, DeclRef, usize);
/// By a hash. Whoever takes a group checks its members.
pub type Groups = FxHashMap<u64, Vec<DeclRef>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grouping {
    /// Functions, by the class of their first parameter.
    FirstParameter,
    /// Extensions, by whether they give their type a base.
    Base,
    /// Extensions, by the name of each member of the trait that they implement.
    Member,
}
