// The parts of a JPEG image, in the terms of its standard, ITU-T T.81. An MCU (minimum coded unit) is the 8 by 8 blocks
// of all components that cover one rectangle of pixels.

export interface Component {
  readonly id: number;
  /** The sampling factors: how many of its blocks an MCU has across and down. */
  readonly across: number;
  readonly down: number;
  readonly quantizationSlot: number;
  /** The table that was in that slot at the component's first scan. */
  quantization?: Uint16Array;
}

export interface Frame {
  readonly width: number;
  readonly height: number;
  /** Bits to a sample. */
  readonly precision: number;
  readonly isLossless: boolean;
  readonly isProgressive: boolean;
  readonly isArithmetic: boolean;
  readonly components: readonly Component[];
  /** The largest sampling factors. */
  readonly across: number;
  readonly down: number;
}

/** Huffman tables and arithmetic conditioning are kept in slots: for DC coefficients from 0, and for AC from here. */
export const AC_SLOTS = 16;

export interface Scan {
  /** Each has the index of a component, and the slots of its tables. */
  readonly parts: readonly { readonly index: number; readonly dcSlot: number; readonly acSlot: number }[];
  /** The first and last coefficient that it codes, in zigzag order. A lossless scan has its predictor in `first`. */
  readonly first: number;
  readonly last: number;
  /** Whether it adds a bit to coefficients that an earlier scan began. */
  readonly refines: boolean;
  /** The position of the lowest bit that it codes. */
  readonly lowBit: number;
}

/** Decodes the blocks of a scan, each into the 64 coefficients from `at`. `part` indexes `Scan.parts`. */
export interface BlockDecoder {
  decode(part: number, coefficients: Int16Array, at: number): void;
  /** Begins the scan, or a restart interval. */
  reset(): void;
}

/** The decoded samples, one of each component for each pixel. */
export interface Rows {
  /** Fewer than were asked for, if the file is truncated. */
  readonly count: number;
  /** By component. They last until the next call. */
  at(y: number): readonly Uint8ClampedArray[];
}

/** Where in a block, row by row, each coefficient of the zigzag order is. Damaged runs that overshoot end at the last. */
export const ZIGZAG: Uint8Array = /* @__PURE__ */ new Uint8Array([
  0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7,
  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46,
  53, 60, 61, 54, 47, 55, 62, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63,
]);

/** How many columns and rows of a component's blocks hold pixels. Further ones only fill up the MCUs at the edges. */
export function blockCounts(
  frame: Frame,
  { across, down }: Pick<Component, 'across' | 'down'>,
): [number, number] {
  return [
    Math.ceil((frame.width * across) / (frame.across * 8)),
    Math.ceil((frame.height * down) / (frame.down * 8)),
  ];
}

export function mcuCounts(frame: Frame): [number, number] {
  return blockCounts(frame, { across: 1, down: 1 });
}
