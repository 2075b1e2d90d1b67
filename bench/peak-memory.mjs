// Preloaded into a measured process, to tell its peak resident size as it exits.
import { writeSync } from 'node:fs';

process.on('exit', () => writeSync(2, `peak KiB ${process.resourceUsage().maxRSS}\n`));
