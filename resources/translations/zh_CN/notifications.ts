<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>notifications</name>
    <message>
      <source>A dream has a proposal</source>
      <translation>梦境有一个提议</translation>
    </message>
    <message>
      <source>A few answers will keep your agents from using what is wrong or out of date.</source>
      <translation>回答几个问题，智能体就不会再用错误或过时的信息。</translation>
    </message>
    <message>
      <source>A memory is uncertain</source>
      <translation>一条记忆不太确定</translation>
    </message>
    <message>
      <source>An agent waits for your approval</source>
      <translation>智能体在等待你的批准</translation>
    </message>
    <message>
      <source>An important memory is fading</source>
      <translation>一条重要的记忆正在淡去</translation>
    </message>
    <message>
      <source>Answered</source>
      <translation>已回答</translation>
    </message>
    <message>
      <source>Ask tomorrow</source>
      <translation>明天再问</translation>
    </message>
    <message>
      <source>Memories repeat each other</source>
      <translation>几条记忆互相重复</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Read the diary</source>
      <translation>查看日记</translation>
    </message>
    <message>
      <source>Remory dreamed last night</source>
      <translation>Remory 昨晚做了个梦</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>审阅</translation>
    </message>
    <message>
      <source>The dream is over</source>
      <translation>梦境结束了</translation>
    </message>
    <message>
      <source>To answer, choose Review in Remory's menu.</source>
      <translation>要回答，请在 Remory 的菜单中选择“审阅”。</translation>
    </message>
    <message>
      <source>Two memories disagree</source>
      <translation>两条记忆互相矛盾</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Your agents need to know more</source>
      <translation>智能体需要了解更多</translation>
    </message>
  </context>
</TS>
