<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>AccessDialog</name>
    <message>
      <source>&amp;All my projects</source>
      <translation>我的所有项目(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Connect</source>
      <translation>连接(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Only the projects that I choose</source>
      <translation>仅限我选择的项目(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Read only</source>
      <translation>只读(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>Choose at least one project, or your personal notes.</source>
      <translation>请至少选择一个项目或个人笔记。</translation>
    </message>
    <message>
      <source>It cannot add, change or forget anything.</source>
      <translation>它不能添加、修改或遗忘任何内容。</translation>
    </message>
    <message>
      <source>Let it search &amp;without asking me each time</source>
      <translation>允许它搜索时不必每次问我(&amp;W)</translation>
    </message>
    <message>
      <source>My &amp;personal notes</source>
      <translation>我的个人笔记(&amp;P)</translation>
    </message>
    <message>
      <source>No agent ever sees what you mark “Only me”.</source>
      <translation>标为“仅自己可见”的内容，任何智能体都看不到。</translation>
    </message>
    <message>
      <source>Remory knows no project yet. You can add them here later.</source>
      <translation>Remory 还不知道任何项目。以后可以在这里添加。</translation>
    </message>
    <message>
      <source>See the change to its settings…</source>
      <translation>查看对其设置的改动…</translation>
    </message>
    <message>
      <source>What is about you, and all that belongs to no project.</source>
      <translation>关于你本人的内容，以及不属于任何项目的内容。</translation>
    </message>
    <message>
      <source>What may {agent} see?</source>
      <translation>{agent} 可以看到什么？</translation>
    </message>
  </context>
  <context>
    <name>Activity</name>
    <message>
      <source>Activity</source>
      <translation>活动</translation>
    </message>
    <message>
      <source>Added messages</source>
      <translation>添加了消息</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Allow again</source>
      <translation>重新允许</translation>
    </message>
    <message>
      <source>Changed</source>
      <translation>做了修改</translation>
    </message>
    <message>
      <source>Changes: {count}</source>
      <translation>改动：{count} 处</translation>
    </message>
    <message>
      <source>Context at the start of a conversation</source>
      <translation>对话开始时的上下文</translation>
    </message>
    <message>
      <source>Every agent</source>
      <translation>所有智能体</translation>
    </message>
    <message>
      <source>Forgot</source>
      <translation>遗忘了</translation>
    </message>
    <message>
      <source>Given: {count}</source>
      <translation>给出 {count} 条</translation>
    </message>
    <message>
      <source>Keep it out of what agents are given unasked in this project. A search still finds it.</source>
      <translation>在此项目中不再主动把它提供给智能体。搜索时仍能找到。</translation>
    </message>
    <message>
      <source>Match {score:.0%}</source>
      <translation>匹配度 {score:.0%}</translation>
    </message>
    <message>
      <source>Nothing was found for it.</source>
      <translation>这次没有找到任何内容。</translation>
    </message>
    <message>
      <source>Nothing yet</source>
      <translation>还没有活动</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Opened a memory</source>
      <translation>打开了一条记忆</translation>
    </message>
    <message>
      <source>Outside any project</source>
      <translation>项目之外</translation>
    </message>
    <message>
      <source>Passed on your answer</source>
      <translation>转达了你的回答</translation>
    </message>
    <message>
      <source>Read whole</source>
      <translation>已读全文</translation>
    </message>
    <message>
      <source>Remembered</source>
      <translation>记住了</translation>
    </message>
    <message>
      <source>The change is undone.</source>
      <translation>改动已撤销。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undone</source>
      <translation>已撤销</translation>
    </message>
    <message>
      <source>What to show</source>
      <translation>显示的内容</translation>
    </message>
    <message>
      <source>What was read</source>
      <translation>读取的内容</translation>
    </message>
    <message>
      <source>What was written</source>
      <translation>写入的内容</translation>
    </message>
    <message>
      <source>When an agent searches your memories or adds to them, you see here exactly what passed.</source>
      <translation>智能体搜索或添加记忆时，你可以在这里看到它们具体读写了什么。</translation>
    </message>
    <message>
      <source>Wrong here</source>
      <translation>此处不适用</translation>
    </message>
  </context>
  <context>
    <name>AgentRow</name>
    <message>
      <source>Access…</source>
      <translation>权限…</translation>
    </message>
    <message>
      <source>Connected</source>
      <translation>已连接</translation>
    </message>
    <message>
      <source>Connect…</source>
      <translation>连接…</translation>
    </message>
    <message>
      <source>Disconnect…</source>
      <translation>断开…</translation>
    </message>
    <message>
      <source>Found on this computer</source>
      <translation>已在这台电脑上找到</translation>
    </message>
    <message>
      <source>Mend</source>
      <translation>修复</translation>
    </message>
    <message>
      <source>Needs mending</source>
      <translation>需要修复</translation>
    </message>
    <message>
      <source>New token…</source>
      <translation>新令牌…</translation>
    </message>
    <message>
      <source>Only reads: {places}</source>
      <translation>只读：{places}</translation>
    </message>
    <message>
      <source>Reads and writes: {places}</source>
      <translation>可读写：{places}</translation>
    </message>
    <message>
      <source>Revoke</source>
      <translation>吊销</translation>
    </message>
    <message>
      <source>Revoked</source>
      <translation>已吊销</translation>
    </message>
    <message>
      <source>Shut out. Its memories stay.</source>
      <translation>已被禁止访问。它的记忆仍会保留。</translation>
    </message>
    <message>
      <source>all projects</source>
      <translation>所有项目</translation>
    </message>
    <message>
      <source>its own notes</source>
      <translation>它自己的笔记</translation>
    </message>
    <message>
      <source>personal notes</source>
      <translation>个人笔记</translation>
    </message>
  </context>
  <context>
    <name>AgentsPage</name>
    <message>
      <source>Activity</source>
      <translation>活动</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Capture</source>
      <translation>采集</translation>
    </message>
    <message>
      <source>Connections</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Earlier conversations, exports from ChatGPT or Claude.ai, notes and instruction files.</source>
      <translation>以往的对话、ChatGPT 或 Claude.ai 的导出文件、笔记和指令文件。</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Projects</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Wrong here</source>
      <translation>此处不适用</translation>
    </message>
  </context>
  <context>
    <name>CaptureRules</name>
    <message>
      <source>Add a folder…</source>
      <translation>添加文件夹…</translation>
    </message>
    <message>
      <source>Nothing is captured from work in these folders.</source>
      <translation>在这些文件夹中工作时，不会采集任何内容。</translation>
    </message>
    <message>
      <source>Pause capture</source>
      <translation>暂停采集</translation>
    </message>
    <message>
      <source>Private folders</source>
      <translation>私密文件夹</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>What is said while paused is never captured.</source>
      <translation>暂停期间说的话永远不会被采集。</translation>
    </message>
  </context>
  <context>
    <name>CaptureSources</name>
    <message>
      <source>A demo does not capture your own conversations.</source>
      <translation>演示不会采集你自己的对话。</translation>
    </message>
    <message>
      <source>For good</source>
      <translation>永久</translation>
    </message>
    <message>
      <source>For {days} days</source>
      <translation>{days} 天</translation>
    </message>
    <message>
      <source>Keep captured conversations</source>
      <translation>采集的对话保留多久</translation>
    </message>
    <message>
      <source>No agent's conversations were found on this computer.</source>
      <translation>在这台电脑上没有找到智能体的对话。</translation>
    </message>
    <message>
      <source>The agent's data folder</source>
      <translation>智能体的数据文件夹</translation>
    </message>
    <message>
      <source>When I turn one on, also read its earlier conversations</source>
      <translation>打开某一项时，同时读取它以往的对话</translation>
    </message>
    <message>
      <source>With a limit, older messages are forgotten unless they were recalled or cited. Imports are always kept.</source>
      <translation>设了期限后，过期的消息会被遗忘，被回忆或引用过的除外。导入的内容始终保留。</translation>
    </message>
  </context>
  <context>
    <name>ChangeDialog</name>
    <message>
      <source>&amp;Connect</source>
      <translation>连接(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Disconnect</source>
      <translation>断开(&amp;D)</translation>
    </message>
    <message>
      <source>Connect {client}</source>
      <translation>连接 {client}</translation>
    </message>
    <message>
      <source>Disconnect {client}</source>
      <translation>断开 {client}</translation>
    </message>
    <message>
      <source>No file needs to change.</source>
      <translation>没有需要修改的文件。</translation>
    </message>
    <message>
      <source>Remory adds these lines to its settings, and backs each file up first.</source>
      <translation>Remory 会先备份每个文件，再把这些内容加入它的设置。</translation>
    </message>
    <message>
      <source>Remory takes these lines out of its settings and shuts it out. Its memories stay.</source>
      <translation>Remory 会从它的设置中移除这些内容，并禁止它访问。它的记忆仍会保留。</translation>
    </message>
    <message>
      <source>The change</source>
      <translation>改动内容</translation>
    </message>
  </context>
  <context>
    <name>Connections</name>
    <message>
      <source>Add an agent…</source>
      <translation>添加智能体…</translation>
    </message>
    <message>
      <source>Any program that speaks MCP or REST can use Remory, with a token of its own.</source>
      <translation>任何支持 MCP 或 REST 的程序都可以凭自己的令牌使用 Remory。</translation>
    </message>
    <message>
      <source>No agent was found on this computer. Once you install one of these it appears here: {clients}.</source>
      <translation>在这台电脑上没有找到智能体。安装下列任意一个后，它就会出现在这里：{clients}。</translation>
    </message>
    <message>
      <source>Not found here: {clients}.</source>
      <translation>未找到：{clients}。</translation>
    </message>
    <message>
      <source>Other agents</source>
      <translation>其他智能体</translation>
    </message>
    <message>
      <source>The agent is shut out.</source>
      <translation>已禁止该智能体访问。</translation>
    </message>
    <message>
      <source>These connections are invented. A demo cannot connect your own agents.</source>
      <translation>这些连接是虚构的。演示不能连接你自己的智能体。</translation>
    </message>
  </context>
  <context>
    <name>ImportOffers</name>
    <message>
      <source>Earlier conversations of {agent}</source>
      <translation>{agent} 以往的对话</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>What Claude Code remembers of a project</source>
      <translation>Claude Code 对一个项目的记忆</translation>
    </message>
    <message>
      <source>Your instructions to agents</source>
      <translation>你给智能体的指令</translation>
    </message>
  </context>
  <context>
    <name>MutedList</name>
    <message>
      <source>Allow again</source>
      <translation>重新允许</translation>
    </message>
    <message>
      <source>If a memory misleads an agent in one project, mark it under Activity. It then waits here, and agents in that project get it only by searching.</source>
      <translation>如果某条记忆在某个项目中误导了智能体，可以在“活动”中标记它。它会列在这里，该项目中的智能体只有主动搜索才能得到它。</translation>
    </message>
    <message>
      <source>Nothing is marked as wrong</source>
      <translation>没有被标记为不适用的记忆</translation>
    </message>
    <message>
      <source>Outside any project</source>
      <translation>项目之外</translation>
    </message>
  </context>
  <context>
    <name>ProjectDialog</name>
    <message>
      <source>&amp;Merge</source>
      <translation>合并(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;Rename</source>
      <translation>重命名(&amp;R)</translation>
    </message>
    <message>
      <source>Its memories, folders and agents' limits follow.</source>
      <translation>它的记忆、文件夹和智能体的访问限制会一并跟随。</translation>
    </message>
    <message>
      <source>Limited agents that will see both: {names}.</source>
      <translation>将能看到两者的受限智能体：{names}。</translation>
    </message>
    <message>
      <source>Memories that move: {count}.</source>
      <translation>将移动的记忆：{count} 条。</translation>
    </message>
    <message>
      <source>Merge {project} into</source>
      <translation>将 {project} 合并到</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Rename {project}</source>
      <translation>重命名 {project}</translation>
    </message>
    <message>
      <source>Those that get another path or a lower pin, as theirs is taken: {count}.</source>
      <translation>因原位置被占用而改用其他路径或降低置顶级别的：{count} 条。</translation>
    </message>
  </context>
  <context>
    <name>ProjectsTab</name>
    <message>
      <source>A folder becomes a project when an agent that works in it remembers something.</source>
      <translation>智能体在某个文件夹中工作并记下内容后，该文件夹就成为一个项目。</translation>
    </message>
    <message>
      <source>Memories: {count}</source>
      <translation>记忆：{count} 条</translation>
    </message>
    <message>
      <source>Merge…</source>
      <translation>合并…</translation>
    </message>
    <message>
      <source>No projects yet</source>
      <translation>还没有项目</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>{source} is now {target}.</source>
      <translation>{source} 现在是 {target}。</translation>
    </message>
  </context>
  <context>
    <name>SourceRow</name>
    <message>
      <source>Capture {agent}</source>
      <translation>采集 {agent}</translation>
    </message>
    <message>
      <source>Capturing</source>
      <translation>正在采集</translation>
    </message>
    <message>
      <source>Failing</source>
      <translation>出错</translation>
    </message>
    <message>
      <source>Folder…</source>
      <translation>文件夹…</translation>
    </message>
    <message>
      <source>Last read: {time}</source>
      <translation>上次读取：{time}</translation>
    </message>
    <message>
      <source>Not found on this computer</source>
      <translation>在这台电脑上未找到</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>To read: {count}</source>
      <translation>待读取：{count}</translation>
    </message>
    <message>
      <source>Transcripts: {count}</source>
      <translation>对话记录：{count}</translation>
    </message>
    <message>
      <source>Unreadable records: {count}</source>
      <translation>无法读取的记录：{count}</translation>
    </message>
    <message>
      <source>Waiting for its folder</source>
      <translation>正在等待其文件夹出现</translation>
    </message>
  </context>
  <context>
    <name>TokenDialog</name>
    <message>
      <source>&amp;Copy</source>
      <translation>复制(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Done</source>
      <translation>完成(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Make a token</source>
      <translation>生成令牌(&amp;M)</translation>
    </message>
    <message>
      <source>A new token for {agent}</source>
      <translation>{agent} 的新令牌</translation>
    </message>
    <message>
      <source>Add an agent</source>
      <translation>添加智能体</translation>
    </message>
    <message>
      <source>An agent has that name already.</source>
      <translation>已有同名的智能体。</translation>
    </message>
    <message>
      <source>Choose another.</source>
      <translation>请换一个名称。</translation>
    </message>
    <message>
      <source>Copy it now: it is not shown again. The agent sends it as a bearer token to {address}.</source>
      <translation>请立即复制，它不会再次显示。智能体需把它作为 Bearer 令牌发送到 {address}。</translation>
    </message>
    <message>
      <source>Its name appears beside whatever it reads and writes.</source>
      <translation>它读写的每项内容旁都会显示这个名称。</translation>
    </message>
    <message>
      <source>Its old token stops working. Its limits stay.</source>
      <translation>旧令牌将失效，限制保持不变。</translation>
    </message>
    <message>
      <source>Name, such as my-script</source>
      <translation>名称，例如 my-script</translation>
    </message>
    <message>
      <source>That cannot be a name.</source>
      <translation>这不能用作名称。</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Use lower-case letters, digits, dots and dashes.</source>
      <translation>请使用小写字母、数字、点和短横线。</translation>
    </message>
  </context>
</TS>
