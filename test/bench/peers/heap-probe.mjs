// Loaded before the server, where its memory is measured.
process.on('message', () => {
  for (let round = 0; round < 3; round++) globalThis.gc();
  process.send(process.memoryUsage());
});
