// npm runs this on the clone that it makes of a git URL, where it must build the bundle. pnpm runs `prepack` there
// itself, and this on a developer's every install, where there is nothing to do.
import { execSync } from 'node:child_process';

/** Settings of the user's install, which npm hands down and which would mislead pnpm in the clone. */
const INHERITED = /^npm_config_(force|global|location|prefix|include|omit|only|production|save)$/i;

if (!process.env.npm_config_user_agent?.startsWith('pnpm')) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  execSync('npm run prepack', { env, stdio: 'inherit' });
}
