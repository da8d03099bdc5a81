// Classifies the drawing with the SavedModel of examples/digits.
import * as tw from 'tensorweave';
import { byId, element } from './dom.js';
import { createPad, paint } from './pad.js';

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

export async function showDigits() {
  const status = byId('status');
  const model = await tw.loadModel(new URL('../digits/model/', document.baseURI)).catch((error) => {
    status.textContent = error.message;
    throw error;
  });

  const clear = createPad(byId('pad'), (strokes) => {
    if (strokes.length === 0) {
      show([], Array(10).fill(0));
      status.textContent = 'Ready. Draw one digit, from 0 to 9.';
      return;
    }
    const image = toImage(strokes);
    const start = performance.now();
    const { output_0: probabilities } = model.signatures.serving_default({ image });
    status.textContent = `A Keras SavedModel answered in ${(performance.now() - start).toFixed(1)} ms.`;
    show(image.data(), probabilities.array()[0]);
  });
  byId('clear').addEventListener('click', clear);
  clear();
}
