// Starts `almanac lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;
/** One restart after another, so that no server is left behind. */
let pending = Promise.resolve();

async function stop() {
  const running = client;
  client = undefined;
  if (running?.needsStop()) await running.dispose();
}

async function start() {
  const settings = vscode.workspace.getConfiguration("almanac");
  const server = { command: settings.get("path", "almanac"), args: settings.get("watch") ? ["lsp", "--watch"] : ["lsp"] };
  client = new LanguageClient("almanac", "Almanac", server, { documentSelector: [{ scheme: "file" }] });
  await client.start();
}

function restart() {
  // The client has shown the user why it could not start or stop.
  const ignore = () => {};
  pending = pending.then(stop).catch(ignore).then(start).catch(ignore);
  return pending;
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("almanac.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("almanac") && restart()),
  );
  return restart();
};

exports.deactivate = () => pending.then(stop);
