// Runs the cases that its parent sends, on the build of anygl in the folder that it is given.
import { createRequire } from 'node:module';
import path from 'node:path';
import { runCase } from './cases';

const { createContext } = createRequire(path.resolve(process.argv[2], 'package.json'))('anygl');

process.on('message', (seed: number) => process.send!(runCase(createContext, seed)));
