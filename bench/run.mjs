// Measures the product beside its floors and its peers, and prints a Markdown table. Arguments pick files of lines/.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { Rig } from './rig.mjs';

const all = readdirSync(new URL('lines', import.meta.url)).map((file) => file.replace('.mjs', ''));
const { positionals } = parseArgs({ allowPositionals: true });
const unknown = positionals.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`There is no line ${unknown.join(', ')}. The lines are ${all.join(', ')}.`);
  process.exit(2);
}

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB\n`,
);
printRow(['Work', 'Measured', 'Result', 'Goal', '']);
printRow(Array(5).fill('---'));

for (const name of positionals.length > 0 ? positionals : all) {
  const rig = new Rig();
  try {
    const { default: measure } = await import(`./lines/${name}.mjs`);
    for await (const row of measure(rig)) printRow(row);
  } finally {
    await rig.close();
  }
}
