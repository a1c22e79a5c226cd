- id: flowlatch
  name: flowlatch
  description: Lint n8n workflow exports
  entry: npx --no -- flowlatch lint --skip-other-json
  language: system
  files: (?i)\.json$
  require_serial: true
