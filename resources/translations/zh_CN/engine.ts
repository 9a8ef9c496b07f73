<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Session</name>
    <message>
      <source>Remory's engine is not running.</source>
      <translation>Remory 的引擎没有运行。</translation>
    </message>
    <message>
      <source>Try again once it has started.</source>
      <translation>请等它启动后再试。</translation>
    </message>
  </context>
  <context>
    <name>Tasks</name>
    <message>
      <source>Something unexpected went wrong ({name}).</source>
      <translation>发生了意外错误（{name}）。</translation>
    </message>
    <message>
      <source>Try again. If it keeps happening, restart Remory.</source>
      <translation>请重试。如果反复出现，请重启 Remory。</translation>
    </message>
  </context>
  <context>
    <name>engine</name>
    <message>
      <source>A deep search needs the reranker. Install it in Settings, under Models.</source>
      <translation>深度搜索需要重排模型。请在“设置”的“模型”中安装。</translation>
    </message>
    <message>
      <source>A newer search model is on offer. Once it is installed, memories are indexed again in the background.</source>
      <translation>有新版搜索模型可用。安装后，记忆会在后台重新建立索引。</translation>
    </message>
    <message>
      <source>An import is running.</source>
      <translation>有一项导入正在进行。</translation>
    </message>
    <message>
      <source>Back up again.</source>
      <translation>请重新备份。</translation>
    </message>
    <message>
      <source>Background work failed ({name}).</source>
      <translation>后台任务失败（{name}）。</translation>
    </message>
    <message>
      <source>Both are in Settings, under Backup and keys.</source>
      <translation>两者都在“设置”的“备份与密钥”中。</translation>
    </message>
    <message>
      <source>Cannot download {name} from {host}: {error}.</source>
      <translation>无法从 {host} 下载 {name}：{error}。</translation>
    </message>
    <message>
      <source>Cannot read the key file {path}: {reason}.</source>
      <translation>无法读取密钥文件 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot read the model {path}: {reason}.</source>
      <translation>无法读取模型 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}.</source>
      <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot write in {folder}: {reason}.</source>
      <translation>无法写入 {folder}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot write {path}: {reason}.</source>
      <translation>无法写入 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Capture is paused.</source>
      <translation>采集已暂停。</translation>
    </message>
    <message>
      <source>Changes made up to {time} are missing: the vault's write-ahead log was damaged or deleted, or an older copy took the vault's place.</source>
      <translation>截至 {time} 的部分更改已丢失：记忆库的预写日志已损坏或被删除，或记忆库被较旧的副本替换。</translation>
    </message>
    <message>
      <source>Check it and try again.</source>
      <translation>请检查后重试。</translation>
    </message>
    <message>
      <source>Check its permissions.</source>
      <translation>请检查它的权限。</translation>
    </message>
    <message>
      <source>Check its permissions. Remory will try again.</source>
      <translation>请检查它的权限。Remory 会重试。</translation>
    </message>
    <message>
      <source>Check the folder's free space and permissions.</source>
      <translation>请检查文件夹的剩余空间和权限。</translation>
    </message>
    <message>
      <source>Check the network and try again: the download resumes. {elsewhere}</source>
      <translation>请检查网络后重试，下载会从中断处继续。{elsewhere}</translation>
    </message>
    <message>
      <source>Check the path and its permissions.</source>
      <translation>请检查路径及其权限。</translation>
    </message>
    <message>
      <source>Choose a backup that Remory made, unpacked if it was zipped.</source>
      <translation>请选择由 Remory 创建的备份；如果是压缩包，请先解压。</translation>
    </message>
    <message>
      <source>Choose a model in Settings, under Models.</source>
      <translation>请在“设置”的“模型”中选择模型。</translation>
    </message>
    <message>
      <source>Choose a passphrase instead.</source>
      <translation>请改用口令。</translation>
    </message>
    <message>
      <source>Choose a stronger one, or use it anyway.</source>
      <translation>请换一个更强的模型，或选择仍然使用。</translation>
    </message>
    <message>
      <source>Connecting it again mends that.</source>
      <translation>重新连接即可修复。</translation>
    </message>
    <message>
      <source>Ctrl, Alt or Meta together with a letter, a digit or Space, or one of F1 to F12</source>
      <translation>Ctrl、Alt 或 Meta 加一个字母、数字或空格，或者 F1 到 F12 之一</translation>
    </message>
    <message>
      <source>Erase or revoke them again.</source>
      <translation>请重新抹除或吊销。</translation>
    </message>
    <message>
      <source>Fill it in under Backup and keys.</source>
      <translation>请在“备份与密钥”中填写。</translation>
    </message>
    <message>
      <source>Give one such as http://localhost:11434.</source>
      <translation>请填写类似 http://localhost:11434 的地址。</translation>
    </message>
    <message>
      <source>If it is only locked, unlock it before restoring. Otherwise erase and revoke those again.</source>
      <translation>如果只是被锁定，请先解锁再恢复。否则请重新抹除和吊销。</translation>
    </message>
    <message>
      <source>If it keeps its data elsewhere, choose that folder.</source>
      <translation>如果它的数据在别处，请选择那个文件夹。</translation>
    </message>
    <message>
      <source>Install it in Settings, under Models.</source>
      <translation>请在“设置”的“模型”中安装。</translation>
    </message>
    <message>
      <source>It does not trust Remory's hooks yet.</source>
      <translation>它还没有信任 Remory 的钩子。</translation>
    </message>
    <message>
      <source>It has been used since it was connected, but has run none of Remory's hooks.</source>
      <translation>连接之后它已被使用过，但没有运行过 Remory 的任何钩子。</translation>
    </message>
    <message>
      <source>It is a backup of another vault, and takes the present one's place: the two are not joined.</source>
      <translation>这是另一个记忆库的备份，它会取代当前的记忆库，两者不会合并。</translation>
    </message>
    <message>
      <source>It must be {expected}{bounds}.</source>
      <translation>取值必须是：{expected}{bounds}。</translation>
    </message>
    <message>
      <source>It must be {wanted}.</source>
      <translation>取值必须是：{wanted}。</translation>
    </message>
    <message>
      <source>It runs {program}, which is missing or cannot be run.</source>
      <translation>它要运行 {program}，但该程序不存在或无法运行。</translation>
    </message>
    <message>
      <source>It was left alone. Choose another name.</source>
      <translation>它没有被改动。请换一个名称。</translation>
    </message>
    <message>
      <source>It was left alone. Choose another name. To get its memories back, import it.</source>
      <translation>它没有被改动。请换一个名称。要找回其中的记忆，请导入它。</translation>
    </message>
    <message>
      <source>It was left alone. Choose another name. To get its memories back, restore it.</source>
      <translation>它没有被改动。请换一个名称。要找回其中的记忆，请恢复它。</translation>
    </message>
    <message>
      <source>Items that you erased since stay erased: {count:,}.</source>
      <translation>此后抹除的内容不会恢复：{count:,} 项。</translation>
    </message>
    <message>
      <source>Its extension is missing or out of date.</source>
      <translation>它的扩展缺失或已过时。</translation>
    </message>
    <message>
      <source>Its hooks for {missing} are missing.</source>
      <translation>缺少 {missing} 的钩子。</translation>
    </message>
    <message>
      <source>Its rule is missing.</source>
      <translation>缺少它的规则文件。</translation>
    </message>
    <message>
      <source>Its token has been replaced, revoked or lost.</source>
      <translation>它的令牌已被替换、吊销或丢失。</translation>
    </message>
    <message>
      <source>JSON that is neither a transcript nor an export of conversations or memories</source>
      <translation>这个 JSON 既不是对话记录，也不是对话或记忆的导出</translation>
    </message>
    <message>
      <source>Let it finish, or cancel it.</source>
      <translation>请等它完成，或将其取消。</translation>
    </message>
    <message>
      <source>Lock it yourself when you leave.</source>
      <translation>离开时请自行锁定。</translation>
    </message>
    <message>
      <source>Logseq's copy of an earlier version</source>
      <translation>Logseq 保存的旧版本副本</translation>
    </message>
    <message>
      <source>Memories that were erased after the backup was made come back, and tokens that were revoked after it work again.</source>
      <translation>备份之后抹除的记忆会重新出现，之后吊销的令牌也会重新生效。</translation>
    </message>
    <message>
      <source>Memories that you made private since stay private: {count:,}.</source>
      <translation>此后设为私密的记忆仍保持私密：{count:,} 条。</translation>
    </message>
    <message>
      <source>Mend that, or stop following the folder.</source>
      <translation>请修复该问题，或停止跟踪此文件夹。</translation>
    </message>
    <message>
      <source>No WebDAV address is set.</source>
      <translation>尚未设置 WebDAV 地址。</translation>
    </message>
    <message>
      <source>No setting was changed.</source>
      <translation>设置没有改动。</translation>
    </message>
    <message>
      <source>Nothing was changed.</source>
      <translation>没有做任何改动。</translation>
    </message>
    <message>
      <source>Nothing was changed. Check the folder's permissions and free space.</source>
      <translation>没有做任何改动。请检查文件夹的权限和剩余空间。</translation>
    </message>
    <message>
      <source>Nothing was changed. Give each server a [table] of its own, then try again.</source>
      <translation>没有做任何改动。请为每个服务器单独写一个 [table]，然后重试。</translation>
    </message>
    <message>
      <source>Nothing was changed. Make it writable, then try again.</source>
      <translation>没有做任何改动。请将它设为可写，然后重试。</translation>
    </message>
    <message>
      <source>Nothing was changed. Mend the file, then try again.</source>
      <translation>没有做任何改动。请修复该文件后重试。</translation>
    </message>
    <message>
      <source>Nothing was changed. Rename or remove that entry, then try again.</source>
      <translation>没有做任何改动。请重命名或删除该条目，然后重试。</translation>
    </message>
    <message>
      <source>Nothing was changed. Save it as UTF-8, which its client expects too, then try again.</source>
      <translation>没有做任何改动。请将它存为 UTF-8（其客户端也需要这种编码），然后重试。</translation>
    </message>
    <message>
      <source>Nothing was changed. Take another backup.</source>
      <translation>没有做任何改动。请换一份备份。</translation>
    </message>
    <message>
      <source>Or fetch the model some other way, and install it from the file.</source>
      <translation>也可以通过其他途径获取模型，再从文件安装。</translation>
    </message>
    <message>
      <source>PDF whose fonts do not say which letters they draw (run text recognition, OCR, on it first)</source>
      <translation>PDF 的字体没有标明对应的文字（请先做文字识别，即 OCR）</translation>
    </message>
    <message>
      <source>Put it back, or restore a backup. By default they are in the folder “backups” beside it. To start afresh, move {folder} away.</source>
      <translation>请把它放回原处，或从备份恢复。备份默认在它旁边的“backups”文件夹中。若要重新开始，请移走 {folder}。</translation>
    </message>
    <message>
      <source>Quit Claude Desktop from its menu, and start it again.</source>
      <translation>请从菜单退出 Claude Desktop，然后重新启动。</translation>
    </message>
    <message>
      <source>Raise its limit on a file's size, or use another server. Jianguoyun's is fixed at 500 MB.</source>
      <translation>请调高它的单文件大小上限，或改用其他服务器。坚果云的上限固定为 500 MB。</translation>
    </message>
    <message>
      <source>Remory cannot tell when this screen locks, so it does not lock with it.</source>
      <translation>Remory 无法得知屏幕何时锁定，因此不会随之锁定。</translation>
    </message>
    <message>
      <source>Remory changed nothing. Try again.</source>
      <translation>Remory 没有做任何改动。请重试。</translation>
    </message>
    <message>
      <source>Remory checks it while running.</source>
      <translation>Remory 会在运行时测试它。</translation>
    </message>
    <message>
      <source>Remory did not start within {seconds} seconds.</source>
      <translation>Remory 未能在 {seconds} 秒内启动。</translation>
    </message>
    <message>
      <source>Remory is stopping.</source>
      <translation>Remory 正在停止。</translation>
    </message>
    <message>
      <source>Remory is switched off in {path}.</source>
      <translation>Remory 在 {path} 中已被关闭。</translation>
    </message>
    <message>
      <source>Remory learns nothing from conversations until the reader is installed.</source>
      <translation>安装阅读模型之前，Remory 不会从对话中学习。</translation>
    </message>
    <message>
      <source>Remory's engine stopped answering ({error}).</source>
      <translation>Remory 的引擎不再响应（{error}）。</translation>
    </message>
    <message>
      <source>Restart Cursor.</source>
      <translation>请重启 Cursor。</translation>
    </message>
    <message>
      <source>Restart OpenClaw's gateway.</source>
      <translation>请重启 OpenClaw 的网关。</translation>
    </message>
    <message>
      <source>Restart OpenCode.</source>
      <translation>请重启 OpenCode。</translation>
    </message>
    <message>
      <source>Restart VS Code, and allow the server to start if it asks.</source>
      <translation>请重启 VS Code；如有询问，请允许服务器启动。</translation>
    </message>
    <message>
      <source>Restart {title} in a folder that it trusts, and check that no setting turns its hooks or plugins off.</source>
      <translation>请在 {title} 信任的文件夹中重启它，并确认没有设置关闭了它的钩子或插件。</translation>
    </message>
    <message>
      <source>Restore a backup that has them. To go on without them, delete {path}.</source>
      <translation>请恢复包含这些更改的备份。若不再需要它们，请删除 {path}。</translation>
    </message>
    <message>
      <source>Search goes by keywords alone until the search model is installed.</source>
      <translation>安装搜索模型之前，只能按关键词搜索。</translation>
    </message>
    <message>
      <source>Searched by keywords alone. {cause}</source>
      <translation>本次只按关键词搜索。{cause}</translation>
    </message>
    <message>
      <source>Searched by keywords alone. {error}</source>
      <translation>本次只按关键词搜索。{error}</translation>
    </message>
    <message>
      <source>See the log.</source>
      <translation>请查看日志。</translation>
    </message>
    <message>
      <source>Set a passphrase in Settings, under Backup and keys.</source>
      <translation>请在“设置”的“备份与密钥”中设置口令。</translation>
    </message>
    <message>
      <source>Set them again if you still want the later ones.</source>
      <translation>如果仍想使用后来的值，请重新设置。</translation>
    </message>
    <message>
      <source>Split it into smaller parts.</source>
      <translation>请把它拆成几个较小的部分。</translation>
    </message>
    <message>
      <source>Start Codex, type /hooks, and trust Remory's hooks.</source>
      <translation>请启动 Codex，输入 /hooks，并信任 Remory 的钩子。</translation>
    </message>
    <message>
      <source>Start a new Claude Code session. /mcp there should list remory.</source>
      <translation>请新开一个 Claude Code 会话。其中的 /mcp 应当列出 remory。</translation>
    </message>
    <message>
      <source>Start a new Cline task.</source>
      <translation>请新建一个 Cline 任务。</translation>
    </message>
    <message>
      <source>Start a new Codex session, and trust Remory's hooks in /hooks: until then Codex skips them.</source>
      <translation>请新开一个 Codex 会话，并在 /hooks 中信任 Remory 的钩子，否则 Codex 会跳过它们。</translation>
    </message>
    <message>
      <source>Start a new Gemini CLI session. It runs servers only in folders that you have trusted.</source>
      <translation>请新开一个 Gemini CLI 会话。它只在你信任的文件夹中运行服务器。</translation>
    </message>
    <message>
      <source>Start a new pi session.</source>
      <translation>请新建一个 pi 会话。</translation>
    </message>
    <message>
      <source>The WebDAV server at {url} takes no single file of {megabytes:,} MB (HTTP 413).</source>
      <translation>WebDAV 服务器 {url} 不接受 {megabytes:,} MB 的单个文件（HTTP 413）。</translation>
    </message>
    <message>
      <source>The agent {name} is revoked.</source>
      <translation>智能体 {name} 已被吊销。</translation>
    </message>
    <message>
      <source>The backup itself still holds them, until you delete it.</source>
      <translation>在你删除这份备份之前，备份里仍有这些内容。</translation>
    </message>
    <message>
      <source>The backup {path} is damaged: it does not match its seal.</source>
      <translation>备份 {path} 已损坏：内容与校验值不符。</translation>
    </message>
    <message>
      <source>The backup {path} is damaged: {cause}.</source>
      <translation>备份 {path} 已损坏：{cause}。</translation>
    </message>
    <message>
      <source>The chat model did not answer. {error}</source>
      <translation>对话模型没有回答。{error}</translation>
    </message>
    <message>
      <source>The chat model failed on {count} texts, which rules alone have read.</source>
      <translation>对话模型未能处理 {count} 段文本，它们只经过了规则处理。</translation>
    </message>
    <message>
      <source>The chat model {name} is not used until it has passed the check.</source>
      <translation>对话模型 {name} 通过测试后才会被使用。</translation>
    </message>
    <message>
      <source>The chat model {name} is not used: it passed no task of the check.</source>
      <translation>未使用对话模型 {name}：它没有通过检查中的任何任务。</translation>
    </message>
    <message>
      <source>The key file {path} is damaged.</source>
      <translation>密钥文件 {path} 已损坏。</translation>
    </message>
    <message>
      <source>The key is 8 groups of 4 letters and digits.</source>
      <translation>恢复密钥共 8 组，每组 4 个字母或数字。</translation>
    </message>
    <message>
      <source>The key was not changed. {damage}</source>
      <translation>密钥没有更换。{damage}</translation>
    </message>
    <message>
      <source>The new key is kept under the passphrase, so that is needed.</source>
      <translation>新密钥由口令保护，所以需要输入口令。</translation>
    </message>
    <message>
      <source>The present vault cannot be read in full: it is missing or damaged, or its key is not at hand. What was erased, made private or revoked after the backup was made may come back.</source>
      <translation>无法完整读取当前的记忆库：它已丢失、已损坏，或取不到密钥。备份之后抹除、设为私密或吊销的内容可能会恢复。</translation>
    </message>
    <message>
      <source>The reason is in remory.log, in the data folder.</source>
      <translation>原因记录在数据文件夹的 remory.log 中。</translation>
    </message>
    <message>
      <source>The search model is not installed.</source>
      <translation>尚未安装搜索模型。</translation>
    </message>
    <message>
      <source>The setting {setting} is not a web address.</source>
      <translation>设置 {setting} 不是网址。</translation>
    </message>
    <message>
      <source>The vault could not be copied: {error}. Nothing was changed.</source>
      <translation>无法复制记忆库：{error}。没有做任何改动。</translation>
    </message>
    <message>
      <source>The vault could not be written or read: {error}. Nothing was changed.</source>
      <translation>无法读写记忆库：{error}。没有做任何改动。</translation>
    </message>
    <message>
      <source>The vault is locked with a passphrase.</source>
      <translation>记忆库已用口令锁定。</translation>
    </message>
    <message>
      <source>The vault is locked: {reason}.</source>
      <translation>记忆库已锁定：{reason}。</translation>
    </message>
    <message>
      <source>The vault takes the backup's recovery key, and its passphrase unless REMORY_PASSPHRASE gives one.</source>
      <translation>记忆库将改用备份的恢复密钥和口令（设置了 REMORY_PASSPHRASE 时沿用该口令）。</translation>
    </message>
    <message>
      <source>The vault was locked by its owner.</source>
      <translation>记忆库已被主人锁定。</translation>
    </message>
    <message>
      <source>The vault's file {path} is missing.</source>
      <translation>记忆库文件 {path} 不见了。</translation>
    </message>
    <message>
      <source>There is no memory with the id {id}.</source>
      <translation>没有编号为 {id} 的记忆。</translation>
    </message>
    <message>
      <source>There is no vault yet, and nowhere to keep its key: {reason}.</source>
      <translation>还没有记忆库，也没有地方保存它的密钥：{reason}。</translation>
    </message>
    <message>
      <source>These agents get no earlier token or right back: {names}.</source>
      <translation>这些智能体不会重获旧令牌或权限：{names}。</translation>
    </message>
    <message>
      <source>These settings go back to the values that they had then: {keys}.</source>
      <translation>以下设置会恢复为当时的值：{keys}。</translation>
    </message>
    <message>
      <source>To have the memories of both, export one vault and import that into the other.</source>
      <translation>若要保留两边的记忆，请导出其中一个记忆库，再导入另一个。</translation>
    </message>
    <message>
      <source>Try the keyring again, or type your recovery key.</source>
      <translation>请重试系统密钥环，或输入恢复密钥。</translation>
    </message>
    <message>
      <source>Turn it on in {title}.</source>
      <translation>请在 {title} 中将它打开。</translation>
    </message>
    <message>
      <source>Turn on remory among the integrations of an LM Studio chat.</source>
      <translation>请在 LM Studio 对话的集成中打开 remory。</translation>
    </message>
    <message>
      <source>Type it to unlock the vault.</source>
      <translation>输入口令即可解锁。</translation>
    </message>
    <message>
      <source>Unlock it first.</source>
      <translation>请先解锁。</translation>
    </message>
    <message>
      <source>Unlock the keyring, or set a passphrase.</source>
      <translation>请解锁密钥环，或设置口令。</translation>
    </message>
    <message>
      <source>Until the models are installed, search goes by keywords alone and Remory learns nothing.</source>
      <translation>安装模型之前，只能按关键词搜索，Remory 也不会学习。</translation>
    </message>
    <message>
      <source>Upgrade Remory. Nothing was changed.</source>
      <translation>请升级 Remory。没有做任何改动。</translation>
    </message>
    <message>
      <source>Upgrade Remory. The vault was not changed.</source>
      <translation>请升级 Remory。记忆库未被更改。</translation>
    </message>
    <message>
      <source>Verify the vault in Settings, under Backup and keys.</source>
      <translation>请在“设置”的“备份与密钥”中校验记忆库。</translation>
    </message>
    <message>
      <source>Wait for it to start again.</source>
      <translation>请等它重新启动。</translation>
    </message>
    <message>
      <source>Wrong passphrase or recovery key for {path}. Nothing was changed.</source>
      <translation>{path} 的口令或恢复密钥不正确。没有做任何改动。</translation>
    </message>
    <message>
      <source>Wrong passphrase or recovery key.</source>
      <translation>口令或恢复密钥不正确。</translation>
    </message>
    <message>
      <source>Wrong passphrase. The key was not changed.</source>
      <translation>口令不正确。密钥没有更换。</translation>
    </message>
    <message>
      <source>Wrong recovery key; this vault has no passphrase.</source>
      <translation>恢复密钥不正确；此记忆库没有设置口令。</translation>
    </message>
    <message>
      <source>a Remory backup (restore it in Settings)</source>
      <translation>Remory 的备份（请在设置中恢复）</translation>
    </message>
    <message>
      <source>a chat in a format that cannot be imported</source>
      <translation>无法导入这种格式的聊天</translation>
    </message>
    <message>
      <source>among Obsidian's excluded files</source>
      <translation>属于 Obsidian 排除的文件</translation>
    </message>
    <message>
      <source>an agent's own file</source>
      <translation>智能体自己的文件</translation>
    </message>
    <message>
      <source>an archive that is not a ZIP (unpack it first)</source>
      <translation>不是 ZIP 格式的压缩包（请先解压）</translation>
    </message>
    <message>
      <source>attachment in an export of conversations</source>
      <translation>对话导出中的附件</translation>
    </message>
    <message>
      <source>binary file</source>
      <translation>二进制文件</translation>
    </message>
    <message>
      <source>comments in a note (the rest was read)</source>
      <translation>笔记中的注释（其余内容已读取）</translation>
    </message>
    <message>
      <source>conversation with nothing that the person or the assistant said</source>
      <translation>对话中没有用户或助手说的话</translation>
    </message>
    <message>
      <source>damaged or incomplete ZIP (download it again)</source>
      <translation>ZIP 已损坏或不完整（请重新下载）</translation>
    </message>
    <message>
      <source>damaged or incomplete document (save or download it again)</source>
      <translation>文档已损坏或不完整（请重新保存或下载）</translation>
    </message>
    <message>
      <source>damaged, or in fonts that hide their letters: page {pages} (the rest was read)</source>
      <translation>第 {pages} 页已损坏，或其字体无法识别（其余内容已读取）</translation>
    </message>
    <message>
      <source>document in Word's old .doc format (save it as .docx)</source>
      <translation>旧版 Word 的 .doc 文档（请另存为 .docx）</translation>
    </message>
    <message>
      <source>document in a format that Remory does not read (save it as PDF, Word's .docx or HTML)</source>
      <translation>Remory 不能读取这种格式（请另存为 PDF、Word 的 .docx 或 HTML）</translation>
    </message>
    <message>
      <source>document of over {pages:,} pages or {characters:,} characters (split it)</source>
      <translation>文档超过 {pages:,} 页或 {characters:,} 个字符（请拆分）</translation>
    </message>
    <message>
      <source>document of over {size} MB</source>
      <translation>文档超过 {size} MB</translation>
    </message>
    <message>
      <source>document that is encrypted with a password (save a copy without one)</source>
      <translation>文档已用密码加密（请另存一份不带密码的副本）</translation>
    </message>
    <message>
      <source>document that is protected by DRM, which only its seller's app can open</source>
      <translation>文档受 DRM 保护，只有销售方的应用才能打开</translation>
    </message>
    <message>
      <source>document that takes too much time or memory to read (split it, or save it again)</source>
      <translation>读取此文档需要太多时间或内存（请拆分或重新保存）</translation>
    </message>
    <message>
      <source>document whose text unpacks to over {size} MB</source>
      <translation>文档的文字解压后超过 {size} MB</translation>
    </message>
    <message>
      <source>document with no text</source>
      <translation>文档中没有文字</translation>
    </message>
    <message>
      <source>empty file</source>
      <translation>空文件</translation>
    </message>
    <message>
      <source>excluded from capture</source>
      <translation>已从采集中排除</translation>
    </message>
    <message>
      <source>file of settings</source>
      <translation>配置文件</translation>
    </message>
    <message>
      <source>file with nothing that the person or the assistant said</source>
      <translation>文件中没有用户或助手说的话</translation>
    </message>
    <message>
      <source>folder of a tool, such as .git or node_modules</source>
      <translation>工具的文件夹，例如 .git 或 node_modules</translation>
    </message>
    <message>
      <source>hidden or temporary</source>
      <translation>隐藏文件或临时文件</translation>
    </message>
    <message>
      <source>hidden text in a document (the rest was read)</source>
      <translation>文档中的隐藏文字（其余内容已读取）</translation>
    </message>
    <message>
      <source>may hold credentials</source>
      <translation>可能含有凭据</translation>
    </message>
    <message>
      <source>missing or damaged chapters of a book (the rest was read)</source>
      <translation>书中有章节缺失或损坏（其余内容已读取）</translation>
    </message>
    <message>
      <source>not a note or a document</source>
      <translation>不是笔记或文档</translation>
    </message>
    <message>
      <source>note of over {most:,} sections</source>
      <translation>笔记超过 {most:,} 节</translation>
    </message>
    <message>
      <source>note over {size} MB</source>
      <translation>笔记超过 {size} MB</translation>
    </message>
    <message>
      <source>note that is empty or all private</source>
      <translation>笔记为空，或全部是私密内容</translation>
    </message>
    <message>
      <source>part of a saved web page</source>
      <translation>已保存网页的附属文件</translation>
    </message>
    <message>
      <source>protected by a password (unpack the ZIP first)</source>
      <translation>受密码保护（请先解压 ZIP）</translation>
    </message>
    <message>
      <source>said while capture was paused</source>
      <translation>暂停采集期间说的话</translation>
    </message>
    <message>
      <source>scanned document: its pages are pictures, with no text (run text recognition, OCR, on it first)</source>
      <translation>扫描件：页面是图片，没有文字（请先做文字识别，即 OCR）</translation>
    </message>
    <message>
      <source>scanned, with no text: page {pages} (the rest was read)</source>
      <translation>第 {pages} 页是扫描图片，没有文字（其余内容已读取）</translation>
    </message>
    <message>
      <source>symbolic link</source>
      <translation>符号链接</translation>
    </message>
    <message>
      <source>text inside &lt;private&gt; tags</source>
      <translation>&lt;private&gt; 标签内的文字</translation>
    </message>
    <message>
      <source>the keyring did not keep the key</source>
      <translation>密钥环没有保存密钥</translation>
    </message>
    <message>
      <source>the keyring does not hold this vault's key</source>
      <translation>密钥环中没有此记忆库的密钥</translation>
    </message>
    <message>
      <source>the keyring has not been set up</source>
      <translation>密钥环尚未设置</translation>
    </message>
    <message>
      <source>the keyring is locked</source>
      <translation>密钥环已锁定</translation>
    </message>
    <message>
      <source>this system has no usable keyring</source>
      <translation>此系统没有可用的密钥环</translation>
    </message>
    <message>
      <source>trash of a note app</source>
      <translation>笔记应用的回收站</translation>
    </message>
    <message>
      <source>web page under a document's name, as a failed download leaves (download it again)</source>
      <translation>文件名是文档，内容却是网页，多半是下载失败（请重新下载）</translation>
    </message>
    <message>
      <source>web page whose text is made by scripts (print it to PDF in a browser)</source>
      <translation>网页的文字由脚本生成（请在浏览器中打印为 PDF）</translation>
    </message>
    <message>
      <source>written by Remory</source>
      <translation>由 Remory 写出</translation>
    </message>
    <message>
      <source>{cause} No setting was changed.</source>
      <translation>{cause} 设置没有改动。</translation>
    </message>
    <message>
      <source>{failed} memories could not be embedded, and are found by keyword only. {last_error}</source>
      <translation>有 {failed} 条记忆无法生成向量，只能按关键词找到。{last_error}</translation>
    </message>
    <message>
      <source>{path} cannot be restored. {damage}</source>
      <translation>无法恢复 {path}。{damage}</translation>
    </message>
    <message>
      <source>{path} exists, and is not a backup.</source>
      <translation>{path} 已存在，而且不是备份。</translation>
    </message>
    <message>
      <source>{path} has another server named {name}.</source>
      <translation>{path} 中已有另一个名为 {name} 的服务器。</translation>
    </message>
    <message>
      <source>{path} has no entry for Remory.</source>
      <translation>{path} 中没有 Remory 的条目。</translation>
    </message>
    <message>
      <source>{path} is not a GGUF file.</source>
      <translation>{path} 不是 GGUF 文件。</translation>
    </message>
    <message>
      <source>{path} is not a Remory backup.</source>
      <translation>{path} 不是 Remory 备份。</translation>
    </message>
    <message>
      <source>{path} is not a Remory vault.</source>
      <translation>{path} 不是 Remory 记忆库。</translation>
    </message>
    <message>
      <source>{path} is read-only.</source>
      <translation>{path} 是只读的。</translation>
    </message>
    <message>
      <source>{path} reaches Remory with a token that was put there by hand. Disconnect it first to replace that.</source>
      <translation>{path} 使用手动填写的令牌访问 Remory。若要替换，请先断开连接。</translation>
    </message>
    <message>
      <source>{path} was changed by another program just now.</source>
      <translation>{path} 刚刚被其他程序修改。</translation>
    </message>
    <message>
      <source>{path} was written by a newer Remory.</source>
      <translation>{path} 由更新版本的 Remory 写入。</translation>
    </message>
    <message>
      <source>{remedy} Then disconnect it again.</source>
      <translation>{remedy} 然后再断开一次。</translation>
    </message>
  </context>
</TS>
