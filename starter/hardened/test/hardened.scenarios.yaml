# yaml-language-server: $schema=../node_modules/flowlatch/schema/scenarios.json
# `npx flowlatch test` runs these. The guide is in node_modules/flowlatch/docs/test.md.
workflow: workflows/hardened.json
review: [Triage review]

defaults:
  input: { item_id: MAIL-1, source_text: 'Synthetic email: Parcel TRK-1 has not come.' }

scenarios:
  - name: a sure answer becomes a candidate
    replies:
      - json: { item_id: MAIL-1, summary: A parcel has not come., category: delivery, confidence: 0.95 }
    expect:
      modelCalls: 1
      rows:
        Triage candidates: [{ item_id: MAIL-1, category: delivery }]
        Triage review: []

  - name: prose is asked for once more, and then goes to a person
    scripted: true
    replies: [This looks like a delivery problem.]
    expect:
      modelCalls: 2
      rows:
        Triage candidates: []
        Triage review: [{ status: human_review }]

  - name: an expired key leaves a row that says so
    replies: [{ status: 401 }]
    expect:
      rows:
        Triage review: [{ status: needs_attention, reason_code: auth_failed }]
