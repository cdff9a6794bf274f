import type { Command, Event } from "./protocol.js";

export type { Command, Event };

/** An error or a warning, with its place if it has one. */
export type Diagnostic = Omit<Extract<Event, { event: "error" }>, "event">;

export interface GameFile {
  /** Its place within the game's folder, such as "world.toml" or "scenes/ford.osl". */
  path: string;
  content: string | Uint8Array;
  /** The name of the folder that it comes from. Each folder after the first is a mod. */
  folder?: string;
}

export interface Options {
  /** The `world` of a `saved` event, in place of the game's starting world. */
  save?: string;
  /** The seed of the dice. Without one, a save keeps its own and a new world takes 0. */
  seed?: number;
  /** The language that the player reads and types, such as "es". */
  language?: string;
  /** Assignments such as "elk.cattle = 40". */
  assignments?: string[];
  /** Whether each step of a run is told as a `trace` event. */
  trace?: boolean;
}

export interface Game {
  readonly warnings: Diagnostic[];
  /** Opens a world. Nothing runs until the first command. Throws a `ThorpError` for a save that cannot be opened. */
  open(options?: Options): Playthrough;
}

export interface Playthrough {
  /** Carries out a command. A refusal comes as `error` events, and the last event is always `ready`. */
  send(command: Command): Event[];
  /** Frees its world, which otherwise stays until nothing refers to the game. */
  close(): void;
}

export class ThorpError extends Error {
  private constructor();
  readonly diagnostics: Diagnostic[];
}

/** Reads and checks a game's files. Rejects with a `ThorpError` that lists every fault in them. */
export function loadGame(files: Iterable<GameFile>): Promise<Game>;
