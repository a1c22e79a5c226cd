- id: flowlatch
  name: flowlatch
  description: Lint n8n workflow exports
  entry: flowlatch lint --skip-other-json
  language: node
  files: (?i)\.json$
  require_serial: true
