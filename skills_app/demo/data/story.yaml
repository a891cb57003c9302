# What has happened in the shop by the time that the demo opens.
first_import: The shop's first skills
assistants: {main: Web chat, phone: Phone line}
people:
  owner: Product owner
  editor: After-sales editor
  reviewer: Reviewer
  reviewer2: Second reviewer
  support: Support
  admin: Admin
# The first complaint is left for the visitor to find by this order. Support has reported the second.
unreported_order: F-7731
report: They were asking about a return, not a delivery.
# A new "use when" line for exchange_item, which waits for review.
change:
  title: Send wrong sizes to exchanges
  line: Clothes or shoes are too tight, too long or too big, and the customer needs a size up or down
  note: Customers rarely say “exchange”. They say that something is too tight or too long.
