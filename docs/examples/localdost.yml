# Copy this to .github/workflows/localdost.yml, and set the repository variable LOCALDOST_SOURCE to
# where pip finds your copy of localdost: a wheel's address, or git+https://HOST/OWNER/localdost@COMMIT.
name: localdost

on:
  pull_request:
    types: [opened, reopened, ready_for_review, synchronize]

permissions:
  actions: read
  checks: write
  contents: read
  pull-requests: write

concurrency:
  group: localdost-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - name: Install localdost
        env:
          SOURCE: ${{ vars.LOCALDOST_SOURCE }}
        run: pipx install "${SOURCE:?Set the repository variable LOCALDOST_SOURCE}"

      # There is no checkout: localdost fetches the commits itself, and runs none of their code.
      - name: Review
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          # A fork's token can only read, so its review goes to the job summary alone.
          CAN_POST: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
        run: |
          options=(--format markdown)
          if [ "$CAN_POST" = true ]; then options+=(--post); fi
          localdost review "$PULL_REQUEST" "${options[@]}" >> "$GITHUB_STEP_SUMMARY"
