<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Guide</name>
    <message>
      <source>&amp;Back</source>
      <translation>上一步(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Finish</source>
      <translation>完成(&amp;F)</translation>
    </message>
    <message>
      <source>Choose your models</source>
      <translation>选择模型</translation>
    </message>
    <message>
      <source>Closing the window leaves it running in the tray. All of this can be changed later.</source>
      <translation>关闭窗口后，它会留在托盘中继续运行。这些设置以后都可以更改。</translation>
    </message>
    <message>
      <source>Con&amp;tinue</source>
      <translation>继续(&amp;T)</translation>
    </message>
    <message>
      <source>Connect your agents</source>
      <translation>连接你的智能体</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>It can capture conversations as they happen, with keys and passwords masked.</source>
      <translation>它可以实时采集对话，其中的密钥和密码会被遮盖。</translation>
    </message>
    <message>
      <source>It gives your AI agents a memory that lasts. Setting it up takes about two minutes.</source>
      <translation>它让你的 AI 智能体拥有持久的记忆。设置大约需要两分钟。</translation>
    </message>
    <message>
      <source>Keep Remory at hand</source>
      <translation>让 Remory 随时待命</translation>
    </message>
    <message>
      <source>S&amp;kip the rest</source>
      <translation>跳过其余步骤(&amp;K)</translation>
    </message>
    <message>
      <source>Save your recovery key</source>
      <translation>保存你的恢复密钥</translation>
    </message>
    <message>
      <source>Set-up</source>
      <translation>设置进度</translation>
    </message>
    <message>
      <source>Step {step} of {count}</source>
      <translation>第 {step} 步，共 {count} 步</translation>
    </message>
    <message>
      <source>They run on this computer, and a download carries on in the background. You can skip them: Remory then searches by keyword.</source>
      <translation>模型在这台电脑上运行，下载会在后台继续。也可以跳过，Remory 将按关键词搜索。</translation>
    </message>
    <message>
      <source>Welcome to Remory</source>
      <translation>欢迎使用 Remory</translation>
    </message>
    <message>
      <source>What should Remory take in?</source>
      <translation>让 Remory 收录哪些内容？</translation>
    </message>
    <message>
      <source>You choose what each one may see, and can change that or disconnect it at any time.</source>
      <translation>每个智能体能看到什么由你决定，也可以随时更改或断开。</translation>
    </message>
    <message>
      <source>Your memories are encrypted. If your keyring or passphrase is ever lost, only this key opens them. Keep it in a password manager or on paper, away from this computer.</source>
      <translation>你的记忆是加密的。一旦密钥环或口令丢失，只有这把密钥能打开它们。请把它存进密码管理器或抄在纸上，不要放在这台电脑上。</translation>
    </message>
  </context>
  <context>
    <name>SaveKey</name>
    <message>
      <source>&amp;Copied</source>
      <translation>已复制(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Copy</source>
      <translation>复制(&amp;C)</translation>
    </message>
    <message>
      <source>I have &amp;saved it somewhere safe</source>
      <translation>我已把它保存在安全的地方(&amp;S)</translation>
    </message>
    <message>
      <source>Your recovery key</source>
      <translation>你的恢复密钥</translation>
    </message>
  </context>
  <context>
    <name>Welcome</name>
    <message>
      <source>It is one encrypted file on this computer, and works with no network.</source>
      <translation>它只是这台电脑上的一个加密文件，不联网也能用。</translation>
    </message>
    <message>
      <source>One memory for every agent</source>
      <translation>所有智能体共用一份记忆</translation>
    </message>
    <message>
      <source>Private</source>
      <translation>私密</translation>
    </message>
    <message>
      <source>Remory asks when it is unsure. You can see, change or erase anything.</source>
      <translation>Remory 拿不准时会问你。任何内容你都可以查看、修改或抹除。</translation>
    </message>
    <message>
      <source>Restore a backup…</source>
      <translation>恢复备份…</translation>
    </message>
    <message>
      <source>Tell one of them something, and the others know it too.</source>
      <translation>告诉其中一个，其他的也就知道了。</translation>
    </message>
    <message>
      <source>You decide</source>
      <translation>由你做主</translation>
    </message>
  </context>
</TS>
