//! What a search for the functions of a name is for, which lets it leave some out.

use almanac_format::graph::FileId;

use super::DeclRef;
use super::binder::Arguments;

/// Who looks for the functions of a name, and what for.
#[derive(Clone, Copy)]
pub(super) struct Asker<'c> {
    pub file: FileId,
    pub purpose: Purpose<'c>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'c> {
    Any,
    Call(&'c Arguments<'c>),
    /// To find what this one overrides.
    Override(DeclRef),
}

impl<'c> Asker<'c> {
    pub(super) fn calling(file: FileId, arguments: &'c Arguments<'c>) -> Self {
        Self { file, purpose: Purpose::Call(arguments) }
    }
}
