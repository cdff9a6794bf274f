// Generated from docs/protocol.schema.json by `UPDATE_DOCS=1 npm test` in web/.

/**
 * One line: a command from the host, or an event from the engine.
 */
export type TheThorpProtocol = Command | Event;
/**
 * A request to a playthrough. In JSON it is tagged by `command`.
 *
 * Any command may gain optional fields, so Rust makes each with the function of the same name.
 */
export type Command =
  | {
      command: "resume";
    }
  | {
      arguments?: Value[];
      command: "run";
      script: string;
    }
  | {
      command: "answer";
      question?: number | null;
      value: Value;
    }
  | {
      command: "abandon";
    }
  | {
      command: "advance";
      span: string;
    }
  | {
      command: "evaluate";
      expression: string;
    }
  | {
      command: "set";
      name: string;
      value: Value;
    }
  | {
      command: "act";
      /**
       * The id of a second thing or person, such as where `thing` is put.
       */
      target?: string | null;
      /**
       * What a player would type. With `thing`, it is only the verb.
       */
      text: string;
      /**
       * The id of what the verb is done to.
       */
      thing?: string | null;
      /**
       * The id of who acts, if not the player.
       */
      who?: string | null;
    }
  | {
      command: "undo";
    }
  | {
      command: "save";
    }
  | {
      command: "claim";
      script: string;
    }
  | {
      command: "subscribe";
      name: string;
    }
  | {
      command: "unsubscribe";
      name: string;
    }
  | {
      command: "offers";
    }
  | {
      command: "status";
      name?: string | null;
    };
/**
 * A value of the script language.
 */
export type Value =
  | null
  | boolean
  | number
  | string
  | Value[]
  | {
      [k: string]: Value;
    };
/**
 * Something that happened, or a question that now waits. Entities are named by id.
 */
export type Event =
  | {
      event: "script";
      kind: ScriptKind;
      name: string;
      picture?: string | null;
      side?: string | null;
    }
  | {
      event: "end";
      name: string;
    }
  | {
      event: "text";
      id?: string | null;
      parts?: TextPart[];
      speaker?: string | null;
      speaker_name?: string | null;
      tags?: string[];
      text: string;
    }
  | {
      event: "message";
      player?: boolean;
      text: string;
      to: string[];
    }
  | {
      event: "moved";
      from?: string | null;
      to?: string | null;
      who: string;
    }
  | {
      event: "acted";
      worked: boolean;
    }
  | {
      event: "saga";
      season: string;
      text: string;
      year: number;
    }
  | {
      cue: Cue;
      event: "cue";
      value: Value;
    }
  | {
      event: "contest";
      margin: number;
      opposition: string;
      skill: string;
      who: string;
      won: boolean;
    }
  | {
      advice: Advice[];
      event: "menu";
      responses: Response[];
    }
  | {
      event: "choose_yes_no";
      prompt: string;
    }
  | {
      default: string;
      event: "choose_name";
      prompt: string;
    }
  | {
      event: "choose_number";
      max: number;
      min: number;
      prompt: string;
    }
  | {
      event: "choose_from";
      options: string[];
      prompt: string;
      values: Value[];
    }
  | {
      arguments: Value[];
      event: "host_call";
      script: string;
    }
  | {
      event: "changed";
      name: string;
      value: Value;
    }
  | {
      event: "value";
      keys?: string[][];
      text: string;
      value: Value;
    }
  | {
      event: "saved";
      world: string;
    }
  | {
      event: "trace";
      file: string;
      line: number;
      text: string;
    }
  | {
      event: "ready";
      ok: boolean;
      question?: number | null;
      waiting: boolean;
    }
  | {
      event: "warning";
      /**
       * The scripts that led there, innermost first.
       */
      chain?: Caller[];
      /**
       * The stable name of a warning, or of a sort of error, such as `syntax` or `limit`.
       */
      code?: string | null;
      /**
       * The column, in characters from 1.
       */
      column?: number;
      /**
       * The file's path.
       */
      file?: string;
      /**
       * How it might be mended.
       */
      hint?: string | null;
      /**
       * Whether the game can go on as if nothing were wrong.
       */
      is_warning?: boolean;
      /**
       * The line, from 1.
       */
      line?: number;
      /**
       * Other places that bear on it, such as the first of two definitions.
       */
      related?: Diagnostic[];
      /**
       * The text of the line, cut if it is long, with control characters replaced.
       */
      source?: string;
      /**
       * What is wrong.
       */
      text: string;
    }
  | {
      event: "error";
      /**
       * The scripts that led there, innermost first.
       */
      chain?: Caller[];
      /**
       * The stable name of a warning, or of a sort of error, such as `syntax` or `limit`.
       */
      code?: string | null;
      /**
       * The column, in characters from 1.
       */
      column?: number;
      /**
       * The file's path.
       */
      file?: string;
      /**
       * How it might be mended.
       */
      hint?: string | null;
      /**
       * Whether the game can go on as if nothing were wrong.
       */
      is_warning?: boolean;
      /**
       * The line, from 1.
       */
      line?: number;
      /**
       * Other places that bear on it, such as the first of two definitions.
       */
      related?: Diagnostic[];
      /**
       * The text of the line, cut if it is long, with control characters replaced.
       */
      source?: string;
      /**
       * What is wrong.
       */
      text: string;
    }
  | {
      ending: string;
      event: "over";
    }
  | {
      actions: ActionOffer[];
      event: "offers";
      exits: ExitOffer[];
      things: ThingOffer[];
    }
  | {
      event: "status";
      label: string;
      lines: string[];
      name: string;
      parts?: TextPart[][];
    };
/**
 * The header that a script has.
 */
export type ScriptKind = "scene" | "news" | "quest" | "code" | "ending" | "action" | "status";
/**
 * The statement that gave a cue.
 */
export type Cue = "music" | "speaker" | "picture" | "sound";

/**
 * A stretch of a line that is all set alike.
 */
export interface TextPart {
  /**
   * Whether it was written `*so*`.
   */
  emphasis?: boolean;
  /**
   * Whether it was written `**so**`.
   */
  strong?: boolean;
  /**
   * Its words.
   */
  text: string;
}
/**
 * What one advisor says of a menu.
 */
export interface Advice {
  /**
   * The advisor's name.
   */
  name: string;
  /**
   * The advice in pieces, if it has emphasis.
   */
  parts?: TextPart[];
  /**
   * The numbers of the visible responses that it recommends.
   */
  recommends: number[];
  /**
   * The advice.
   */
  text: string;
  /**
   * The advisor's id.
   */
  who: string;
}
/**
 * One visible response of a menu.
 */
export interface Response {
  /**
   * Its `@line_` tag, without the `@`.
   */
  id?: string | null;
  /**
   * What the player reads.
   */
  label: string;
  /**
   * Why it cannot be chosen now, if it cannot.
   */
  locked?: string | null;
  /**
   * What to answer in order to choose it.
   */
  number: number;
  /**
   * The label in pieces, if it has emphasis.
   */
  parts?: TextPart[];
  /**
   * Its tags, without their `@`.
   */
  tags?: string[];
}
/**
 * A script that was under way when an error came.
 */
export interface Caller {
  /**
   * The column, in characters from 1.
   */
  column: number;
  /**
   * The file's path.
   */
  file: string;
  /**
   * The line, from 1.
   */
  line: number;
  /**
   * Its name.
   */
  script: string;
  /**
   * The text of the line, cut if it is long, with control characters replaced.
   */
  source: string;
}
/**
 * One error or warning.
 */
export interface Diagnostic {
  /**
   * The scripts that led there, innermost first.
   */
  chain?: Caller[];
  /**
   * The stable name of a warning, or of a sort of error, such as `syntax` or `limit`.
   */
  code?: string | null;
  /**
   * The column, in characters from 1.
   */
  column?: number;
  /**
   * The file's path.
   */
  file?: string;
  /**
   * How it might be mended.
   */
  hint?: string | null;
  /**
   * Whether the game can go on as if nothing were wrong.
   */
  is_warning?: boolean;
  /**
   * The line, from 1.
   */
  line?: number;
  /**
   * Other places that bear on it, such as the first of two definitions.
   */
  related?: Diagnostic[];
  /**
   * The text of the line, cut if it is long, with control characters replaced.
   */
  source?: string;
  /**
   * What is wrong.
   */
  text: string;
}
/**
 * An action of the game whose condition holds.
 */
export interface ActionOffer {
  /**
   * What the player reads.
   */
  label: string;
  /**
   * Why it cannot be done now, if it cannot.
   */
  locked?: string | null;
  /**
   * What to send as `act`.
   */
  name: string;
}
/**
 * A way out of the player's location.
 */
export interface ExitOffer {
  /**
   * What to send as `act`.
   */
  line: string;
  /**
   * Why it cannot be taken now, if it cannot.
   */
  locked?: string | null;
  /**
   * What the player reads.
   */
  name: string;
}
/**
 * A thing or a person in the player's reach.
 */
export interface ThingOffer {
  /**
   * Its id.
   */
  id: string;
  /**
   * What the player reads.
   */
  name: string;
  /**
   * What would work on it now.
   */
  verbs: VerbOffer[];
}
/**
 * One thing to do with a thing.
 */
export interface VerbOffer {
  /**
   * What to send as `act`.
   */
  line: string;
  /**
   * What the player reads.
   */
  verb: string;
}
