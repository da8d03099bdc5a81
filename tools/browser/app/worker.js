// Runs the part of tour.js that the page asks for.
import { tour } from './tour.js';

addEventListener('message', ({ data: { part, argument } }) =>
  tour[part](argument).then(
    (result) => postMessage({ result }),
    (error) => postMessage({ error: error.stack }),
  ),
);
