// Runs one of Almanac's programs from the package for this system, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const path = require("node:path");
const { name, optionalDependencies } = require("./package.json");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function programs() {
  const wanted = `${name}-${process.platform}-${process.arch}`;
  try {
    return path.join(path.dirname(require.resolve(`${wanted}/package.json`)), "bin");
  } catch {
    return fail(
      wanted in optionalDependencies
        ? `the programs are in ${wanted}, which is not installed; install it beside ${name} (on Linux it needs glibc)`
        : `${name} has no programs for ${process.platform} on ${process.arch}; build Almanac from its source`,
    );
  }
}

module.exports = (program) => {
  const file = path.join(programs(), process.platform === "win32" ? `${program}.exe` : program);
  const child = spawn(file, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`cannot run ${file}: ${error.message}`));
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
};
