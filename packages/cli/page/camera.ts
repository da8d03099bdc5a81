// Pans and zooms the picture: by dragging, the wheel and touch, and on request.
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { Box } from './arrange.js';

const SCALES = { least: 0.01, readable: 0.7, opening: 0.85, fitted: 1.15, most: 4 } as const;
const MARGIN = 16;

export class Camera {
  readonly #zoom = zoom<SVGSVGElement, unknown>().scaleExtent([SCALES.least, SCALES.most]).clickDistance(4);

  constructor(
    private readonly canvas: SVGSVGElement,
    scene: SVGElement,
  ) {
    this.#zoom.on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) =>
      scene.setAttribute('transform', String(transform)),
    );
    select(canvas).call(this.#zoom).on('dblclick.zoom', null);
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(select(this.canvas), factor);
  }

  /** Moves by a distance in the picture. */
  pan(x: number, y: number): void {
    this.#zoom.translateBy(select(this.canvas), x, y);
  }

  fit(box: Box): void {
    this.#centre(box, Math.max(this.#scaleToFit(box), SCALES.least));
  }

  /** Shows all of the picture if it can then be read, and otherwise its top: around `first` if it is also too wide. */
  introduce(whole: Box, first: Box): void {
    const isNarrow = whole.width * SCALES.opening < this.canvas.clientWidth;
    if (this.#scaleToFit(whole) >= SCALES.readable) this.fit(whole);
    else this.#centre({ ...(isNarrow ? whole : first), height: whole.height }, SCALES.opening);
  }

  focus(box: Box): void {
    this.#centre(box, Math.max(zoomTransform(this.canvas).k, 1));
  }

  #scaleToFit({ width, height }: Box): number {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, SCALES.fitted);
  }

  /** A box that is taller than the window is shown from its top. */
  #centre({ x, y, width, height }: Box, scale: number): void {
    const { clientWidth, clientHeight } = this.canvas;
    const left = clientWidth / 2 - scale * (x + width / 2);
    const top = Math.max((clientHeight - scale * height) / 2, MARGIN) - scale * y;
    this.#zoom.transform(select(this.canvas), zoomIdentity.translate(left, top).scale(scale));
  }
}
