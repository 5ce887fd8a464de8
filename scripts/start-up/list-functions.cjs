// Prints which functions of the chunks a first picture runs.
const { Session } = require('node:inspector');

const inspector = new Session();
inspector.connect();
inspector.post('Profiler.enable');
inspector.post('Profiler.startPreciseCoverage');
require('./first-picture.cjs');
inspector.post('Profiler.takePreciseCoverage', (_, { result }) => {
  process.stdout.write(JSON.stringify(result.filter(({ url }) => url.includes('/dist/chunks/'))));
});
