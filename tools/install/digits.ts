// The first held-out digits of the example, with what TensorFlow made of them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/workspace.js';

const COUNT = 40;
const read = (path: string): string => readFileSync(join(root, 'examples/digits', path), 'utf8');

export const DIGITS_MODEL = join(root, 'examples/digits/model');

/** Of shape [count, 8, 8, 1]. */
export const IMAGES: number[][][][] = read('data/held-out.csv')
  .split('\n', COUNT)
  .map((row) => {
    const [, ...pixels] = row.split(',').map((cell) => [Number(cell) / 16]);
    return Array.from({ length: 8 }, (_, y) => pixels.slice(8 * y, 8 * y + 8));
  });

/** A character per image. */
export const PREDICTIONS: string = JSON.parse(read('tensorflow.recorded.json')).predictions.slice(0, COUNT);
