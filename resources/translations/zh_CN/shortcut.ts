<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>GlobalShortcut</name>
    <message>
      <source>Another program has taken {keys}.</source>
      <translation>{keys} 已被其他程序占用。</translation>
    </message>
    <message>
      <source>Ask or note</source>
      <translation>提问或记录</translation>
    </message>
    <message>
      <source>Choose other keys in Settings.</source>
      <translation>请在设置中换一组按键。</translation>
    </message>
    <message>
      <source>In its keyboard settings, add a shortcut that runs “remory quick”.</source>
      <translation>请在桌面的键盘设置中添加一个运行“remory quick”的快捷键。</translation>
    </message>
    <message>
      <source>The desktop has not given {keys} to Remory.</source>
      <translation>桌面没有把 {keys} 交给 Remory。</translation>
    </message>
    <message>
      <source>This desktop cannot give {keys} to Remory.</source>
      <translation>这个桌面无法把 {keys} 交给 Remory。</translation>
    </message>
  </context>
  <context>
    <name>ShortcutEditor</name>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Press the keys, or Backspace for none</source>
      <translation>请按下按键，按退格键表示不使用</translation>
    </message>
  </context>
</TS>
