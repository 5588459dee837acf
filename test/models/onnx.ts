// A minimal ONNX protobuf encoder for graphs of a few nodes.

function encodeVarint(value) {
  const encodeBytesField = [];
  for (; value > 127; value >>>= 7) encodeBytesField.push((value & 127) | 128);
  return Buffer.from([...encodeBytesField, value]);
}

const encodeIntegerField = (field, value) => Buffer.concat([encodeVarint(field << 3), encodeVarint(value)]);

function encodeBytesField(field, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([encodeVarint((field << 3) | 2), encodeVarint(content.length), content]);
}

const FLOAT = 1;
const INT64 = 7;

const encodeValueInfo = (field, name, type) =>
  encodeBytesField(
    field,
    encodeBytesField(1, name),
    encodeBytesField(2, encodeBytesField(1, encodeIntegerField(1, type))),
  );

const encodeConstant = ([name, { dims, values }]) =>
  encodeBytesField(
    5,
    ...dims.map((size) => encodeIntegerField(1, size)),
    encodeIntegerField(2, values instanceof Float32Array ? FLOAT : INT64),
    encodeBytesField(8, name),
    encodeBytesField(9, values.buffer),
  );

const encodeNode = ([output, operator, ...inputs]) =>
  encodeBytesField(
    1,
    ...inputs.map((input) => encodeBytesField(1, input)),
    encodeBytesField(2, output),
    encodeBytesField(4, operator),
  );

export const createFloatTensor = (rows) => ({
  dims: [rows.length, rows[0].length],
  values: Float32Array.from(rows.flat()),
});
export const createIntegerTensor = (dims, ...values) => ({ dims, values: BigInt64Array.from(values, BigInt) });

/** Each node is `[output, operator, ...inputs]`, and the last one gives the model's output. */
export function encodeOnnxModel(inputs, constants, nodes) {
  const graph = encodeBytesField(
    7,
    ...nodes.map(encodeNode),
    encodeBytesField(2, 'tiny'),
    ...Object.entries(constants).map(encodeConstant),
    ...inputs.map((name) => encodeValueInfo(11, name, INT64)),
    encodeValueInfo(12, nodes.at(-1)[0], FLOAT),
  );
  return Buffer.concat([encodeIntegerField(1, 8), graph, encodeBytesField(8, encodeIntegerField(2, 17))]);
}
