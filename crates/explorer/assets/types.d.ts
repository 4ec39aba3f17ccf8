// The server's messages. Their types are defined in src/ under the same names.

import type { Bounds, Details, Matrix, Rgb } from "#atlas/types.d.ts";

export type WorldSpec = {
  rule: string;
  seed: string;
  settings: Record<string, string>;
  thresholds: Record<string, string>;
  specimen: string;
};

export type Neighbour = { rule: string; row: number; column: number; outcome: string | null };
export type RuleView = Details & { world: WorldSpec | null; neighbours: Neighbour[] };

export type Edit =
  | { kind: "open"; spec: WorldSpec }
  | { kind: "text"; text: string; signs: string }
  | { kind: "setting"; name: string; value: string }
  | { kind: "entry"; row: number; column: number; value?: number }
  | { kind: "restart" };

/** With `replace`, the edit takes the place of the last step in the browser's history. */
export type EditRequest = { edit: Edit; replace?: boolean; slider?: string };

export type MatrixEditor =
  | (Matrix & { kind: "weights"; allowsReal: boolean })
  | { kind: "transitions"; columns: string[]; caption: string; states: boolean[] };

export type SettingField = {
  name: string;
  value: string;
  help: string;
  choices: string[];
  slider: [number, number] | null;
  isBasic: boolean;
};

export type Description = {
  spec: WorldSpec;
  name: string;
  remark: string;
  matrix: MatrixEditor | null;
  settings: SettingField[];
  columns: string[];
  defaultSpeed: number;
  isEcosystem: boolean;
  ecosystemRule: string;
};

export type Sample = { step: number; values: (number | null)[] };

export type Label = {
  firstStep: number;
  lastStep: number;
  outcome: string;
  rgb: Rgb | null;
  tags: string[];
  measurements: [string, number | null][];
  genomes: [string, number][];
};

export type FrameHeader = Bounds & {
  type: "frame";
  step: number;
  isRunning: boolean;
  samples: Sample[];
  content:
    | { kind: "discs"; count: number; bondCount: number; radius: number }
    | { kind: "cells"; columns: number };
};

export type Command =
  | { type: "edit"; edit: Edit }
  | { type: "request-frame" | "play" | "pause" | "step" | "get-replay" }
  | { type: "run-to"; step: number }
  | { type: "set-speed"; factor: number }
  | { type: "set-colouring"; showsLineages: boolean }
  | { type: "export"; format: "state" | "gif" };

export type Message =
  | { type: "world"; description: Description; hasRestarted: boolean }
  | { type: "refused" | "error"; message: string }
  | { type: "label"; label: Label }
  | { type: "command"; text: string }
  | { type: "file"; name: string }
  | FrameHeader;
