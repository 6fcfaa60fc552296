//! The graph's tables. Lines start at 1, and their ranges include both ends.

use super::{Confidence, EdgeKind, Language, Role, SymbolKind, Usage};
use crate::{id, table};

id! {
    /// Files are sorted by path.
    pub struct FileId
}

id! {
    /// Definitions come first, sorted by file and then in source order, so a parent comes before
    /// its children.
    ///
    /// Parts follow, sorted by parent. A part is a field, an enum member or any other name that is
    /// too small to rank: it encloses nothing, makes no calls, and has no document and no vector.
    pub struct SymbolId
}

id! {
    /// Edges are sorted by the symbol that they leave, then by line.
    pub struct EdgeId
}

id! {
    pub struct RouteId
}

table! {
    /// A file that was indexed, or one that was skipped and so has no symbols and no source.
    pub struct FileRow<'a> in FileTable[FileId] as "files" {
        /// Relative to the root, with `/`. A folder that was skipped whole has one row, which ends
        /// in `/`.
        path: &'a str,
        language: Language,
        role: Role,
        lines: u32,
        /// Why the file was left out; empty if it was indexed.
        skipped: &'a str,
        /// Why its definitions may be incomplete (syntax errors, a limit); empty if they are whole.
        problem: &'a str,
    }
}

table! {
    /// A definition, a section of a document, or a file as a whole.
    pub struct SymbolRow<'a> in SymbolTable[SymbolId] as "symbols" {
        file: FileId,
        /// What encloses it in the source: `None` only for [`SymbolKind::File`].
        parent: Option<SymbolId>,
        kind: SymbolKind,
        /// For a file, the last part of its path.
        name: &'a str,
        /// `Outer.name`, then `#` and a suffix where that is not unique in the file. Empty for a
        /// file.
        qualified: &'a str,
        /// The line of the name.
        line: u32,
        /// The first line, with the decorators and the comment above.
        start_line: u32,
        /// The last line of the signature.
        signature_end_line: u32,
        end_line: u32,
        /// The declaration without its body, on one line.
        signature: &'a str,
        /// The start of the docstring or comment, without its markers.
        doc: &'a str,
        /// Decorators and attributes as written, one on each line.
        decorators: &'a str,
        /// Base types as written, one on each line.
        bases: &'a str,
        /// Whether the language lets other modules name it.
        exported: bool,
        /// Whether it is test code, which a file of product code may hold too.
        test: bool,
        /// How it is reached without a call (a decorator, an entry point, a fixture); empty if it
        /// is not.
        dynamic: &'a str,
        /// Cyclomatic complexity of a function; 0 for anything else.
        complexity: u32,
        /// The deepest nesting of control flow in a function.
        nesting: u32,
        parameters: u32,
        /// A hash of a function's syntax without its names and literals; 0 if it is too small to
        /// compare.
        shape: u32,
    }
}

table! {
    /// One use of a name. A site with several targets has a row for each.
    pub struct EdgeRow<'a> in EdgeTable[EdgeId] as "edges" {
        from: SymbolId,
        to: Option<SymbolId>,
        kind: EdgeKind,
        usage: Usage,
        confidence: Confidence,
        /// The line of the name token.
        line: u32,
        /// The name token.
        name: &'a str,
        /// A few words on what the confidence rests on.
        reason: &'a str,
        /// For an external target: the import as written, a space, and the members that lead from
        /// it, joined by dots (`werkzeug.wrappers Request.close`). Empty if that is unknown or
        /// built in.
        outside: &'a str,
    }
}

table! {
    /// An HTTP route that the repository serves.
    pub struct RouteRow<'a> in RouteTable[RouteId] as "routes" {
        /// In capitals, or `ANY`.
        method: &'a str,
        /// With the prefixes under which it is mounted.
        path: &'a str,
        framework: &'a str,
        /// The symbol whose code registers the route.
        registered_in: SymbolId,
        line: u32,
        /// `None` for an anonymous handler, whose calls belong to `registered_in`.
        handler: Option<SymbolId>,
        /// Middleware as written, one on each line, in the order that it runs.
        middleware: &'a str,
    }
}
