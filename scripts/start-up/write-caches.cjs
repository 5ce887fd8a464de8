// Draws a first picture, and keeps what V8 has compiled of the chunks that ask for a cache.
const { writeFileSync } = require('node:fs');
const platform = require('../../dist/platform/node.js');

const { loadToCache } = platform['code-cache']();
const caches = [];
platform['code-cache'] = () => ({
  preloadChunk(name) {
    const file = require.resolve(`../../dist/chunks/${name}`);
    if (!require.cache[file]) caches.push(loadToCache(file));
  },
});

require('./first-picture.cjs');
require('../../dist/index.js').createContext({ width: 8, height: 8, threads: 1 }).finish();
for (const cache of caches) writeFileSync(...cache());
