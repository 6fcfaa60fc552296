//! `almanac report`

use std::path::PathBuf;

use almanac_engine::session::{Audience, Session};
use almanac_tools::answer::{answer, reply};
use almanac_tools::registry::Arguments;
use almanac_tools::report::{Request, TOOL, write};
use clap::{Arg, value_parser};

use crate::command::{self, Command};
use crate::tool;

/// The tool with the flags that an agent must not have: it could replace any file of the user's, or
/// publish their notes.
pub(crate) const COMMAND: Command = Command {
    name: "report",
    define: |_| {
        let out =
            Arg::new("out").long("out").value_name("FILE").value_parser(value_parser!(PathBuf));
        tool::subcommand(&TOOL)
            .arg(out.help("Where to write it [default: .almanac/report.html under the root]"))
            .arg(command::switch("include-private", "Show your private memories too"))
    },
    run: |it| {
        let request = Request::from(&Arguments::check(&TOOL, tool::gather(&TOOL, it.arguments))?);
        let out = it.arguments.get_one::<PathBuf>("out").map(PathBuf::as_path);
        let is_private = it.arguments.get_flag("include-private");
        let audience = if is_private { Audience::Trusted } else { Audience::Others };
        command::print(&reply(&Session::new(it.options)?, it.format, |context| {
            answer(write(context, &request, out, audience))
        })?)
    },
};
