assistant: {name: main, way: route}
skills:
  - name: track_parcel
    title: Track a parcel
    version: 1.0.0
    owner: Logistics
    description: Shows where a parcel or a delivery is.
    parameters:
      type: object
      properties:
        order: {type: string, description: The order number., pattern: '^[A-Z]-\d{4}$', examples: [A-1042]}
        filters: {type: object, properties: {since: {type: string}}, x-vendor: 00123}
      required: [order]
    examples:
      - {user: 'Where is parcel A-1042?', params: {order: A-1042}}
    x-cost-centre: '0042'
  - name: change_address
    title: Change address
    version: 1.0.0
    owner: Logistics
    permission: write
    description: 修改收货地址。Changes the address.
  - name: refund_status
    title: Check a refund
    version: 1.0.0
    owner: After-sales
    description: Says when a refund will reach the bank.
  - name: close_account
    title: Close an account
    version: 1.0.0
    owner: After-sales
    permission: sensitive
    description: Closes the account for good.
