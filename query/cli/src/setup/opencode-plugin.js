// Written by `almanac setup --hooks`, which replaces this file; `almanac setup --remove` deletes it.
// It shows Almanac's brief to each session, answers edits and greps, and files the session's events as episodes.
import { execFile } from "node:child_process";

const ALMANAC = ["almanac"];
const TIMEOUT_MS = 10_000;
const ANSWERED_TOOLS = /edit|write|patch|grep|bash|shell/;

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
    advice: async (tool_name, tool_input) =>
      ANSWERED_TOOLS.test(tool_name) ? run(["hook", "opencode"], JSON.stringify({ tool_name, tool_input, cwd })) : "",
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
    const { capture, advice, brief, compacting } = almanacIn(directory);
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
      async "tool.execute.after"({ tool, args }, result) {
        const text = await advice(tool, args);
        if (text) result.output += `\n\n${text}`;
      },
      "experimental.session.compacting": ({ sessionID }) => compacting(sessionID),
    };
  },

  // OpenCode 2
  async setup({ location, session, tool }) {
    if (!session?.hook) return;
    const { capture, advice, brief, compacting } = almanacIn(location.directory);
    await tool.hook("execute.after", async (call) => {
      const text = call.status === "completed" && (await advice(call.tool, call.input));
      if (!text) return;
      const { content = JSON.stringify(call.result.output) ?? "" } = call.result;
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
      call.result = { ...call.result, content: [...parts, { type: "text", text }] };
    });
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
