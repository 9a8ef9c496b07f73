<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>setting texts</name>
    <message>
      <source>A longer result is cut to the matching passage</source>
      <translation>更长的结果只保留匹配的段落</translation>
    </message>
    <message>
      <source>About you</source>
      <translation>关于你</translation>
    </message>
    <message>
      <source>Agents are told this first, if they may see your personal notes.</source>
      <translation>能看到个人笔记的智能体会最先被告知这些。</translation>
    </message>
    <message>
      <source>Agents then have no memory until you unlock Remory.</source>
      <translation>在你解锁 Remory 之前，智能体将无法使用记忆。</translation>
    </message>
    <message>
      <source>Agents to capture</source>
      <translation>要采集的智能体</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>An OpenAI-compatible endpoint to embed with. Memories and queries are sent to it</source>
      <translation>用于生成向量的 OpenAI 兼容端点。记忆和查询会发送给它</translation>
    </message>
    <message>
      <source>An endpoint to chat with, instead of a file. Memories are sent to it</source>
      <translation>代替文件使用的对话端点。记忆会发送给它</translation>
    </message>
    <message>
      <source>Answers a matching question</source>
      <translation>回答了匹配的提问</translation>
    </message>
    <message>
      <source>Anthropic</source>
      <translation>Anthropic</translation>
    </message>
    <message>
      <source>Approve changes without asking</source>
      <translation>自动批准改动</translation>
    </message>
    <message>
      <source>Archive captured messages after this many days, unless recalled or cited; 0 keeps them</source>
      <translation>采集的消息在这么多天后归档，被回忆或引用过的除外；0 表示一直保留</translation>
    </message>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Back up automatically</source>
      <translation>自动备份</translation>
    </message>
    <message>
      <source>Backups to keep</source>
      <translation>保留的备份数</translation>
    </message>
    <message>
      <source>By source, its data folder if not the usual one</source>
      <translation>各来源的数据文件夹（如果不在通常的位置）</translation>
    </message>
    <message>
      <source>By source, the time before which turns are left out</source>
      <translation>各来源的起始时间，更早的发言不采集</translation>
    </message>
    <message>
      <source>Chat model: API key</source>
      <translation>对话模型：API 密钥</translation>
    </message>
    <message>
      <source>Chat model: API version</source>
      <translation>对话模型：API 版本</translation>
    </message>
    <message>
      <source>Chat model: GPU layers</source>
      <translation>对话模型：GPU 层数</translation>
    </message>
    <message>
      <source>Chat model: context (tokens)</source>
      <translation>对话模型：上下文（词元）</translation>
    </message>
    <message>
      <source>Chat model: endpoint</source>
      <translation>对话模型：端点</translation>
    </message>
    <message>
      <source>Chat model: file</source>
      <translation>对话模型：文件</translation>
    </message>
    <message>
      <source>Chat model: name</source>
      <translation>对话模型：名称</translation>
    </message>
    <message>
      <source>Chat model: protocol</source>
      <translation>对话模型：协议</translation>
    </message>
    <message>
      <source>Chat model: temperature</source>
      <translation>对话模型：温度</translation>
    </message>
    <message>
      <source>Chat model: time limit (ms)</source>
      <translation>对话模型：时限（毫秒）</translation>
    </message>
    <message>
      <source>Chat model: unload after (seconds)</source>
      <translation>对话模型：闲置多久后卸载（秒）</translation>
    </message>
    <message>
      <source>Claude Code: at the start (tokens)</source>
      <translation>Claude Code：会话开始时（词元）</translation>
    </message>
    <message>
      <source>Claude Code: with a prompt (tokens)</source>
      <translation>Claude Code：每次提问时（词元）</translation>
    </message>
    <message>
      <source>Codex: at the start (tokens)</source>
      <translation>Codex：会话开始时（词元）</translation>
    </message>
    <message>
      <source>Codex: with a prompt (tokens)</source>
      <translation>Codex：每次提问时（词元）</translation>
    </message>
    <message>
      <source>Completes a top hit</source>
      <translation>补充了靠前的结果</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>可信度</translation>
    </message>
    <message>
      <source>Conversations to ignore</source>
      <translation>忽略的对话</translation>
    </message>
    <message>
      <source>Cursor: at the start (tokens)</source>
      <translation>Cursor：会话开始时（词元）</translation>
    </message>
    <message>
      <source>Cursor: with a prompt (tokens)</source>
      <translation>Cursor：每次提问时（词元）</translation>
    </message>
    <message>
      <source>Daily limit</source>
      <translation>每日上限</translation>
    </message>
    <message>
      <source>Data folders</source>
      <translation>数据文件夹</translation>
    </message>
    <message>
      <source>Diaries to keep</source>
      <translation>保留的日记数</translation>
    </message>
    <message>
      <source>English</source>
      <translation>English</translation>
    </message>
    <message>
      <source>Exact path or keyword</source>
      <translation>路径或关键词完全匹配</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Folders and .gitignore patterns in which nothing is captured</source>
      <translation>在这些文件夹和 .gitignore 模式下不采集任何内容</translation>
    </message>
    <message>
      <source>Further guidance for single agents, by name</source>
      <translation>按名称给个别智能体的补充指引</translation>
    </message>
    <message>
      <source>Gemini CLI: at the start (tokens)</source>
      <translation>Gemini CLI：会话开始时（词元）</translation>
    </message>
    <message>
      <source>Gemini CLI: with a prompt (tokens)</source>
      <translation>Gemini CLI：每次提问时（词元）</translation>
    </message>
    <message>
      <source>Guidance for all agents</source>
      <translation>给所有智能体的指引</translation>
    </message>
    <message>
      <source>Guidance for single agents</source>
      <translation>给个别智能体的指引</translation>
    </message>
    <message>
      <source>Half-life of recency (days)</source>
      <translation>时效的半衰期（天）</translation>
    </message>
    <message>
      <source>Has all the words</source>
      <translation>包含全部词语</translation>
    </message>
    <message>
      <source>How every agent should use its memory</source>
      <translation>所有智能体应如何使用记忆</translation>
    </message>
    <message>
      <source>How freely the chat model picks its words</source>
      <translation>对话模型选词的自由程度</translation>
    </message>
    <message>
      <source>How long a handoff lasts; 0 makes none</source>
      <translation>交接记录保留多久；0 表示不生成</translation>
    </message>
    <message>
      <source>How long an offloaded text lasts by default</source>
      <translation>转存的文本默认保留多久</translation>
    </message>
    <message>
      <source>How long an unused chat model stays in memory</source>
      <translation>闲置的对话模型在内存中保留多久</translation>
    </message>
    <message>
      <source>How long one answer may take</source>
      <translation>一次回答最多可用多长时间</translation>
    </message>
    <message>
      <source>How long recalls stay in the log; 0 keeps none</source>
      <translation>回忆记录在日志中保留多久；0 表示不记录</translation>
    </message>
    <message>
      <source>How long tool events stay in the log; 0 keeps none</source>
      <translation>工具事件在日志中保留多久；0 表示不记录</translation>
    </message>
    <message>
      <source>How many backups to keep, here and on the WebDAV server</source>
      <translation>在本机和 WebDAV 服务器上各保留多少份备份</translation>
    </message>
    <message>
      <source>How many diaries are kept</source>
      <translation>保留多少篇日记</translation>
    </message>
    <message>
      <source>How many memories a dream looks at</source>
      <translation>一次梦境查看多少条记忆</translation>
    </message>
    <message>
      <source>Importance</source>
      <translation>重要性</translation>
    </message>
    <message>
      <source>Importance of key memories</source>
      <translation>关键记忆的重要性门槛</translation>
    </message>
    <message>
      <source>In place of `context.identity` in an agent's `vecrecall` tools, by name</source>
      <translation>按智能体名称设置，在它的 `vecrecall` 工具中代替 `context.identity`</translation>
    </message>
    <message>
      <source>In place of `recall.display.min_display_score` in an agent's `vecrecall` tools, by name</source>
      <translation>按智能体名称设置，在它的 `vecrecall` 工具中代替 `recall.display.min_display_score`</translation>
    </message>
    <message>
      <source>Include the log of recalls</source>
      <translation>包含回忆日志</translation>
    </message>
    <message>
      <source>It is from, or refers to, a time that the query names</source>
      <translation>它发生于或提到了查询所指的时间</translation>
    </message>
    <message>
      <source>It mentions a time, and the query asks for one</source>
      <translation>它提到了时间，而查询正在问时间</translation>
    </message>
    <message>
      <source>It says when</source>
      <translation>回答了“何时”</translation>
    </message>
    <message>
      <source>It shares rare words with a top hit, and has the query's words that this hit lacks</source>
      <translation>它与靠前的结果有相同的少见词，并含有该结果缺少的查询词</translation>
    </message>
    <message>
      <source>Its password</source>
      <translation>登录密码</translation>
    </message>
    <message>
      <source>Keep backups on this computer</source>
      <translation>在这台电脑上保留备份</translation>
    </message>
    <message>
      <source>Keep captured messages (days)</source>
      <translation>保留采集的消息（天）</translation>
    </message>
    <message>
      <source>Keep each scope to 5 memories of priority 0 and 15 of priority 1</source>
      <translation>每个范围最多 5 条优先级为 0、15 条优先级为 1 的记忆</translation>
    </message>
    <message>
      <source>Keep handoffs (days)</source>
      <translation>保留交接记录（天）</translation>
    </message>
    <message>
      <source>Keep offloaded texts (days)</source>
      <translation>转存文本的保留时间（天）</translation>
    </message>
    <message>
      <source>Keep the log of recalls (days)</source>
      <translation>保留回忆日志（天）</translation>
    </message>
    <message>
      <source>Keep tool events (days)</source>
      <translation>保留工具事件（天）</translation>
    </message>
    <message>
      <source>Keeps encrypted copies, in case something goes wrong.</source>
      <translation>保留加密副本，以防万一。</translation>
    </message>
    <message>
      <source>Keywords</source>
      <translation>关键词</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Layers on the GPU, if llama.cpp was built for one; -1 is all</source>
      <translation>放在 GPU 上的层数（需要 llama.cpp 支持）；-1 表示全部</translation>
    </message>
    <message>
      <source>Length of a passage (tokens)</source>
      <translation>段落长度（词元）</translation>
    </message>
    <message>
      <source>Likeness of meaning</source>
      <translation>含义的相似程度</translation>
    </message>
    <message>
      <source>Limit pinned memories</source>
      <translation>限制置顶记忆的数量</translation>
    </message>
    <message>
      <source>Lock when the screen locks</source>
      <translation>锁屏时一并锁定</translation>
    </message>
    <message>
      <source>Lowest score of a related memory</source>
      <translation>相关记忆的最低得分</translation>
    </message>
    <message>
      <source>Make a dream's changes without asking</source>
      <translation>不经询问就执行梦境提出的改动</translation>
    </message>
    <message>
      <source>Meaning</source>
      <translation>含义</translation>
    </message>
    <message>
      <source>Memories in a dream</source>
      <translation>每次做梦查看的记忆数</translation>
    </message>
    <message>
      <source>Morning note</source>
      <translation>早间简报</translation>
    </message>
    <message>
      <source>Morning time</source>
      <translation>简报时间</translation>
    </message>
    <message>
      <source>Most proposals waiting</source>
      <translation>待处理提议的上限</translation>
    </message>
    <message>
      <source>Most questions waiting</source>
      <translation>待答问题上限</translation>
    </message>
    <message>
      <source>Most texts waiting for the chat model</source>
      <translation>等待对话模型的文本上限</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Nothing that you say to an agent meanwhile is kept.</source>
      <translation>暂停期间你对智能体说的话不会被保存。</translation>
    </message>
    <message>
      <source>Notifications wait meanwhile. For example 22:00-08:00.</source>
      <translation>这段时间内暂不通知，例如 22:00-08:00。</translation>
    </message>
    <message>
      <source>Of the windows, and of Remory's questions.</source>
      <translation>窗口和 Remory 提问所用的语言。</translation>
    </message>
    <message>
      <source>OpenAI Responses</source>
      <translation>OpenAI Responses</translation>
    </message>
    <message>
      <source>OpenAI-compatible</source>
      <translation>OpenAI 兼容</translation>
    </message>
    <message>
      <source>OpenCode: at the start (tokens)</source>
      <translation>OpenCode：会话开始时（词元）</translation>
    </message>
    <message>
      <source>OpenCode: with a prompt (tokens)</source>
      <translation>OpenCode：每次提问时（词元）</translation>
    </message>
    <message>
      <source>Opens the box to ask or note, from any program. Click to change it.</source>
      <translation>在任何程序中打开提问或记录的小窗。点击即可更改。</translation>
    </message>
    <message>
      <source>Pause learning from conversations</source>
      <translation>暂停从对话中学习</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Private folders</source>
      <translation>私密文件夹</translation>
    </message>
    <message>
      <source>Put the log of recalls into backups too</source>
      <translation>把回忆日志也放进备份</translation>
    </message>
    <message>
      <source>Quiet hours</source>
      <translation>免打扰时段</translation>
    </message>
    <message>
      <source>Quote memories in notifications</source>
      <translation>在通知中引用记忆内容</translation>
    </message>
    <message>
      <source>Recency</source>
      <translation>时效</translation>
    </message>
    <message>
      <source>Regular expressions. Dream ignores the recalls of a conversation whose id, or any of whose queries, matches one</source>
      <translation>正则表达式。对话的编号或任一查询与之匹配时，梦境会忽略其中的回忆</translation>
    </message>
    <message>
      <source>Related memories</source>
      <translation>相关记忆</translation>
    </message>
    <message>
      <source>Remory looks for repeats and changed facts, and proposes changes.</source>
      <translation>Remory 会查找重复和已变化的事实，并提出修改建议。</translation>
    </message>
    <message>
      <source>Remory tells you when it has a question.</source>
      <translation>Remory 有问题时会通知你。</translation>
    </message>
    <message>
      <source>Reranker</source>
      <translation>重排模型</translation>
    </message>
    <message>
      <source>Resembles a top hit</source>
      <translation>与靠前的结果相似</translation>
    </message>
    <message>
      <source>Said by an assistant</source>
      <translation>出自助手</translation>
    </message>
    <message>
      <source>Say when a dream has found something</source>
      <translation>梦境有发现时告诉你</translation>
    </message>
    <message>
      <source>Schedule</source>
      <translation>计划</translation>
    </message>
    <message>
      <source>Search model: API key</source>
      <translation>搜索模型：API 密钥</translation>
    </message>
    <message>
      <source>Search model: endpoint</source>
      <translation>搜索模型：端点</translation>
    </message>
    <message>
      <source>Search model: file</source>
      <translation>搜索模型：文件</translation>
    </message>
    <message>
      <source>Search model: name</source>
      <translation>搜索模型：名称</translation>
    </message>
    <message>
      <source>Settles near-ties</source>
      <translation>得分接近时用来分先后</translation>
    </message>
    <message>
      <source>Settles near-ties, for memories in use</source>
      <translation>得分接近时，常用的记忆优先</translation>
    </message>
    <message>
      <source>Settles near-ties, for pinned memories</source>
      <translation>得分接近时，置顶的记忆优先</translation>
    </message>
    <message>
      <source>Settles near-ties, for recent memories</source>
      <translation>得分接近时，较新的记忆优先</translation>
    </message>
    <message>
      <source>Shared among the memories that hold every word of the query</source>
      <translation>由包含全部查询词的记忆平分</translation>
    </message>
    <message>
      <source>Shortcut</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>Show notifications</source>
      <translation>显示通知</translation>
    </message>
    <message>
      <source>Size of a context (tokens)</source>
      <translation>上下文大小（词元）</translation>
    </message>
    <message>
      <source>Size of the log of recalls</source>
      <translation>回忆日志的容量</translation>
    </message>
    <message>
      <source>Start times</source>
      <translation>起始时间</translation>
    </message>
    <message>
      <source>Strength</source>
      <translation>强度</translation>
    </message>
    <message>
      <source>Take notes from</source>
      <translation>从哪里记笔记</translation>
    </message>
    <message>
      <source>Taken from an assistant's turn, unless the query asks what the assistant said</source>
      <translation>从助手的发言中扣除，除非查询问的正是助手说过什么</translation>
    </message>
    <message>
      <source>That endpoint's API key</source>
      <translation>该端点的 API 密钥</translation>
    </message>
    <message>
      <source>That endpoint's API version, if it wants a particular one</source>
      <translation>该端点的 API 版本（如果有特定要求）</translation>
    </message>
    <message>
      <source>That endpoint's protocol</source>
      <translation>该端点的协议</translation>
    </message>
    <message>
      <source>The address of the folder there</source>
      <translation>服务器上文件夹的地址</translation>
    </message>
    <message>
      <source>The age at which recency counts half</source>
      <translation>时效加分减半所需的时间</translation>
    </message>
    <message>
      <source>The agents whose transcripts are captured, out of claude-code, codex, gemini, openclaw, opencode, pi</source>
      <translation>采集哪些智能体的对话记录，可选 claude-code、codex、gemini、openclaw、opencode、pi</translation>
    </message>
    <message>
      <source>The date fits</source>
      <translation>日期吻合</translation>
    </message>
    <message>
      <source>The full path of a GGUF file to chat with, instead of the installed one</source>
      <translation>用于对话的 GGUF 文件的完整路径，代替已安装的模型</translation>
    </message>
    <message>
      <source>The full path of a GGUF file to embed with, instead of the installed one</source>
      <translation>用于生成向量的 GGUF 文件的完整路径，代替已安装的模型</translation>
    </message>
    <message>
      <source>The importance from which a memory is in every context that has room</source>
      <translation>重要性达到此值的记忆，只要放得下就会进入每个上下文</translation>
    </message>
    <message>
      <source>The model's name at that endpoint</source>
      <translation>模型在该端点上的名称</translation>
    </message>
    <message>
      <source>The most notifications about questions in a day</source>
      <translation>每天最多发送多少条有关问题的通知</translation>
    </message>
    <message>
      <source>The most proposals from dreams that wait at one time</source>
      <translation>同时等待处理的梦境建议最多有多少条</translation>
    </message>
    <message>
      <source>The most questions a day about weak memories, about fading ones, and about gaps</source>
      <translation>关于薄弱记忆、淡忘记忆和信息缺口，每天各最多问多少个问题</translation>
    </message>
    <message>
      <source>The most questions of one kind that a scope shows; the rest wait their turn</source>
      <translation>一个范围内同类问题最多显示多少个；其余的排队等候</translation>
    </message>
    <message>
      <source>The most recalls that the log holds</source>
      <translation>日志最多保存多少条回忆记录</translation>
    </message>
    <message>
      <source>The most related memories in a context</source>
      <translation>一个上下文中最多包含多少条相关记忆</translation>
    </message>
    <message>
      <source>The most texts that wait for the chat model; older ones get rules alone, and 0 asks it nothing</source>
      <translation>等待对话模型处理的文本上限；更早的只用规则处理，0 表示不使用模型</translation>
    </message>
    <message>
      <source>The most tokens of a prompt and its answer</source>
      <translation>提示词和回答合计的词元上限</translation>
    </message>
    <message>
      <source>The name to log in with</source>
      <translation>登录用户名</translation>
    </message>
    <message>
      <source>The note about a night's dream waits until then</source>
      <translation>夜间梦境的简报会等到这个时间再发送</translation>
    </message>
    <message>
      <source>The query is, or holds, its path or one of its keywords</source>
      <translation>查询等于或包含它的路径或某个关键词</translation>
    </message>
    <message>
      <source>The query names its speaker</source>
      <translation>查询提到了它的说话人</translation>
    </message>
    <message>
      <source>The query's words in the turns around it</source>
      <translation>查询词出现在它前后的发言中</translation>
    </message>
    <message>
      <source>The query's words, by BM25</source>
      <translation>查询词的 BM25 得分</translation>
    </message>
    <message>
      <source>The reranker's logit, with `deep`</source>
      <translation>深度搜索时重排模型的打分</translation>
    </message>
    <message>
      <source>The score that a memory needs to join a context as related</source>
      <translation>记忆作为相关内容进入上下文所需的得分</translation>
    </message>
    <message>
      <source>The share of a matching question's lead that the turn after it makes up</source>
      <translation>问题匹配时，紧随其后的发言能追回多少分差</translation>
    </message>
    <message>
      <source>The share of a top hit's lead that a memory with the same rare words makes up</source>
      <translation>与靠前结果有相同少见词的记忆能追回多少分差</translation>
    </message>
    <message>
      <source>The silence after which a conversation gets its handoff</source>
      <translation>对话静默多久之后生成交接记录</translation>
    </message>
    <message>
      <source>The size of a context when the caller names none</source>
      <translation>调用方未指定时的上下文大小</translation>
    </message>
    <message>
      <source>The size of the context at the start; 0 gives none</source>
      <translation>会话开始时的上下文大小；0 表示不提供</translation>
    </message>
    <message>
      <source>The size of what is added to a prompt; 0 adds nothing</source>
      <translation>附加到提问中的内容大小；0 表示不附加</translation>
    </message>
    <message>
      <source>The speaker is named</source>
      <translation>提到了说话人</translation>
    </message>
    <message>
      <source>The turns around it</source>
      <translation>前后的发言</translation>
    </message>
    <message>
      <source>Tidy up at night</source>
      <translation>夜间整理</translation>
    </message>
    <message>
      <source>Time limit of hooks (ms)</source>
      <translation>钩子的时限（毫秒）</translation>
    </message>
    <message>
      <source>Transcripts</source>
      <translation>对话记录</translation>
    </message>
    <message>
      <source>Turn this off if others can see your screen.</source>
      <translation>如果别人能看到你的屏幕，请关闭此项。</translation>
    </message>
    <message>
      <source>Upkeep questions a day</source>
      <translation>每天的维护问题</translation>
    </message>
    <message>
      <source>Upload backups to a WebDAV server</source>
      <translation>把备份上传到 WebDAV 服务器</translation>
    </message>
    <message>
      <source>Upload to WebDAV</source>
      <translation>上传到 WebDAV</translation>
    </message>
    <message>
      <source>Use a chat model</source>
      <translation>使用对话模型</translation>
    </message>
    <message>
      <source>Use a chat model, if one is installed or named here</source>
      <translation>如果已安装或在此指定了对话模型，就使用它</translation>
    </message>
    <message>
      <source>VecRecall tools: identities</source>
      <translation>VecRecall 工具：身份</translation>
    </message>
    <message>
      <source>VecRecall tools: lowest scores</source>
      <translation>VecRecall 工具：最低得分</translation>
    </message>
    <message>
      <source>VecRecall tools: scopes</source>
      <translation>VecRecall 工具：范围</translation>
    </message>
    <message>
      <source>Warn about cues</source>
      <translation>提醒触发条件的问题</translation>
    </message>
    <message>
      <source>Warn of a path without a cue, and of a cue for several situations</source>
      <translation>有路径却没有触发条件，或一个触发条件包含多种情境时，发出提醒</translation>
    </message>
    <message>
      <source>WebDAV address</source>
      <translation>WebDAV 地址</translation>
    </message>
    <message>
      <source>WebDAV password</source>
      <translation>WebDAV 密码</translation>
    </message>
    <message>
      <source>WebDAV username</source>
      <translation>WebDAV 用户名</translation>
    </message>
    <message>
      <source>When a hook gives up</source>
      <translation>钩子等待多久后放弃</translation>
    </message>
    <message>
      <source>When to back up. A missed time is caught up</source>
      <translation>何时备份。错过的会补上</translation>
    </message>
    <message>
      <source>When to dream, in local time</source>
      <translation>何时做梦（本地时间）</translation>
    </message>
    <message>
      <source>Where each caller's `vecrecall` tools write, by name</source>
      <translation>按调用者名称设置，它的 `vecrecall` 工具写入哪个范围</translation>
    </message>
    <message>
      <source>Where to keep them, instead of `backups` in the data folder</source>
      <translation>备份的存放位置，代替数据文件夹中的 backups</translation>
    </message>
    <message>
      <source>Whose messages yield notes: captured and imported `transcripts`, `all` with add_messages, or `none`</source>
      <translation>从哪些消息中记笔记：采集和导入的对话记录、包括 add_messages 在内的全部消息，或不记</translation>
    </message>
    <message>
      <source>Write a handoff after (minutes)</source>
      <translation>静默多久后交接（分钟）</translation>
    </message>
    <message>
      <source>pi: at the start (tokens)</source>
      <translation>pi：会话开始时（词元）</translation>
    </message>
    <message>
      <source>pi: with a prompt (tokens)</source>
      <translation>pi：每次提问时（词元）</translation>
    </message>
    <message>
      <source>简体中文</source>
      <translation>简体中文</translation>
    </message>
  </context>
</TS>
