// What `#protobufjs` is in Node. Loading the library takes about 10 ms, so it waits for the first message.
// Bundlers take the library itself: see "imports" in package.json.
const parts = {};
for (const name of ['Reader', 'Writer', 'util']) {
  const get = () => {
    const value = require('protobufjs/minimal.js')[name];
    Object.defineProperty(parts, name, { value });
    return value;
  };
  Object.defineProperty(parts, name, { get, configurable: true });
}
module.exports = parts;
