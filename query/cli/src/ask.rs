//! `almanac ask`: the tool, with its answer shown as it comes and a flag that an agent must not have.

use std::process::ExitCode;

use almanac_engine::session::{Audience, Context, Session};
use almanac_tools::answer::{Format, answer, reply};
use almanac_tools::ask::{Inquiry, Request};
use almanac_tools::provider::Tier;
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use crate::command::{self, Command, Invocation, complain};

pub(crate) const COMMAND: Command = Command { name: "ask", define, run };

fn define(command: clap::Command) -> clap::Command {
    let tier = Arg::new("tier").long("tier").value_name("TIER").ignore_case(true);
    let tier = tier.value_parser(PossibleValuesParser::new(Tier::NAMES.iter().copied()));
    let budget =
        Arg::new("max-tokens").long("max-tokens").value_name("N").value_parser(value_parser!(u32));
    command
        .about(
            "Answer a question: a lookup from the index, a harder one through a model that you \
                have configured",
        )
        .arg(
            Arg::new("question")
                .value_name("QUESTION")
                .required(true)
                .num_args(1..)
                .help("In plain words"),
        )
        .arg(tier.help("Use this tier whatever the question scores; local sends nothing"))
        .arg(budget.help("The pack's budget [default: by tier]"))
        .arg(command::switch("include-private", "Send the model your private memories too"))
        .arg(
            Arg::new("verbose")
                .long("verbose")
                .short('v')
                .action(ArgAction::SetTrue)
                .help("Show the routing"),
        )
}

fn run(Invocation { options, format, arguments }: Invocation) -> Result<ExitCode> {
    let session = Session::new(options)?;
    let verbose = arguments.get_flag("verbose");
    let context = Context::new(&session);
    let inquiry = Inquiry::new(&context, request(arguments), verbose, complain)?;
    if verbose {
        complain(&inquiry.route.to_string());
    }
    if inquiry.lacks_a_model() {
        complain(&format!(
            "no model is set for the {} tier, so here is the pack and nothing was sent; \
             add [[ask.providers]] to your own almanac.toml for an answer in words",
            inquiry.route.tier
        ));
    }
    if !inquiry.has_a_model() && format != Format::Json {
        let (tool, request) = inquiry.into_call();
        return command::print(&almanac_tools::call(&session, tool, request, format)?);
    }
    command::print(&reply(&session, format, |context| {
        let mut inquiry = Inquiry::new(context, request(arguments), verbose, complain)?;
        if arguments.get_flag("include-private") {
            inquiry.audience = Audience::Trusted;
        }
        match format {
            Format::Text { colour } => answer(inquiry.stream(&mut std::io::stdout(), colour)),
            _ => answer(inquiry.answer()),
        }
    })?)
}

fn request(arguments: &ArgMatches) -> Request {
    let words = arguments.get_many::<String>("question").into_iter().flatten();
    Request {
        question: Vec::from_iter(words.map(String::as_str)).join(" "),
        tier: arguments.get_one::<String>("tier").and_then(|name| Tier::from_name(name)),
        max_tokens: arguments.get_one("max-tokens").copied(),
    }
}
