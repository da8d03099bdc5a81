// The ops that have generated code, at NaN, the infinities, both zeros, poles and the ends of float32's range.
// There is no subnormal number here, since TensorFlow takes those for zero.
import { specialValueCases } from '../wasm/special-values.js';

export default specialValueCases({ subnormals: false });
