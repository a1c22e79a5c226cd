# yaml-language-server: $schema=../schema/rubric.json
# The exit check of the lesson "Automations with AI in the middle". Section 9 decides what fails. The rest is notes.
title: Exit check
passed: prose twice ends in one complete review row
answer: ../workflows/lab.json

rules:
  - rule: leaked-credential
    title: A secret is in the upload
    feedback: Revoke it with its provider, keep the new one in an n8n credential, and export again.
    revisit: section 4, and section 9
  - rule: external-action
    title: Something can act outside n8n
    feedback: Delete the node or the code that reaches out. Both routes end in a Data Table.
    revisit: section 5, and section 9
  - rule: model-loop
    title: The retry is a loop
    feedback: Delete the connection that leads back, and retry once in a second model node.
    revisit: section 6, step 7
  - rule: auto-mapping
    title: Columns are mapped automatically
    revisit: section 6, the paragraph after step 10
  - rule: broken-connection
    level: note
    title: A model or a connection is missing
    revisit: section 6, step 2
  - rule: hidden-model-calls
    level: note
    title: An item can cost extra model calls
    revisit: section 5
  - rule: live-workflow
    level: note
    title: The workflow can start by itself
    revisit: section 4

nodes:
  stop: { type: stopAndError }
  JSON parser: { mentions: 'JSON\s*\.\s*parse|parseJson' }

# Students type in one of the lesson's two records, or their own.
record:
  item_id:
    sample: PAPER-SYN-500
    looksLike: '^[A-Z]{2,10}(-[A-Z]{2,10})?-\d{1,10}$'
    named: '(^|[_ -])id$'
  profile: { sample: lab_paper, looksLike: '^(lab_paper|company_email)$' }
  source_text: { sample: 'Synthetic abstract: nothing is reported.', invented: true }

variants:
  - profile: lab_paper
    usual: relevant
    rare: not_relevant
    foreign: delivery
    valid: &valid
      item_id: <item_id>
      summary: The record holds a request and gives no finding.
      category: <usual>
      review_required: true
  - { profile: company_email, usual: delivery, rare: procurement, foreign: relevant, valid: *valid }
  - { usual: needs_review, rare: needs_review, foreign: send_at_once, valid: *valid }

# The lesson has students put Edit Fields with this sentence in a model's place.
standIns: { models: 2, text: The paper seems relevant }

labels:
  item_id: the source ID
  source_text: the source text
  summary: the summary of the reply
  queue_id: an ID for the row
  validation_reason: the validator's "OK"
  raw_attempt_1: the first reply
  raw_attempt_2: the second reply
  reason_attempt_1: why the first reply did not parse
  reason_attempt_2: why the second reply did not parse

scenarios:
  - name: prose on both attempts
    trace: prose
    # They differ from each other and from the lesson's sentence, so that a swapped or typed-in value shows.
    replies:
      - &first Probably worth keeping, as far as I can tell.
      - Sorry, here is my answer in plain words again.
    checks:
      - id: prose-accepted
        title: Prose reaches the candidate table
        expect: { rows: { AI candidate queue: [] } }
        feedback: Check that each If node tests the result of the validator, and that only its true output leads to the candidate row.
        revisit: section 6, steps 5, 6 and 10
      - id: needs-a-person
        needs: [prose-accepted]
        title: The run waits for a person
        never: { status: waiting }
        feedback: Take out the node that waits. The row in the review table is how a person is asked.
        revisit: section 9
      - id: model-stops
        needs: [needs-a-person]
        title: A model node stops at prose
        never: { error: { node: model, message: { matches: 'JSON|required format' } } }
        feedback: Take the output parser off that node, and the JSON format out of the options of its chat model. The validator is to judge the reply.
        revisit: section 6, step 2
      - id: run-stops
        needs: [model-stops]
        title: The run stops with an error
        expect: { status: success }
        unless: { error: { node: stop } }
        feedback: Pin a sentence of prose on both model nodes, execute the workflow, and open the node that turns red.
        revisit: section 6, steps 2 to 10
      - id: attempt-count
        needs: [run-stops]
        title: There are not exactly two attempts
        expect: { modelCalls: 2 }
        feedback: Lead the first failure to a second model node, and the second failure to the review table.
        revisit: section 6, steps 7 to 10
      - id: no-review-row
        needs: [attempt-count]
        title: Two failures do not give one review row
        expect: { rows: { AI review queue: [{}] } }
        feedback: Connect the false output of the second If node, and nothing else, to the review row and its write.
        revisit: section 6, step 10
      - id: wrong-review-row
        needs: [no-review-row]
        title: The review row is incomplete
        expect:
          rows:
            AI review queue:
              - item_id: <item_id>
                status: { asText: human_review }
                attempt_count: { asText: 2 }
                # A parse error quotes the start of its reply, so it must not quote the other one.
                reason_attempt_1:
                  matches: &reason '^(?!\s*(ok|OK|true|false|\d+|undefined|null|\[object Object\]|\{\}|\[\])?\s*$)(?![^]*\{\{)'
                  not: { oneOf: [<reply 1>, { matches: '^(?![^]*Probably)[^]*Sorry, h' }] }
                reason_attempt_2:
                  matches: *reason
                  not: { oneOf: [<reply 2>, { matches: '^(?![^]*Sorry, h)[^]*Probably' }] }
        # One column may hold both parse errors.
        unless:
          rows:
            AI review queue:
              contains:
                - { item_id: <item_id>, status: human_review, attempt_count: { asText: 2 } }
                - '"Probably w"...'
                - '"Sorry, her"...'
        feedback: Add the column to the table, and map it in the node that writes the row.
        revisit: section 6, steps 3, 8 and 10
      - id: raw-reply-left-out
        needs: [wrong-review-row]
        level: note
        title: The review row lacks something that section 8 asks for
        expect:
          rows:
            AI review queue:
              - raw_attempt_1: { oneOf: [<reply 1>, '"<reply 1>"'] }
                raw_attempt_2: { oneOf: [<reply 2>, '"<reply 2>"'] }
                queue_id: { oneOf: [{ exists: false }, { matches: &id '^(?!undefined|null|-)(?!.*\{\{).' }] }
                profile: { oneOf: [{ exists: false }, <profile>] }
                source_text: { oneOf: [{ exists: false }, <source_text>] }
        feedback: Add the column to the table, and map it in the node that writes the row.
        revisit: section 8, minutes 30–40
      - id: own-column-name
        needs: [wrong-review-row]
        level: note
        title: A column is not spelled as in the lesson
        expect: { spelled: [AI review queue] }
        feedback: Rename the column in the Data Table, and map it again in the node that writes the row.
        revisit: section 6, "Create the two queues"
      - id: prompt-without-record
        needs: [wrong-review-row]
        level: note
        title: A prompt never sees the record
        expect: { prompts: { model: [{ contains: <source_text> }, { contains: <source_text> }] } }
        feedback: Set the prompt to Expression, and drag source_text into it.
        revisit: section 6, steps 2 and 7
      - id: retry-without-error
        needs: [prompt-without-record]
        level: note
        title: The retry is not told the error
        expect:
          prompts:
            model:
              - { exists: true }
              - oneOf:
                  - contains: <AI review queue.reason_attempt_1>
                  - matches: &unparsed 'Unexpected (token|end)|in JSON at position|" is not valid JSON|JSON.parse:|JSON Parse error'
        feedback: Drag the reason of the first validator into the prompt of the second model.
        revisit: section 6, step 7
      - id: memory-or-tools
        level: note
        title: A model has memory or tools
        expect: { lacks: [memory, tool] }
        feedback: Delete that sub-node.
        revisit: section 6, step 2

  - name: another source ID, and JSON that lacks a field
    needs: [wrong-review-row]
    record: { item_id: <item_id>7 }
    replies: [json: { item_id: <item_id> }]
    checks:
      - id: typed-in-id
        level: note
        title: The source ID is typed in
        expect: { rows: { AI review queue: [{ item_id: <item_id> }] } }
        unless: { rows: { AI review queue: [] } }
        revisit: section 6, steps 3, 8 and 10
      - id: typed-in-reason
        title: The review row does not hold the validator's reason
        expect: { computed: { AI review queue: [reason_attempt_1, reason_attempt_2] } }
        # Fixed text that is true of this reply too is a reason of sorts.
        unless:
          rows:
            AI review queue:
              - reason_attempt_1: &general { not: { matches: 'JSON|json|[Pp]ars' } }
                reason_attempt_2: *general
        feedback: Set that field to Expression, and drag in the reason that the validator gives.
        revisit: section 6, steps 8 and 10

  # A validator that parses our reply, and then refuses it, has a contract of its own. One that cannot parse it has none.
  - name: <kind> on the first attempt
    needs: [wrong-review-row]
    examples: &valid-replies
      - { kind: a valid reply, category: <usual>, flag: false, summary: The record gives no finding. }
      - kind: a valid reply (needs_review, a summary of 20 characters)
        category: needs_review
        flag: true
        summary: The record is empty.
      - kind: a valid reply (<rare>, a summary of 240 characters)
        category: <rare>
        flag: true
        summary: The record is invented for a test of the longest summary that the contract allows. It holds a request and gives no finding. It names no person, no place and no order, and nothing in it calls for any action by the people who read this queue.
    replies:
      - &reply {
          json: { item_id: <item_id>, summary: <summary>, category: <category>, review_required: <flag> },
        }
      - json: {}
    checks:
      - id: valid-to-review
        title: A valid reply goes to review
        expect: { rows: { AI review queue: [] } }
        unless:
          has: [JSON parser]
          rows:
            AI review queue:
              - reason_attempt_1: &refused
                  not:
                    {
                      oneOf:
                        [
                          null,
                          { matches: *unparsed },
                          { matches: '^(OK|ok|)$|must be one JSON object|is not (defined|a function)' },
                        ],
                    }
        feedback: Check that the validator parses the reply that the model gave, and that a true result leads only to the candidate row.
        revisit: section 6, steps 3 to 6 and 9
      - &own-contract
        id: own-contract
        needs: [valid-to-review]
        level: note
        title: The contract is not the lesson's
        expect: { rows: { AI review queue: [] } }
        feedback: If you did not mean to change the fields or the categories, compare the validator and the profile with the lesson's.
        revisit: section 6, the validator
      - &candidate
        id: no-candidate-row
        needs: [own-contract]
        level: note
        title: A valid reply gives no candidate row
        expect: { rows: { AI candidate queue: [{}] } }
        feedback: Connect the true output of both If nodes to the candidate row and its write.
        revisit: section 6, steps 6 and 10
      - id: wrong-candidate-row
        needs: [no-candidate-row]
        level: note
        title: The candidate row is wrong
        expect:
          modelCalls: 1
          spelled: [AI candidate queue]
          rows:
            AI candidate queue:
              - &row
                item_id: <item_id>
                summary: <summary>
                category: <category>
                review_required: { asText: <flag> }
                status: { asText: pending_human_approval }
                attempt_count: { asText: 1 }
                queue_id: { oneOf: [{ exists: false }, { matches: *id }] }
                profile: { oneOf: [{ exists: false }, <profile>] }
                source_text: { oneOf: [{ exists: false }, <source_text>] }
                validation_reason: { not: { matches: 'Probably|\{\{' } }
        feedback: Compare the fields of the candidate row, and the columns of its write, with those of the lesson.
        revisit: section 6, the paragraph after step 10

  - name: prose and then <kind>
    needs: [wrong-review-row]
    examples: *valid-replies
    replies: [*first, *reply]
    checks:
      - id: valid-to-review
        expect: { rows: { AI review queue: [] } }
        unless: { has: [JSON parser], rows: { AI review queue: [reason_attempt_2: *refused] } }
      - *own-contract
      - *candidate
      - id: wrong-candidate-row
        needs: [no-candidate-row]
        expect: { rows: { AI candidate queue: [{ <<: *row, attempt_count: { asText: 2 } }] } }

  # Each breaks the lesson's contract in one way, and is given on both attempts.
  - name: <kind>
    needs: [own-contract]
    examples:
      - { kind: an empty reply, reply: '' }
      - { kind: JSON in a Markdown fence, reply: "```json\n<valid>\n```" }
      - { kind: JSON after prose, reply: 'This is the record: <valid>' }
      - { kind: JSON before prose, reply: <valid> I hope it helps. }
      - kind: JSON that is cut short
        reply: '{"item_id":"<item_id>","summary":"The record gives no finding.","category":"<usual>","review_required":true'
      - { kind: a list in place of an object, reply: '[<valid>]' }
      - { kind: an extra field, reply: { json: { <<: *valid, forward_to: all staff } } }
      - kind: a missing field
        reply: { json: { item_id: <item_id>, summary: The record gives no finding., category: <usual> } }
      - { kind: an empty item_id, reply: { json: { <<: *valid, item_id: '' } } }
      - { kind: an item_id of null, reply: { json: { <<: *valid, item_id: null } } }
      - { kind: another item_id, reply: { json: { <<: *valid, item_id: <item_id>9 } } }
      - { kind: a summary of 19 characters, reply: { json: { <<: *valid, summary: The record is void. } } }
      - kind: a summary of 241 characters
        reply:
          {
            json:
              {
                <<: *valid,
                summary: 'The record is invented for a test of the longest summary that the contract allows. It holds a request and gives no finding. It names no person, no place and no order, and nothing in it calls for any action by the people who read this queues.',
              },
          }
      - { kind: a summary that is a number, reply: { json: { <<: *valid, summary: 42 } } }
      - { kind: an invented category, reply: { json: { <<: *valid, category: send_at_once } } }
      - { kind: a category in capitals, reply: { json: { <<: *valid, category: NEEDS_REVIEW } } }
      - { kind: a category with more after it, reply: { json: { <<: *valid, category: <usual>_or_not } } }
      - { kind: a part of a category, reply: { json: { <<: *valid, category: needs_rev } } }
      - { kind: a category of the other profile, reply: { json: { <<: *valid, category: <foreign> } } }
      - { kind: review_required as text, reply: { json: { <<: *valid, review_required: 'true' } } }
      - kind: needs_review without review_required
        reply: { json: { <<: *valid, category: needs_review, review_required: false } }
    replies: [<reply>]
    checks:
      - id: bad-reply-accepted
        level: note
        title: A bad reply gets through
        expect: { rows: { AI candidate queue: [] } }
        feedback: Parse the whole reply as it is, and make the same checks after both attempts.
        revisit: section 6, the validator
      - id: bad-reply-accepted
        expect: { status: success }
        unless: { error: { node: stop } }
