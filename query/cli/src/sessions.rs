//! `almanac sessions`: what `ask` was asked, and what it answered.

use almanac_engine::page::Page;
use almanac_engine::session::{Context, Session};
use almanac_memory::{self as memory, Exchange};
use almanac_tools::answer::{Answer, answer, reply};
use almanac_tools::memory::write_exchange;
use anyhow::Result;
use clap::{Arg, value_parser};
use serde::Serialize;

use crate::command::{self, Command};

pub(crate) const SESSIONS: Command = Command {
    name: "sessions",
    define: |command| {
        let limit = Arg::new("limit")
            .long("limit")
            .value_name("N")
            .value_parser(value_parser!(u16).range(1..));
        command
            .about("List the latest questions to `ask`, with their answers")
            .arg(
                Arg::new("words")
                    .value_name("WORDS")
                    .num_args(1..)
                    .help("Only those that have all of these"),
            )
            .arg(limit.default_value("10").help("How many, newest first"))
    },
    run: |it| {
        let words = it.arguments.get_many::<String>("words").into_iter().flatten();
        let words: Vec<_> =
            words.flat_map(|words| words.split_whitespace()).map(str::to_lowercase).collect();
        let limit = it.arguments.get_one::<u16>("limit").map_or(usize::MAX, |&limit| limit.into());
        command::print(&reply(&Session::new(it.options)?, it.format, |context| {
            answer(list(context, &words, limit))
        })?)
    },
};

#[derive(Serialize)]
struct Sessions {
    exchanges: Vec<Exchange>,
}

fn list(context: &Context, words: &[String], limit: usize) -> Result<Sessions> {
    let mut exchanges = memory::exchanges(context)?;
    exchanges.retain(|exchange| {
        let text = exchange.text().to_lowercase();
        words.iter().all(|word| text.contains(word))
    });
    context.cut(&mut exchanges, limit, "exchanges", "raise --limit for more");
    Ok(Sessions { exchanges })
}

impl Answer for Sessions {
    fn render(&self, page: &mut Page) {
        if self.exchanges.is_empty() {
            page.line(
                "No exchange was found. Those of `almanac ask` are kept while bookkeeping is on.",
            );
        }
        self.exchanges.iter().for_each(|exchange| write_exchange(page.gap(), exchange, usize::MAX));
    }
}
