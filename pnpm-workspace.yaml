packages:
  - packages/*
  - examples
  - tools
engineStrict: true
ignoredBuiltDependencies: [esbuild, koffi, protobufjs, webgpu]
