<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Backups</name>
    <message>
      <source>Back up now</source>
      <translation>立即备份</translation>
    </message>
    <message>
      <source>Backed up to {path}</source>
      <translation>已备份到 {path}</translation>
    </message>
    <message>
      <source>Backups</source>
      <translation>备份</translation>
    </message>
    <message>
      <source>Before a restore</source>
      <translation>恢复之前</translation>
    </message>
    <message>
      <source>Before an upgrade</source>
      <translation>升级之前</translation>
    </message>
    <message>
      <source>Change…</source>
      <translation>更改…</translation>
    </message>
    <message>
      <source>Checks the vault for damage and for tampering.</source>
      <translation>检查记忆库是否损坏或被篡改。</translation>
    </message>
    <message>
      <source>Damaged</source>
      <translation>已损坏</translation>
    </message>
    <message>
      <source>Encrypted, in {folder}</source>
      <translation>已加密，位于 {folder}</translation>
    </message>
    <message>
      <source>Encryption key</source>
      <translation>加密密钥</translation>
    </message>
    <message>
      <source>Everything as Markdown files, not encrypted.</source>
      <translation>把全部内容导出为 Markdown 文件，不加密。</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>From a file…</source>
      <translation>从文件…</translation>
    </message>
    <message>
      <source>Health</source>
      <translation>健康状况</translation>
    </message>
    <message>
      <source>Keys</source>
      <translation>密钥</translation>
    </message>
    <message>
      <source>Last uploaded: {time}</source>
      <translation>上次上传：{time}</translation>
    </message>
    <message>
      <source>Next: {time}</source>
      <translation>下次：{time}</translation>
    </message>
    <message>
      <source>Opens the vault and its backups when all else is lost.</source>
      <translation>其他方式都失效时，用它打开记忆库及其备份。</translation>
    </message>
    <message>
      <source>Opens the vault with no keyring.</source>
      <translation>没有系统密钥环也能打开记忆库。</translation>
    </message>
    <message>
      <source>Passphrase</source>
      <translation>口令</translation>
    </message>
    <message>
      <source>Problems found: {count}</source>
      <translation>发现 {count} 个问题</translation>
    </message>
    <message>
      <source>Recovery key</source>
      <translation>恢复密钥</translation>
    </message>
    <message>
      <source>Replace it if it may have been seen.</source>
      <translation>如果它可能已经泄露，请更换。</translation>
    </message>
    <message>
      <source>Replace…</source>
      <translation>更换…</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restore the latest backup.</source>
      <translation>请恢复最近的备份。</translation>
    </message>
    <message>
      <source>Restore…</source>
      <translation>恢复…</translation>
    </message>
    <message>
      <source>Save a backup</source>
      <translation>保存备份</translation>
    </message>
    <message>
      <source>Save a copy…</source>
      <translation>另存一份…</translation>
    </message>
    <message>
      <source>Scheduled</source>
      <translation>定时</translation>
    </message>
    <message>
      <source>Set…</source>
      <translation>设置…</translation>
    </message>
    <message>
      <source>Show…</source>
      <translation>显示…</translation>
    </message>
    <message>
      <source>The new passphrase is set.</source>
      <translation>新口令已生效。</translation>
    </message>
    <message>
      <source>The vault is sound.</source>
      <translation>记忆库完好。</translation>
    </message>
    <message>
      <source>There is no backup on this computer yet.</source>
      <translation>这台电脑上还没有备份。</translation>
    </message>
    <message>
      <source>Verify</source>
      <translation>校验</translation>
    </message>
    <message>
      <source>Working</source>
      <translation>正在处理</translation>
    </message>
  </context>
  <context>
    <name>EndpointDialog</name>
    <message>
      <source>&amp;Use it</source>
      <translation>使用(&amp;U)</translation>
    </message>
    <message>
      <source>A model at an endpoint</source>
      <translation>使用服务端点上的模型</translation>
    </message>
    <message>
      <source>API key</source>
      <translation>API 密钥</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>If it needs one</source>
      <translation>如果需要的话</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Protocol</source>
      <translation>协议</translation>
    </message>
    <message>
      <source>Such as Ollama or LM Studio on this computer.</source>
      <translation>例如这台电脑上的 Ollama 或 LM Studio。</translation>
    </message>
    <message>
      <source>The text of your memories will leave this computer for {host}.</source>
      <translation>你的记忆内容将离开这台电脑，发送到 {host}。</translation>
    </message>
    <message>
      <source>With another search model, every memory is indexed again.</source>
      <translation>更换搜索模型后，所有记忆都会重新索引。</translation>
    </message>
  </context>
  <context>
    <name>ModelRow</name>
    <message>
      <source>, </source>
      <translation>、</translation>
    </message>
    <message>
      <source>Answers questions, makes notes clearer and sums up projects. Optional.</source>
      <translation>回答问题、把笔记写得更清楚、总结项目。可选。</translation>
    </message>
    <message>
      <source>At an endpoint…</source>
      <translation>使用服务端点…</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Chat model</source>
      <translation>对话模型</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>测试</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在测试…</translation>
    </message>
    <message>
      <source>Converting…</source>
      <translation>正在转换…</translation>
    </message>
    <message>
      <source>Copying: {done} of {total}</source>
      <translation>正在复制：{done} / {total}</translation>
    </message>
    <message>
      <source>Download {size}</source>
      <translation>下载 {size}</translation>
    </message>
    <message>
      <source>Downloading: {done} of {total}</source>
      <translation>正在下载：{done} / {total}</translation>
    </message>
    <message>
      <source>Failed the check</source>
      <translation>未通过测试</translation>
    </message>
    <message>
      <source>Finds memories by meaning, across languages. Recommended.</source>
      <translation>按含义查找记忆，可以跨语言。推荐安装。</translation>
    </message>
    <message>
      <source>From a file…</source>
      <translation>从文件…</translation>
    </message>
    <message>
      <source>In use</source>
      <translation>使用中</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>安装</translation>
    </message>
    <message>
      <source>Learns from your conversations. It comes with the search model's download.</source>
      <translation>从你的对话中学习。随搜索模型一同下载。</translation>
    </message>
    <message>
      <source>Makes a deep search more exact. Optional; English only.</source>
      <translation>让深度搜索更准确。可选，仅支持英文。</translation>
    </message>
    <message>
      <source>Newer: {name}</source>
      <translation>新版：{name}</translation>
    </message>
    <message>
      <source>Not in use</source>
      <translation>未使用</translation>
    </message>
    <message>
      <source>Passed in Chinese: {tasks}</source>
      <translation>中文通过的任务：{tasks}</translation>
    </message>
    <message>
      <source>Passed in English: {tasks}</source>
      <translation>英文通过的任务：{tasks}</translation>
    </message>
    <message>
      <source>Reader</source>
      <translation>阅读模型</translation>
    </message>
    <message>
      <source>Remory has never been run with this model. After the download, a check shows what it can do.</source>
      <translation>Remory 从未实际运行过这个模型。下载后会先测试它能胜任哪些任务。</translation>
    </message>
    <message>
      <source>Reranker</source>
      <translation>重排模型</translation>
    </message>
    <message>
      <source>Search model</source>
      <translation>搜索模型</translation>
    </message>
    <message>
      <source>The text of your memories leaves this computer for {host}.</source>
      <translation>你的记忆内容会离开这台电脑，发送到 {host}。</translation>
    </message>
    <message>
      <source>Turn off</source>
      <translation>停用</translation>
    </message>
    <message>
      <source>Update</source>
      <translation>更新</translation>
    </message>
    <message>
      <source>Update ({size})</source>
      <translation>更新（{size}）</translation>
    </message>
    <message>
      <source>Use it</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>Use it anyway</source>
      <translation>仍然使用</translation>
    </message>
    <message>
      <source>Used for every task, whatever the check says.</source>
      <translation>无论测试结果如何，都用于所有任务。</translation>
    </message>
    <message>
      <source>Waiting…</source>
      <translation>正在等待…</translation>
    </message>
    <message>
      <source>answers</source>
      <translation>回答问题</translation>
    </message>
    <message>
      <source>clearer notes</source>
      <translation>改写笔记</translation>
    </message>
    <message>
      <source>every task</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>insights</source>
      <translation>洞察</translation>
    </message>
    <message>
      <source>joining notes</source>
      <translation>合并笔记</translation>
    </message>
    <message>
      <source>no task</source>
      <translation>无</translation>
    </message>
    <message>
      <source>relations</source>
      <translation>关系</translation>
    </message>
    <message>
      <source>search hints</source>
      <translation>搜索提示</translation>
    </message>
    <message>
      <source>summaries</source>
      <translation>总结</translation>
    </message>
    <message>
      <source>topics</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>{count} of {total} answers were cut off. The model may think too long before it answers.</source>
      <translation>{total} 个回答中有 {count} 个被截断。模型可能在回答前思考得太久。</translation>
    </message>
  </context>
  <context>
    <name>Models</name>
    <message>
      <source>A model in a GGUF file</source>
      <translation>GGUF 格式的模型文件</translation>
    </message>
  </context>
  <context>
    <name>SettingRow</name>
    <message>
      <source>Back to the default</source>
      <translation>恢复默认值</translation>
    </message>
    <message>
      <source>Remove it</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Reset {setting}</source>
      <translation>重置“{setting}”</translation>
    </message>
  </context>
  <context>
    <name>SettingsPage</name>
    <message>
      <source>Advanced</source>
      <translation>高级</translation>
    </message>
    <message>
      <source>Backup and keys</source>
      <translation>备份与密钥</translation>
    </message>
    <message>
      <source>General</source>
      <translation>通用</translation>
    </message>
    <message>
      <source>Go through the first set-up again</source>
      <translation>重新进行初始设置</translation>
    </message>
    <message>
      <source>Groups of settings</source>
      <translation>设置分组</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>No setting matches</source>
      <translation>没有匹配的设置</translation>
    </message>
    <message>
      <source>Remory works well with these as they are.</source>
      <translation>这些设置保持默认即可。</translation>
    </message>
    <message>
      <source>Search settings</source>
      <translation>搜索设置</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Try another word.</source>
      <translation>换个词试试。</translation>
    </message>
    <message>
      <source>Use a model of your own…</source>
      <translation>使用自己的模型…</translation>
    </message>
  </context>
  <context>
    <name>ShortcutRow</name>
    <message>
      <source>Your desktop has set it to: {keys}</source>
      <translation>桌面把它设成了：{keys}</translation>
    </message>
  </context>
  <context>
    <name>StartAtLogin</name>
    <message>
      <source>A demo cannot start at login.</source>
      <translation>演示不能在登录时启动。</translation>
    </message>
    <message>
      <source>Remory waits in the tray, ready for you and your agents.</source>
      <translation>Remory 会在托盘中待命，供你和智能体随时使用。</translation>
    </message>
    <message>
      <source>Start at login</source>
      <translation>登录时启动</translation>
    </message>
  </context>
  <context>
    <name>ThisComputer</name>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Light or dark windows.</source>
      <translation>窗口使用浅色还是深色。</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
  </context>
  <context>
    <name>_LinesRow</name>
    <message>
      <source>One on each line</source>
      <translation>每行一项</translation>
    </message>
    <message>
      <source>One on each line, as name: text</source>
      <translation>每行一项，格式为 名称: 内容</translation>
    </message>
    <message>
      <source>Start each line with a name and a colon.</source>
      <translation>每行请以名称和英文冒号开头。</translation>
    </message>
  </context>
  <context>
    <name>_NumberRow</name>
    <message>
      <source>Use a number from {least} to {most}.</source>
      <translation>请输入 {least} 到 {most} 之间的数。</translation>
    </message>
    <message>
      <source>Use a whole number from {least} to {most}.</source>
      <translation>请输入 {least} 到 {most} 之间的整数。</translation>
    </message>
  </context>
  <context>
    <name>_ScheduleRow</name>
    <message>
      <source>A cron expression</source>
      <translation>cron 表达式</translation>
    </message>
    <message>
      <source>Every day at {hour:02}:00</source>
      <translation>每天 {hour:02}:00</translation>
    </message>
  </context>
  <context>
    <name>_SecretRow</name>
    <message>
      <source>Not set</source>
      <translation>未设置</translation>
    </message>
    <message>
      <source>Saved, and never shown. Type to replace it</source>
      <translation>已保存，不会显示。输入新值即可替换</translation>
    </message>
  </context>
  <context>
    <name>_TextRow</name>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
  </context>
  <context>
    <name>names</name>
    <message>
      <source>Backups</source>
      <translation>备份</translation>
    </message>
    <message>
      <source>Capture</source>
      <translation>采集</translation>
    </message>
    <message>
      <source>Compatibility</source>
      <translation>兼容性</translation>
    </message>
    <message>
      <source>Context for agents</source>
      <translation>智能体的上下文</translation>
    </message>
    <message>
      <source>Dreams</source>
      <translation>梦境</translation>
    </message>
    <message>
      <source>General</source>
      <translation>通用</translation>
    </message>
    <message>
      <source>Learning and review</source>
      <translation>学习与审阅</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Notifications</source>
      <translation>通知</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Privacy</source>
      <translation>隐私</translation>
    </message>
    <message>
      <source>Ranking</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Your memory</source>
      <translation>你的记忆</translation>
    </message>
  </context>
</TS>
