// Prints the counts in a report from `jest --json`. A suite that could not be loaded counts as one failure.
import { readFileSync } from 'node:fs';

const report = readFileSync(process.argv[2], 'utf8');
if (report === '') {
  console.error('The tests did not run.');
  process.exit(1);
}

const { numPassedTests, numFailedTests, numRuntimeErrorTestSuites } = JSON.parse(report);
console.log(`${numPassedTests} passed, ${numFailedTests + numRuntimeErrorTestSuites} failed`);
