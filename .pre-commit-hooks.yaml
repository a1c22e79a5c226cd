- id: flowlatch
  name: flowlatch
  description: Lint n8n workflow exports
  entry: npx --no -- flowlatch lint --trust --skip-other-json
  language: system
  files: (?i)\.(json|ndjson|jsonl|txt|zip|n8np)$
  require_serial: true
