import { Rig } from './rig.mjs';

const rig = new Rig();
try {
  const { default: measure } = await import(`./lines/${process.argv[2]}.mjs`);
  for await (const row of measure(rig)) process.send(row);
} finally {
  await rig.close();
}
