<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Application</name>
    <message>
      <source>&amp;Keep running</source>
      <translation>继续运行(&amp;K)</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>Keep Remory running for your agents?</source>
      <translation>让 Remory 继续为你的智能体运行吗？</translation>
    </message>
    <message>
      <source>Quit Remory?</source>
      <translation>退出 Remory？</translation>
    </message>
    <message>
      <source>This desktop has no tray. To get the window back, start Remory again.</source>
      <translation>此桌面没有托盘。再次启动 Remory 即可找回窗口。</translation>
    </message>
  </context>
  <context>
    <name>Commands</name>
    <message>
      <source>&amp;Add a memory…</source>
      <translation>添加记忆(&amp;A)…</translation>
    </message>
    <message>
      <source>&amp;Get started</source>
      <translation>入门设置(&amp;G)</translation>
    </message>
    <message>
      <source>&amp;Lock</source>
      <translation>锁定(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Open Remory</source>
      <translation>打开 Remory(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Quit Remory</source>
      <translation>退出 Remory(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Search memories</source>
      <translation>搜索记忆(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Unlock…</source>
      <translation>解锁(&amp;U)…</translation>
    </message>
    <message>
      <source>Ask or &amp;note…</source>
      <translation>提问或记录(&amp;N)…</translation>
    </message>
    <message>
      <source>S&amp;ettings</source>
      <translation>设置(&amp;E)</translation>
    </message>
    <message>
      <source>S&amp;tart again</source>
      <translation>重新启动(&amp;T)</translation>
    </message>
    <message>
      <source>Save your &amp;recovery key…</source>
      <translation>保存恢复密钥(&amp;R)…</translation>
    </message>
  </context>
  <context>
    <name>autostart</name>
    <message>
      <source>Check the permissions, or use the system's own list of login items.</source>
      <translation>请检查权限，或使用系统自带的登录项列表。</translation>
    </message>
    <message>
      <source>Starting at login could not be changed: {reason}.</source>
      <translation>无法更改开机启动：{reason}。</translation>
    </message>
  </context>
  <context>
    <name>remedies</name>
    <message>
      <source>A file could not be read or written.</source>
      <translation>无法读写文件。</translation>
    </message>
    <message>
      <source>A file is damaged.</source>
      <translation>文件已损坏。</translation>
    </message>
    <message>
      <source>A model could not be used.</source>
      <translation>无法使用模型。</translation>
    </message>
    <message>
      <source>Remory is locked.</source>
      <translation>Remory 已锁定。</translation>
    </message>
    <message>
      <source>Remory's engine does not answer.</source>
      <translation>Remory 的引擎没有响应。</translation>
    </message>
    <message>
      <source>That cannot be done just now.</source>
      <translation>现在无法这样做。</translation>
    </message>
    <message>
      <source>That could not be found.</source>
      <translation>没有找到。</translation>
    </message>
    <message>
      <source>That did not work.</source>
      <translation>操作没有成功。</translation>
    </message>
    <message>
      <source>That is too large.</source>
      <translation>内容太大。</translation>
    </message>
    <message>
      <source>That key does not fit.</source>
      <translation>密钥不正确。</translation>
    </message>
    <message>
      <source>That was not accepted.</source>
      <translation>输入未被接受。</translation>
    </message>
  </context>
  <context>
    <name>wording</name>
    <message>
      <source>1 memory</source>
      <translation>1 条记忆</translation>
    </message>
    <message>
      <source>Cannot start</source>
      <translation>无法启动</translation>
    </message>
    <message>
      <source>Checking a model…</source>
      <translation>正在检查模型…</translation>
    </message>
    <message>
      <source>Decision</source>
      <translation>决定</translation>
    </message>
    <message>
      <source>Deleted at its source</source>
      <translation>已在来源处删除</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Dreaming…</source>
      <translation>正在做梦…</translation>
    </message>
    <message>
      <source>Dropped</source>
      <translation>已放弃</translation>
    </message>
    <message>
      <source>Event</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>Expired</source>
      <translation>已过期</translation>
    </message>
    <message>
      <source>Fact</source>
      <translation>事实</translation>
    </message>
    <message>
      <source>Forgotten</source>
      <translation>已遗忘</translation>
    </message>
    <message>
      <source>Handoff</source>
      <translation>交接</translation>
    </message>
    <message>
      <source>Indexing, {count} to go</source>
      <translation>正在索引，还剩 {count} 项</translation>
    </message>
    <message>
      <source>Insight</source>
      <translation>洞见</translation>
    </message>
    <message>
      <source>Installing a model…</source>
      <translation>正在安装模型…</translation>
    </message>
    <message>
      <source>Its message is gone</source>
      <translation>来源消息已不在</translation>
    </message>
    <message>
      <source>Locked</source>
      <translation>已锁定</translation>
    </message>
    <message>
      <source>Log</source>
      <translation>日志</translation>
    </message>
    <message>
      <source>Merged into another</source>
      <translation>已并入其他记忆</translation>
    </message>
    <message>
      <source>Message</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>Needs attention</source>
      <translation>需要处理</translation>
    </message>
    <message>
      <source>No memories</source>
      <translation>没有记忆</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>笔记</translation>
    </message>
    <message>
      <source>Preference</source>
      <translation>偏好</translation>
    </message>
    <message>
      <source>Procedure</source>
      <translation>步骤</translation>
    </message>
    <message>
      <source>Profile</source>
      <translation>个人资料</translation>
    </message>
    <message>
      <source>Pruned</source>
      <translation>已清理</translation>
    </message>
    <message>
      <source>Replaced</source>
      <translation>已被取代</translation>
    </message>
    <message>
      <source>Saved, without all that follows a private tag that is never closed.</source>
      <translation>已保存，但私密标签没有闭合，其后的内容均未保存。</translation>
    </message>
    <message>
      <source>Saved, without the text that is marked private.</source>
      <translation>已保存，标为私密的文字未保存。</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>Stopped unexpectedly</source>
      <translation>意外停止</translation>
    </message>
    <message>
      <source>Task</source>
      <translation>任务</translation>
    </message>
    <message>
      <source>Today {time}</source>
      <translation>今天 {time}</translation>
    </message>
    <message>
      <source>Undone</source>
      <translation>已撤销</translation>
    </message>
    <message>
      <source>Up to date</source>
      <translation>已是最新</translation>
    </message>
    <message>
      <source>Waiting to be set up</source>
      <translation>等待设置</translation>
    </message>
    <message>
      <source>Yesterday</source>
      <translation>昨天</translation>
    </message>
    <message>
      <source>You</source>
      <translation>你</translation>
    </message>
    <message>
      <source>d MMM yyyy</source>
      <translation>yyyy年M月d日</translation>
    </message>
    <message>
      <source>{count} memories</source>
      <translation>{count} 条记忆</translation>
    </message>
  </context>
</TS>
