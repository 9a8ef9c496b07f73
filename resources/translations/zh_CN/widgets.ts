<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Banner</name>
    <message>
      <source>Dismiss</source>
      <translation>关闭</translation>
    </message>
  </context>
  <context>
    <name>Dialog</name>
    <message>
      <source>&amp;Discard</source>
      <translation>放弃(&amp;D)</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>What you typed is not saved yet.</source>
      <translation>你输入的内容还没有保存。</translation>
    </message>
  </context>
  <context>
    <name>Feedback</name>
    <message>
      <source>&amp;Undo</source>
      <translation>撤销(&amp;U)</translation>
    </message>
  </context>
  <context>
    <name>OnlyMeSwitch</name>
    <message>
      <source>&amp;Only me</source>
      <translation>仅自己可见(&amp;O)</translation>
    </message>
    <message>
      <source>No agent can see it.</source>
      <translation>任何智能体都看不到。</translation>
    </message>
    <message>
      <source>Only me</source>
      <translation>仅自己可见</translation>
    </message>
  </context>
  <context>
    <name>RevealButton</name>
    <message>
      <source>Hide</source>
      <translation>隐藏</translation>
    </message>
    <message>
      <source>Reveal</source>
      <translation>显示</translation>
    </message>
  </context>
</TS>
