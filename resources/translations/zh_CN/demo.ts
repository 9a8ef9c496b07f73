<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Conversation</name>
    <message>
      <source>Anything, in your own words</source>
      <translation>用你自己的话说点什么</translation>
    </message>
    <message>
      <source>Nothing in that sounded lasting, so Remory took no note.</source>
      <translation>这句话里没有长期有效的内容，所以 Remory 没有记下。</translation>
    </message>
    <message>
      <source>Remory is reading…</source>
      <translation>Remory 正在阅读…</translation>
    </message>
    <message>
      <source>Remory took a note of that. It is under “Learned lately”.</source>
      <translation>Remory 记下了，就在“最近学到的”里。</translation>
    </message>
    <message>
      <source>Say to your agent:</source>
      <translation>对智能体说：</translation>
    </message>
    <message>
      <source>Send</source>
      <translation>发送</translation>
    </message>
    <message>
      <source>To learn, Remory needs the search model. Download it in Settings, under Models.</source>
      <translation>Remory 需要搜索模型才能学习。请在“设置”的“模型”中下载。</translation>
    </message>
  </context>
  <context>
    <name>DemoWindow</name>
    <message>
      <source>Demo</source>
      <translation>演示</translation>
    </message>
    <message>
      <source>End the demo</source>
      <translation>结束演示</translation>
    </message>
    <message>
      <source>Getting the demo ready</source>
      <translation>正在准备演示</translation>
    </message>
    <message>
      <source>Remory demo</source>
      <translation>Remory 演示</translation>
    </message>
    <message>
      <source>Remory is making up a few months of someone's work. This takes a moment.</source>
      <translation>Remory 正在虚构一个人几个月来的工作，请稍候。</translation>
    </message>
    <message>
      <source>The demo could not be set up</source>
      <translation>无法准备演示</translation>
    </message>
    <message>
      <source>The demo's passphrase is “{passphrase}”.</source>
      <translation>演示的口令是“{passphrase}”。</translation>
    </message>
    <message>
      <source>These memories are invented. Try anything: it is all deleted when you close.</source>
      <translation>这些记忆都是虚构的。请随意尝试，关闭后会全部删除。</translation>
    </message>
  </context>
</TS>
