// Reads the handwritten digits. A row is the label, then 8×8 pixels from 0 to 16.
import { readFileSync } from 'node:fs';
import * as tw from 'tensorweave';

export const SIDE = 8;

/** Gives `images`, a float32 tensor of shape [count, 8, 8, 1] from 0 to 1, and `labels`, an array of numbers. */
export function loadDigits(part /* 'train' or 'held-out' */) {
  const text = readFileSync(new URL(`data/${part}.csv`, import.meta.url), 'utf8');
  const rows = text
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number));
  const pixels = rows.map((row) => row.slice(1).map((pixel) => pixel / 16));
  return { images: tw.tensor(pixels, { shape: [-1, SIDE, SIDE, 1] }), labels: rows.map(([label]) => label) };
}
