name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: build/requirements.lock
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - name: Build
        run: python3 build/dist.py
      - name: Check the source, and test the very files that are deployed
        run: python3 build/check.py
        env:
          CHATBINDER_DIST: dist
          CHATBINDER_CHROMIUM: /usr/bin/google-chrome
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  systems:
    name: Build and command on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.11", scripts: Scripts }
          - { system: macos-latest, python: "3.13", scripts: bin }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      SCRIPTS: .venv/${{ matrix.scripts }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: build/requirements.lock
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - name: Build
        run: python build/dist.py
      - name: Run the command
        run: '"$SCRIPTS/python" -m pytest -q tests/cli/test_any_system.py'

  deploy:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    concurrency:
      group: pages
      cancel-in-progress: false
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
