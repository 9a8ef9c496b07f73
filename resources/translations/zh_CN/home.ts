<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>BriefPart</name>
    <message>
      <source>Add a line</source>
      <translation>添加一条</translation>
    </message>
    <message>
      <source>Added. The next conversation opens with it.</source>
      <translation>已添加。下一次对话开始时就会带上。</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Any agent</source>
      <translation>任意智能体</translation>
    </message>
    <message>
      <source>Back to the lines</source>
      <translation>返回条目</translation>
    </message>
    <message>
      <source>Changed, in the brief of every project.</source>
      <translation>已修改，对所有项目的简报生效。</translation>
    </message>
    <message>
      <source>Decision</source>
      <translation>决定</translation>
    </message>
    <message>
      <source>Each conversation opens with this. Click a line to correct or remove it.</source>
      <translation>每次对话都以这份简报开始。点击一条即可更正或移除。</translation>
    </message>
    <message>
      <source>Exact text</source>
      <translation>查看原文</translation>
    </message>
    <message>
      <source>Fact</source>
      <translation>事实</translation>
    </message>
    <message>
      <source>It is remembered, but is not in this brief.</source>
      <translation>已记住，但没有出现在这份简报里。</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Outside any project</source>
      <translation>项目之外</translation>
    </message>
    <message>
      <source>Pin it</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Removed from this brief. An agent that searches for it still finds it.</source>
      <translation>已从这份简报中移除。智能体搜索时仍能找到。</translation>
    </message>
    <message>
      <source>Rule</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Task</source>
      <translation>任务</translation>
    </message>
    <message>
      <source>The brief may be full, or this agent may not see it.</source>
      <translation>简报可能已满，或者这个智能体无权查看。</translation>
    </message>
    <message>
      <source>What should agents know here?</source>
      <translation>智能体在这里需要知道什么？</translation>
    </message>
    <message>
      <source>What your agents are told</source>
      <translation>智能体会被告知什么</translation>
    </message>
    <message>
      <source>{text} (disputed)</source>
      <translation>{text}（有争议）</translation>
    </message>
  </context>
  <context>
    <name>EditablePart</name>
    <message>
      <source>Corrected. Agents get the new wording from now on.</source>
      <translation>已更正。智能体今后会看到新的内容。</translation>
    </message>
    <message>
      <source>Forgotten. Agents no longer recall it.</source>
      <translation>已遗忘。智能体不会再回忆起它。</translation>
    </message>
    <message>
      <source>Saved under “Only me”, where no agent can see it.</source>
      <translation>已保存到“仅自己可见”，任何智能体都看不到。</translation>
    </message>
  </context>
  <context>
    <name>HomePage</name>
    <message>
      <source>Ask or note</source>
      <translation>提问或记录</translation>
    </message>
    <message>
      <source>Home</source>
      <translation>首页</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
  </context>
  <context>
    <name>InlineEditor</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>内容</translation>
    </message>
  </context>
  <context>
    <name>LearnedPart</name>
    <message>
      <source>Choose the conversations</source>
      <translation>选择对话来源</translation>
    </message>
    <message>
      <source>Kept. Remory is now sure of it.</source>
      <translation>已保留。Remory 现在确信这一点。</translation>
    </message>
    <message>
      <source>Learned lately</source>
      <translation>最近学到的</translation>
    </message>
    <message>
      <source>Nothing learned yet</source>
      <translation>还没有学到什么</translation>
    </message>
    <message>
      <source>Remory can pick up your rules, decisions and facts as you talk to your agents.</source>
      <translation>你和智能体交谈时，Remory 可以记下你的规则、决定和事实。</translation>
    </message>
    <message>
      <source>See the download</source>
      <translation>去下载</translation>
    </message>
    <message>
      <source>Show more</source>
      <translation>显示更多</translation>
    </message>
    <message>
      <source>Tell an agent something that lasts, such as “always use pnpm here”, and it appears here.</source>
      <translation>对智能体说一件长期有效的事，比如“这里一律用 pnpm”，它就会出现在这里。</translation>
    </message>
    <message>
      <source>To learn from your conversations, Remory needs one download. It runs on this computer.</source>
      <translation>要从对话中学习，Remory 需要先下载一个模型。它只在这台电脑上运行。</translation>
    </message>
  </context>
  <context>
    <name>LessonRow</name>
    <message>
      <source>Agents are told it unasked only once you keep it or say it again.</source>
      <translation>你保留它或再说一次之后，才会主动告诉智能体。</translation>
    </message>
    <message>
      <source>Correct</source>
      <translation>更正</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>遗忘</translation>
    </message>
    <message>
      <source>From a conversation in {agent}</source>
      <translation>来自 {agent} 中的对话</translation>
    </message>
    <message>
      <source>Keep</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Kept</source>
      <translation>已保留</translation>
    </message>
    <message>
      <source>Not sure yet</source>
      <translation>还不确定</translation>
    </message>
    <message>
      <source>Noted by {agent}</source>
      <translation>由 {agent} 记下</translation>
    </message>
    <message>
      <source>See where it came from</source>
      <translation>查看来源</translation>
    </message>
  </context>
  <context>
    <name>QuestionsPart</name>
    <message>
      <source>Answer</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>See all</source>
      <translation>查看全部</translation>
    </message>
  </context>
  <context>
    <name>brief</name>
    <message>
      <source>About this project</source>
      <translation>关于这个项目</translation>
    </message>
    <message>
      <source>About you</source>
      <translation>关于你</translation>
    </message>
    <message>
      <source>Always first</source>
      <translation>始终在最前</translation>
    </message>
    <message>
      <source>Decisions</source>
      <translation>决定</translation>
    </message>
    <message>
      <source>How to use Remory</source>
      <translation>如何使用 Remory</translation>
    </message>
    <message>
      <source>How you like to work</source>
      <translation>你的工作习惯</translation>
    </message>
    <message>
      <source>Insights</source>
      <translation>洞察</translation>
    </message>
    <message>
      <source>Key facts</source>
      <translation>关键事实</translation>
    </message>
    <message>
      <source>Open tasks</source>
      <translation>未完成的任务</translation>
    </message>
    <message>
      <source>Other key memories</source>
      <translation>其他关键记忆</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Procedures</source>
      <translation>流程</translation>
    </message>
    <message>
      <source>Rules of this project</source>
      <translation>本项目的规则</translation>
    </message>
    <message>
      <source>Where the last conversation left off</source>
      <translation>上次对话进行到哪里</translation>
    </message>
    <message>
      <source>Who you are</source>
      <translation>你是谁</translation>
    </message>
  </context>
</TS>
