// Makes the README's picture from `plan-ledger demo --serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { launchChromium } from '../test/support/chromium.mjs';
import { BIN } from './bundle.mjs';

const browser = await launchChromium();
const demo = spawn(process.execPath, [BIN, 'demo', '--serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const [line] = await once(createInterface(demo.stdout), 'line');
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(line.replace('listening on ', ''));
  await page.getByRole('link', { name: 'Ship the momentum strategy' }).first().click();
  await page.getByLabel('Your answer').waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/dashboard.png', fullPage: true });
} finally {
  demo.kill();
  await browser.close();
}
