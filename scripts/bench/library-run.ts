// Calls the library as a user's script would.
import { cleanFiles } from '../../dist/index.js';

const [file, outdir, options] = process.argv.slice(2);
await cleanFiles(file, outdir, JSON.parse(options));
