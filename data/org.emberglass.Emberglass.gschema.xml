<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="emberglass">
  <enum id="org.emberglass.Emberglass.Grouping">
    <value nick="function" value="0"/>
    <value nick="line" value="1"/>
  </enum>
  <schema id="org.emberglass.Emberglass" path="/org/emberglass/Emberglass/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="show-inspector" type="b">
      <default>true</default>
      <summary>Whether the inspector is shown</summary>
    </key>
    <key name="show-disassembly" type="b">
      <default>false</default>
      <summary>Whether instructions are shown beside the source</summary>
    </key>
    <key name="grouping" enum="org.emberglass.Emberglass.Grouping">
      <default>"function"</default>
      <summary>Whether a bar is a function or one of its lines</summary>
    </key>
    <key name="symbol-paths" type="aay">
      <default>[]</default>
      <summary>Further folders in which to seek binaries and debug files</summary>
    </key>
    <key name="sysroot" type="ay">
      <default>b""</default>
      <summary>A copy of the recording machine’s root folder</summary>
    </key>
    <key name="source-mappings" type="a(ayay)">
      <default>[]</default>
      <summary>Where moved sources are: the start of a recorded path, and what replaces it</summary>
    </key>
    <key name="editor-command" type="s">
      <default>""</default>
      <summary>The command that opens {file} at {line}; if empty, the desktop’s text editor</summary>
    </key>
    <key name="record-command" type="(say)">
      <default>("", b"")</default>
      <summary>The command last recorded, and its working folder</summary>
    </key>
    <key name="record-process" type="(its)">
      <default>(0, 0, "")</default>
      <summary>If the last recording attached to a process, its id, start time and name</summary>
    </key>
    <key name="record-frame-pointers" type="b">
      <default>false</default>
      <summary>Whether stacks are recorded by frame pointers rather than by DWARF</summary>
    </key>
    <key name="record-frequency" type="u">
      <range min="1" max="100000"/>
      <default>999</default>
      <summary>Samples per second</summary>
    </key>
  </schema>
</schemalist>
