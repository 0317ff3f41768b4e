# For a ledger on a branch of its own. Copy this file to .github/workflows/ledger.yml.
name: ledger
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    env:
      BRANCH: ${{ github.head_ref }}
    steps:
      - uses: actions/checkout@v4
      - name: Install git-ledger
        # Set the repository variable LEDGER_PACKAGE to what pip should install, such as git+URL@TAG.
        env:
          PACKAGE: ${{ vars.LEDGER_PACKAGE }}
        run: pipx install "$PACKAGE"
      - name: Fetch the ledger's branch and verify it
        run: ledger verify
      - name: Show the reviewer what was recorded on this branch
        shell: bash
        run: ledger diff --branch "$BRANCH" --markdown | tee -a "$GITHUB_STEP_SUMMARY"
