<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>QuickNote</name>
    <message>
      <source>Enter to remember · Shift+Enter for a new line</source>
      <translation>Enter 记住 · Shift+Enter 换行</translation>
    </message>
    <message>
      <source>Quick note</source>
      <translation>速记</translation>
    </message>
    <message>
      <source>Remember</source>
      <translation>记住</translation>
    </message>
    <message>
      <source>Remembered.</source>
      <translation>已记住。</translation>
    </message>
    <message>
      <source>Remory already had that.</source>
      <translation>Remory 已经有这条记忆了。</translation>
    </message>
    <message>
      <source>What should your agents know?</source>
      <translation>你的智能体应该知道些什么？</translation>
    </message>
  </context>
  <context>
    <name>Tray</name>
    <message>
      <source>Remory: {status}</source>
      <translation>Remory：{status}</translation>
    </message>
  </context>
  <context>
    <name>TrayMenu</name>
    <message>
      <source>&amp;Dream now</source>
      <translation>立即做梦(&amp;D)</translation>
    </message>
    <message>
      <source>End the snoo&amp;ze (until {time})</source>
      <translation>恢复通知，已暂停至 {time}(&amp;Z)</translation>
    </message>
    <message>
      <source>For 4 hours</source>
      <translation>4 小时</translation>
    </message>
    <message>
      <source>For an hour</source>
      <translation>1 小时</translation>
    </message>
    <message>
      <source>Pause &amp;capture</source>
      <translation>暂停采集(&amp;C)</translation>
    </message>
    <message>
      <source>Quick &amp;note…</source>
      <translation>速记(&amp;N)…</translation>
    </message>
    <message>
      <source>Re&amp;view</source>
      <translation>审阅(&amp;V)</translation>
    </message>
    <message>
      <source>Re&amp;view ({count})</source>
      <translation>审阅 {count} 个问题(&amp;V)</translation>
    </message>
    <message>
      <source>Resume &amp;capture</source>
      <translation>恢复采集(&amp;C)</translation>
    </message>
    <message>
      <source>Snoo&amp;ze notifications</source>
      <translation>暂停通知(&amp;Z)</translation>
    </message>
    <message>
      <source>Until the morning</source>
      <translation>直到早上</translation>
    </message>
    <message>
      <source>{status}, capture paused</source>
      <translation>{status}，采集已暂停</translation>
    </message>
  </context>
</TS>
