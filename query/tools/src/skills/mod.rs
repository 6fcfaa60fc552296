//! `register_skill` and `run_skill`. [`almanac_memory::skills`] keeps the modules, and [`sandbox`]
//! runs them.

mod sandbox;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::clip;
use almanac_engine::session::Context;
use almanac_host::platform;
use almanac_host::settings::SkillsSettings;
use almanac_memory::skills::{self, Skill};
use anyhow::{Context as _, Result, anyhow, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use sandbox::Sandbox;
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(crate) const TOOLS: &[Tool] = &[REGISTER, RUN];

const REGISTER: Tool = Tool {
    name: "register_skill",
    command: None,
    sets: &[Set::Skills, Set::Memory],
    effect: Effect::Writes,
    description: "Attach a WebAssembly module to a procedural memory, under a name for run_skill. \
        The module has no imports, and exports memory, alloc(length) -> address and run(address, \
        length) -> address << 32 | length.",
    returns: "`id` (the memory's), `name`, `successes`, `failures`, `score`. Both tools are off \
              unless [enabled](skills.md).",
    parameters: Registration::PARAMETERS,
    run: |context, arguments| answer(register(context, &arguments.into())),
};

const RUN: Tool = Tool {
    name: "run_skill",
    command: None,
    sets: &[Set::Skills, Set::Memory],
    effect: Effect::Writes,
    description: "Run a registered skill on a text, with no access to files, network or clock. \
        recall with tier procedural finds skills, the reliable ones first.",
    returns: "`output`, and the fields of `register_skill` with this run counted. A failure is an \
              error, and is counted too.",
    parameters: Run::PARAMETERS,
    run: |context, arguments| answer(run(context, &arguments.into())),
};

const MAX_NAME_BYTES: usize = 64;
/// It is validated and translated at each run, which no fuel pays for.
const MAX_MODULE_BYTES: u64 = 4 << 20;
const MAGIC: &[u8] = b"\0asm";
const MAGIC_IN_BASE64: &str = "AGFzbQ";

parameters! {
    struct Registration {
        /// Letters, digits, - and _
        name: String,
        /// The path of a .wasm file, from the root, or its bytes in base64
        module: String,
        /// The memory to attach it to; by default a new one
        memory_id: Option<String>,
        /// What it does, as the memory's text
        description: Option<String>,
    }
}

parameters! {
    struct Run {
        name: String,
        input: Option<String>,
    }
}

#[derive(Serialize)]
struct Ran {
    output: String,
    #[serde(flatten)]
    skill: Skill,
}

fn register(context: &Context, request: &Registration) -> Result<Skill> {
    let settings = enabled(context)?;
    let name = checked(&request.name)?;
    let module = load(context.root(), request.module.trim())?;
    Sandbox::new(&module, settings).context("the module was not registered")?;
    skills::attach(
        context,
        name,
        &module,
        request.memory_id.as_deref(),
        request.description.as_deref(),
    )
}

fn run(context: &Context, request: &Run) -> Result<Ran> {
    let settings = enabled(context)?;
    let name = checked(&request.name)?;
    let module = skills::module(context, name)?;
    let output = Sandbox::new(&module, settings)
        .and_then(|it| it.run(request.input.as_deref().unwrap_or_default()));
    let skill = skills::record_run(context, name, output.is_ok());
    Ok(Ran { output: output.with_context(|| format!("the skill `{name}` failed"))?, skill: skill? })
}

fn enabled(context: &Context) -> Result<&SkillsSettings> {
    let settings = &context.settings()?.skills;
    ensure!(
        settings.enabled,
        "skills are off; set `enabled = true` under [skills] in your own settings (not a \
         repository's), or ALMANAC_SKILLS=true"
    );
    Ok(settings)
}

fn checked(name: &str) -> Result<&str, BadCall> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let complaint =
        || BadCall(format!("`name` must be 1 to {MAX_NAME_BYTES} letters, digits, - and _"));
    (is_plain && (1..=MAX_NAME_BYTES).contains(&name.len())).then_some(name).ok_or_else(complaint)
}

/// No error quotes a file's bytes, since the caller may have no other way to read it.
fn load(root: &Path, module: &str) -> Result<Vec<u8>> {
    if module.starts_with(MAGIC_IN_BASE64) {
        let digits: String = module.split_whitespace().collect();
        return BASE64
            .decode(digits)
            .map_err(|error| anyhow!("`module` is not valid base64 ({error})"));
    }
    let shown = clip(module, 200);
    let file = open_in_checkout(root, module).with_context(|| {
        format!(
            "`{shown}` is no file in the checkout; give a .wasm file's path from the root, or \
                 its bytes in base64"
        )
    })?;
    let mut bytes = Vec::new();
    let read = file.take(MAX_MODULE_BYTES + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read `{shown}`"))?;
    ensure!(
        bytes.starts_with(MAGIC),
        "`{shown}` is not binary WebAssembly; compile it to a .wasm file"
    );
    ensure!(
        bytes.len() as u64 <= MAX_MODULE_BYTES,
        "`{shown}` is over 4 MiB; strip it, or optimise it for size"
    );
    Ok(bytes)
}

/// A client of the server may not reach beyond the checkout, or learn which files lie there.
fn open_in_checkout(root: &Path, path: &str) -> Option<File> {
    let path = root.join(path).canonicalize().ok()?;
    let parts: Option<Vec<_>> =
        path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    let file = platform::open_without_links(root, &parts?.join("/")).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

impl Answer for Skill {
    fn render(&self, page: &mut Page) {
        page.text("Registered ")
            .strong(&self.name)
            .line(format_args!(" on the procedural memory {}.", self.id));
    }
}

impl Answer for Ran {
    fn render(&self, page: &mut Page) {
        page.line(&self.output);
    }
}
