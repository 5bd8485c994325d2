// Starts `lockstep lsp` for the four languages. Everything else is the server's work.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("lockstep").get("command"), args: ["lsp"] };
  client = new LanguageClient("lockstep", "Lockstep", server, { documentSelector: ["vsm", "qasm", "uc", "opencl"] });
  return client.start();
};

exports.deactivate = () => client?.stop();
