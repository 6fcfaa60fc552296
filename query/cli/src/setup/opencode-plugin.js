// Written by `almanac setup --hooks`, which replaces this file; `almanac setup --remove` deletes it.
// It shows Almanac's brief to each session, and files the session's events as episodes.
import { execFile } from "node:child_process";

const ALMANAC = ["almanac"];
const TIMEOUT_MS = 10_000;

function almanacIn(cwd) {
  const [program, ...flags] = ALMANAC;
  // A failure gives an empty answer, because memory must never stop a session.
  const run = (command, input) =>
    new Promise((resolve) => {
      const done = (error, output) => resolve(error ? "" : output);
      const child = execFile(program, [...flags, ...command], { cwd, timeout: TIMEOUT_MS }, done);
      child.stdin?.on("error", () => {}).end(input);
    });
  // A session keeps its brief until it is compacted, so that the provider's prompt cache holds.
  const briefs = new Map();
  const capture = (event, session_id, prompt) =>
    run(["memory", "capture", "--source", "opencode"], JSON.stringify({ event, session_id, prompt }));
  return {
    capture,
    async brief(session) {
      if (!briefs.has(session)) briefs.set(session, run(["overview"]));
      return [await briefs.get(session)].filter(Boolean);
    },
    async compacting(session) {
      briefs.delete(session);
      await capture("session.compacting", session);
    },
  };
}

export default {
  id: "almanac",

  // OpenCode 1
  async server({ directory }) {
    const { capture, brief, compacting } = almanacIn(directory);
    return {
      async event({ event: { type, properties } }) {
        if (type === "session.created" || type === "session.idle") {
          await capture(type, properties.sessionID ?? properties.info?.id);
        }
      },
      async "chat.message"({ sessionID }, { parts }) {
        await capture("session.prompt", sessionID, parts.find((part) => part.type === "text")?.text);
      },
      async "experimental.chat.system.transform"({ sessionID }, { system }) {
        system.push(...(await brief(sessionID)));
      },
      "experimental.session.compacting": ({ sessionID }) => compacting(sessionID),
    };
  },

  // OpenCode 2
  async setup({ location, session }) {
    if (!session?.hook) return;
    const { capture, brief, compacting } = almanacIn(location.directory);
    await session.hook("prompt", async ({ sessionID, prompt }) => {
      await capture("session.prompt", sessionID, prompt.text);
    });
    await session.hook("context", async ({ sessionID, system }) => {
      system.push(...(await brief(sessionID)).map((text) => ({ type: "text", text })));
    });
    await session.hook("compaction", ({ sessionID }) => compacting(sessionID));
    await session.hook("experimental.idle", async ({ sessionID }) => {
      await capture("session.idle", sessionID);
    });
  },
};
