<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Actions</name>
    <message>
      <source>A whole file or conversation cannot be merged.</source>
      <translation>整个文件或整段对话不能合并。</translation>
    </message>
    <message>
      <source>All of it is forgotten. Agents no longer recall it.</source>
      <translation>已全部遗忘，智能体不会再想起它。</translation>
    </message>
    <message>
      <source>At most {count} memories can be merged at once.</source>
      <translation>一次最多合并 {count} 条记忆。</translation>
    </message>
    <message>
      <source>Brought back {count} memories.</source>
      <translation>已找回 {count} 条记忆。</translation>
    </message>
    <message>
      <source>Choose fewer.</source>
      <translation>请少选几条。</translation>
    </message>
    <message>
      <source>Choose single memories.</source>
      <translation>请选择单条记忆。</translation>
    </message>
    <message>
      <source>Edit them to be in one project first.</source>
      <translation>请先把它们改到同一个项目。</translation>
    </message>
    <message>
      <source>Erased for good.</source>
      <translation>已永久抹除。</translation>
    </message>
    <message>
      <source>First choose two or more: Ctrl-click them, or hold Shift and use the arrows.</source>
      <translation>请先选择两条或更多：按住 Ctrl 点击，或按住 Shift 使用方向键。</translation>
    </message>
    <message>
      <source>Forgot {count} memories.</source>
      <translation>已遗忘 {count} 条记忆。</translation>
    </message>
    <message>
      <source>Forgotten. Agents no longer recall it.</source>
      <translation>已遗忘。智能体不会再回忆起它。</translation>
    </message>
    <message>
      <source>Memories of different projects cannot be merged.</source>
      <translation>不同项目的记忆不能合并。</translation>
    </message>
    <message>
      <source>Merged {count} memories into one.</source>
      <translation>已将 {count} 条记忆合并为一条。</translation>
    </message>
    <message>
      <source>No longer pinned.</source>
      <translation>已取消置顶。</translation>
    </message>
    <message>
      <source>No program on this computer opens it.</source>
      <translation>这台电脑上没有能打开它的程序。</translation>
    </message>
    <message>
      <source>Pinned. Agents get it at the start of every conversation that it applies to.</source>
      <translation>已置顶。在每次相关对话开始时，智能体都会得到它。</translation>
    </message>
    <message>
      <source>Pinned. Agents still cannot see it.</source>
      <translation>已置顶。智能体仍然看不到它。</translation>
    </message>
    <message>
      <source>Remory has no note named “{name}”.</source>
      <translation>Remory 里没有名为“{name}”的笔记。</translation>
    </message>
    <message>
      <source>Saved.</source>
      <translation>已保存。</translation>
    </message>
    <message>
      <source>The earlier text is back.</source>
      <translation>已还原为之前的内容。</translation>
    </message>
    <message>
      <source>The memory is back.</source>
      <translation>记忆已找回。</translation>
    </message>
    <message>
      <source>The rest were left.</source>
      <translation>其余的未作改动。</translation>
    </message>
    <message>
      <source>Undone.</source>
      <translation>已撤销。</translation>
    </message>
  </context>
  <context>
    <name>AddDialog</name>
    <message>
      <source>&amp;Remember</source>
      <translation>记住(&amp;R)</translation>
    </message>
    <message>
      <source>Add a memory</source>
      <translation>添加记忆</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>What should Remory keep? One thing at a time works best.</source>
      <translation>要让 Remory 记住什么？一次写一件事最好。</translation>
    </message>
    <message>
      <source>What to remember</source>
      <translation>要记住的内容</translation>
    </message>
  </context>
  <context>
    <name>BlockView</name>
    <message>
      <source>Text of the memory</source>
      <translation>记忆的内容</translation>
    </message>
  </context>
  <context>
    <name>Browser</name>
    <message>
      <source>&amp;Bring them back</source>
      <translation>全部找回(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Forget them</source>
      <translation>全部遗忘(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Merge…</source>
      <translation>合并(&amp;M)…</translation>
    </message>
    <message>
      <source>&amp;Try again</source>
      <translation>重试(&amp;T)</translation>
    </message>
    <message>
      <source>The memories could not be loaded</source>
      <translation>无法加载记忆</translation>
    </message>
    <message>
      <source>{count} memories chosen</source>
      <translation>已选择 {count} 条记忆</translation>
    </message>
  </context>
  <context>
    <name>Curve</name>
    <message>
      <source>Freshness over time</source>
      <translation>新鲜度随时间的变化</translation>
    </message>
  </context>
  <context>
    <name>Details</name>
    <message>
      <source>A dream</source>
      <translation>梦境</translation>
    </message>
    <message>
      <source>An import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>And {count} more.</source>
      <translation>另有 {count} 条。</translation>
    </message>
    <message>
      <source>Capture</source>
      <translation>采集</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>可信度</translation>
    </message>
    <message>
      <source>Drawn from: {kind}</source>
      <translation>出自：{kind}</translation>
    </message>
    <message>
      <source>Expires</source>
      <translation>过期时间</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>编号</translation>
    </message>
    <message>
      <source>Importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Recall when</source>
      <translation>何时回忆</translation>
    </message>
    <message>
      <source>Remory, from a conversation</source>
      <translation>Remory，提取自对话</translation>
    </message>
    <message>
      <source>Replaced</source>
      <translation>已被取代</translation>
    </message>
    <message>
      <source>Said by</source>
      <translation>说话人</translation>
    </message>
    <message>
      <source>See what took its place</source>
      <translation>查看取代它的记忆</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>Source and filing</source>
      <translation>来源与归类</translation>
    </message>
    <message>
      <source>Stored by</source>
      <translation>记录者</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Times stated</source>
      <translation>提及次数</translation>
    </message>
    <message>
      <source>Topic</source>
      <translation>主题</translation>
    </message>
  </context>
  <context>
    <name>EditDialog</name>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>Edit the memory</source>
      <translation>编辑记忆</translation>
    </message>
    <message>
      <source>Expires</source>
      <translation>过期时间</translation>
    </message>
    <message>
      <source>Importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Never, or YYYY-MM-DD</source>
      <translation>永不过期，或填 YYYY-MM-DD</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Recall when</source>
      <translation>何时回忆</translation>
    </message>
    <message>
      <source>Save again to put yours in its place. Both stay in its versions.</source>
      <translation>再次保存即用你的内容替换。两者都会留在历史版本中。</translation>
    </message>
    <message>
      <source>Text of the memory</source>
      <translation>记忆的内容</translation>
    </message>
    <message>
      <source>That is not a date.</source>
      <translation>这不是有效的日期。</translation>
    </message>
    <message>
      <source>The project and Only me apply to all of its file or conversation.</source>
      <translation>“项目”和“仅自己可见”对整个文件或整段对话生效。</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Topic</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>While you wrote, its text became: {text}</source>
      <translation>在你编辑期间，它的内容被改为：{text}</translation>
    </message>
    <message>
      <source>Write it like 2027-03-31, or leave it empty.</source>
      <translation>请写成 2027-03-31 这样的格式，或者留空。</translation>
    </message>
  </context>
  <context>
    <name>EraseDialog</name>
    <message>
      <source>&amp;Erase for good</source>
      <translation>永久抹除(&amp;E)</translation>
    </message>
    <message>
      <source>Also erase what it was &amp;derived from</source>
      <translation>同时抹除它的来源(&amp;D)</translation>
    </message>
    <message>
      <source>Erase for good?</source>
      <translation>永久抹除？</translation>
    </message>
    <message>
      <source>It was derived from these, which stay:</source>
      <translation>它来自以下内容，这些会保留：</translation>
    </message>
    <message>
      <source>Memories: {memories} · Versions: {versions} · Links: {links}</source>
      <translation>记忆：{memories} · 版本：{versions} · 关联：{links}</translation>
    </message>
    <message>
      <source>Nothing brings an erased memory back, not even Undo.</source>
      <translation>抹除的记忆无法找回，撤销也不行。</translation>
    </message>
    <message>
      <source>What will be erased</source>
      <translation>将被抹除的内容</translation>
    </message>
  </context>
  <context>
    <name>ExtractedSection</name>
    <message>
      <source>Answers</source>
      <translation>可回答</translation>
    </message>
    <message>
      <source>Gist</source>
      <translation>要点</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>No longer recalled</source>
      <translation>已不再被回忆</translation>
    </message>
    <message>
      <source>Nothing. It is still found by its words.</source>
      <translation>没有提取到内容。仍可按原文搜到它。</translation>
    </message>
    <message>
      <source>States</source>
      <translation>陈述</translation>
    </message>
    <message>
      <source>The chat model has yet to read it.</source>
      <translation>对话模型还没有读到它。</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Topic</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>What Remory drew from it</source>
      <translation>Remory 从中提取的内容</translation>
    </message>
  </context>
  <context>
    <name>Filing</name>
    <message>
      <source>&amp;Project</source>
      <translation>项目(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Tags</source>
      <translation>标签(&amp;T)</translation>
    </message>
  </context>
  <context>
    <name>Filters</name>
    <message>
      <source>Any kind</source>
      <translation>所有类型</translation>
    </message>
    <message>
      <source>Any project</source>
      <translation>任何项目</translation>
    </message>
    <message>
      <source>Any tag</source>
      <translation>所有标签</translation>
    </message>
    <message>
      <source>Any time</source>
      <translation>任何时间</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Last 12 months</source>
      <translation>最近一年</translation>
    </message>
    <message>
      <source>Last 30 days</source>
      <translation>最近 30 天</translation>
    </message>
    <message>
      <source>Last 7 days</source>
      <translation>最近 7 天</translation>
    </message>
    <message>
      <source>Latest added</source>
      <translation>最近添加</translation>
    </message>
    <message>
      <source>Most important</source>
      <translation>最重要</translation>
    </message>
    <message>
      <source>Newest first</source>
      <translation>从新到旧</translation>
    </message>
    <message>
      <source>Oldest first</source>
      <translation>从旧到新</translation>
    </message>
    <message>
      <source>Only pinned</source>
      <translation>仅置顶</translation>
    </message>
    <message>
      <source>Order</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Tag</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>今天</translation>
    </message>
  </context>
  <context>
    <name>ForgottenPage</name>
    <message>
      <source>Agents do not recall these. They stay in the vault until you erase them.</source>
      <translation>智能体不会回忆起这些内容。在你抹除之前，它们会留在记忆库中。</translation>
    </message>
    <message>
      <source>Forgotten</source>
      <translation>已遗忘</translation>
    </message>
    <message>
      <source>Forgotten memories</source>
      <translation>已遗忘的记忆</translation>
    </message>
    <message>
      <source>Nothing found</source>
      <translation>没有找到</translation>
    </message>
    <message>
      <source>Nothing here</source>
      <translation>这里是空的</translation>
    </message>
    <message>
      <source>Search what was forgotten or replaced</source>
      <translation>搜索已遗忘或被取代的记忆</translation>
    </message>
    <message>
      <source>Try fewer words, or others.</source>
      <translation>试试少用几个词，或换别的词。</translation>
    </message>
    <message>
      <source>When a memory is forgotten or replaced it waits here, so that you can bring it back.</source>
      <translation>被遗忘或取代的记忆会留在这里，方便你找回。</translation>
    </message>
  </context>
  <context>
    <name>Groups</name>
    <message>
      <source>What to browse</source>
      <translation>浏览的分组</translation>
    </message>
  </context>
  <context>
    <name>Importer</name>
    <message>
      <source>All imports…</source>
      <translation>全部导入记录…</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Export as Markdown…</source>
      <translation>导出为 Markdown…</translation>
    </message>
  </context>
  <context>
    <name>Links</name>
    <message>
      <source>It has more links than are shown.</source>
      <translation>还有更多关联未显示。</translation>
    </message>
    <message>
      <source>Links</source>
      <translation>关联</translation>
    </message>
    <message>
      <source>None yet. Agents link memories that belong together, and Remory finds some itself.</source>
      <translation>暂无。智能体会把相关的记忆关联起来，Remory 也会自己发现一些。</translation>
    </message>
    <message>
      <source>Seems related</source>
      <translation>可能相关</translation>
    </message>
    <message>
      <source>contradicts</source>
      <translation>矛盾</translation>
    </message>
    <message>
      <source>depends on</source>
      <translation>依赖</translation>
    </message>
    <message>
      <source>part of</source>
      <translation>属于</translation>
    </message>
    <message>
      <source>refines</source>
      <translation>细化</translation>
    </message>
    <message>
      <source>related to</source>
      <translation>相关</translation>
    </message>
  </context>
  <context>
    <name>MemoriesPage</name>
    <message>
      <source>&amp;Add</source>
      <translation>添加(&amp;A)</translation>
    </message>
    <message>
      <source>1 item</source>
      <translation>1 项</translation>
    </message>
    <message>
      <source>A path, such as deploy/steps, files a memory in a tree. Give one with Edit.</source>
      <translation>路径（如 deploy/steps）把记忆归入一棵目录树。可在“编辑”中填写。</translation>
    </message>
    <message>
      <source>Add a memory</source>
      <translation>添加记忆</translation>
    </message>
    <message>
      <source>Best matches first</source>
      <translation>最匹配的在前</translation>
    </message>
    <message>
      <source>Browse by</source>
      <translation>浏览方式</translation>
    </message>
    <message>
      <source>Conversations</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Drop to import</source>
      <translation>松开即可导入</translation>
    </message>
    <message>
      <source>F&amp;ilter</source>
      <translation>筛选(&amp;I)</translation>
    </message>
    <message>
      <source>Im&amp;port</source>
      <translation>导入(&amp;P)</translation>
    </message>
    <message>
      <source>Look under Memories, or with fewer filters.</source>
      <translation>请到“记忆”下查找，或减少筛选条件。</translation>
    </message>
    <message>
      <source>Memories</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>No conversations yet</source>
      <translation>还没有对话</translation>
    </message>
    <message>
      <source>No memories yet</source>
      <translation>还没有记忆</translation>
    </message>
    <message>
      <source>No paths yet</source>
      <translation>还没有路径</translation>
    </message>
    <message>
      <source>No topics yet</source>
      <translation>还没有主题</translation>
    </message>
    <message>
      <source>Nothing found</source>
      <translation>没有找到</translation>
    </message>
    <message>
      <source>Nothing found here</source>
      <translation>这里没有找到</translation>
    </message>
    <message>
      <source>PDF, Word, HTML or EPUB documents, notes, or exported chats. A folder or a ZIP will do.</source>
      <translation>PDF、Word、HTML 或 EPUB 文档，笔记，或导出的聊天记录。文件夹或 ZIP 也可以。</translation>
    </message>
    <message>
      <source>Paths</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Projects</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Read your conversations</source>
      <translation>查看你的对话</translation>
    </message>
    <message>
      <source>Remory files memories under topics as it reads them. You can also give one with Edit.</source>
      <translation>Remory 会在阅读记忆时按主题归类。你也可以在“编辑”中指定主题。</translation>
    </message>
    <message>
      <source>Search your memories</source>
      <translation>搜索你的记忆</translation>
    </message>
    <message>
      <source>Show all</source>
      <translation>显示全部</translation>
    </message>
    <message>
      <source>Topics</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>Try other words, or a whole sentence. Forgotten memories are not searched.</source>
      <translation>换个说法，或输入完整的句子试试。已遗忘的记忆不在搜索范围内。</translation>
    </message>
    <message>
      <source>Turn on capture under Agents, or drop an export of ChatGPT or Claude here.</source>
      <translation>请在“智能体”中开启采集，或把 ChatGPT、Claude 的导出文件拖到这里。</translation>
    </message>
    <message>
      <source>What your agents remember appears here as they work. You can also add a memory yourself, or drop notes here to import them.</source>
      <translation>智能体在工作中记住的内容会出现在这里。你也可以自己添加记忆，或把笔记拖到这里导入。</translation>
    </message>
    <message>
      <source>{count} items</source>
      <translation>{count} 项</translation>
    </message>
  </context>
  <context>
    <name>MemoryDetail</name>
    <message>
      <source>&amp;Bring back</source>
      <translation>找回(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Forget</source>
      <translation>遗忘(&amp;F)</translation>
    </message>
    <message>
      <source>Another memory contradicts this one.</source>
      <translation>另一条记忆与它矛盾。</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Bring back this message</source>
      <translation>找回这条消息</translation>
    </message>
    <message>
      <source>Bring back this section</source>
      <translation>找回这一节</translation>
    </message>
    <message>
      <source>Copy the text</source>
      <translation>复制内容</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>详情</translation>
    </message>
    <message>
      <source>Erase all of it…</source>
      <translation>全部抹除…</translation>
    </message>
    <message>
      <source>Erase this message…</source>
      <translation>抹除这条消息…</translation>
    </message>
    <message>
      <source>Erase this section…</source>
      <translation>抹除这一节…</translation>
    </message>
    <message>
      <source>Erase…</source>
      <translation>抹除…</translation>
    </message>
    <message>
      <source>Forget this message</source>
      <translation>遗忘这条消息</translation>
    </message>
    <message>
      <source>Forget this section</source>
      <translation>遗忘这一节</translation>
    </message>
    <message>
      <source>Match {number} of {count} ›</source>
      <translation>第 {number} 处，共 {count} 处 ›</translation>
    </message>
    <message>
      <source>Merge with another</source>
      <translation>与其他记忆合并</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>Open the original</source>
      <translation>打开原件</translation>
    </message>
    <message>
      <source>Pin</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Settle it</source>
      <translation>去确认</translation>
    </message>
    <message>
      <source>Unpin</source>
      <translation>取消置顶</translation>
    </message>
  </context>
  <context>
    <name>MemoryModel</name>
    <message>
      <source>Pinned</source>
      <translation>置顶</translation>
    </message>
  </context>
  <context>
    <name>MergeDialog</name>
    <message>
      <source>&amp;Merge</source>
      <translation>合并(&amp;M)</translation>
    </message>
    <message>
      <source>Merge {count} memories</source>
      <translation>合并 {count} 条记忆</translation>
    </message>
    <message>
      <source>One memory takes their place, with their tags and links. You can reword it here.</source>
      <translation>它们将由一条记忆取代，标签和关联都会保留。你可以在这里改写内容。</translation>
    </message>
    <message>
      <source>Text of the merged memory</source>
      <translation>合并后的内容</translation>
    </message>
  </context>
  <context>
    <name>MoreFields</name>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
  </context>
  <context>
    <name>PathTree</name>
    <message>
      <source>Paths</source>
      <translation>路径</translation>
    </message>
  </context>
  <context>
    <name>Ranking</name>
    <message>
      <source>A weak match: {score:.0%}</source>
      <translation>匹配较弱：{score:.0%}</translation>
    </message>
    <message>
      <source>It comes with a memory that it contradicts, or that it replaced.</source>
      <translation>它随与之矛盾或被它取代的记忆一同出现。</translation>
    </message>
    <message>
      <source>Its importance</source>
      <translation>重要程度</translation>
    </message>
    <message>
      <source>Its path or keyword</source>
      <translation>路径或关键词</translation>
    </message>
    <message>
      <source>Like the best matches</source>
      <translation>与最佳结果相似</translation>
    </message>
    <message>
      <source>Matching words</source>
      <translation>词语匹配</translation>
    </message>
    <message>
      <source>Probably relevant: {score:.0%}</source>
      <translation>很可能相关：{score:.0%}</translation>
    </message>
    <message>
      <source>Recent, or in use</source>
      <translation>较新或常用</translation>
    </message>
    <message>
      <source>Similar meaning</source>
      <translation>语义相近</translation>
    </message>
    <message>
      <source>The turns around it</source>
      <translation>前后的对话</translation>
    </message>
    <message>
      <source>When it happened</source>
      <translation>发生时间</translation>
    </message>
    <message>
      <source>Who said it</source>
      <translation>说话人</translation>
    </message>
    <message>
      <source>Why it ranked</source>
      <translation>排序依据</translation>
    </message>
  </context>
  <context>
    <name>Reader</name>
    <message>
      <source>Reading area</source>
      <translation>阅读区</translation>
    </message>
  </context>
  <context>
    <name>Use</name>
    <message>
      <source>Days on which it was used</source>
      <translation>被用到的天数</translation>
    </message>
    <message>
      <source>Freshness: {strength:.0%}. Of two equal matches, the fresher comes first.</source>
      <translation>新鲜度：{strength:.0%}。两条同样匹配时，较新鲜的排在前面。</translation>
    </message>
    <message>
      <source>It is kept and found however long it goes unused.</source>
      <translation>无论多久没用到，它都会保留，也都能搜到。</translation>
    </message>
    <message>
      <source>It is pinned, so it always counts as fresh.</source>
      <translation>它已置顶，因此始终算作新鲜。</translation>
    </message>
    <message>
      <source>Strengthen</source>
      <translation>巩固</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>使用情况</translation>
    </message>
  </context>
  <context>
    <name>Versions</name>
    <message>
      <source>Active</source>
      <translation>有效</translation>
    </message>
    <message>
      <source>After</source>
      <translation>修改后</translation>
    </message>
    <message>
      <source>And {count} more.</source>
      <translation>另有 {count} 条。</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>修改前</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>可信度</translation>
    </message>
    <message>
      <source>Expires</source>
      <translation>过期时间</translation>
    </message>
    <message>
      <source>First stored</source>
      <translation>首次存入</translation>
    </message>
    <message>
      <source>Importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Ordinary</source>
      <translation>普通</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>已置顶</translation>
    </message>
    <message>
      <source>Priority</source>
      <translation>优先级</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Recall when</source>
      <translation>何时回忆</translation>
    </message>
    <message>
      <source>Restore the earlier text</source>
      <translation>还原为之前的内容</translation>
    </message>
    <message>
      <source>Show earlier versions</source>
      <translation>显示更早的版本</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Times stated</source>
      <translation>提及次数</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>Topic</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>Unchanged since it was stored.</source>
      <translation>存入后没有改动过。</translation>
    </message>
    <message>
      <source>Versions</source>
      <translation>历史版本</translation>
    </message>
    <message>
      <source>{name}: {old} → {new}</source>
      <translation>{name}：{old} → {new}</translation>
    </message>
  </context>
  <context>
    <name>WordsField</name>
    <message>
      <source>Separated by commas</source>
      <translation>用逗号分隔</translation>
    </message>
  </context>
  <context>
    <name>original</name>
    <message>
      <source>It was moved or deleted, or is inside a ZIP. Remory still has its text.</source>
      <translation>它已被移动或删除，或者在 ZIP 压缩包里。Remory 仍保存着它的文字。</translation>
    </message>
    <message>
      <source>Remory opens only notes and documents, and this file might run as a program.</source>
      <translation>Remory 只打开笔记和文档，而这个文件可能会作为程序运行。</translation>
    </message>
    <message>
      <source>The original cannot be opened at {path}.</source>
      <translation>无法打开原件：{path}。</translation>
    </message>
  </context>
  <context>
    <name>rows</name>
    <message>
      <source>Assistant</source>
      <translation>助手</translation>
    </message>
    <message>
      <source>Corrected</source>
      <translation>已更正</translation>
    </message>
    <message>
      <source>Disputed</source>
      <translation>有争议</translation>
    </message>
    <message>
      <source>Last 7 days</source>
      <translation>最近 7 天</translation>
    </message>
    <message>
      <source>MMMM yyyy</source>
      <translation>yyyy年M月</translation>
    </message>
    <message>
      <source>Note forgotten</source>
      <translation>笔记已遗忘</translation>
    </message>
    <message>
      <source>Outdated</source>
      <translation>已过时</translation>
    </message>
    <message>
      <source>Page {page}</source>
      <translation>第 {page} 页</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>今天</translation>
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
      <source>{count} messages</source>
      <translation>{count} 条消息</translation>
    </message>
    <message>
      <source>{count} sections</source>
      <translation>{count} 节</translation>
    </message>
  </context>
  <context>
    <name>scope_names</name>
    <message>
      <source>Everywhere</source>
      <translation>所有项目</translation>
    </message>
    <message>
      <source>It holds a secret, so it is kept under “Only me”, where no agent can see it.</source>
      <translation>其中含有机密，因此已完整存入“仅自己可见”，任何智能体都看不到。</translation>
    </message>
    <message>
      <source>Only me</source>
      <translation>仅自己可见</translation>
    </message>
    <message>
      <source>Only {agent}</source>
      <translation>仅 {agent}</translation>
    </message>
  </context>
  <context>
    <name>topics</name>
    <message>
      <source>code</source>
      <translation>代码</translation>
    </message>
    <message>
      <source>data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>family</source>
      <translation>家人</translation>
    </message>
    <message>
      <source>food</source>
      <translation>饮食</translation>
    </message>
    <message>
      <source>health</source>
      <translation>健康</translation>
    </message>
    <message>
      <source>home</source>
      <translation>居家</translation>
    </message>
    <message>
      <source>infrastructure</source>
      <translation>基础设施</translation>
    </message>
    <message>
      <source>learning</source>
      <translation>学习</translation>
    </message>
    <message>
      <source>leisure</source>
      <translation>休闲</translation>
    </message>
    <message>
      <source>money</source>
      <translation>财务</translation>
    </message>
    <message>
      <source>pets</source>
      <translation>宠物</translation>
    </message>
    <message>
      <source>security</source>
      <translation>安全</translation>
    </message>
    <message>
      <source>testing</source>
      <translation>测试</translation>
    </message>
    <message>
      <source>tools</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>travel</source>
      <translation>旅行</translation>
    </message>
    <message>
      <source>version control</source>
      <translation>版本控制</translation>
    </message>
    <message>
      <source>work</source>
      <translation>工作</translation>
    </message>
  </context>
</TS>
