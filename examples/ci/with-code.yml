# For a ledger that is a folder of the project. Copy this file to .github/workflows/ledger.yml.
name: ledger
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install git-ledger
        # Set the repository variable LEDGER_PACKAGE to what pip should install, such as git+URL@TAG.
        env:
          PACKAGE: ${{ vars.LEDGER_PACKAGE }}
        run: pipx install "$PACKAGE"
      - name: Verify that no event or undo is lost
        run: ledger verify --since "$BASE"
      - name: Show the reviewer what changes
        shell: bash
        run: ledger diff "$BASE" HEAD --markdown | tee -a "$GITHUB_STEP_SUMMARY"
