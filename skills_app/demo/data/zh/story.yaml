# The Chinese shop's story. ../story.yaml explains the parts.
first_import: 店铺的第一批技能
assistants: {main: 在线客服, phone: 电话客服}
people:
  owner: 产品负责人
  editor: 售后组编辑
  reviewer: 审核人
  reviewer2: 第二审核人
  support: 客服
  admin: 管理员
unreported_order: DD773152
report: 客户问的是退回去的货，不是发出去的快递。
change:
  title: 尺码不合适的走换货
  line: 衣服鞋子买大了、买小了、太紧、太长，想要大一码或小一码
  note: 客户很少直接说“换货”，一般是说“买小了”“太紧了”“想要大一码”。
