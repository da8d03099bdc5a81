// An empty project installs the last commit by its git URL, which builds it from nothing.
import { pathToFileURL } from 'node:url';
import { beforeAll } from 'vitest';
import { root } from '../build/workspace.js';
import { emptyProject, INSTALL_TIMEOUT, npmInstall, testUmbrella } from './project.js';

const project = emptyProject();
beforeAll(() => npmInstall(project, `tensorweave@git+${pathToFileURL(root)}`), INSTALL_TIMEOUT);

testUmbrella(project);
