<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>KeyButton</name>
    <message>
      <source>Key: {key}</source>
      <translation>按键：{key}</translation>
    </message>
  </context>
  <context>
    <name>MarkedText</name>
    <message>
      <source>Differs in: {words}</source>
      <translation>不同之处：{words}</translation>
    </message>
  </context>
  <context>
    <name>Panel</name>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
  </context>
  <context>
    <name>QuestionCard</name>
    <message>
      <source>Answer</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>Ask in a week</source>
      <translation>一周后再问</translation>
    </message>
    <message>
      <source>From a dream</source>
      <translation>来自梦境</translation>
    </message>
    <message>
      <source>It rests on these</source>
      <translation>依据这些记忆</translation>
    </message>
    <message>
      <source>It would replace these</source>
      <translation>将取代这些记忆</translation>
    </message>
    <message>
      <source>Or give other keywords, with commas between</source>
      <translation>或者写下别的关键词，用逗号分隔</translation>
    </message>
    <message>
      <source>Or put it in your own words</source>
      <translation>或者用你自己的话来写</translation>
    </message>
    <message>
      <source>Or write what is true</source>
      <translation>或者写下正确的说法</translation>
    </message>
    <message>
      <source>Proposed by {agent}</source>
      <translation>由 {agent} 提议</translation>
    </message>
    <message>
      <source>Skip</source>
      <translation>跳过</translation>
    </message>
    <message>
      <source>Snoozed until {time}</source>
      <translation>已推迟至 {time}</translation>
    </message>
    <message>
      <source>What should your agents know?</source>
      <translation>你的智能体应该知道些什么？</translation>
    </message>
    <message>
      <source>{prompt}  (press E)</source>
      <translation>{prompt}（按 E）</translation>
    </message>
  </context>
  <context>
    <name>ReviewPage</name>
    <message>
      <source>Hide those put off</source>
      <translation>隐藏已推迟的问题</translation>
    </message>
    <message>
      <source>Moved to the end.</source>
      <translation>已移到最后。</translation>
    </message>
    <message>
      <source>No agent can see it.</source>
      <translation>任何智能体都看不到。</translation>
    </message>
    <message>
      <source>Nothing to review</source>
      <translation>没有需要审阅的问题</translation>
    </message>
    <message>
      <source>Remory will ask again in a week.</source>
      <translation>Remory 一周后会再问。</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>审阅</translation>
    </message>
    <message>
      <source>Show {count} put off</source>
      <translation>显示已推迟的 {count} 个问题</translation>
    </message>
    <message>
      <source>That is the only question, so it stays.</source>
      <translation>只有这一个问题，所以它还在这里。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undone.</source>
      <translation>已撤销。</translation>
    </message>
    <message>
      <source>When two memories disagree or repeat each other, or a dream has an idea, Remory asks you here.</source>
      <translation>当两条记忆互相矛盾或重复，或者梦境有了新想法时，Remory 会在这里问你。</translation>
    </message>
  </context>
  <context>
    <name>ToolCalls</name>
    <message>
      <source>What your agents ran</source>
      <translation>智能体运行过的命令</translation>
    </message>
  </context>
  <context>
    <name>answering</name>
    <message>
      <source>1 question waiting</source>
      <translation>有 1 个问题待回答</translation>
    </message>
    <message>
      <source>A dream found that several memories can be summed up in one.</source>
      <translation>梦境发现几条记忆可以总结为一条。</translation>
    </message>
    <message>
      <source>A dream noticed a pattern in your memories.</source>
      <translation>梦境在你的记忆中发现了一个规律。</translation>
    </message>
    <message>
      <source>A dream noticed steps or a fix that keep coming back.</source>
      <translation>做梦时发现了反复出现的步骤或解决办法。</translation>
    </message>
    <message>
      <source>A memory that this one rests on has changed.</source>
      <translation>这条记忆所依据的记忆已经变了。</translation>
    </message>
    <message>
      <source>Accept an agent's proposal?</source>
      <translation>接受智能体的提议吗？</translation>
    </message>
    <message>
      <source>Agents often use this memory, but it was never certain.</source>
      <translation>智能体经常用到这条记忆，但它一直不太确定。</translation>
    </message>
    <message>
      <source>Allow an agent's change?</source>
      <translation>允许智能体的这项修改吗？</translation>
    </message>
    <message>
      <source>An agent asks to change what you pinned. Until you approve, nothing changes.</source>
      <translation>智能体请求修改你置顶的内容。在你批准之前，一切保持不变。</translation>
    </message>
    <message>
      <source>An important memory has long gone unused.</source>
      <translation>一条重要的记忆很久没有用到了。</translation>
    </message>
    <message>
      <source>Approved.</source>
      <translation>已批准。</translation>
    </message>
    <message>
      <source>Can you fill a gap?</source>
      <translation>能补充一下吗？</translation>
    </message>
    <message>
      <source>Close this task?</source>
      <translation>关闭这项待办吗？</translation>
    </message>
    <message>
      <source>Close this work?</source>
      <translation>要关闭待办吗？</translation>
    </message>
    <message>
      <source>Confirmed.</source>
      <translation>已确认。</translation>
    </message>
    <message>
      <source>Does this still matter?</source>
      <translation>这还重要吗？</translation>
    </message>
    <message>
      <source>Forget what may be out of date?</source>
      <translation>要遗忘可能已过时的记忆吗？</translation>
    </message>
    <message>
      <source>Forgotten.</source>
      <translation>已遗忘。</translation>
    </message>
    <message>
      <source>Give agents this note?</source>
      <translation>要把这条笔记提供给智能体吗？</translation>
    </message>
    <message>
      <source>Is this right?</source>
      <translation>这是对的吗？</translation>
    </message>
    <message>
      <source>It seems to be done, or work has long gone on without it.</source>
      <translation>它似乎已经完成，或者很久没有人提起了。</translation>
    </message>
    <message>
      <source>Keep this as a procedure?</source>
      <translation>要保存为流程吗？</translation>
    </message>
    <message>
      <source>Keep this as a rule?</source>
      <translation>把它保存为规则吗？</translation>
    </message>
    <message>
      <source>Keep this as an open task?</source>
      <translation>把它记为待办吗？</translation>
    </message>
    <message>
      <source>Keep this insight?</source>
      <translation>要保留这条洞察吗？</translation>
    </message>
    <message>
      <source>Keep this note?</source>
      <translation>保留这条笔记吗？</translation>
    </message>
    <message>
      <source>Keep this summary?</source>
      <translation>要保留这条总结吗？</translation>
    </message>
    <message>
      <source>Kept.</source>
      <translation>已保留。</translation>
    </message>
    <message>
      <source>Let these notes fade?</source>
      <translation>要让这些笔记淡出吗？</translation>
    </message>
    <message>
      <source>Merged into one memory.</source>
      <translation>已合并为一条记忆。</translation>
    </message>
    <message>
      <source>Pin this as a rule?</source>
      <translation>要把它置顶为规则吗？</translation>
    </message>
    <message>
      <source>Rejected.</source>
      <translation>已拒绝。</translation>
    </message>
    <message>
      <source>Remembered in your own words.</source>
      <translation>已按你的说法记住。</translation>
    </message>
    <message>
      <source>Remory was unsure of it, but agents have searched for it and used it.</source>
      <translation>Remory 对它不太确定，但智能体搜索并用到了它。</translation>
    </message>
    <message>
      <source>Remory was unsure of them, and nobody has used them. What you said stays.</source>
      <translation>Remory 对它们不太确定，也没有人用到过。你说过的原话会保留。</translation>
    </message>
    <message>
      <source>Remory will not ask that again.</source>
      <translation>Remory 不会再问这个问题。</translation>
    </message>
    <message>
      <source>Searches for these words missed a memory that seems to fit.</source>
      <translation>搜索这些词时，漏掉了一条似乎相关的记忆。</translation>
    </message>
    <message>
      <source>Should these become one memory?</source>
      <translation>要合并成一条记忆吗？</translation>
    </message>
    <message>
      <source>Should these words find this memory?</source>
      <translation>搜索这些词时要找到这条记忆吗？</translation>
    </message>
    <message>
      <source>That question was answered elsewhere, or its memories have changed.</source>
      <translation>这个问题已在别处得到回答，或者相关的记忆已经变了。</translation>
    </message>
    <message>
      <source>The chat model summed up this project. Agents here would be told it first.</source>
      <translation>对话模型为这个项目写了简介。在这里工作的智能体会最先读到它。</translation>
    </message>
    <message>
      <source>The memories stay as they are.</source>
      <translation>这些记忆保持不变。</translation>
    </message>
    <message>
      <source>The newer memory now replaces the older.</source>
      <translation>新的记忆已取代旧的。</translation>
    </message>
    <message>
      <source>The older memory stays, and the newer is forgotten.</source>
      <translation>已保留旧的记忆，并遗忘新的。</translation>
    </message>
    <message>
      <source>These memories seem to say the same.</source>
      <translation>这些记忆说的似乎是同一件事。</translation>
    </message>
    <message>
      <source>Those words do not settle the question, so nothing was changed.</source>
      <translation>这些话还不能回答这个问题，因此没有做任何更改。</translation>
    </message>
    <message>
      <source>Two memories disagree. Until you choose, agents see both as disputed.</source>
      <translation>两条记忆互相矛盾。在你做出选择之前，智能体会看到它们都有争议。</translation>
    </message>
    <message>
      <source>Use these words instead?</source>
      <translation>改用这个说法吗？</translation>
    </message>
    <message>
      <source>Use this in every project?</source>
      <translation>要用于所有项目吗？</translation>
    </message>
    <message>
      <source>Which is true now?</source>
      <translation>现在哪个是对的？</translation>
    </message>
    <message>
      <source>Write the right statement in full, or clear your words and choose an answer.</source>
      <translation>请写出完整的正确说法，或者清空文字后选择一个答案。</translation>
    </message>
    <message>
      <source>You have had to say this in several conversations.</source>
      <translation>你已经在几次对话中说过这件事。</translation>
    </message>
    <message>
      <source>You have said much the same in several projects.</source>
      <translation>你在几个项目中都说过类似的话。</translation>
    </message>
    <message>
      <source>Your agent dreamt this from the sources below. Check it against them.</source>
      <translation>这是你的智能体根据下面的来源整理出来的，请对照来源核实。</translation>
    </message>
    <message>
      <source>Your agents need more than Remory knows.</source>
      <translation>智能体需要的信息，Remory 还不够了解。</translation>
    </message>
    <message>
      <source>Your answer changed nothing.</source>
      <translation>你的回答没有带来任何更改。</translation>
    </message>
    <message>
      <source>{count} questions waiting</source>
      <translation>有 {count} 个问题待回答</translation>
    </message>
  </context>
  <context>
    <name>card_content</name>
    <message>
      <source>Assistant</source>
      <translation>助手</translation>
    </message>
    <message>
      <source>Memory</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>New keywords</source>
      <translation>新的关键词</translation>
    </message>
    <message>
      <source>Newer</source>
      <translation>新的</translation>
    </message>
    <message>
      <source>Now</source>
      <translation>现在</translation>
    </message>
    <message>
      <source>Older</source>
      <translation>旧的</translation>
    </message>
    <message>
      <source>Once merged</source>
      <translation>合并之后</translation>
    </message>
    <message>
      <source>Proposed</source>
      <translation>提议</translation>
    </message>
    <message>
      <source>You</source>
      <translation>你</translation>
    </message>
  </context>
</TS>
