packages:
  - packages/*
  - examples
  - tools
engineStrict: true
ignoredBuiltDependencies: [esbuild, protobufjs]
