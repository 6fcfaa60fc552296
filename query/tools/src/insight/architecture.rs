//! `get_architecture`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed, percent};
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::architecture::{Architecture, examine};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_architecture",
    command: Some("architecture"),
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "Check how the code hangs together. Import cycles, the most coupled folders, a \
        score from 1 to 10, and violations of the layer rules in almanac.toml.",
    returns: "`score`, `files`, `propagation`, `cycles: [{id, files, example: [{path, line}]}]`, \
              `modules: [{path, files, fan_in, fan_out, instability}]`, `layers`, \
              `violations: [{id, path, line, from_layer, to_layer, target}]`",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(architecture(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// Show only the layer rules' result; the command exits with status 1 on a violation
        check: bool = false,
    }
}

const CYCLES_SHOWN: usize = 8;
const MODULES_SHOWN: usize = 10;
const STEPS_SHOWN: usize = 8;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    architecture: Architecture,
    #[serde(skip)]
    is_check: bool,
}

fn architecture(context: &Context, request: &Request) -> Result<Report> {
    let architecture = examine(&Evidence::open_quietly(context)?)?;
    context.warn_of_any_outline()?;
    if request.check {
        context.warn_of_drift();
        if architecture.layers == 0 {
            context.warn(
                "Nothing was checked: add [[architecture.layers]] with a name and paths \
                to almanac.toml.",
            );
        }
    }
    Ok(Report { architecture, is_check: request.check })
}

impl Answer for Report {
    fn render(&self, page: &mut Page) {
        let architecture = &self.architecture;
        if !self.is_check {
            write_structure(page, architecture);
        }
        match architecture.layers {
            0 => page.heading("No layer rules"),
            layers => page.heading(format_args!(
                "{}, {}",
                counted(layers, "layer"),
                counted(architecture.violations.len(), "violation")
            )),
        }
        for violation in &architecture.violations {
            let from = &violation.from_layer;
            let to = &violation.to_layer;
            let target = &violation.target;
            page.location(&violation.path, violation.line)
                .line(format_args!(" {from} may not use {to} ({target})"));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.is_check && !self.architecture.violations.is_empty() {
            Outcome::Failed
        } else {
            Outcome::Answered
        }
    }
}

fn write_structure(page: &mut Page, architecture: &Architecture) {
    let files = counted(architecture.files, "product file");
    let reach = percent(architecture.propagation);
    page.line(format_args!(
        "Score {:.1}/10. {files}; a change to one can reach {reach} of them on average.",
        architecture.score
    ));
    page.heading(counted(architecture.cycles.len(), "import cycle"));
    for cycle in architecture.cycles.iter().take(CYCLES_SHOWN) {
        let steps = cycle.example.iter().map(|import| format!("{}:{}", import.path, import.line));
        page.line(format_args!(
            "{}, as in {}",
            counted(cycle.files.len(), "file"),
            listed(steps, STEPS_SHOWN)
        ));
    }
    if architecture.modules.len() > 1 {
        page.heading(format_args!(
            "The most coupled of {} folders (used by, uses, instability)",
            architecture.modules.len()
        ));
        for module in architecture.modules.iter().take(MODULES_SHOWN) {
            page.path(&module.path).line(format_args!(
                " {}, {}, {:.2}",
                module.fan_in, module.fan_out, module.instability
            ));
        }
    }
}
