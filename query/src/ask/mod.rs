//! `almanac ask`: answers a lookup from the index, and sends a harder question's pack to the user's
//! own model.
//!
//! [`route`] picks the tier, [`chain`] tries each [`provider`] and key in turn, [`mask`] cleans
//! what they send, and [`citations`] checks it against the pack. It is no tool: whoever calls tools
//! is a model already.

mod chain;
mod citations;
mod mask;
mod provider;
mod response;
mod route;
mod sessions;

use std::process::ExitCode;
use std::sync::Arc;

use almanac_format::secrets;
use anyhow::{Result, ensure};
use chain::Chain;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use response::Response;
use route::{Route, Tier};
use serde_json::{Map, Value};
pub use sessions::SESSIONS;

use crate::answer::{self, Format};
use crate::cli::{self, Command, Invocation, complain};
use crate::memory;
use crate::registry::{BadCall, Tool};
use crate::session::{Context, Session};

pub const COMMAND: Command = Command { name: "ask", define, run };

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
        .arg(cli::switch("include-private", "Send the model your private memories too"))
        .arg(
            Arg::new("verbose")
                .long("verbose")
                .short('v')
                .action(ArgAction::SetTrue)
                .help("Show the routing"),
        )
}

fn run(Invocation { options, format, arguments }: Invocation) -> Result<ExitCode> {
    let words: Vec<_> = arguments
        .get_many::<String>("question")
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    let question = secrets::redact_text(words.join(" ").trim()).into_owned();
    ensure!(
        !question.is_empty(),
        BadCall("the question is empty; try `almanac ask \"who calls main\"`".into())
    );

    let session = Session::new(options)?;
    let context = Context::new(&session);
    let route = route(&context, &question, arguments)?;
    let verbose = arguments.get_flag("verbose");
    if verbose {
        complain(&route.to_string());
    }

    let (tool, request) = route.call(&question, arguments.get_one("max-tokens").copied());
    let chain = Chain::new(&session.settings()?.ask, route.tier, verbose);
    if chain.is_empty() && route.tier != Tier::Local {
        complain(&format!(
            "no model is set for the {} tier, so here is the pack and nothing was sent; \
             add [[ask.providers]] to your own almanac.toml for an answer in words",
            route.tier
        ));
    }
    let mut response = Response::new(question, route, tool);
    let (exchange, reply) = if chain.is_empty() && format != Format::Json {
        (response.exchange(), answer::call(&session, Tool::named(tool)?, request, format)?)
    } else {
        let mut options = session.options().clone();
        if !chain.is_empty() && !arguments.get_flag("include-private") {
            options.audience = memory::Audience::Others;
        }
        response.take_result(call_for_json(&Session::new(options)?, tool, request)?);
        if !chain.is_empty() {
            response.consult(&chain, format != Format::Json);
        }
        (response.exchange(), response.reply(&session, format)?)
    };
    if let Err(error) = memory::keep_exchange(&context, exchange) {
        complain(&format!("the exchange was not kept: {error:#}"));
    }
    cli::print(&reply)
}

fn route(context: &Context, question: &str, arguments: &ArgMatches) -> Result<Route> {
    let targets = context.targets()?;
    let is_defined =
        |name: &str| targets.symbol(name, None).err().is_none_or(|miss| miss.is_ambiguous());
    let tier = arguments.get_one::<String>("tier").and_then(|name| Tier::from_name(name));
    Ok(Route::of(question, tier, is_defined))
}

fn call_for_json(
    session: &Arc<Session>,
    tool: &str,
    request: Map<String, Value>,
) -> Result<Map<String, Value>> {
    Ok(serde_json::from_str(
        &answer::call(session, Tool::named(tool)?, request, Format::Json)?.text,
    )?)
}
