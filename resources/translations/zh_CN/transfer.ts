<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>ExportDialog</name>
    <message>
      <source>&amp;Choose a folder…</source>
      <translation>选择文件夹(&amp;C)…</translation>
    </message>
    <message>
      <source>&amp;Include “Only me” memories</source>
      <translation>包含“仅自己可见”的记忆(&amp;I)</translation>
    </message>
    <message>
      <source>&amp;Open the folder</source>
      <translation>打开文件夹(&amp;O)</translation>
    </message>
    <message>
      <source>Anyone and any agent that can open the folder can read it. Erasing a memory does not reach it.</source>
      <translation>能打开该文件夹的人和智能体都能读取。抹除记忆不会影响已导出的文件。</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export as Markdown</source>
      <translation>导出为 Markdown</translation>
    </message>
    <message>
      <source>Exported to {folder}.</source>
      <translation>已导出到 {folder}。</translation>
    </message>
    <message>
      <source>The export is not encrypted.</source>
      <translation>导出的文件不加密。</translation>
    </message>
    <message>
      <source>They are left out.</source>
      <translation>这些记忆不会导出。</translation>
    </message>
    <message>
      <source>They are written as plain text, passwords too, to the folder “Only me”.</source>
      <translation>它们（包括密码）会以明文写入“Only me”文件夹。</translation>
    </message>
    <message>
      <source>Your memories, documents and conversations become files that any text editor can open, in a new folder.</source>
      <translation>你的记忆、文档和对话会写入一个新文件夹，用任何文本编辑器都能打开。</translation>
    </message>
  </context>
  <context>
    <name>FolderRow</name>
    <message>
      <source>Followed</source>
      <translation>跟踪中</translation>
    </message>
    <message>
      <source>Stop following</source>
      <translation>停止跟踪</translation>
    </message>
    <message>
      <source>What was skipped</source>
      <translation>跳过的内容</translation>
    </message>
  </context>
  <context>
    <name>ImportHistory</name>
    <message>
      <source>Follow a folder</source>
      <translation>跟踪文件夹</translation>
    </message>
    <message>
      <source>Follow a folder…</source>
      <translation>跟踪文件夹…</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Import a folder…</source>
      <translation>导入文件夹…</translation>
    </message>
    <message>
      <source>Import files…</source>
      <translation>导入文件…</translation>
    </message>
    <message>
      <source>Kept, as they were changed since: {count:,}</source>
      <translation>因之后被修改而保留：{count:,}</translation>
    </message>
    <message>
      <source>Show earlier imports</source>
      <translation>显示更早的导入</translation>
    </message>
  </context>
  <context>
    <name>ImportsDialog</name>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Imports</source>
      <translation>导入记录</translation>
    </message>
    <message>
      <source>Undoing an import also takes back what Remory learned from it. Your files are never changed.</source>
      <translation>撤销导入也会收回 Remory 从中学到的内容。你的文件不会被改动。</translation>
    </message>
  </context>
  <context>
    <name>ReportRow</name>
    <message>
      <source>Added: {count:,}</source>
      <translation>新增：{count:,}</translation>
    </message>
    <message>
      <source>Already known: {count:,}</source>
      <translation>已有：{count:,}</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled</source>
      <translation>已取消</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Interrupted</source>
      <translation>已中断</translation>
    </message>
    <message>
      <source>Skipped: {count:,}</source>
      <translation>跳过：{count:,}</translation>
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
      <source>Updated: {count:,}</source>
      <translation>更新：{count:,}</translation>
    </message>
    <message>
      <source>What was skipped</source>
      <translation>跳过的内容</translation>
    </message>
  </context>
  <context>
    <name>SkippedFiles</name>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>What was skipped</source>
      <translation>跳过的内容</translation>
    </message>
  </context>
</TS>
