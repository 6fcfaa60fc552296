//! The checks of clients' files. What a file names is looked for, and never run: it may have come
//! with the repository.

use std::path::Path;

use almanac_tools::REGISTRY;
use almanac_tools::registry::Selection;

use super::{Check, Fix};
use crate::setup::{CLIENTS, Client, Document, Entry, KEY_VARIABLES, Part, can_run, is_set};

pub(super) fn examine(root: &Path) -> Vec<Check> {
    let checks: Vec<_> = CLIENTS.iter().filter_map(|client| check(client, root)).collect();
    if checks.is_empty() {
        return vec![Check::warning(
            "clients",
            "no client's file in this checkout names almanac",
            "run `almanac setup`",
        )];
    }
    checks
}

/// `None` for a client that is not set up.
fn check(client: &'static Client, root: &Path) -> Option<Check> {
    let name = client.name;
    let part = Part::server(client, root)?;
    let file = part.file;
    let entry = match Document::open(root, file)
        .and_then(|document| Entry::read(client, file, &document.text()))
    {
        Ok(entry) => entry?,
        Err(error) => {
            return Some(Check::error(name, format!("{file}: {error:#}"), "mend the file by hand"));
        }
    };
    let setup = format!("run `almanac setup --client {name}`");
    let broken = |what: String, remedy: &str| Check::error(name, format!("{file} {what}"), remedy);
    let line = entry.line();
    let tools = line.iter().skip_while(|word| *word != "--tools").nth(1);
    let withholds_key =
        entry.withheld(client).iter().any(|it| KEY_VARIABLES.contains(it) && is_set(it));
    Some(
        match (line.first(), Selection::parse(&REGISTRY, tools.map_or("", String::as_str), false)) {
            _ if entry.is_disabled() => {
                Check::warning(name, format!("{file} disables the server"), "enable it there")
            }
            _ if entry.is_remote() => {
                Check::ok(name, format!("{file} names a remote server, which was not contacted"))
            }
            (None, _) => broken("gives no command".into(), &setup).fixed_by(Some(Fix::File(part))),
            (Some(program), _) if program == "almanac" && !can_run(program, root) => broken(
                "runs `almanac`, which is not on PATH".into(),
                "put the folder of almanac on PATH",
            ),
            (Some(program), _) if !can_run(program, root) => {
                broken(format!("runs {program}, which does not exist"), &setup)
                    .fixed_by(Some(Fix::File(part)))
            }
            (_, Err(error)) => {
                broken(format!("has a wrong --tools: {error}"), "run `almanac setup --tools LIST`")
            }
            _ if withholds_key => {
                broken("does not pass your memory key on to the server".into(), &setup)
                    .fixed_by(Some(Fix::File(part)))
            }
            _ => Check::ok(
                name,
                format!("{file} runs `{}`", almanac_format::secrets::redact_text(&line.join(" "))),
            ),
        },
    )
}
