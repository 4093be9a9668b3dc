// The pipes to Playwright's driver. Each message is JSON, after its length in four bytes.
"use strict";

function framed(message) {
  const [head, body] = [Buffer.alloc(4), Buffer.from(JSON.stringify(message))];
  head.writeUInt32LE(body.length);
  return Buffer.concat([head, body]);
}

function reader(onMessage) {
  let [chunks, size, needed] = [[], 0, 4];
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size >= needed) {
      const data = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
      const end = 4 + data.readUInt32LE(0);
      [chunks, size, needed] = size < end ? [[data], size, end] : [[data.subarray(end)], size - end, 4];
      if (needed === 4) onMessage(JSON.parse(data.toString("utf8", 4, end)), data.subarray(0, end));
    }
  };
}

module.exports = { framed, reader };
