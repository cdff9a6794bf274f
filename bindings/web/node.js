import { readFile } from "node:fs/promises";
import { loader } from "./game.js";

export { ThorpError } from "./engine.js";

export const loadGame = loader(() => readFile(new URL("./engine.gzip", import.meta.url)));
