import { loader } from "./game.js";

export { ThorpError } from "./engine.js";

export const loadGame = loader(async () => {
  // Its name does not end in .gz, since some servers would then have the browser inflate it.
  const response = await fetch(new URL("./engine.gzip", import.meta.url));
  if (!response.ok) throw new Error(`cannot fetch Thorp's engine from ${response.url}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
});
