//! Tells people from bots and coding agents, and folds one person's names and addresses into one author.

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

/// The names of coding agents. Claude, Devin and Jules are people's names too, so they count only
/// with a product's word, or by [`AGENT_ADDRESS`].
static AGENT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let names = concat!(
        r"(?i-u)^((github )?copilot\b|claude[ -](code|opus|sonnet|haiku|ai|agent|assistant|\d)\b",
        r"|claude ?[\[(]|cursor( ?agent| ai)?$|devin[ -]ai\b|google-labs-jules|(openai |chatgpt[ -])?codex\b",
        r"|chatgpt\b|gemini[ -](code|cli|\d)|aider\b|open(hands|devin|code)\b|swe-agent|sweep[ -]ai\b",
        r"|(roo|kilo|qwen|augment)[ -]?(code|coder)\b|cline$|windsurf\b|amazon[ -]q\b|replit agent|factory-droid)",
    );
    Regex::new(names).expect("the pattern is valid")
});
static AGENT_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let addresses = concat!(
        r"(?-u)^((no-?reply|claude|codex|cursoragent|agent|openhands|aider|amp|junie|devin|jules)",
        r"@(anthropic\.com|openai\.com|cursor\.(com|sh)|all-hands\.dev|aider\.chat|ampcode\.com",
        r"|jetbrains\.com|(devin|cognition|opencode)\.ai|warp\.dev)",
        r"|(\d+\+)?(copilot|claude|cursoragent|codex)@users\.noreply\.github\.com|copilot@github\.com)$",
    );
    Regex::new(addresses).expect("the pattern is valid")
});
/// Aider signs with its user's name and this.
const AIDED: &str = " (aider)";

/// The mailboxes of unconfigured machines and of services, which say nothing about who wrote a
/// commit.
const SHARED_MAILBOXES: [&str; 9] =
    ["", "root", "noreply", "no-reply", "none", "nobody", "unknown", "you", "user"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Person,
    Bot,
    Agent,
}

/// The author of one commit, without the address.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Identity {
    pub name: String,
    /// Equal for one person's commits; 0 if the address does not tell people apart.
    pub mailbox: u32,
    pub kind: Kind,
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
        let name = name.strip_suffix(AIDED).unwrap_or(name);
        let kind = if AGENT_NAME.is_match(name) || AGENT_ADDRESS.is_match(&address) {
            Kind::Agent
        } else if BOT.is_match(name) || user == "bot" || user.ends_with("[bot]") {
            Kind::Bot
        } else {
            Kind::Person
        };
        Self { name: name.to_owned(), mailbox, kind }
    }

    fn is_bot(&self) -> bool {
        self.kind != Kind::Person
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
            .filter(|_| !identity.is_bot())
            .copied()
            .unwrap_or(&identity.name);
        // Someone who signs with their login is the owner of that login's no-reply address.
        let name = usual.get(&short_hash(&own.to_lowercase())).copied().unwrap_or(own);
        *by_name.entry((name.to_lowercase(), identity.is_bot())).or_insert_with(|| {
            authors.push(AuthorRow { name, bot: identity.is_bot() });
            AuthorId::at(authors.len() - 1)
        })
    };
    let ids = identities.iter().map(|&identity| {
        *by_signature
            .entry((&identity.name, identity.mailbox, identity.is_bot()))
            .or_insert_with(|| author_of(identity))
    });
    let ids = ids.collect();
    (authors, ids)
}

/// For each person's mailbox: a full name before a nickname, then the most used, then the newest.
fn usual_names<'a>(identities: &[&'a Identity]) -> FxHashMap<u32, &'a str> {
    let mut uses = FxHashMap::<(u32, &str), (u32, Reverse<usize>)>::default();
    for (age, identity) in
        identities.iter().enumerate().filter(|(_, it)| it.mailbox != 0 && !it.is_bot())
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
    fn knows_bots_and_agents() {
        let bots =
            "dependabot[bot], Renovate Bot, pyup-bot, github-actions, ReleaseBot, Mend Renovate";
        let agents = "Copilot, copilot-swe-agent[bot], Claude Opus 4.5, Cursor Agent, Devin AI";
        let people = "Talbot, Botond, Author Jenkins, Claude, Claude Author, Devin, One (aider)";
        for (names, kind) in [(bots, Kind::Bot), (agents, Kind::Agent), (people, Kind::Person)] {
            for name in names.split(", ") {
                assert_eq!(Identity::new(name, "a@x.example").kind, kind, "{name}");
            }
        }
        assert_eq!(Identity::new("Claude", "noreply@anthropic.com").kind, Kind::Agent);
    }
}
