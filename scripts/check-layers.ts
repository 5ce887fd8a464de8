// Fails when a file in src/ imports from a layer that is not below its own, or when folders import values in a cycle.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { cycleFaults } from './layers/cycles';
import { importsOf } from './layers/imports';
import { orderFaults } from './layers/order';

const root = fileURLToPath(new URL('../src', import.meta.url));
const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(path.sep, '/'));
const imports = importsOf(new Map(files.map((file) => [file, readFileSync(path.join(root, file), 'utf8')])));

const faults = [...orderFaults(files, imports), ...cycleFaults(imports)];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
