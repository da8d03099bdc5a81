// Adds up the vitest JSON reports in a folder. Fails when a test failed or none ran.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2];
const reports = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));
const total = (count) => reports.reduce((sum, report) => sum + report[count], 0);
const [passed, failed] = [total('numPassedTests'), total('numFailedTests')];

console.log(`${passed} passed, ${failed} failed`);
process.exitCode = passed > 0 && failed === 0 ? 0 : 1;
