//! Reads `.mailmap`, as gitmailmap(5) describes it.
//!
//! Only the indexed commit's file counts: git would add the working tree's and the user's own.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Mailmap<'a> {
    /// By the address and the name on a commit, both in lower case. An empty name matches any.
    entries: FxHashMap<(String, String), Proper<'a>>,
}

/// An empty part stays as the commit has it.
#[derive(Clone, Copy, Default)]
struct Proper<'a> {
    name: &'a str,
    address: &'a str,
}

impl<'a> Mailmap<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let mut mailmap = Self::default();
        for (name, address, rest) in
            text.lines().filter(|line| !line.starts_with('#')).filter_map(contact)
        {
            let (old_name, old_address, address) = match contact(rest) {
                Some((old_name, old_address, _)) => (old_name, old_address, address),
                None => ("", address, ""),
            };
            let name = if is_misread(name) { "" } else { name };
            let proper = mailmap
                .entries
                .entry((old_address.to_lowercase(), old_name.to_lowercase()))
                .or_default();
            *proper = Proper { name: or(name, proper.name), address: or(address, proper.address) };
        }
        mailmap
    }

    /// The proper name and address for those on a commit.
    pub(super) fn resolve(&self, name: &'a str, address: &'a str) -> (&'a str, &'a str) {
        let find = |name: &str| self.entries.get(&(address.to_lowercase(), name.to_lowercase()));
        let proper = find(name).or_else(|| find("")).copied().unwrap_or_default();
        (or(proper.name, name), or(proper.address, address))
    }
}

/// Whether a text has letters that were not saved as UTF-8.
pub(super) fn is_misread(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Splits `Name <address> rest`.
fn contact(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.split_once('<')?;
    let (address, rest) = rest.split_once('>')?;
    Some((name.trim(), address, rest))
}

fn or<'a>(preferred: &'a str, fallback: &'a str) -> &'a str {
    if preferred.is_empty() { fallback } else { preferred }
}

#[cfg(test)]
mod tests {
    use super::Mailmap;

    #[test]
    fn reads_all_four_forms() {
        let mailmap = Mailmap::parse(
            "# <c@x>\nOne <A@x>\n<two@x> <b@x>\nThree <three@x> <c@x>\nFour <four@x> old <c@x>",
        );
        assert_eq!(mailmap.resolve("a", "a@X"), ("One", "a@X"));
        assert_eq!(mailmap.resolve("b", "b@x"), ("b", "two@x"));
        assert_eq!(mailmap.resolve("c", "c@x"), ("Three", "three@x"));
        assert_eq!(mailmap.resolve("Old", "c@x"), ("Four", "four@x"));
        assert_eq!(mailmap.resolve("d", "d@x"), ("d", "d@x"));
    }
}
