const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration('cuda-race-lint');
  const server = { command: settings.get('path'), args: ['--lsp', ...settings.get('arguments')] };
  const documentSelector = ['cuda-cpp', 'cuda', 'cpp'].map((language) => ({ scheme: 'file', language }));
  client = new LanguageClient('cuda-race-lint', 'cuda-race-lint', server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
