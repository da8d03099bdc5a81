// The script of the pool's worker. Vite and webpack would find the package's own; esbuild needs this entry.
import { serveWorkerPool } from 'tensorweave';

serveWorkerPool();
