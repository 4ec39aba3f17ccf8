// The data of a page. Those types that Rust writes are defined in src/atlas under the same names.

export type Rgb = [number, number, number];
export type NamedColour = { name: string; rgb: Rgb };
export type Palette = { background: Rgb; bond: Rgb; colours: NamedColour[] };

export type Totals = { varied: string[]; outcomes: number[]; tags: number[] };

export type Catalog = {
  title: string;
  isFieldGuide: boolean;
  settings: [string, string][];
  notes: string[];
  hasOtherDynamics: boolean;
  palette: Palette;
  outcomes: NamedColour[];
  tags: string[];
  varied: string[];
  totals: Totals[];
  measurements: string[];
  meanCount: number;
  shares: NamedColour[];
};

export type Summary = {
  rule: string;
  name: string;
  varied: string[];
  outcome: string;
  tags: string[];
  agreement: number | null;
  isTie: boolean;
  isSymmetric: boolean;
  values: (number | null)[];
};

export type PictureStatus = "shown" | "failed" | "left-out";
/** A source that simulates on demand gives no `picture`. */
export type Entry = Summary & { id: number; picture?: PictureStatus };

export type Matrix = { weights: number[]; arcs: [number, number][] };
export type Run = { seed: string; outcome: string; tags: string[]; shares: number[] };
export type Gait = { kind: string; rate: number | null; count: number };
export type Link = { text: string; hash: string };
export type NeighbourLink = Link & { description: string; outcome: string | null };

export type Details = {
  matrix: Matrix | null;
  runs: Run[];
  runCount: number;
  gaits: Gait[];
  seed: string;
  command: string;
  /** Only the explorer has these two. */
  links?: Link[];
  neighbourLinks?: NeighbourLink[];
};

export type Range = { name: string; min: number; max: number };

export type Query = {
  text: string;
  outcomes: string[];
  tags: string[];
  symmetry: string;
  agreement: string;
  varied: Record<string, string>;
  ranges: Range[];
  condition: string;
  similar: string;
  sort: string;
  isDescending: boolean;
};

export type Page = {
  entries: Entry[];
  total: number;
  /** The entries that match the text but not the filters. */
  hiddenCount: number;
  /** The entries whose rule is not the text, but is in its class. */
  equivalentIds: number[];
  error?: string;
  /** Other ways to reach a rule that was not found. */
  links?: Link[];
};

export type Points = {
  ids: Uint32Array;
  outcomes: Uint32Array;
  xs: Float32Array;
  ys: Float32Array;
};
export type Found = { entry: Entry; isEquivalent: boolean };

/** The results that a page browses: the files of an atlas, or the explorer's server. */
export type Source = {
  catalog: Catalog;
  /** What the page calls itself. */
  productName: string;
  /** A sentence on how much of the results it has. */
  holdings: string;
  /** A sentence on why a search might find nothing. */
  searchCaveat: string;
  /** The name of the default order, unless it is that of the table. */
  defaultOrder?: string | null;
  /** Whether it evaluates `condition` and `similar`. */
  hasConditions: boolean;
  /** Returns some of the selected entries, from `offset`. */
  listPage(query: Query, offset: number): Promise<Page>;
  listPoints(query: Query, axes: [number, number]): Promise<Points>;
  getEntry(id: number): Promise<Entry>;
  findEntry(text: string, varied: string[]): Promise<Found | null>;
  getDetails(entry: Entry, signal: AbortSignal): Promise<Details>;
  getThumbnailUrl(entry: Entry): string;
  getClip(entry: Entry, signal: AbortSignal): Promise<PackedClip | null>;
};

export type Abbreviation = { before: string; after: string; prefix: string };
/** Its text, the index of its rule's first entry, and 1 if it is only in that rule's class. */
export type Spelling = [string, number, 0 | 1];

export type AtlasIndex = {
  catalog: Catalog;
  entries: Summary[];
  pictures: PictureStatus[];
  detailsPerFile: number;
  firstSpellings: string[];
  abbreviations: Abbreviation[];
  omitsEquivalentRules: boolean;
};

/** `size` has two sides, or three with a depth. */
export type Bounds = { size: number[]; periodic: boolean };

export type PackedClip = Bounds & { steps: number[]; data: string } & (
    | { kind: "discs"; count: number; radius: number; ticks: number[] }
    | { kind: "cells"; columns: number; rows: number }
  );

export type DiscFrame = Bounds & {
  kind: "discs";
  radius: number;
  /** For each disc, a coordinate for each side of `size`. On a torus they need not be wrapped. */
  positions: Float32Array;
  colours: Uint8Array;
  /** Pairs of indices. */
  bonds: Uint32Array;
  /** Earlier positions, the latest first. */
  trail: Float32Array[];
};
export type CellFrame = Bounds & { kind: "cells"; columns: number; states: Uint8Array };
export type Frame = DiscFrame | CellFrame;

export type Clip = { steps: number[]; frames: Frame[] };

/** The centre of the view as shares of the world's sides, and its magnification. */
export type Camera = { x: number; y: number; zoom: number };
/** The world's point (x, y) is at the pixel (left + scale · x, top + scale · y). */
export type Transform = { scale: number; left: number; top: number };
