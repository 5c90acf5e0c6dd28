name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: npm run release
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
