//! What a language that writes declarations and definitions apart tells the resolver.

use almanac_format::graph::{Confidence, FileId};

use crate::DeclRef;
use crate::facts::SymbolIndex;

/// What a language knows of which declarations and definitions are one thing.
pub trait Linker {
    fn declaration_of(&self, file: FileId, symbol: SymbolIndex) -> Option<DeclRef>;

    /// What the file `user` gets by naming a declaration. Nothing if that is a library's.
    fn meant(&self, user: FileId, named: DeclRef) -> Vec<(DeclRef, Confidence)>;

    /// A member with its namesakes in the specialisations of its template; none if that has none.
    fn specialisations(&self, member: DeclRef) -> Vec<DeclRef>;

    /// The declarations that announce a definition.
    fn announcements(&self, definition: DeclRef) -> Vec<DeclRef>;

    /// Whether a definition with this linkage, and the same name, would be that of a declaration.
    fn may_define(&self, linkage: &str, declaration: DeclRef) -> bool;

    /// What a macro names by pasting. An argument has a text if it is a lone name.
    fn pasted(&self, user: FileId, called: DeclRef, arguments: &[Option<&str>]) -> Vec<DeclRef>;
}
