#!/usr/bin/env node
// The `tensorweave` command. It is apart from the library's entry, so that importing the library does not load it.
import { main } from '@tensorweave/cli';

void main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
