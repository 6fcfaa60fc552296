//! What is known of one file from its path and text alone.
//!
//! Every language is lowered to the same few tables. Ids are local to the file, so facts can be
//! kept in the artifact and reused while the file's bytes stay the same. Resolution reads nothing
//! else.

mod builder;
mod glance;
mod ids;
mod ir;
mod passing;
mod stored;
mod tables;
mod wire;

pub use builder::{Builder, MAX_LISTED_STRINGS, ScopeKind};
pub(crate) use glance::words_of;
pub use ids::{DeclId, ExprId, List, Name, PartIndex, SymbolIndex};
pub use ir::{Decl, DeclKind, Expr, Flags, Shape};
pub use passing::{Parameter, Passes, Takes};
pub use tables::{Decoration, FileFacts, Key, NamedArgument, Setting, Site, StoredAside, Symbol};
