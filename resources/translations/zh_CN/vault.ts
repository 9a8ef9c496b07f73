<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>CreatePage</name>
    <message>
      <source>&amp;Create the vault</source>
      <translation>创建记忆库(&amp;C)</translation>
    </message>
    <message>
      <source>A passphrase can protect your memories instead. Remory will ask for it each time it starts.</source>
      <translation>可以改用口令来保护你的记忆。Remory 每次启动时都会询问口令。</translation>
    </message>
    <message>
      <source>Choose a passphrase</source>
      <translation>设置口令</translation>
    </message>
    <message>
      <source>Creating the vault…</source>
      <translation>正在创建记忆库…</translation>
    </message>
    <message>
      <source>Try the &amp;keyring again</source>
      <translation>重试系统密钥环(&amp;K)</translation>
    </message>
  </context>
  <context>
    <name>PassphraseDialog</name>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>Backups made before now still open with the old one.</source>
      <translation>此前的备份仍要用旧口令打开。</translation>
    </message>
    <message>
      <source>Choose a passphrase</source>
      <translation>设置口令</translation>
    </message>
  </context>
  <context>
    <name>PassphraseFields</name>
    <message>
      <source>&amp;Show what I type</source>
      <translation>显示输入内容(&amp;S)</translation>
    </message>
    <message>
      <source>Passphrase, at least {count} characters</source>
      <translation>口令，至少 {count} 个字符</translation>
    </message>
    <message>
      <source>That passphrase is too short.</source>
      <translation>口令太短。</translation>
    </message>
    <message>
      <source>The same again</source>
      <translation>再输入一次</translation>
    </message>
    <message>
      <source>The two passphrases differ.</source>
      <translation>两次输入的口令不一致。</translation>
    </message>
    <message>
      <source>Type the same one in both.</source>
      <translation>请在两处输入相同的口令。</translation>
    </message>
    <message>
      <source>Use at least {count} characters. A few unrelated words work well.</source>
      <translation>请使用至少 {count} 个字符。几个互不相关的词就很好。</translation>
    </message>
  </context>
  <context>
    <name>RecoveryDialog</name>
    <message>
      <source>&amp;Copied</source>
      <translation>已复制(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Copy</source>
      <translation>复制(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Later</source>
      <translation>以后再说(&amp;L)</translation>
    </message>
    <message>
      <source>I have &amp;saved it</source>
      <translation>我已保存(&amp;S)</translation>
    </message>
    <message>
      <source>If your keyring or passphrase is lost, only this key opens your memories. Keep it in a password manager or on paper, away from this computer. Anyone who has it and the vault can read them.</source>
      <translation>如果密钥环或口令丢失，只有这把密钥能打开你的记忆。请把它存进密码管理器或抄在纸上，不要放在这台电脑上。同时拿到它和记忆库的人都能读取你的记忆。</translation>
    </message>
    <message>
      <source>Your recovery key</source>
      <translation>你的恢复密钥</translation>
    </message>
  </context>
  <context>
    <name>RestoreDialog</name>
    <message>
      <source>&amp;Done</source>
      <translation>完成(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Open it</source>
      <translation>打开(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Restore</source>
      <translation>恢复(&amp;R)</translation>
    </message>
    <message>
      <source>Changes made since then, which are taken back: {what}.</source>
      <translation>此后的 {what} 处改动将被撤回。</translation>
    </message>
    <message>
      <source>It was made on {time}, and holds {memories}.</source>
      <translation>它创建于 {time}，包含 {memories}。</translation>
    </message>
    <message>
      <source>Restore a backup</source>
      <translation>恢复备份</translation>
    </message>
    <message>
      <source>The backup is restored</source>
      <translation>备份已恢复</translation>
    </message>
    <message>
      <source>The backup's passphrase or recovery key</source>
      <translation>备份的口令或恢复密钥</translation>
    </message>
    <message>
      <source>The present vault is kept among the backups, so you can go back to it.</source>
      <translation>当前的记忆库会保留在备份列表中，你随时可以换回来。</translation>
    </message>
  </context>
  <context>
    <name>RotateDialog</name>
    <message>
      <source>&amp;Done</source>
      <translation>完成(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Replace</source>
      <translation>更换(&amp;R)</translation>
    </message>
    <message>
      <source>Replace the encryption key</source>
      <translation>更换加密密钥</translation>
    </message>
    <message>
      <source>Replace the recovery &amp;key too</source>
      <translation>同时更换恢复密钥(&amp;K)</translation>
    </message>
    <message>
      <source>Show the new recovery &amp;key</source>
      <translation>显示新的恢复密钥(&amp;K)</translation>
    </message>
    <message>
      <source>The vault has a new key.</source>
      <translation>记忆库已换用新密钥。</translation>
    </message>
    <message>
      <source>The vault is encrypted anew. Agents must wait until that is done.</source>
      <translation>记忆库将重新加密。完成之前，智能体需要等待。</translation>
    </message>
    <message>
      <source>Your passphrase</source>
      <translation>你的口令</translation>
    </message>
  </context>
  <context>
    <name>UnlockPage</name>
    <message>
      <source>&amp;Show what I type</source>
      <translation>显示输入内容(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Unlock</source>
      <translation>解锁(&amp;U)</translation>
    </message>
    <message>
      <source>Agents can neither recall nor remember until you unlock it.</source>
      <translation>解锁之前，智能体既不能回忆，也不能记录。</translation>
    </message>
    <message>
      <source>Passphrase or recovery key</source>
      <translation>口令或恢复密钥</translation>
    </message>
    <message>
      <source>Recovery key, or nothing to try the keyring</source>
      <translation>恢复密钥；留空则尝试系统密钥环</translation>
    </message>
    <message>
      <source>Remory is locked</source>
      <translation>Remory 已锁定</translation>
    </message>
    <message>
      <source>Restore a backup…</source>
      <translation>恢复备份…</translation>
    </message>
  </context>
</TS>
