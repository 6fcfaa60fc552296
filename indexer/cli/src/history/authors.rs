//! Tells people from bots, and folds one person's names and addresses into one author.

use std::cmp::Reverse;
use std::sync::LazyLock;

use almanac_format::history::{AuthorId, AuthorRow};
use almanac_format::table::Id;
use regex::Regex;
use rustc_hash::FxHashMap;

/// `bot` must be a word of its own, or people called Talbot or Abbot would own nothing.
static BOT: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i:(^|[^\pL])(bot|robot)($|[^\pL]))|\p{Ll}Bot\b";
    let services = "dependabot|(mend \
        )?renovate|greenkeeper|github.actions?|pre-commit.ci|semantic-release|release-please|imgbot|ansibot|patchback|mergify|weblate|transifex|jenkins$|travis.ci|circleci|bors$";
    Regex::new(&format!("{words}|(?i:^({services}))")).expect("the pattern is valid")
});

/// The mailboxes of unconfigured machines and of services, which say nothing about who wrote a
/// commit.
const SHARED_MAILBOXES: [&str; 9] =
    ["", "root", "noreply", "no-reply", "none", "nobody", "unknown", "you", "user"];

/// The author of one commit, without the address.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Identity {
    pub name: String,
    /// Equal for one person's commits; 0 if the address does not tell people apart.
    pub mailbox: u32,
    pub bot: bool,
}

impl Identity {
    pub(super) fn new(name: &str, address: &str) -> Self {
        let address = address.trim().to_lowercase();
        let (user, host) = address.split_once('@').unwrap_or((&address, ""));
        // Forges write `login@users.noreply...` and `1234+login@users.noreply...` for one account.
        let login =
            host.starts_with("users.noreply.").then(|| user.rsplit('+').next().unwrap_or(user));
        let mailbox = match login {
            Some(login) => short_hash(login),
            None if host.is_empty() || SHARED_MAILBOXES.contains(&user) => 0,
            None => short_hash(&address),
        };
        // Some people give an address as their name.
        let name = name.split('@').next().unwrap_or_default().replace(char::is_control, "");
        let name = if name.trim().is_empty() { "unknown" } else { name.trim() };
        Self {
            name: name.to_owned(),
            mailbox,
            bot: BOT.is_match(name) || user == "bot" || user.ends_with("[bot]"),
        }
    }
}

/// Too short to give the address back, and long enough that two of 5,000 authors collide in 0.3% of
/// repositories.
fn short_hash(text: &str) -> u32 {
    let hash = blake3::hash(text.as_bytes());
    u32::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at])).max(1)
}

/// The authors, and the author of each of these commits.
///
/// Each mailbox takes the name that it is used with most, and mailboxes with the same name are one
/// person. Going through that one name keeps two people who both once signed as "Alex" apart.
pub(super) fn fold<'a>(identities: &[&'a Identity]) -> (Vec<AuthorRow<'a>>, Vec<AuthorId>) {
    let usual = usual_names(identities);
    let mut authors = Vec::new();
    let mut by_name = FxHashMap::default();
    let mut by_signature = FxHashMap::default();
    let mut author_of = |identity: &'a Identity| {
        let own = usual
            .get(&identity.mailbox)
            .filter(|_| !identity.bot)
            .copied()
            .unwrap_or(&identity.name);
        // Someone who signs with their login is the owner of that login's no-reply address.
        let name = usual.get(&short_hash(&own.to_lowercase())).copied().unwrap_or(own);
        *by_name.entry((name.to_lowercase(), identity.bot)).or_insert_with(|| {
            authors.push(AuthorRow { name, bot: identity.bot });
            AuthorId::at(authors.len() - 1)
        })
    };
    let ids = identities.iter().map(|&identity| {
        *by_signature
            .entry((&identity.name, identity.mailbox, identity.bot))
            .or_insert_with(|| author_of(identity))
    });
    let ids = ids.collect();
    (authors, ids)
}

/// For each person's mailbox: a full name before a nickname, then the most used, then the newest.
fn usual_names<'a>(identities: &[&'a Identity]) -> FxHashMap<u32, &'a str> {
    let mut uses = FxHashMap::<(u32, &str), (u32, Reverse<usize>)>::default();
    for (age, identity) in
        identities.iter().enumerate().filter(|(_, it)| it.mailbox != 0 && !it.bot)
    {
        uses.entry((identity.mailbox, &identity.name)).or_insert((0, Reverse(age))).0 += 1;
    }
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_unstable_by_key(|&((_, name), use_of_name)| (name.contains(' '), use_of_name));
    uses.into_iter().map(|(mailbox_and_name, _)| mailbox_and_name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a commit's name and address, and the author that it should get.
    fn check(commits: &[(&str, &str, &str)]) {
        let identities: Vec<_> =
            commits.iter().map(|(name, address, _)| Identity::new(name, address)).collect();
        let (authors, ids) = fold(&identities.iter().collect::<Vec<_>>());
        let names: Vec<_> = ids.iter().map(|id| authors[id.index()].name).collect();
        assert_eq!(names, commits.iter().map(|commit| commit.2).collect::<Vec<_>>());
        assert_eq!(authors.len(), names.iter().collect::<std::collections::HashSet<_>>().len());
    }

    #[test]
    fn folds_addresses_names_and_no_reply_forms() {
        check(&[
            ("Author One", "one@work.example", "Author One"),
            ("author one", "one@home.example", "Author One"),
            ("one", "ONE@work.example", "Author One"),
            ("Author One", "12+first@users.noreply.github.com", "Author One"),
            ("A1", "first@users.noreply.github.com", "Author One"),
            ("first", "other@home.example", "Author One"),
        ]);
    }

    #[test]
    fn keeps_strangers_apart() {
        check(&[
            ("Author One", "one@x.example", "Author One"),
            ("Author", "one@x.example", "Author One"),
            ("Author Two", "two@x.example", "Author Two"),
            ("Author", "two@x.example", "Author Two"),
            ("Three", "root@localhost", "Three"),
            ("four@x.example", "root@localhost", "four"),
        ]);
    }

    #[test]
    fn knows_bots() {
        for name in [
            "dependabot[bot]",
            "Renovate Bot",
            "pyup-bot",
            "github-actions",
            "ReleaseBot",
            "Mend Renovate",
        ] {
            assert!(Identity::new(name, "a@x.example").bot, "{name}");
        }
        for name in ["Talbot", "Botond", "Author Jenkins"] {
            assert!(!Identity::new(name, "a@x.example").bot, "{name}");
        }
    }
}
