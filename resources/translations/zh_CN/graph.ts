<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>GraphCanvas</name>
    <message>
      <source>Neighbourhood</source>
      <translation>关系图</translation>
    </message>
    <message>
      <source>The arrow keys move, Enter opens, and Backspace goes back.</source>
      <translation>方向键移动，回车键打开，退格键返回。</translation>
    </message>
  </context>
  <context>
    <name>GraphPage</name>
    <message>
      <source>As of</source>
      <translation>截至</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Find a person, team, project or place</source>
      <translation>查找人物、团队、项目或地点</translation>
    </message>
    <message>
      <source>Its memories may have been forgotten. Go back, or find another name.</source>
      <translation>相关记忆可能已被遗忘。请返回，或查找其他名称。</translation>
    </message>
    <message>
      <source>List all</source>
      <translation>列出全部</translation>
    </message>
    <message>
      <source>Names found</source>
      <translation>找到的名称</translation>
    </message>
    <message>
      <source>No memory names {name} now</source>
      <translation>现在没有记忆提到{name}</translation>
    </message>
    <message>
      <source>No names yet</source>
      <translation>还没有任何名称</translation>
    </message>
    <message>
      <source>No such name</source>
      <translation>没有这个名称</translation>
    </message>
    <message>
      <source>Not every neighbour fits</source>
      <translation>部分关联未能显示</translation>
    </message>
    <message>
      <source>Nothing was known of {name} then</source>
      <translation>那时还没有关于{name}的记忆</translation>
    </message>
    <message>
      <source>Nothing was known then</source>
      <translation>那时还没有任何记忆</translation>
    </message>
    <message>
      <source>People, teams, projects and places appear here as your memories name them. Try remembering “Alice joined the platform team in March”.</source>
      <translation>记忆中提到的人物、团队、项目和地点会出现在这里。试着记下“李娜三月加入了平台团队”。</translation>
    </message>
    <message>
      <source>Remory cannot read that as a date.</source>
      <translation>Remory 无法识别这个日期。</translation>
    </message>
    <message>
      <source>Show relations that have ended</source>
      <translation>显示已结束的关系</translation>
    </message>
    <message>
      <source>Try a later date, or clear it to come back to today.</source>
      <translation>请试试更晚的日期，或清空日期回到今天。</translation>
    </message>
    <message>
      <source>Try part of the name. The Memories page searches every word.</source>
      <translation>请试试名称的一部分。“记忆”页面可以搜索全文。</translation>
    </message>
    <message>
      <source>Write a day or a period, such as 2025-06-30, March 2025 or last month.</source>
      <translation>请输入某一天或某段时间，例如 2025-06-30、2025年3月或上个月。</translation>
    </message>
    <message>
      <source>today</source>
      <translation>今天</translation>
    </message>
  </context>
  <context>
    <name>NamesDialog</name>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a nickname or another spelling. If the graph already has that name, the two become one; removing it parts them again. No memory is changed.</source>
      <translation>添加昵称或其他写法。如果图谱中已有这个名称，两者会合而为一；移除后又会分开。记忆本身不会改变。</translation>
    </message>
    <message>
      <source>Another name</source>
      <translation>别名</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Names of {name}</source>
      <translation>“{name}”的别名</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
  </context>
  <context>
    <name>Node</name>
    <message>
      <source>{relation} (past)</source>
      <translation>{relation}（曾经）</translation>
    </message>
  </context>
  <context>
    <name>TimelineEntry</name>
    <message>
      <source>Opens the memory</source>
      <translation>打开这条记忆</translation>
    </message>
  </context>
  <context>
    <name>TimelinePane</name>
    <message>
      <source>Also called {names}</source>
      <translation>又名：{names}</translation>
    </message>
    <message>
      <source>Latest memories</source>
      <translation>最近的记忆</translation>
    </message>
    <message>
      <source>Memories name it, but none states a fact about it.</source>
      <translation>有记忆提到它，但没有关于它的事实。</translation>
    </message>
    <message>
      <source>Names…</source>
      <translation>别名…</translation>
    </message>
    <message>
      <source>Show earlier ({count})</source>
      <translation>显示更早的（{count}）</translation>
    </message>
    <message>
      <source>What ended it</source>
      <translation>因何结束</translation>
    </message>
    <message>
      <source>{relation}: {value}</source>
      <translation>{relation}：{value}</translation>
    </message>
  </context>
  <context>
    <name>phrases</name>
    <message>
      <source>Also called</source>
      <translation>又名</translation>
    </message>
    <message>
      <source>Base of</source>
      <translation>设在此地</translation>
    </message>
    <message>
      <source>Based in</source>
      <translation>所在地</translation>
    </message>
    <message>
      <source>Child</source>
      <translation>子女</translation>
    </message>
    <message>
      <source>Colleague</source>
      <translation>同事</translation>
    </message>
    <message>
      <source>Depends on</source>
      <translation>依赖</translation>
    </message>
    <message>
      <source>Employee</source>
      <translation>员工</translation>
    </message>
    <message>
      <source>Employer</source>
      <translation>雇主</translation>
    </message>
    <message>
      <source>Founded</source>
      <translation>创办</translation>
    </message>
    <message>
      <source>Founded by</source>
      <translation>创办者</translation>
    </message>
    <message>
      <source>Friend</source>
      <translation>朋友</translation>
    </message>
    <message>
      <source>From {day}</source>
      <translation>始于 {day}</translation>
    </message>
    <message>
      <source>Home</source>
      <translation>居住地</translation>
    </message>
    <message>
      <source>Home town</source>
      <translation>家乡</translation>
    </message>
    <message>
      <source>Home town of</source>
      <translation>家乡在此</translation>
    </message>
    <message>
      <source>Hosts</source>
      <translation>承载</translation>
    </message>
    <message>
      <source>Includes</source>
      <translation>包含</translation>
    </message>
    <message>
      <source>Leads</source>
      <translation>负责</translation>
    </message>
    <message>
      <source>Led by</source>
      <translation>负责人</translation>
    </message>
    <message>
      <source>Maintained by</source>
      <translation>维护者</translation>
    </message>
    <message>
      <source>Maintains</source>
      <translation>维护</translation>
    </message>
    <message>
      <source>Manager</source>
      <translation>经理</translation>
    </message>
    <message>
      <source>Manages</source>
      <translation>下属</translation>
    </message>
    <message>
      <source>Member</source>
      <translation>成员</translation>
    </message>
    <message>
      <source>Member of</source>
      <translation>所属</translation>
    </message>
    <message>
      <source>Named together</source>
      <translation>一同提及</translation>
    </message>
    <message>
      <source>Needed by</source>
      <translation>依赖方</translation>
    </message>
    <message>
      <source>Organisation</source>
      <translation>组织</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Owned by</source>
      <translation>所有者</translation>
    </message>
    <message>
      <source>Owns</source>
      <translation>拥有</translation>
    </message>
    <message>
      <source>Parent</source>
      <translation>父母</translation>
    </message>
    <message>
      <source>Part of</source>
      <translation>属于</translation>
    </message>
    <message>
      <source>Partner</source>
      <translation>伴侣</translation>
    </message>
    <message>
      <source>Person</source>
      <translation>人物</translation>
    </message>
    <message>
      <source>Place</source>
      <translation>地点</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Resident</source>
      <translation>居民</translation>
    </message>
    <message>
      <source>Role</source>
      <translation>职位</translation>
    </message>
    <message>
      <source>Runs on</source>
      <translation>运行于</translation>
    </message>
    <message>
      <source>School</source>
      <translation>学校</translation>
    </message>
    <message>
      <source>Sibling</source>
      <translation>兄弟姐妹</translation>
    </message>
    <message>
      <source>Since {day}</source>
      <translation>{day}至今</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Student</source>
      <translation>学生</translation>
    </message>
    <message>
      <source>Team</source>
      <translation>团队</translation>
    </message>
    <message>
      <source>Tool</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>Until {day}</source>
      <translation>截至 {day}</translation>
    </message>
    <message>
      <source>Used by</source>
      <translation>使用者</translation>
    </message>
    <message>
      <source>Uses</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>Version</source>
      <translation>版本</translation>
    </message>
    <message>
      <source>Worked on by</source>
      <translation>参与者</translation>
    </message>
    <message>
      <source>Works on</source>
      <translation>参与</translation>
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
      <source>{attribute} of</source>
      <translation>以此为{attribute}</translation>
    </message>
  </context>
</TS>
