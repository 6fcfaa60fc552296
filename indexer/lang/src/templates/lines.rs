//! Tells on which line a piece of a text stands.

pub(crate) struct Lines<'t> {
    text: &'t str,
    first: u32,
    ends: Vec<usize>,
}

impl<'t> Lines<'t> {
    /// `first` is the number of the text's first line.
    pub(crate) fn new(text: &'t str, first: u32) -> Self {
        Self { text, first, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// `piece` is a slice of the text.
    pub(super) fn offset(&self, piece: &str) -> usize {
        piece.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len())
    }

    pub(super) fn of(&self, piece: &str) -> u32 {
        self.at(self.offset(piece))
    }

    pub(crate) fn at(&self, offset: usize) -> u32 {
        self.first + self.ends.partition_point(|&end| end < offset) as u32
    }
}
