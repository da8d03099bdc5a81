// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const summariesOps: OpTable = {
  AudioSummary: '(tag: string, tensor: float32) -> (summary: string); sample_rate: float; max_outputs: int >= 1 = 3',
  AudioSummaryV2: '(tag: string, tensor: float32, sample_rate: float32) -> (summary: string); max_outputs: int >= 1 = 3',
  CloseSummaryWriter: 'stateful (writer: resource) -> ()',
  CreateSummaryDbWriter: 'stateful (writer: resource, db_uri: string, experiment_name: string, run_name: string, user_name: string) -> ()',
  CreateSummaryFileWriter: 'stateful (writer: resource, logdir: string, max_queue: int32, flush_millis: int32, filename_suffix: string) -> ()',
  FlushSummaryWriter: 'stateful (writer: resource) -> ()',
  HistogramSummary: '(tag: string, values: T) -> (summary: string); T: type in floating|integer = "float32"',
  ImageSummary: '(tag: string, tensor: T) -> (summary: string); max_images: int >= 1 = 3; T: type in float16|float32|float64|uint8 = "float32"; bad_color: tensor = {"dtype":"uint8","values":[255,0,0,255]}',
  ImportEvent: 'stateful (writer: resource, event: string) -> ()',
  MergeSummary: '(inputs: N * string) -> (summary: string); N: int >= 1',
  ScalarSummary: '(tags: string, values: T) -> (summary: string); T: type in floating|integer',
  StatsAggregatorSetSummaryWriter: 'stateful (stats_aggregator: resource, summary: resource) -> ()',
  StatsAggregatorSummary: 'stateful (iterator: resource) -> (summary: string)',
  SummaryWriter: 'stateful () -> (writer: resource); shared_name: string = ""; container: string = ""',
  TensorSummary: '(tensor: T) -> (summary: string); T: type; description: string = ""; labels: string[] = []; display_name: string = ""',
  TensorSummaryV2: '(tag: string, tensor: T, serialized_summary_metadata: string) -> (summary: string); T: type',
  WriteAudioSummary: 'stateful (writer: resource, step: int64, tag: string, tensor: float32, sample_rate: float32) -> (); max_outputs: int >= 1 = 3',
  WriteGraphSummary: 'stateful (writer: resource, step: int64, tensor: string) -> ()',
  WriteHistogramSummary: 'stateful (writer: resource, step: int64, tag: string, values: T) -> (); T: type in floating|integer|bool = "float32"',
  WriteImageSummary: 'stateful (writer: resource, step: int64, tag: string, tensor: T, bad_color: uint8) -> (); max_images: int >= 1 = 3; T: type in float16|float32|float64|uint8 = "float32"',
  WriteRawProtoSummary: 'stateful (writer: resource, step: int64, tensor: string) -> ()',
  WriteScalarSummary: 'stateful (writer: resource, step: int64, tag: string, value: T) -> (); T: type in floating|integer',
  WriteSummary: 'stateful (writer: resource, step: int64, tensor: T, tag: string, summary_metadata: string) -> (); T: type',
};
