# yaml-language-server: $schema=../node_modules/flowlatch/schema/scenarios.json
# `npx flowlatch test` runs these. The guide is in node_modules/flowlatch/docs/test.md.
workflow: workflows/lab.json
review: [AI review queue]

scenarios:
  - name: a valid reply becomes a candidate
    replies:
      - json:
          item_id: PAPER-SYN-031
          summary: Two wash schedules are compared, with no result given.
          category: needs_review
          review_required: true
    expect:
      modelCalls: 1
      rows:
        AI candidate queue: [{ item_id: PAPER-SYN-031, category: needs_review }]
        AI review queue: []

  - name: prose is asked for once more, and then goes to a person
    scripted: true
    replies: [Looks relevant to me.]
    expect:
      modelCalls: 2
      rows:
        AI candidate queue: []
        AI review queue: [{ status: human_review }]
