//! `almanac ask`

use std::process::ExitCode;
use std::sync::Arc;

use almanac_engine::BadCall;
use almanac_engine::session::{Audience, Context, Session};
use almanac_format::secrets;
use almanac_memory as memory;
use almanac_tools::REGISTRY;
use almanac_tools::answer::Format;
use almanac_tools::ask::{Chain, Response, Route, Tier};
use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use serde_json::{Map, Value};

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
    let chain = Chain::new(&session.settings()?.ask, route.tier, verbose, complain);
    if chain.is_empty() && route.tier != Tier::Local {
        complain(&format!(
            "no model is set for the {} tier, so here is the pack and nothing was sent; \
             add [[ask.providers]] to your own almanac.toml for an answer in words",
            route.tier
        ));
    }
    let mut response = Response::new(question, route, tool);
    let (exchange, reply) = if chain.is_empty() && format != Format::Json {
        (
            response.exchange(),
            almanac_tools::call(&session, REGISTRY.named(tool)?, request, format)?,
        )
    } else {
        let mut options = session.options().clone();
        if !chain.is_empty() && !arguments.get_flag("include-private") {
            options.audience = Audience::Others;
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
    command::print(&reply)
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
        &almanac_tools::call(session, REGISTRY.named(tool)?, request, Format::Json)?.text,
    )?)
}
