// Recurrent layers, and the cells that an RNN may hold.
import { invalidArgument } from '@tensorweave/tensor';
import { unimplemented } from '../../errors.js';
import type { Forward, Layer, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { numberedByClass } from '../../models/model.js';
import { convolve, windowOf } from '../convolve.js';
import { bidirectional } from './bidirectional.js';
import { type Cell, type Connections, fullyConnected, gruCell, lstmCell, simpleCell } from './cells.js';
import { recurrent } from './rnn.js';

interface CellForward extends Forward {
  /** Several for a stack, from the input on. */
  readonly cells: readonly Cell[];
}

const holding = (cells: readonly Cell[]): CellForward => ({
  cells,
  call() {
    throw unimplemented('a cell runs only within an RNN layer');
  },
});

/** A cell of the user's own does not say what its states are. */
const customCell = ({ className }: Layer): Cell => ({
  stateCount: 0,
  begin() {
    throw unimplemented(
      `its cell is a ${className}, so "layers" must stand in for the whole layer, by its name`,
    );
  },
});

const cellsOf = (cell: Layer): readonly Cell[] =>
  (cell.forward as Partial<CellForward>).cells ?? [customCell(cell)];

const stackedCells: LayerClass = (layer) => {
  const groupOf = numberedByClass();
  const cells = layer.config.list('cells').flatMap((spec, i) => {
    const path = `cells/${groupOf(String(Object(spec).class_name))}`;
    return cellsOf(
      layer.sublayer(spec, layer.dialect === 'tfjs' ? { path, scope: `RNNCell_${i}` } : { path }),
    );
  });
  if (cells.length === 0) throw invalidArgument('it has no cells');
  return holding(cells);
};

function convolutional({ config }: LayerBuilder): Connections {
  const window = windowOf(config, config.integers('kernel_size').length);
  const ones = window.size.map(() => 1);
  return {
    units: config.integer('filters'),
    window: window.size,
    input: (x, kernel) => convolve(x, kernel, window),
    recurrent: (x, kernel) =>
      convolve(x, kernel, { ...window, strides: ones, dilations: ones, padding: 'same' }),
  };
}

/** A layer whose config is also that of its one cell. */
const around =
  (class_name: string, name: string): LayerClass =>
  (layer) => {
    const cell = layer.sublayer({ class_name, config: { ...layer.config.json, name } }, { path: 'cell' });
    return recurrent(layer, cellsOf(cell));
  };

const convLstmCell: LayerClass = (layer) => holding([lstmCell(layer, convolutional(layer))]);
const convLstm = around('ConvLSTMCell', 'conv_lstm_cell');

export const RECURRENT_LAYERS: LayerTable = {
  SimpleRNN: around('SimpleRNNCell', 'simple_rnn_cell'),
  GRU: around('GRUCell', 'gru_cell'),
  LSTM: around('LSTMCell', 'lstm_cell'),
  ConvLSTM1D: convLstm,
  ConvLSTM2D: convLstm,
  ConvLSTM3D: convLstm,
  CuDNNGRU: (layer) => recurrent(layer, [gruCell(layer, true)]),
  CuDNNLSTM: (layer) => recurrent(layer, [lstmCell(layer, fullyConnected(layer), true)]),
  RNN: (layer) => recurrent(layer, cellsOf(layer.sublayer(layer.config.get('cell'), { path: 'cell' }))),
  Bidirectional: bidirectional,

  SimpleRNNCell: (layer) => holding([simpleCell(layer)]),
  GRUCell: (layer) => holding([gruCell(layer)]),
  LSTMCell: (layer) => holding([lstmCell(layer, fullyConnected(layer))]),
  ConvLSTMCell: convLstmCell,
  ConvLSTM2DCell: convLstmCell,
  StackedRNNCells: stackedCells,
};
