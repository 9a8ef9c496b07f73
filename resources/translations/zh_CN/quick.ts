<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>QuickBox</name>
    <message>
      <source>&amp;Ask</source>
      <translation>提问(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Note</source>
      <translation>记录(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Undo</source>
      <translation>撤销(&amp;U)</translation>
    </message>
    <message>
      <source>Ask or note</source>
      <translation>提问或记录</translation>
    </message>
    <message>
      <source>Ask, or note something with #tags</source>
      <translation>提问，或记下一件事（可加 #标签）</translation>
    </message>
    <message>
      <source>Noted for only you. No agent can see it.</source>
      <translation>已记下，仅你可见，智能体看不到。</translation>
    </message>
    <message>
      <source>Noted.</source>
      <translation>已记下。</translation>
    </message>
    <message>
      <source>Remory already had that.</source>
      <translation>Remory 已有这条记忆。</translation>
    </message>
    <message>
      <source>Remory is starting…</source>
      <translation>Remory 正在启动…</translation>
    </message>
  </context>
  <context>
    <name>QuickWindow</name>
    <message>
      <source>Ask or note</source>
      <translation>提问或记录</translation>
    </message>
  </context>
  <context>
    <name>ReplyView</name>
    <message>
      <source>An agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Answer</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>Imported</source>
      <translation>导入的</translation>
    </message>
    <message>
      <source>Learned by Remory</source>
      <translation>Remory 学到的</translation>
    </message>
    <message>
      <source>No sure answer. This is the closest:</source>
      <translation>没有确切的答案，最接近的是：</translation>
    </message>
    <message>
      <source>Noted by {agent}</source>
      <translation>{agent} 记下的</translation>
    </message>
    <message>
      <source>Opens it in the window</source>
      <translation>在窗口中打开</translation>
    </message>
    <message>
      <source>Remory has nothing on that.</source>
      <translation>Remory 没有这方面的记忆。</translation>
    </message>
    <message>
      <source>The chat model is writing an answer…</source>
      <translation>对话模型正在写回答…</translation>
    </message>
    <message>
      <source>Your note</source>
      <translation>你的记录</translation>
    </message>
    <message>
      <source>another memory disagrees</source>
      <translation>与另一条记忆矛盾</translation>
    </message>
    <message>
      <source>{speaker}, in a conversation</source>
      <translation>{speaker}在对话中所说</translation>
    </message>
    <message>
      <source>{title}, page {page}</source>
      <translation>{title}，第 {page} 页</translation>
    </message>
  </context>
</TS>
