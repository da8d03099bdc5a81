// Adds up the vitest JSON reports in a folder. Fails when a test failed or none ran.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const folder = process.argv[2];
const reports = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));
const total = (count) => reports.reduce((sum, report) => sum + report[count], 0);
const [passed, failed] = [total('numPassedTests'), total('numFailedTests')];

// The end of a log is what gets read, and the first suite's failures are far above it.
for (const file of reports.flatMap((report) => report.testResults)) {
  const name = (what, message) =>
    console.log(`FAIL ${relative('.', file.name)}: ${what}\n  ${message.split('\n')[0].slice(0, 200)}`);
  if (file.message) name('outside its tests', file.message);
  for (const { status, fullName, failureMessages } of file.assertionResults) {
    if (status === 'failed') name(fullName, failureMessages[0]);
  }
}

console.log(`${passed} passed, ${failed} failed`);
process.exitCode = passed > 0 && failed === 0 ? 0 : 1;
