<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>EnginePage</name>
    <message>
      <source>&amp;Start again</source>
      <translation>重新启动(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Try again</source>
      <translation>重试(&amp;T)</translation>
    </message>
    <message>
      <source>It is starting again.</source>
      <translation>正在重新启动。</translation>
    </message>
    <message>
      <source>Remory cannot start</source>
      <translation>Remory 无法启动</translation>
    </message>
    <message>
      <source>Remory has been stopped</source>
      <translation>Remory 已停止</translation>
    </message>
    <message>
      <source>Remory keeps stopping</source>
      <translation>Remory 反复停止</translation>
    </message>
    <message>
      <source>Remory stopped unexpectedly</source>
      <translation>Remory 意外停止</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>The log is {path}.</source>
      <translation>日志位于 {path}。</translation>
    </message>
    <message>
      <source>Your memories are safe in the vault.</source>
      <translation>你的记忆安全地保存在记忆库中。</translation>
    </message>
  </context>
  <context>
    <name>Entry</name>
    <message>
      <source>{count} waiting</source>
      <translation>{count} 项待处理</translation>
    </message>
  </context>
  <context>
    <name>MainWindow</name>
    <message>
      <source>Remembered.</source>
      <translation>已记住。</translation>
    </message>
    <message>
      <source>Remory already had that memory, so it was not stored twice.</source>
      <translation>Remory 已有这条记忆，没有重复保存。</translation>
    </message>
  </context>
  <context>
    <name>Notices</name>
    <message>
      <source>Open the log</source>
      <translation>打开日志</translation>
    </message>
    <message>
      <source>Remory has looked for models and retried its background work.</source>
      <translation>Remory 已重新查找模型并重试后台任务。</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Save your recovery key. Without it, a lost keyring or passphrase means lost memories.</source>
      <translation>请保存恢复密钥。没有它，一旦丢失密钥环或口令，记忆就无法找回。</translation>
    </message>
    <message>
      <source>See backups</source>
      <translation>查看备份</translation>
    </message>
    <message>
      <source>See capture</source>
      <translation>查看采集</translation>
    </message>
    <message>
      <source>See models</source>
      <translation>查看模型</translation>
    </message>
    <message>
      <source>Show the &amp;key</source>
      <translation>显示密钥(&amp;K)</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
  </context>
  <context>
    <name>Workspace</name>
    <message>
      <source>&amp;Lock</source>
      <translation>锁定(&amp;L)</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Dreams</source>
      <translation>梦境</translation>
    </message>
    <message>
      <source>Forgotten</source>
      <translation>已遗忘</translation>
    </message>
    <message>
      <source>Get started</source>
      <translation>入门设置</translation>
    </message>
    <message>
      <source>Graph</source>
      <translation>图谱</translation>
    </message>
    <message>
      <source>Home</source>
      <translation>首页</translation>
    </message>
    <message>
      <source>Memories</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>审阅</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
  </context>
</TS>
