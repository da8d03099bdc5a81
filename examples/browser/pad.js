// A canvas to draw on. A drawing is a list of strokes, and a stroke a list of [x, y].

export function paint(context, strokes, lineWidth) {
  Object.assign(context, { lineWidth, lineCap: 'round', lineJoin: 'round' });
  context.beginPath();
  for (const stroke of strokes) {
    context.moveTo(...stroke[0]);
    for (const point of stroke) context.lineTo(...point);
  }
  context.stroke();
}

/** Calls `onChange` with the drawing, at most once a frame. Gives a function that clears it. */
export function createPad(canvas, onChange) {
  const context = canvas.getContext('2d');
  let strokes = [];
  let frame;

  function refresh() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      context.reset();
      context.strokeStyle = getComputedStyle(canvas).color;
      paint(context, strokes, canvas.width / 16);
      onChange(strokes);
    });
  }

  function extend({ offsetX, offsetY }) {
    const scale = canvas.width / canvas.clientWidth;
    strokes.at(-1)?.push([offsetX * scale, offsetY * scale]);
    refresh();
  }

  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    strokes.push([]);
    extend(event);
  });
  canvas.addEventListener('pointermove', (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) extend(event);
  });
  return () => {
    strokes = [];
    refresh();
  };
}
