//! Runs a WebAssembly module from text to text. It is given no imports, so it can reach nothing but
//! its own memory.

use almanac_engine::phrase::clip;
use almanac_host::settings::SkillsSettings;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use wasmi::{
    CompilationMode, Config, Engine, Instance, Memory, Module, Store, StoreLimits,
    StoreLimitsBuilder, TrapCode, TypedFunc,
};

const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// Tables are outside the cap on memory. Compilers make one, with an entry for each function whose
/// address is taken.
const MAX_TABLES: usize = 4;
const MAX_TABLE_ELEMENTS: usize = 100_000;
const MAX_CAUSE_CHARS: usize = 200;
const EXPORTS: &str =
    "a skill must export `memory`, `alloc(i32) -> i32` and `run(i32, i32) -> i64`";

/// A fresh instance of a module, good for one run.
pub(super) struct Sandbox<'a> {
    settings: &'a SkillsSettings,
    store: Store<StoreLimits>,
    memory: Memory,
    alloc: TypedFunc<u32, u32>,
    run: TypedFunc<(u32, u32), u64>,
}

impl<'a> Sandbox<'a> {
    /// Validates the module, and runs its start function under the same caps as the rest.
    pub(super) fn new(module: &[u8], settings: &'a SkillsSettings) -> Result<Self> {
        let mut config = Config::default();
        config.consume_fuel(true).compilation_mode(CompilationMode::Eager);
        let engine = Engine::new(&config);
        let module = Module::new(&engine, module).map_err(|error| {
            anyhow!("it is not valid WebAssembly ({}); build it again", cause(&error))
        })?;
        if let Some(import) = module.imports().next() {
            let name = format!("{}.{}", import.module(), import.name());
            bail!(
                "it imports `{}`, and a skill gets no imports; build it without WASI",
                clip(&name, MAX_CAUSE_CHARS)
            );
        }

        let mut store = Store::new(&engine, limits(settings));
        store.limiter(|limits| limits);
        store.set_fuel(settings.fuel).map_err(|error| stopped(&error, settings))?;
        let instance =
            Instance::new(&mut store, &module, &[]).map_err(|error| stopped(&error, settings))?;
        Ok(Self {
            memory: instance.get_memory(&store, "memory").context(EXPORTS)?,
            alloc: instance.get_typed_func(&store, "alloc").ok().context(EXPORTS)?,
            run: instance.get_typed_func(&store, "run").ok().context(EXPORTS)?,
            store,
            settings,
        })
    }

    pub(super) fn run(self, input: &str) -> Result<String> {
        let Self { settings, mut store, memory, alloc, run } = self;
        let length = u32::try_from(input.len())?;
        let address = alloc.call(&mut store, length).map_err(|error| stopped(&error, settings))?;
        let written = memory.write(&mut store, address as usize, input.as_bytes());
        ensure!(written.is_ok(), "`alloc` returned a place outside its memory");

        let result =
            run.call(&mut store, (address, length)).map_err(|error| stopped(&error, settings))?;
        let address = (result >> 32) as usize;
        let length = result as u32 as usize;
        ensure!(
            length <= MAX_OUTPUT_BYTES,
            "its output has {length} bytes, over the limit of 1 MiB"
        );
        let output = memory.data(&store).get(address..).and_then(|rest| rest.get(..length));
        let output = output.context("`run` returned a place outside its memory")?;
        Ok(str::from_utf8(output).ok().context("its output is not UTF-8")?.to_owned())
    }
}

fn limits(settings: &SkillsSettings) -> StoreLimits {
    let memory =
        StoreLimitsBuilder::new().memories(1).memory_size(usize::from(settings.memory_mib) << 20);
    memory.tables(MAX_TABLES).table_elements(MAX_TABLE_ELEMENTS).trap_on_grow_failure(true).build()
}

fn stopped(error: &wasmi::Error, settings: &SkillsSettings) -> anyhow::Error {
    let SkillsSettings { fuel, memory_mib, .. } = settings;
    match error.as_trap_code() {
        Some(TrapCode::OutOfFuel) => {
            anyhow!("it used up its fuel of {fuel}; mend it, or raise `skills.fuel`")
        }
        Some(TrapCode::GrowthOperationLimited) => {
            anyhow!(
                "it outgrew its {memory_mib} MiB or its tables; mend it, or raise \
                 `skills.memory_mib`"
            )
        }
        Some(_) => anyhow!("it trapped ({})", cause(error)),
        None => anyhow!(
            "it cannot start ({}); it may have one memory of {memory_mib} MiB",
            cause(error)
        ),
    }
}

fn cause(error: &wasmi::Error) -> String {
    clip(error.to_string().lines().next().unwrap_or_default(), MAX_CAUSE_CHARS).into_owned()
}
