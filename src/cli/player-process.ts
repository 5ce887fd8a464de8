/** The program of the process in which `view` and `record` run a script. */
import { play } from '../player/play';
import type { Job } from '../player/protocol';
import { runScript } from './run-script';

const job = JSON.parse(process.argv[2]) as Job;
runScript(job.script, job.rest, () => play(job));
