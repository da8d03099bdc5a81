// Only esbuild needs this file. Vite and webpack find the package's own.
import { serveWorkerPool } from 'tensorweave';

serveWorkerPool();
