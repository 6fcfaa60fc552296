//! `almanac wiki`

use std::path::PathBuf;

use almanac_engine::session::Session;
use almanac_tools::answer::{answer, reply};
use almanac_tools::wiki::{Request, write};
use clap::value_parser;

use crate::command::{self, Command, complain, flag, switch};

pub(crate) const COMMAND: Command = Command {
    name: "wiki",
    define: |command| {
        let out = flag("out", "The folder for the pages. Other files in it are left alone");
        let source = "Link to the source under this address, such as ../.. or a forge's /blob/main";
        command
            .about("Write linked Markdown pages on the repository and its modules")
            .arg(out.value_name("DIR").required(true).value_parser(value_parser!(PathBuf)))
            .arg(flag("source-url", source).value_name("URL"))
            .arg(switch("no-prose", "Ask no model, even if one is configured, and show no summary"))
    },
    run: |it| {
        let request = Request {
            out: it.arguments.get_one::<PathBuf>("out").expect("the folder is required"),
            source_url: it.arguments.get_one::<String>("source-url").map(String::as_str),
            with_prose: !it.arguments.get_flag("no-prose"),
            tell: complain,
        };
        command::print(&reply(&Session::new(it.options)?, it.format, |context| {
            answer(write(context, &request))
        })?)
    },
};
