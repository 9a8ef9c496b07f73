<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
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
