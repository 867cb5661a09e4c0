appId: org.quibble.canvas
files:
  - out/{main,preload,renderer}/**
  - assets/**
# Native code and WebAssembly threads cannot load from inside an archive.
asarUnpack:
  - node_modules/{@koromix,koffi,wasm-vips}/**
npmRebuild: false
publish: null
icon: assets/icons/icon.png
electronLanguages: [en-US]
electronFuses:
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
win:
  target: nsis
mac:
  category: public.app-category.graphics-design
  target: dmg
