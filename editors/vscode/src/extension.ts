import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("thorp").get<string>("path", "thorp");
  const documentSelector = [
    ...["file", "untitled"].flatMap((scheme) => [
      { scheme, language: "osl" },
      { scheme, language: "thorp-catalogue" },
    ]),
    { scheme: "file", pattern: "**/{thorp,world}.toml" },
    { scheme: "file", pattern: "**/world/*.toml" },
  ];
  client = new LanguageClient("thorp", "Thorp", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
