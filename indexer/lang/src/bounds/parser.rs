//! Runs tree-sitter within the bounds.

use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;

use tree_sitter::{Language, Node, Parser, Tree, ffi};

use super::Allowance;
use super::memory::{self, Heap};

/// The lexer gets the text in pieces, so that reading a part again and again shows. It does that
/// at each of many comment marks that never close.
const PIECE_BYTES: usize = 512;
/// Sound code is read once or twice. A long line or a run of comments may be read many times.
const MAX_READINGS: usize = 64;
const MIN_PIECES: usize = 16_000;
/// A step of a sound parse allocates a few kilobytes, or once doubles an array.
const MIN_STEP_BYTES: usize = 32 << 20;
const STEP_BYTES_PER_BYTE: usize = 64;

// tree-sitter's own binding promises that this never unwinds.
unsafe extern "C-unwind" {
    fn ts_parser_parse_with_options(
        parser: *mut ffi::TSParser,
        old_tree: *const ffi::TSTree,
        input: ffi::TSInput,
        options: ffi::TSParseOptions,
    ) -> *mut ffi::TSTree;
}

struct Work<'t> {
    text: &'t [u8],
    pieces: Allowance,
    reports: Allowance,
}

/// A tree, and the heap that holds it.
pub struct Parsed {
    tree: ManuallyDrop<Tree>,
    _heap: Heap,
}

impl Parsed {
    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }
}

/// `None` if the parse takes too much work.
pub fn parse(language: &Language, text: &str) -> Option<Parsed> {
    let pieces = Allowance(MIN_PIECES + MAX_READINGS * text.len() / PIECE_BYTES);
    let mut work = Work { text: text.as_bytes(), pieces, reports: Allowance::of(text) };
    let payload = (&raw mut work).cast();
    let encoding = ffi::TSInputEncodingUTF8;
    let input = ffi::TSInput { payload, read: Some(read), encoding, decode: None };
    let options = ffi::TSParseOptions { payload, progress_callback: Some(report) };
    let run = || {
        let mut parser = Parser::new();
        parser.set_language(language).ok()?;
        let parser = parser.into_raw();
        // SAFETY: `work` outlives the call, and a parser that was unwound out of is left behind. The
        // parser and the tree each get one owner.
        unsafe {
            let tree = ts_parser_parse_with_options(parser, std::ptr::null(), input, options);
            memory::start_step();
            drop(Parser::from_raw(parser));
            (!tree.is_null()).then(|| ManuallyDrop::new(Tree::from_raw(tree)))
        }
    };
    let heap = Heap::new();
    // SAFETY: the function above unwinds, and the tree stays with its heap.
    let tree = unsafe { heap.run(MIN_STEP_BYTES + STEP_BYTES_PER_BYTE * text.len(), run) }??;
    (!work.pieces.is_spent()).then_some(Parsed { tree, _heap: heap })
}

unsafe extern "C" fn read(
    payload: *mut c_void,
    at: u32,
    _: ffi::TSPoint,
    length: *mut u32,
) -> *const c_char {
    // SAFETY: the payload is the `Work` of `parse`, and tree-sitter has room for the length.
    let (work, length) = unsafe { (&mut *payload.cast::<Work>(), &mut *length) };
    let rest = work.text.get(at as usize..).filter(|_| work.pieces.spend().is_continue());
    *length = rest.map_or(0, |rest| rest.len().min(PIECE_BYTES) as u32);
    rest.unwrap_or_default().as_ptr().cast()
}

/// Whether to stop.
unsafe extern "C" fn report(state: *mut ffi::TSParseState) -> bool {
    // SAFETY: the payload is the `Work` of `parse`.
    let work = unsafe { &mut *(*state).payload.cast::<Work>() };
    memory::start_step();
    work.reports.spend().is_break() || work.pieces.is_spent()
}
