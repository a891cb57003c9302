format: 1
release: 3
digest: "sha256:8e6aa1a26dc4ef4d115d73212b7d1b00c6612eb3ee2f8ba7bf375fe53ce0097b"
router:
  model: ""
  endpoint: ""
  style: "tools"
  system_prompt: ""
  request_fields: {}
  embedder: "none"
  embedder_endpoint: ""
  top_k: 5
  group_first: false
  examples_shown: 2
  plain_descriptions: false
  min_score: 0.25
  min_confidence: 0.5
  strong_score: 0.6
skills:
- name: "track_parcel"
  title: "Track a parcel"
  version: "1.0.1"
  owner: "Logistics"
  permission:
    level: "read"
    rank: 10
    approvals: 1
    confirm: false
    allow_guesses: true
  description: "Shows where a parcel or a delivery is, and if the courier has scanned it."
  wording:
    summary: "Shows where a parcel or a delivery is, and if the courier has scanned it."
    use_when: []
    not_for: []
  parameters:
    type: "object"
    properties:
      order:
        type: "string"
        description: "The order number."
        pattern: "^[A-Z]-\\d{4}$"
        examples:
        - "A-1042"
      filters:
        type: "object"
        properties:
          since:
            type: "string"
        "x-vendor": "00123"
    required:
    - "order"
  examples:
  - user: "Where is parcel A-1042?"
    params:
      order: "A-1042"
  negative_examples: []
  "x-cost-centre": "0042"
- name: "change_address"
  title: "Change address"
  version: "1.0.0"
  owner: "Logistics"
  permission:
    level: "write"
    rank: 20
    approvals: 1
    confirm: true
    allow_guesses: true
  description: "修改收货地址。Changes the address."
  wording:
    summary: "修改收货地址。Changes the address."
    use_when: []
    not_for: []
  parameters: {}
  examples: []
  negative_examples: []
- name: "refund_status"
  title: "Check a refund"
  version: "1.0.1"
  owner: "After-sales"
  permission:
    level: "read"
    rank: 10
    approvals: 1
    confirm: false
    allow_guesses: true
  description: "Says when a refund will reach the bank. 退款 \"no\" \\u0000 \U0001F642 <b>"
  wording:
    summary: "Says when a refund will reach the bank. 退款 \"no\" \\u0000 \U0001F642 <b>"
    use_when: []
    not_for: []
  parameters: {}
  examples: []
  negative_examples: []
- name: "close_account"
  title: "Close an account"
  version: "1.0.0"
  owner: "After-sales"
  permission:
    level: "sensitive"
    rank: 30
    approvals: 2
    confirm: true
    allow_guesses: false
  description: "Closes the account for good."
  wording:
    summary: "Closes the account for good."
    use_when: []
    not_for: []
  parameters: {}
  examples: []
  negative_examples: []
