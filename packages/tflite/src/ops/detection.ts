// Non-maximum suppression, and the custom operator that ends an SSD detector.
import type { GraphTensor } from '@tensorweave/graph-core';
import { type Tensor, tensor } from '@tensorweave/tensor';
import type { Operands } from '../convert/operands.js';
import { type Rule, type Rules, rule } from '../convert/rule.js';
import { corrupt } from '../errors.js';
import { numberOptions } from '../file/custom-options.js';
import { type Builder, int } from '../graph/builder.js';
import { castTo } from '../graph/quantization.js';

const OPTIONS = {
  max_detections: undefined,
  max_classes_per_detection: undefined,
  detections_per_class: 100,
  use_regular_nms: 0,
  nms_score_threshold: undefined,
  nms_iou_threshold: undefined,
  num_classes: undefined,
  y_scale: undefined,
  x_scale: undefined,
  h_scale: undefined,
  w_scale: undefined,
};

type Options = Record<keyof typeof OPTIONS, number>;

/** Boxes `[n, 4]`, classes `[n]`, scores `[n]` and their count. Past the count they are zeros. */
type Detections = readonly GraphTensor[];

const floats = (value: number | number[]): Tensor => tensor(value, { dtype: 'float32' });

/** TFLite keeps a score that equals the threshold, and TensorFlow only those above it. */
function floatBelow(value: number): number {
  if (value === 0) return -(2 ** -126);
  const float = Float32Array.of(value);
  new Int32Array(float.buffer)[0] -= Math.sign(value);
  return float[0];
}

/** Offsets from anchors, both as `[y, x, height, width]`, become corners. Keypoints may follow the offsets. */
function decodeBoxes(b: Builder, x: Operands, o: Options): GraphTensor {
  const halves = (value: GraphTensor): readonly GraphTensor[] =>
    b.ops('Split', [int(1), value], { num_split: 2 });
  const encoded = b.op('Reshape', [b.op('Slice', [x.real(0), [0, 0, 0], [-1, -1, 4]]), [-1, 4]]);
  const [shift, logSize] = halves(
    b.op('RealDiv', [encoded, floats([o.y_scale, o.x_scale, o.h_scale, o.w_scale])]),
  );
  const [anchorCentre, anchorSize] = halves(x.real(2));
  const centre = b.op('AddV2', [b.op('Mul', [shift, anchorSize]), anchorCentre]);
  const reach = b.op('Mul', [b.op('Mul', [b.op('Exp', [logSize]), 0.5]), anchorSize]);
  return b.op('ConcatV2', [b.op('Sub', [centre, reach]), b.op('AddV2', [centre, reach]), int(1)]);
}

const thresholdsOf = (o: Options): Tensor[] => [
  floats(o.nms_iou_threshold),
  floats(floatBelow(o.nms_score_threshold)),
];

/** Suppresses by each box's best score, and lists the best classes of each box that stays. */
function fastSuppression(b: Builder, boxes: GraphTensor, scores: GraphTensor, o: Options): Detections {
  const inputs = [boxes, b.op('Max', [scores, [1]]), int(o.max_detections), ...thresholdsOf(o)];
  const [chosen, count] = b.ops('NonMaxSuppressionV4', inputs, { pad_to_max_output_size: true });
  const perBox = Math.min(o.max_classes_per_detection, o.num_classes);
  const [best, classes] = b.ops('TopKV2', [b.op('GatherV2', [scores, chosen, int(0)]), int(perBox)]);
  const corners = b.op('Tile', [b.op('GatherV2', [boxes, chosen, int(0)]), [1, perBox]]);
  const isChosen = b.op('Less', [b.op('Range', [int(0), int(o.max_detections), int(1)]), count]);
  const mask = b.op('ExpandDims', [isChosen, int(1)]);

  const listed = (rows: GraphTensor, item: number[]): GraphTensor => {
    const spare = (o.max_classes_per_detection - perBox) * (item[0] ?? 1);
    const padded = b.op('Pad', [
      b.op('SelectV2', [mask, rows, floats(0)]),
      [
        [0, 0],
        [0, spare],
      ],
    ]);
    return b.op('Reshape', [padded, [-1, ...item]]);
  };
  return [listed(corners, [4]), listed(castTo(b, classes, 'float32'), []), listed(best, []), count];
}

/** Suppresses each class on its own, and lists the best of all. */
function regularSuppression(b: Builder, boxes: GraphTensor, scores: GraphTensor, o: Options): Detections {
  const batched = [b.op('Reshape', [boxes, [1, -1, 1, 4]]), b.op('ExpandDims', [scores, int(0)])];
  const inputs = [...batched, int(o.detections_per_class), int(o.max_detections), ...thresholdsOf(o)];
  const [corners, best, classes, count] = b.ops('CombinedNonMaxSuppression', inputs, { clip_boxes: false });
  const spare = o.max_detections * (o.max_classes_per_detection - 1);
  const listed = (rows: GraphTensor, item: number[]): GraphTensor =>
    b.op('Pad', [b.op('Reshape', [rows, [-1, ...item]]), [[0, spare], ...item.map(() => [0, 0])]]);
  return [listed(corners, [4]), listed(classes, []), listed(best, []), count];
}

function postProcess(b: Builder, x: Operands): GraphTensor[] {
  const o = numberOptions(x.operator.customOptions, OPTIONS);
  const columns = x.fixedDim(1, 2);
  const background = columns - o.num_classes;
  if (background !== 0 && background !== 1)
    throw corrupt(`it has ${o.num_classes} classes and ${columns} scores for each box`);
  const scores = b.op('Slice', [b.op('Reshape', [x.real(1), [-1, columns]]), [0, background], [-1, -1]]);
  const suppress = o.use_regular_nms ? regularSuppression : fastSuppression;
  const [corners, classes, best, count] = suppress(b, decodeBoxes(b, x, o), scores, o);
  const lists = [corners, classes, best].map((list) => b.op('ExpandDims', [list, int(0)]));
  return [...lists, b.op('Reshape', [castTo(b, count, 'float32'), [1]])];
}

const suppression = (op: 'NonMaxSuppressionV4' | 'NonMaxSuppressionV5'): Rule =>
  rule([op], (b, x) => {
    const inputs = x.all.map((input) => (input < 2 ? x.real(input) : x.scalar(input)));
    return b.ops(op, inputs, { pad_to_max_output_size: true });
  });

export const DETECTION: Rules = {
  NON_MAX_SUPPRESSION_V4: suppression('NonMaxSuppressionV4'),
  NON_MAX_SUPPRESSION_V5: suppression('NonMaxSuppressionV5'),
  TFLite_Detection_PostProcess: rule(
    [
      'CombinedNonMaxSuppression',
      'Exp',
      'GatherV2',
      'Max',
      'NonMaxSuppressionV4',
      'Pad',
      'Range',
      'Slice',
      'Tile',
      'TopKV2',
    ],
    postProcess,
  ),
};
