appId: app.keyrow.desktop
productName: Keyrow
copyright: Copyright © the Keyrow contributors

directories:
  output: release
  buildResources: resources

# Every library is inside these bundles.
files:
  - dist/{desktop,chunks,renderer}/**
  - dist/licenses.md
  - LICENSE
  - "!node_modules/**"
npmRebuild: false
publish: null

# scripts/dist.ts adds the homepage and the maintainer that a deb needs.
extraMetadata:
  desktopName: keyrow-desktop.desktop

electronFuses:
  runAsNode: false
  # Off, this would drop NODE_EXTRA_CA_CERTS too. A packaged app takes only two HTTP settings from NODE_OPTIONS.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Setting fuses breaks the binary's signature, and Apple silicon runs nothing with a broken one.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  # Signed ad hoc, which the hardened runtime would refuse to load.
  identity: "-"
  hardenedRuntime: false
  extendInfo:
    NSLocalNetworkUsageDescription: Keyrow connects to the Redis and MySQL servers that you name.

win:
  target: nsis

linux:
  target: [AppImage, deb]
  # `keyrow` is the command line.
  executableName: keyrow-desktop
  category: Development
