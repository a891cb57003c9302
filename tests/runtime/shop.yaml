router: {embedder: none}
assistant: {name: main, way: route}
skills:
  - name: track_parcel
    title: Track a parcel
    description: Shows where a parcel or a delivery is.
    parameters:
      type: object
      properties:
        order: &order {type: string, pattern: '^[A-Z]-\d{4}$'}
      required: [order]
    error_replies:
      S3001: I can't find that order.
  - name: cancel_order
    title: Cancel an order
    permission: write
    description: Cancels an order that is no longer wanted. 取消订单。
    parameters:
      type: object
      properties:
        order: *order
        notify: {type: boolean, default: true}
      required: [order]
    error_replies:
      S1001: I need your order number for that.
  - name: refund
    title: Refund
    permission: sensitive
    description: Pays money back to the card.
    parameters:
      type: object
      properties:
        amount: {type: integer, maximum: 500}
      required: [amount]
  - name: opening_hours
    description: Lists the opening hours of each store.
    result_limit: 60
  - name: write_poem
    description: Writes a poem.
    instructions: 'Write a poem about {{topic}}. Keep {{order id}} and {{7*7}}.'
    parameters:
      type: object
      properties:
        topic: {type: string}
  - name: leave_note
    description: Leaves a note for the driver.
    parameters:
      type: object
      properties:
        text: {type: string}
        count: {type: integer}
        tags: {type: array, items: {type: string}}
  - name: chase
    description: Chases up the carrier.
    parameters:
      type: object
      properties:
        order: {type: string}
        words: {type: string}
    steps:
      - {skill: track_parcel, arguments: {order: '{{order}}'}}
      - skill: leave_note
        arguments:
          text: '{{words}} ({{ track_parcel.carrier.name }}, {{track_parcel.days}} days)'
          count: '{{track_parcel.days}}'
          tags: ['{{order}}']
  - name: give_up
    description: Gives up on a lost shipment.
    parameters:
      type: object
      properties:
        order: *order
    steps:
      - {skill: track_parcel, arguments: {order: '{{order}}'}}
      - {skill: cancel_order, arguments: {order: '{{order}}'}}
      - {skill: refund, arguments: {amount: '{{track_parcel.paid}}'}}
