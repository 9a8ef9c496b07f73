<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Diaries</name>
    <message>
      <source>All approved.</source>
      <translation>已全部批准。</translation>
    </message>
    <message>
      <source>All rejected.</source>
      <translation>已全部拒绝。</translation>
    </message>
    <message>
      <source>At night Remory looks over your memories for repeats, changed facts and patterns. What it proposes waits here for your answer. To try it, choose Dream now.</source>
      <translation>夜里，Remory 会翻看你的记忆，寻找重复、变化的事实和规律。它的建议会在这里等你答复。想试一试，请点“立即做梦”。</translation>
    </message>
    <message>
      <source>Cut short</source>
      <translation>被打断</translation>
    </message>
    <message>
      <source>Dreaming…</source>
      <translation>正在做梦…</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Nights</source>
      <translation>历次梦境</translation>
    </message>
    <message>
      <source>No dreams yet</source>
      <translation>还没有做过梦</translation>
    </message>
    <message>
      <source>Quiet</source>
      <translation>没有建议</translation>
    </message>
    <message>
      <source>Settled</source>
      <translation>已处理</translation>
    </message>
    <message>
      <source>That diary is no longer kept.</source>
      <translation>那篇日记已不再保留。</translation>
    </message>
    <message>
      <source>The night is undone, with all that was approved of it.</source>
      <translation>这一夜已撤销，已批准的改动都已还原。</translation>
    </message>
    <message>
      <source>Undone</source>
      <translation>已撤销</translation>
    </message>
    <message>
      <source>Undone.</source>
      <translation>已撤销。</translation>
    </message>
    <message>
      <source>{count} waiting</source>
      <translation>{count} 项待处理</translation>
    </message>
  </context>
  <context>
    <name>DiaryView</name>
    <message>
      <source>&amp;Approve all</source>
      <translation>全部批准(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Reject all</source>
      <translation>全部拒绝(&amp;R)</translation>
    </message>
    <message>
      <source>Dreaming…</source>
      <translation>正在做梦…</translation>
    </message>
    <message>
      <source>On request</source>
      <translation>手动开始</translation>
    </message>
    <message>
      <source>On schedule</source>
      <translation>按计划</translation>
    </message>
    <message>
      <source>Undo this &amp;night</source>
      <translation>撤销这一夜(&amp;N)</translation>
    </message>
  </context>
  <context>
    <name>DreamsPage</name>
    <message>
      <source>&amp;Dream now</source>
      <translation>立即做梦(&amp;D)</translation>
    </message>
    <message>
      <source>Change the schedule</source>
      <translation>更改计划</translation>
    </message>
    <message>
      <source>Diary</source>
      <translation>日记</translation>
    </message>
    <message>
      <source>Dreaming…</source>
      <translation>正在做梦…</translation>
    </message>
    <message>
      <source>Dreams</source>
      <translation>梦境</translation>
    </message>
    <message>
      <source>Insights</source>
      <translation>洞察</translation>
    </message>
    <message>
      <source>Remory dreams only when you ask.</source>
      <translation>Remory 只在你要求时做梦。</translation>
    </message>
    <message>
      <source>The next is due {time}.</source>
      <translation>下一次：{time}。</translation>
    </message>
  </context>
  <context>
    <name>InsightCard</name>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Edit…</source>
      <translation>编辑…</translation>
    </message>
    <message>
      <source>For every project</source>
      <translation>适用于所有项目</translation>
    </message>
    <message>
      <source>Insight</source>
      <translation>洞见</translation>
    </message>
  </context>
  <context>
    <name>InsightDialog</name>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>Edit the insight</source>
      <translation>编辑洞察</translation>
    </message>
    <message>
      <source>Insight</source>
      <translation>洞见</translation>
    </message>
    <message>
      <source>The earlier wording is kept in its history.</source>
      <translation>原来的文字会保留在历史版本中。</translation>
    </message>
  </context>
  <context>
    <name>InsightList</name>
    <message>
      <source>Agents may be told these at the start of every conversation.</source>
      <translation>每次对话开始时，智能体都可能得知这些洞察。</translation>
    </message>
    <message>
      <source>Deleted. It can be brought back from Forgotten.</source>
      <translation>已删除。可以在“已遗忘”中找回。</translation>
    </message>
    <message>
      <source>No insights yet</source>
      <translation>还没有洞察</translation>
    </message>
    <message>
      <source>Saved.</source>
      <translation>已保存。</translation>
    </message>
    <message>
      <source>Show more</source>
      <translation>显示更多</translation>
    </message>
    <message>
      <source>When a dream notices a habit or a problem that keeps coming back, it proposes an insight. Those that you approve are kept here.</source>
      <translation>做梦时如果发现某个习惯或反复出现的问题，就会提出一条洞察。你批准的洞察会保存在这里。</translation>
    </message>
  </context>
  <context>
    <name>ProposalCard</name>
    <message>
      <source>A correction you keep making</source>
      <translation>你反复纠正的一件事</translation>
    </message>
    <message>
      <source>A fact has changed</source>
      <translation>事实已变化</translation>
    </message>
    <message>
      <source>A note that proved useful</source>
      <translation>派上用场的笔记</translation>
    </message>
    <message>
      <source>A preference for every project</source>
      <translation>适用于所有项目的偏好</translation>
    </message>
    <message>
      <source>A procedure</source>
      <translation>流程</translation>
    </message>
    <message>
      <source>A summary</source>
      <translation>总结</translation>
    </message>
    <message>
      <source>A summary of the project</source>
      <translation>项目简介</translation>
    </message>
    <message>
      <source>After</source>
      <translation>之后</translation>
    </message>
    <message>
      <source>Also found by</source>
      <translation>新增关键词</translation>
    </message>
    <message>
      <source>An insight</source>
      <translation>洞察</translation>
    </message>
    <message>
      <source>Answer differently…</source>
      <translation>其他答复…</translation>
    </message>
    <message>
      <source>Answered differently</source>
      <translation>已另行答复</translation>
    </message>
    <message>
      <source>Approve</source>
      <translation>批准</translation>
    </message>
    <message>
      <source>Approved</source>
      <translation>已批准</translation>
    </message>
    <message>
      <source>Archived. What you said can still be found.</source>
      <translation>归档。你说过的原话仍然可以搜到。</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Better search terms</source>
      <translation>更好的搜索词</translation>
    </message>
    <message>
      <source>Both memories stay.</source>
      <translation>两条记忆都保留。</translation>
    </message>
    <message>
      <source>Closed, and no longer given to agents.</source>
      <translation>关闭，不再提供给智能体。</translation>
    </message>
    <message>
      <source>Confirmed, and given to agents without a search.</source>
      <translation>确认后，无需搜索也会提供给智能体。</translation>
    </message>
    <message>
      <source>Finished or stale work</source>
      <translation>已完成或已搁置的待办</translation>
    </message>
    <message>
      <source>Forgotten.</source>
      <translation>已遗忘。</translation>
    </message>
    <message>
      <source>From the chat model</source>
      <translation>来自对话模型</translation>
    </message>
    <message>
      <source>Merge repeats</source>
      <translation>合并重复</translation>
    </message>
    <message>
      <source>New memory</source>
      <translation>新记忆</translation>
    </message>
    <message>
      <source>Notes that were never used</source>
      <translation>从未用到的笔记</translation>
    </message>
    <message>
      <source>Out of date</source>
      <translation>已过时</translation>
    </message>
    <message>
      <source>Pinned, so that every conversation here opens with it.</source>
      <translation>置顶，这里的每次对话一开始都会带上它。</translation>
    </message>
    <message>
      <source>Reject</source>
      <translation>拒绝</translation>
    </message>
    <message>
      <source>Rejected</source>
      <translation>已拒绝</translation>
    </message>
    <message>
      <source>The same words, given to agents in every project.</source>
      <translation>内容不变，在所有项目中提供给智能体。</translation>
    </message>
    <message>
      <source>The same words, kept as a procedure.</source>
      <translation>文字不变，改存为流程。</translation>
    </message>
    <message>
      <source>Tried on your recent searches, this would have hidden a memory in use. It was not asked.</source>
      <translation>用最近的搜索检验后发现，它会让正在使用的记忆检索不到，因此没有提出。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Withdrawn</source>
      <translation>已撤回</translation>
    </message>
  </context>
  <context>
    <name>Sources</name>
    <message>
      <source>Hide the sources ({count})</source>
      <translation>隐藏来源（{count}）</translation>
    </message>
    <message>
      <source>Show the sources ({count})</source>
      <translation>显示来源（{count}）</translation>
    </message>
  </context>
</TS>
