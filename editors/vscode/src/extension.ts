import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  if (workspace.isTrusted) {
    await start(context);
  } else {
    context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => start(context)));
  }
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

async function start(context: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("thorp").get<string>("path", "thorp");
  // Windows looks for a command in the current folder first, which must not be the workspace.
  const options = { cwd: context.extensionPath };
  const documentSelector = [
    ...["file", "untitled"].flatMap((scheme) => [
      { scheme, language: "osl" },
      { scheme, language: "thorp-catalogue" },
    ]),
    { scheme: "file", pattern: "**/{thorp,world}.toml" },
    { scheme: "file", pattern: "**/world/*.toml" },
    { scheme: "file", pattern: "**/locale/*.po" },
  ];
  client = new LanguageClient("thorp", "Thorp", { command, args: ["lsp"], options }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`"${command}" could not be started. Give its full path in the setting thorp.path.`);
  }
}
