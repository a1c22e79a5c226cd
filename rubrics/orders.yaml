# yaml-language-server: $schema=../schema/rubric.json
# An exercise without a model, and with partial credit:
#
#   A webhook takes an order, { id, item, quantity }. Look the item up in the Data Table "Stock" (item, price).
#   Store the order in "Orders" (order_id, item, total), and answer 201 with its total.
#   Answer 400 to a quantity below 1, and 404 to an item that is not in stock, and store neither.
title: Order intake
passed: orders are stored and priced, and bad ones are refused
answer: orders.answer.json
passAt: 0.7

rules:
  - rule: leaked-credential
    title: A secret is in the upload
  - rule: auto-mapping
    title: Columns are mapped automatically
    points: 1

defaults:
  tables:
    Stock: { rows: [{ item: lamp, price: 12 }, { item: desk, price: 90 }] }

scenarios:
  - name: an order for <quantity> of <item>
    examples:
      - { id: A-1, item: lamp, quantity: 3, total: 36 }
      - { id: A-2, item: desk, quantity: 1, total: 90 }
    input: { body: { id: <id>, item: <item>, quantity: <quantity> } }
    checks:
      - id: stored
        title: An order is not stored with its total
        points: 3
        expect: { status: success, rows: { Orders: [{ order_id: <id>, item: <item>, total: <total> }] } }
        feedback: Multiply the price from Stock by the quantity, and insert one row into Orders.
      - id: answered
        title: An order is not answered with 201 and its total
        points: 2
        expect: { response: { status: 201, body: { total: <total> } } }
        feedback: End with Respond to Webhook, and set its Response Code under Options.

  - name: a quantity of 0
    id: bad-quantity
    title: A quantity below 1 is not refused
    points: 2
    input: { body: { id: A-3, item: lamp, quantity: 0 } }
    expect: { response: { status: 400 }, rows: { Orders: [] } }
    feedback: Test the quantity with an If node before anything is stored.

  - name: an item that is not in stock
    id: unknown-item
    title: An unknown item is not refused
    points: 2
    input: { body: { id: A-4, item: piano, quantity: 1 } }
    expect: { response: { status: 404 }, rows: { Orders: [] } }
    feedback: Turn on Always Output Data in the lookup's Settings, and test whether it found a price.
