name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Get the micromamba whose Python runs on older Linux
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: npm run package
      - name: Start the packaged server, index a folder and get a learned word
        run: python run.py test -m package tests/packaging/test_package.py
      - uses: actions/upload-artifact@v4
        with:
          name: vsix-${{ matrix.runner }}
          path: dist/*.vsix
          if-no-files-found: error

  draft-release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.vsix --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # To enable this, make the workflow a trusted publisher and set the variable PUBLISH_PYPI to true.
  publish-python:
    if: github.ref_type == 'tag' && vars.PUBLISH_PYPI == 'true'
    needs: package
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - run: pipx run build
      - uses: pypa/gh-action-pypi-publish@release/v1

  # To enable this, add the secret VSCE_PAT and set the variable PUBLISH_MARKETPLACE to true.
  publish-extension:
    if: github.ref_type == 'tag' && vars.PUBLISH_MARKETPLACE == 'true'
    needs: package
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: dist
      - run: npm ci && npx vsce publish --packagePath dist/*.vsix
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
