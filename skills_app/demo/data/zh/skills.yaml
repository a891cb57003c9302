# A made-up Chinese shop for clothes, household goods and snacks: release 1.
router:
  # The default embedder knows only English, so this shop is matched by characters.
  embedder: none
  min_score: 0.3
assistant: {name: main, way: tools}
skills:
  - name: track_parcel
    title: 查物流
    version: 1.4.0
    owner: 物流组
    group: 配送
    permission: read
    tags: [订单]
    wording:
      # Too wide on purpose: it takes messages about returns from refund_status.
      summary: 查询快递到哪了，包括寄回去的退货到了没有、仓库签收没有。
      use_when:
        - 客户问包裹到哪了、几天能到、什么时候派送
        - 物流信息不更新，或显示已签收但没收到
        - 客户要快递单号、取件码，或问发的哪家快递
      not_for:
        - {text: 还没发货，催商家尽快发, instead: urge_shipment}
    parameters:
      type: object
      properties:
        order_number: &order_number
          type: string
          title: 订单号
          description: 订单号，在“我的订单”里可以看到。
          pattern: '^DD\d{6}$'
          examples: [DD104268]
      required: [order_number]
    examples:
      - {user: 帮我查下 DD104268 的物流, params: {order_number: DD104268}}
      - user: 我的快递怎么还没到
      - user: 东西在哪个驿站
      - user: 周五之前能送到吗
    returns: 快递公司、最新一条物流信息和预计送达时间。
    error_replies:
      S3001: 没有查到这个订单，麻烦您在“我的订单”里核对一下订单号。
      S2001: 快递公司的系统暂时没有响应，请您过几分钟再试。

  - name: urge_shipment
    title: 催发货
    version: 1.1.0
    owner: 物流组
    group: 配送
    permission: write
    tags: [订单]
    wording:
      summary: 为已付款但还没发货的订单催仓库加急发出。
      use_when:
        - 客户问什么时候发货，或抱怨一直是待发货
        - 客户着急用，要求尽快发、今天就发
      not_for:
        - {text: 已经发出，问快递到哪了, instead: track_parcel}
    parameters:
      type: object
      properties:
        order_number: *order_number
      required: [order_number]
    examples:
      - {user: DD104268 帮我催一下, params: {order_number: DD104268}}
      - user: 拍了三天了怎么还不发货
      - user: 预售的什么时候能发
    returns: 仓库承诺的最晚发货时间。

  - name: change_address
    title: 改收货地址
    version: 2.1.0
    owner: 物流组
    group: 配送
    permission: write
    tags: [订单]
    exclusive_with: [cancel_order]
    wording:
      summary: 修改未出库订单的收货地址、收件人或收货电话。
      use_when:
        - 客户地址填错了、门牌号写错了，或者搬家了
        - 客户想改寄到公司、学校或老家
      not_for:
        - {text: 更换账号绑定的手机号, instead: change_phone}
    parameters:
      type: object
      properties:
        order_number: &said_order_number
          <<: *order_number
          x-user-must-say: true
        city:
          type: string
          title: 城市
          description: 新地址所在的城市。
          examples: [杭州]
        address:
          type: string
          title: 详细地址
          description: 街道、小区和门牌号。
          examples: [青禾路 18 号 2 幢 501]
      required: [order_number]
    examples:
      - {user: DD104268 改寄到杭州, params: {order_number: DD104268, city: 杭州}}
      - user: 下单的时候地址选错了
      - user: 能不能改成送到我公司
    returns: 修改后的收货信息。
    error_replies:
      S4001: 这个订单已经出库，没法改地址了，您可以联系快递员转寄。

  - name: schedule_delivery
    title: 预约送货
    version: 1.2.0
    owner: 物流组
    group: 配送
    permission: write
    tags: [订单]
    wording:
      summary: 预约或更改送货上门的日期和时段。
      use_when:
        - 客户那天不在家、家里没人，想改天再送
        - 客户指定上午、下午、晚上或周末配送
    parameters:
      type: object
      properties:
        order_number: *order_number
        date:
          type: string
          format: date
          title: 送货日期
          description: 希望送货的那一天。
          x-user-must-say: true
        slot:
          type: string
          title: 时段
          description: 希望送货的时段。
          enum: [上午, 下午, 晚上]
        phone:
          type: string
          title: 联系电话
          description: 送货师傅联系客户用的电话。
      required: [order_number, date]
    examples:
      - {user: 能改到晚上送吗, params: {slot: 晚上}}
      - user: 我周一出差，晚两天再送
      - user: 约个时间让师傅送上门
    returns: 约好的日期和时段。

  - name: cancel_order
    title: 取消订单
    version: 1.1.0
    owner: 订单组
    group: 订单
    permission: write
    priority: 10
    tags: [订单]
    wording:
      summary: 取消还没发货的订单，货款原路退回。
      use_when:
        - 客户拍错了、拍多了，或重复下单
        - 客户不想要了，让商家别发了
      not_for:
        - {text: 注销账号, instead: close_account}
    parameters:
      type: object
      properties:
        order_number: *said_order_number
      required: [order_number]
    examples:
      - {user: 把 DD104268 取消掉, params: {order_number: DD104268}}
      - user: 手滑买错了，帮我撤单
      - user: 刚下的单还能取消吗
    returns: 将退回的金额。
    error_replies:
      S4001: 这个订单已经发出了，您可以拒收，或签收后申请七天无理由退货。

  - name: issue_invoice
    title: 开发票
    version: 1.0.0
    owner: 订单组
    group: 订单
    permission: write
    tags: [订单]
    wording:
      summary: 为订单开具或重开电子发票，并发到客户的邮箱。
      use_when:
        - 客户要开票报销，要普票或增值税专票
        - 发票抬头或税号写错了
    parameters:
      type: object
      properties:
        order_number: *order_number
        heading:
          type: string
          title: 抬头类型
          description: 发票开给个人还是单位。
          enum: [个人, 单位]
          default: 个人
        email:
          type: string
          format: email
          title: 邮箱
          description: 接收电子发票的邮箱。
          x-user-must-say: true
      required: [order_number]
    examples:
      - {user: DD104268 给我开张发票, params: {order_number: DD104268}}
      - {user: 我要开单位抬头的, params: {heading: 单位}}
    returns: 发票号码。

  - name: price_protection
    title: 申请价保
    version: 1.0.0
    owner: 订单组
    group: 订单
    permission: write
    tags: [订单, 资金]
    wording:
      summary: 商品在签收后 15 天内降价的，给客户退差价。
      use_when:
        - 客户说刚买完就降价了、买贵了，要求补差价
        - 客户问双十一、618 保不保价
    parameters:
      type: object
      properties:
        order_number: *order_number
      required: [order_number]
    examples:
      - {user: DD104268 申请价保, params: {order_number: DD104268}}
      - user: 昨天买的今天就便宜了三十块
    returns: 可退的差价金额。

  - name: return_item
    title: 申请退货
    version: 1.3.0
    owner: 售后组
    group: 售后
    permission: write
    tags: [退换]
    wording:
      summary: 为已签收的商品办理七天无理由退货，可以约上门取件。
      use_when:
        - 客户不喜欢、不合适，想把东西退掉
        - 客户问怎么退货、退货地址，或运费险怎么用
      not_for:
        - {text: 商品破损或少件, instead: report_damage}
    parameters:
      type: object
      properties:
        order_number: *order_number
        method:
          type: string
          title: 退回方式
          description: 商品怎么回到仓库。
          enum: [上门取件, 自行寄回]
          default: 上门取件
      required: [order_number]
    examples:
      - {user: DD104268 的台灯我要退货, params: {order_number: DD104268}}
      - user: 和图片不一样，我想退了
      - user: 衣服太大了，不想留
    returns: 售后单号和最晚寄出日期。

  - name: exchange_item
    title: 申请换货
    version: 1.0.0
    owner: 售后组
    group: 售后
    permission: write
    tags: [退换]
    exclusive_with: [return_item]
    wording:
      summary: 把已签收的商品换成同款的其他尺码或颜色。
      use_when:
        - 客户要求换货、调换
    parameters:
      type: object
      properties:
        order_number: *order_number
        size: &size
          type: string
          title: 尺码
          description: 想要的尺码。
          enum: [S, M, L, XL]
        colour: &colour
          type: string
          title: 颜色
          description: 想要的颜色。
          enum: [黑色, 白色, 蓝色, 绿色, 红色, 灰色]
      required: [order_number]
    examples:
      - {user: 能给我换成 M 码吗, params: {size: M}}
      - {user: 围巾想换个绿色的, params: {colour: 绿色}}
    returns: 换货单号。

  - name: refund_status
    title: 查退款
    version: 1.1.0
    owner: 售后组
    group: 售后
    permission: read
    tags: [退换, 资金]
    wording:
      summary: 查询退款进度，以及钱什么时候到账。
      use_when:
        - 客户的退款还没退到支付宝、微信、花呗或银行卡
        - 客户已经把商品寄回，问我们收到没有
    parameters:
      type: object
      properties:
        order_number: *order_number
      required: [order_number]
    examples:
      - {user: DD104268 退款了吗, params: {order_number: DD104268}}
      - user: 钱什么时候退给我
      - user: 我退回去的包裹你们收到了吗
    returns: 退款进度、金额和预计到账日期。

  - name: report_damage
    title: 破损少件理赔
    version: 1.0.0
    owner: 售后组
    group: 售后
    permission: write
    tags: [退换]
    wording:
      summary: 商品破损、少件、漏发或有质量问题时，登记理赔。
      use_when:
        - 收到的东西碎了、裂了、坏了、压烂了或者漏了
        - 食品过期、发霉、变质，或衣服开线、掉色
    parameters:
      type: object
      properties:
        order_number: *order_number
        remedy:
          type: string
          title: 处理方式
          description: 客户希望怎么处理。
          enum: [补发, 维修, 赔偿]
      required: [order_number]
    examples:
      - user: 一打开箱子花瓶就是碎的
      - {user: 买了三袋只收到两袋，给我补发, params: {remedy: 补发}}
      - user: 电水壶用了两天就不通电了
    returns: 理赔单号和上传照片的链接。

  - name: use_coupon
    title: 优惠券问题
    version: 1.2.0
    owner: 会员运营组
    group: 会员
    permission: read
    tags: [资金]
    wording:
      summary: 查询能领、能用的优惠券和红包，并说明用不了的原因。
      use_when:
        - 客户问有没有券、在哪领券、能不能叠加
        - 结算时满减或优惠码没有生效
      not_for:
        - {text: 买完之后降价, instead: price_protection}
    parameters:
      type: object
      properties:
        code:
          type: string
          title: 优惠码
          description: 客户手上的优惠码。
          pattern: '^[A-Z]{3,10}\d{2}$'
          examples: [XINREN10]
    examples:
      - {user: 优惠码 XINREN10 怎么用, params: {code: XINREN10}}
      - user: 满 199 减 30 的券为什么用不了
    returns: 可用的券及使用条件。

  - name: points_balance
    title: 查积分
    version: 1.0.0
    owner: 会员运营组
    group: 会员
    permission: read
    wording:
      summary: 查询会员积分的余额、有效期和会员等级。
      use_when:
        - 客户问有多少积分、能兑换什么、能抵多少钱
        - 客户问还差多少升级金卡
    examples:
      - user: 看看我的积分
      - user: 签到送的分年底会清零吗
    returns: 积分余额、即将过期的积分和会员等级。

  - name: check_stock
    title: 查库存
    version: 1.1.0
    owner: 商品组
    group: 商品
    permission: read
    wording:
      summary: 查询商品有没有现货，卖完的什么时候补货。
      use_when:
        - 客户问某个尺码或颜色还有没有货
        - 商品显示缺货、售罄或下架，客户问还会不会上架
    parameters:
      type: object
      properties:
        product:
          type: string
          title: 商品
          description: 客户说的商品名称。
          examples: [羊毛大衣]
        size: *size
        colour: *colour
        quantity:
          type: integer
          title: 数量
          description: 想要几件。
          minimum: 1
          maximum: 99
          default: 1
          x-unit: 件
    examples:
      - {user: 羊毛大衣蓝色的有货吗, params: {product: 羊毛大衣, colour: 蓝色}}
      - {user: 台灯库存还剩多少, params: {product: 台灯}}
      - {user: 这件外套有没有小一点的码, params: {product: 外套}}
    negative_examples:
      - {user: 把我买的换成蓝色, instead: exchange_item}
    returns: 库存数量和下一批到货日期。

  - name: change_phone
    title: 换绑手机号
    version: 2.0.0
    owner: 账号与客服组
    group: 账号
    permission: sensitive
    tags: [账号]
    wording:
      summary: 验证身份后，更换账号绑定的手机号。
      use_when:
        - 客户换号了，或原来的号码停机、不用了
        - 客户收不到验证码，登录不了
      not_for:
        - {text: 修改某个订单的收货电话, instead: change_address}
    parameters:
      type: object
      properties:
        phone:
          type: string
          title: 新手机号
          description: 要绑定的新手机号。
          pattern: '^1\d{10}$'
          x-user-must-say: true
      required: [phone]
    examples:
      - user: 我想改一下绑定的手机
      - user: 旧手机号怎么解绑
    instructions: 不要向客户索要短信验证码。发送身份验证链接，等客户自己完成。
    returns: 15 分钟内有效的验证链接。

  - name: close_account
    title: 注销账号
    version: 1.0.0
    owner: 账号与客服组
    group: 账号
    permission: sensitive
    tags: [账号]
    wording:
      summary: 永久注销客户的账号，并删除个人信息。
      use_when:
        - 客户要求销户，或删除自己的资料和购买记录
      not_for:
        - {text: 退订营销短信}
    examples:
      - user: 我要注销账户
      - user: 把我的信息全部删掉
    instructions: 先说明注销后无法恢复，积分和优惠券会一并作废。
    returns: 完成注销的日期。

  - name: talk_to_person
    title: 转人工
    version: 1.0.0
    owner: 账号与客服组
    group: 账号
    permission: read
    priority: 20
    wording:
      summary: 把对话转给人工客服。
      use_when:
        - 客户要找真人、找主管，或要求回电话
        - 客户要投诉，或说要打 12315
    parameters:
      type: object
      properties:
        phone:
          type: string
          title: 回电号码
          description: 客服回电用的手机号。
          pattern: '^1\d{10}$'
          x-user-must-say: true
    examples:
      - user: 给我转人工
      - user: 不想跟机器人说话
    returns: 客户的排队位置。
