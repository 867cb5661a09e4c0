appId: org.quibble.canvas
files:
  - out/{main,preload,renderer}/**
  # Bytecode for the Node that made the build.
  - "!out/main/*.v8-*"
  - assets/**
  - "!assets/**/{*.test.ts,testing}{,/**}"
# Native code and WebAssembly threads cannot load from inside an archive.
asarUnpack:
  - node_modules/{@koromix,koffi,wasm-vips}/**
npmRebuild: false
publish: null
icon: assets/icons/icon.png
electronLanguages: [en-US]
electronFuses:
  # Setting a fuse breaks the signature, without which Apple's own processors run nothing.
  resetAdHocDarwinSignature: true
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
fileAssociations:
  - { ext: qgraph, name: Quibble Canvas graph, mimeType: application/x-quibble-graph }
  - { ext: qbl, name: Quibble scribble, mimeType: text/x-quibble-scribble }
linux:
  executableName: quibble-canvas
  category: Graphics
  target: AppImage
  extraFiles:
    - { from: scripts/packaging/quibble, to: quibble }
win:
  target: nsis
mac:
  category: public.app-category.graphics-design
  target: dmg
