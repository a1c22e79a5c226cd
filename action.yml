name: flowlatch
description: Lint n8n workflow exports. Needs Node 20.19 or later on the runner.
inputs:
  paths:
    description: Files or folders, one on each line.
    default: .
  preset:
    description: strict or team. Left out, the config decides.
    default: ''
  sarif-file:
    description: Also write a SARIF log to this path.
    default: ''
runs:
  using: composite
  steps:
    - name: Build flowlatch
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build
    - name: Lint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        PRESET: ${{ inputs.preset }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        paths=()
        while IFS= read -r path; do if [ -n "$path" ]; then paths+=("$path"); fi; done <<< "$PATHS"
        lint() { node "$GITHUB_ACTION_PATH/dist/cli.cjs" lint --trust ${PRESET:+--preset "$PRESET"} --format "$1" -- "${paths[@]}"; }
        if [ -n "$SARIF_FILE" ]; then lint sarif > "$SARIF_FILE" || true; fi
        lint github
