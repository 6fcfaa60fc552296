//! Splits the parsing of a repository among the jobs of a CI matrix.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub(crate) struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl Shard {
    /// By the path's hash, so that jobs agree without talking and a file stays in its slice from
    /// commit to commit.
    pub(super) fn holds(self, path: &str) -> bool {
        let [a, b, c, d, ..] = *blake3::hash(path.as_bytes()).as_bytes();
        u32::from_le_bytes([a, b, c, d]) % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write K/N with K from 1 to N, as in 2/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
