// Classifies the drawing with the SavedModel of examples/digits.
import * as tw from 'tensorweave';
import { byId, element } from './dom.js';
import { createPad, paint } from './pad.js';
import { createRunner } from './places.js';

// The model's digits were bitmaps of 32×32, filled from top to bottom with a thick pen and averaged in blocks of 4×4.
const BITMAP = 32;
const BLOCK = 4;
const SIDE = BITMAP / BLOCK;
const PEN = 5.5;
const WIDEST = 16;

/** The drawing as those digits were prepared, wherever on the pad it is and however large: [1, 8, 8, 1]. */
function toImage(strokes) {
  const [x, y] = [0, 1].map((axis) => {
    const values = strokes.flat().map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, length: Math.max(most - least, 1) };
  });
  const yScale = (BITMAP - PEN) / y.length;
  const xScale = Math.min(yScale, WIDEST / x.length);
  const fit = ([px, py]) => [BITMAP / 2 + (px - x.middle) * xScale, BITMAP / 2 + (py - y.middle) * yScale];

  const context = new OffscreenCanvas(BITMAP, BITMAP).getContext('2d');
  paint(
    context,
    strokes.map((stroke) => stroke.map(fit)),
    PEN,
  );
  const { data } = context.getImageData(0, 0, BITMAP, BITMAP);
  const ink = Float32Array.from({ length: BITMAP * BITMAP }, (_, i) => data[4 * i + 3] / 255);
  return tw.mean(tw.tensor(ink, { shape: [1, SIDE, BLOCK, SIDE, BLOCK, 1] }), [2, 4]);
}

function show(pixels, probabilities) {
  const seen = new ImageData(SIDE, SIDE);
  for (const [i, ink] of pixels.entries()) seen.data[4 * i + 3] = 255 * ink;
  byId('seen').getContext('2d').putImageData(seen, 0, 0);

  const best = pixels.length > 0 ? probabilities.indexOf(Math.max(...probabilities)) : undefined;
  byId('prediction').value = best ?? '?';
  const rows = probabilities.map((probability, digit) => {
    const share = `${Math.round(100 * probability)}%`;
    const row = element(
      'li',
      digit === best ? 'best' : '',
      digit,
      element('span', 'bar'),
      element('span', 'share', share),
    );
    row.style.setProperty('--share', share);
    return row;
  });
  byId('bars').replaceChildren(...rows);
}

export function showDigits() {
  const status = byId('status');
  const run = createRunner(new URL('../digits/model/', document.baseURI), {
    image: tw.zeros([1, SIDE, SIDE, 1]),
  });
  let strokes = [];
  let isRunning = false;
  let isOutdated = false;

  async function classify() {
    const image = strokes.length > 0 ? toImage(strokes) : undefined;
    const outputs = await run(image && { image });
    show(image?.data() ?? [], outputs?.output_0.array()[0] ?? Array(10).fill(0));
    return image ? 'A Keras SavedModel answered.' : 'Ready. Draw one digit, from 0 to 9.';
  }

  /** One call at a time: what is drawn meanwhile is classified once, afterwards. */
  async function refresh() {
    isOutdated = true;
    if (isRunning) return;
    isRunning = true;
    status.ariaBusy = 'true';
    while (isOutdated) {
      isOutdated = false;
      status.textContent = await classify().catch((error) => error.message);
    }
    status.ariaBusy = 'false';
    isRunning = false;
  }

  const clear = createPad(byId('pad'), (drawn) => {
    strokes = drawn;
    refresh();
  });
  byId('places').addEventListener('change', refresh);
  byId('clear').addEventListener('click', clear);
  clear();
}
