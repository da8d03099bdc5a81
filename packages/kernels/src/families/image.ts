// Ops on images and boxes. Decoders are in model-io.

import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { imageBoxKernels } from './image/boxes.js';
import { imageColorKernels } from './image/color.js';
import { imageCropKernels } from './image/crop.js';
import { imageResizeKernels } from './image/resize.js';
import { imageScaleKernels } from './image/scale.js';
import { imageWarpKernels } from './image/warp.js';
import { imageWindowKernels } from './image/windows.js';

export const imageKernels: KernelTable = defineFamily(
  imageBoxKernels,
  imageColorKernels,
  imageCropKernels,
  imageResizeKernels,
  imageScaleKernels,
  imageWarpKernels,
  imageWindowKernels,
);
